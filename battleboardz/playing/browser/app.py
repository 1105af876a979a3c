"""What the page's requests do. Each carries the version of the screen that it was made on."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from battleboardz.core.errors import IllegalAction, InputError
from battleboardz.core.faults import trace_of
from battleboardz.model.play_command import PlayCommandSettings
from battleboardz.playing import saving, typed
from battleboardz.playing.browser.chooser import Chooser
from battleboardz.playing.browser.screen import GameScreen
from battleboardz.playing.browser.set_up import SetUp, SetUpForm
from battleboardz.playing.live_game import LiveGame, NotNowError
from battleboardz.playing.plan import GamePlan

Question = Literal["choices", "preview"]
Order = Literal[
    "start", "play", "advance", "uncover", "hint", "follow-hint", "undo", "chances", "resign",
    "save-replay", "save-test", "quit", "exit",
]  # fmt: skip
WAYS_OUT = ("quit", "exit")
Data = dict[str, Any]


class Request(Struct, forbid_unknown_fields=True):
    """A request asks a question, which changes nothing, or gives an order."""

    version: int
    do: Question | Order
    text: str = ""
    """An action, or what has been typed to narrow the list."""
    clicks: list[str] = []
    form: SetUpForm | None = None
    turn: Annotated[int, Meta(ge=1)] | None = None


class BrowserApp:
    """The app holds the set-up and the game in play, so that a reload of the page loses nothing.

    One thread makes all calls, but any may read `screen` and call `interrupt`.
    """

    def __init__(
        self, plan: GamePlan, settings: PlayCommandSettings, next_seed: Callable[[int], int]
    ) -> None:
        self.title = plan.game.title
        self.screen: Data = {"version": 0}
        """What the page is to show. It is replaced, and never changed."""
        self.last_replay: Path | None = None
        self._seed, self._next_seed = plan.seed, next_seed
        self._set_up = SetUp(plan, plan.seat_named(settings.first) if settings.first else None)
        self._game: GameScreen | None = None
        self._trouble = ""  # what the rules raised, after which the game cannot go on from here
        self._saved = ""
        self.is_closed = False
        if plan.so_far is not None:
            self._begin(plan, at_once=True)
        self._publish()

    def answer(self, request: Request) -> Data:
        """Return the answer to a question, or the screen after an order.

        Raise `InputError`, and change nothing, if the request cannot be met.
        """
        if request.do == "preview":
            return {"preview": self._set_up.preview(self._form(request), self._seed)}
        if request.do == "choices":
            return {"choices": self._chooser().choices(request.clicks, request.text)}
        if request.do == "quit" and self.screen["screen"] == "set-up":
            return self.screen
        self._saved = ""
        self._obey(request)
        try:
            self._publish()
        except Exception as error:
            self._halt(error)
            self._publish()
        return self.screen

    def interrupt(self) -> None:
        """End a bot's call, however long it would take."""
        if (game := self._game) is not None:
            game.live.interrupt()

    def close(self) -> None:
        if self._game is not None:
            self._game.live.close()
        self._game, self._trouble = None, ""

    def _obey(self, request: Request) -> None:
        if request.do in WAYS_OUT:
            self.close()
            self.is_closed = request.do == "exit"
        elif request.do == "start":
            form = self._form(request)
            self._begin(self._set_up.plan(form, self._seed))
            self._set_up.form = form
        elif (game := self._game) is None:
            raise InputError("No game has begun.")
        elif request.do == "undo" and (game.viewer is not None or self._trouble):
            self._change(game, game.live.undo, from_afresh=True)
        elif self._trouble:
            raise InputError("The game cannot go on from here: undo, or quit it.")
        elif request.do == "advance":
            if game.live.mover is not None or game.live.over:
                raise InputError("No bot is to move.")
            self._change(game, game.live.advance)
        elif request.do == "uncover":
            self._change(game, game.lift_cover)
        elif game.viewer is None:
            raise InputError("The screen is covered.")
        else:
            self._obey_the_viewer(request, game, game.viewer)

    def _obey_the_viewer(self, request: Request, game: GameScreen, viewer: int) -> None:
        live = game.live
        match request.do:
            case "play":
                self._chooser()
                try:
                    action = typed.legal_action(live.view(viewer), request.text)
                except IllegalAction as error:
                    raise InputError(f"{str(error)[:1].upper()}{str(error)[1:]}.") from None
                self._change(game, lambda: live.play(action))
            case "follow-hint":
                if (hint := live.last_hint) is None:
                    raise InputError("There is no hint to follow.")
                self._change(game, lambda: live.play(hint.answer))
            case "resign":
                self._change(game, live.resign)
            case "hint":
                live.hint()
            case "chances":
                live.win_chances(viewer)  # which raises if there are none
                game.shows_chances = not game.shows_chances
            case "save-replay":
                self.last_replay = saving.save_replay(live)
                self._saved = str(self.last_replay)
            case "save-test":
                self._saved = f"python -m pytest {saving.save_test(live, request.turn)}"

    def _change(self, game: GameScreen, act: Callable[[], None], from_afresh: bool = False) -> None:
        """Move the game on. If its rules raise on the way, the position is no longer sound."""
        try:
            act()
            self._trouble = ""
            game.follow(from_afresh)
        except NotNowError:
            raise
        except Exception as error:
            self._halt(error)

    def _begin(self, plan: GamePlan, at_once: bool = False) -> None:
        """Unless `at_once`, the board is shown first, and the bots start at the page's request."""
        live = LiveGame(plan)
        if at_once or len(plan.people) == len(plan.players):
            live.advance()
        self._game, self._seed = GameScreen(live), self._next_seed(plan.seed)

    def _form(self, request: Request) -> SetUpForm:
        if self._game is not None or request.form is None:
            raise InputError("A game is set up on the set-up screen.")
        return request.form

    def _chooser(self) -> Chooser:
        if self._game is None or self._game.chooser is None or self._trouble:
            raise InputError("It is not your turn.")
        return self._game.chooser

    def _publish(self) -> None:
        if self.is_closed:
            screen: Data = {"screen": "closed"}
        elif self._trouble:
            can_undo = self._game is not None and self._game.live.can_undo
            screen = {"screen": "trouble", "trouble": self._trouble, "canUndo": can_undo}
        elif self._game is None:
            screen = self._set_up.screen(self._seed)
        else:
            screen = self._game.data() | {"saved": self._saved}
        self.screen = screen | {"version": self.screen["version"] + 1}

    def _halt(self, error: Exception) -> None:
        """Report a fault in the rules. Its words may name what is hidden, as a bot's may."""
        trace = trace_of(error, whole_if_ours=True)
        print(trace, file=sys.stderr)
        live = self._game.live if self._game else None
        is_open = live is not None and not (live.story.has_secrets or live.needs_cover)
        self._trouble = trace if is_open else "The terminal that runs the game says why."
