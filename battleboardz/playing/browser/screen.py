"""The screen of a game in play, as data for the page. All of it is made from one seat's view."""

import re
from collections.abc import Sequence
from typing import Any

from battleboardz.core import drawing
from battleboardz.core.errors import InputError
from battleboardz.core.events import FullEvent
from battleboardz.core.judges import has_judge
from battleboardz.core.observed import can_search
from battleboardz.core.picture import Picture
from battleboardz.core.record import BotLogLine
from battleboardz.core.state import State
from battleboardz.core.teams import side_names
from battleboardz.games.controls import percent
from battleboardz.playing import saving, typed
from battleboardz.playing.browser.chooser import Chooser
from battleboardz.playing.hints import Hint
from battleboardz.playing.live_game import LiveGame, NotNowError
from battleboardz.playing.story import NOBODY, Help, Passage
from battleboardz.reports.html.frame_deltas import FrameDeltas
from battleboardz.reports.html.suggestion import suggestion
from battleboardz.reports.outcome_words import winner_words

MOST_PASSAGES = 200
MOST_LOG_LINES = 200
SEAT = re.compile(r"\b[Ss]eat (\d+)\b")


class GameScreen:
    """This keeps track of who is looking at a live game, and makes the screen for that seat.

    Where people must not see each other's screens, nobody is looking until the cover is lifted.
    """

    def __init__(self, live: LiveGame) -> None:
        self.live = live
        self.shows_chances = False
        self.chooser: Chooser | None = None
        """This is there while the person who is looking is to move."""
        self._looking: int | None = None
        self._last_seen: dict[int, tuple[Picture | None, int]] = {}  # with the story's length then
        self._picture: Picture | None = None
        self._board: dict[str, Any] | None = None
        self.follow()

    @property
    def viewer(self) -> int | None:
        """The seat whose view is shown, or None while the screen is covered."""
        return self._looking

    def follow(self, from_afresh: bool = False) -> None:
        """Catch up with the game, and draw what has happened since the viewer last looked."""
        live, mover = self.live, self.live.mover
        if from_afresh:
            self._last_seen = {}
        if not live.needs_cover:
            looking = mover if mover is not None else self._looking
            self._looking = live.plan.people[0] if looking is None else looking
        elif mover not in (None, self._looking):
            self._looking = None
        elif self._looking is None and live.over:
            self._looking = live.plan.people[0]
        self.chooser = None
        if (viewer := self._looking) is None:
            return
        view, length = live.view(viewer), len(live.story.entries)
        looker = viewer if live.needs_cover else NOBODY  # people who share a screen share its past
        before, start = self._last_seen.get(looker, (None, length))
        events = [one for one in live.story.events(viewer, start) if one.action is not None]
        self._picture = picture = picture_of(view, [one._replace(state=view) for one in events])
        self._board = picture and board_data(before, picture)
        self._last_seen[looker] = picture, length
        if viewer == mover:
            self.chooser = Chooser(view, picture)

    def lift_cover(self) -> None:
        """Let the person who is to move look, from the next `follow` on."""
        if self._looking is not None or self.live.mover is None:
            raise NotNowError("The screen is not covered.")
        self._looking = self.live.mover

    def data(self) -> dict[str, Any]:
        live, viewer, plan = self.live, self._looking, self.live.plan
        common = {
            "names": plan.names,
            "tones": [drawing.tone_class(seat) for seat in range(plan.game.players)],
            "mover": live.mover,
            "waiting": live.mover is None and not live.over,
            "story": self._story(NOBODY if viewer is None else viewer),
            "canUndo": live.can_undo and viewer is not None,
        }
        if viewer is None:
            return {"screen": "cover", **common}
        view, picture = live.view(viewer), self._picture
        return {
            "screen": "game",
            **common,
            "viewer": viewer,
            "turn": int(view.turn),
            "toMove": None if live.over else int(view.to_move),
            "board": self._board,
            "caption": self._with_names(picture.caption if picture else str(view), bool(picture)),
            "seats": self._seats(view),
            "choices": self.chooser and self.chooser.choices(),
            "hint": live.last_hint and self._hint(live.last_hint, view),
            "noHints": ""
            if plan.coach
            else "No built-in bot can play this game: give --coach BOT.",
            "noChances": "" if has_judge(plan.game) else "This game does not give win chances.",
            "noSaving": saving.why_not_saved(live),
            "showsChances": self.shows_chances,
            "log": self._log(viewer),
            "helpTaken": live.help_taken(),
            "result": self._result(view),
        }

    def _seats(self, view: State) -> list[dict[str, Any]]:
        live, picture, viewer = self.live, self._picture, view.seat
        assert viewer is not None
        chances = None
        if self.shows_chances:
            try:
                chances = live.win_chances(viewer)
            except InputError:  # a user's judge has failed here, and asking again will say how
                self.shows_chances = False
        sides, ahead = (picture.sides, picture.ahead) if picture else ((), ())
        if view.outcome is not None:
            ahead = ahead or view.outcome.scores
        elif not live.story.has_secrets and view._bbz_has_scores():  # or they might be wrong
            ahead = ahead or view._scores()
        return [
            {
                "isPerson": seat in live.plan.people,
                "isOut": live.is_out(seat),
                "holdings": drawing.side(sides[seat]) if seat < len(sides) else "",
                "measure": picture.measure if picture else "Score",
                "standing": f"{ahead[seat]:g}" if seat < len(ahead) else "",
                "chance": chances and [round(chances[seat], 3), percent(chances[seat])],
                "rank": view.outcome and int(view.outcome.ranks[seat]),
            }
            for seat in range(view.players)
        ]

    def _story(self, viewer: int) -> list[Passage]:
        story, passages = self.live.story, list[Passage]()
        for entry in reversed(story.entries.copy()):
            is_hint = isinstance(entry, Help) and entry.kind == "hint"  # these are only counted
            if not (is_hint or isinstance(entry, BotLogLine)):
                passages += reversed(story.passages(entry, viewer, self.live.over))
            if len(passages) >= MOST_PASSAGES:
                break
        return [
            one._replace(text=self._with_names(one.text)) if one.kind == "action" else one
            for one in reversed(passages)
        ]

    def _log(self, viewer: int) -> dict[str, Any]:
        """Whether a bot has logged anything is itself withheld, in a game that hides things."""
        live, story = self.live, self.live.story
        lines = [entry for entry in story.entries.copy() if isinstance(entry, BotLogLine)]
        told = (story.passages(line, viewer, live.over) for line in lines[-MOST_LOG_LINES:])
        has_own_bot = any(
            seat not in live.plan.people and not player.entrant.origin.is_builtin
            for seat, player in enumerate(live.plan.players)
        )
        return {
            "lines": [(one.seat, one.text) for passages in told for one in passages],
            "isWithheld": has_own_bot and story.has_secrets and not live.over,
        }

    def _hint(self, hint: Hint, view: State) -> dict[str, Any]:
        assert self.chooser is not None
        first, *rest = hint.actions
        # What follows the first entry of a coach's list has not been checked.
        drawn = [one for one in hint.actions if type(one).__module__ == type(first).__module__]
        return {
            "coach": hint.coach,
            "actions": [typed.named(view, first), *map(str, rest)],
            "note": "" if rest else self.chooser.controls.note(first),
            "markup": suggestion(view, drawn, self._picture) if self._picture else "",
        }

    def _result(self, view: State) -> dict[str, Any] | None:
        plan, outcome = self.live.plan, view.outcome
        if outcome is None or not self.live.over:
            return None
        teams = plan.game._bbz_teams
        words = winner_words(outcome._by_side(teams), side_names(teams, plan.names))
        return {"words": words, "reason": outcome.reason.replace("_", " "), "seed": str(plan.seed)}

    def _with_names(self, text: str, is_prose: bool = True) -> str:
        """A user's game may count its seats from 1, and a board made of text keeps its columns."""
        names, game = self.live.plan.names, self.live.plan.game
        if not is_prose or not type(game).__module__.startswith("battleboardz.games."):
            return text
        return SEAT.sub(lambda found: f"{found[0]} ({names[int(found[1])]})", text)


def picture_of(view: State, played: Sequence[FullEvent]) -> Picture | None:
    """Draw a view, unless the game has no picture, or one that needs what the view hides."""
    if not can_search(view.game):
        return None
    try:
        picture: Picture | None = view.game._picture(view, played)
    except Exception:
        if view._bbz_masked:
            return None
        raise
    return picture


def board_data(before: Picture | None, picture: Picture) -> dict[str, Any]:
    """Return the two frames from which `Board` draws a picture, and what has changed in it."""
    frames = FrameDeltas()
    frames.add(before or picture)
    frames.add(picture)
    return {
        "ground": drawing.board(picture),
        "frames": frames.data(),
        "lineWidth": drawing.arrow_width(picture),
        "legend": drawing.legend(picture),
    }
