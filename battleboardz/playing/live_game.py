"""One game with people in it: their actions, the bots' turns, hints and undo."""

import contextlib
import logging
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from battleboardz.arena.processes.output_capture import SinkHandler
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers.stepped_game import GameSoFar, SteppedGame
from battleboardz.core.errors import InputError
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import Fault, Forfeit
from battleboardz.core.judges import has_judge
from battleboardz.core.observed import can_search
from battleboardz.core.record import BotLogLine
from battleboardz.core.seat import BOT_LOGS, Seat
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.core.state import State
from battleboardz.core.teams import team_of
from battleboardz.playing.hints import Hint, HintGiver
from battleboardz.playing.plan import GamePlan
from battleboardz.playing.story import RESIGNED, Bookmark, Help, Story
from battleboardz.reports.count_words import some


class NotNowError(InputError):
    """What was asked cannot be done in this position, and nothing has changed."""


class UndoPoint(NamedTuple):
    """An undo point is the game just before one of a person's actions."""

    so_far: GameSoFar
    bookmark: Bookmark
    seat: int
    turn: int


class LiveGame:
    """A live game waits for its people. It gives out views, and keeps the true state to itself.

    An undo plays the game again from its seed, with new instances of the bots. So an action that
    is repeated meets the same dice, and no bot remembers what was taken back.
    """

    def __init__(self, plan: GamePlan) -> None:
        self.plan = plan
        self._processes = BotProcesses(plan.config, self._hear)
        self._hints = HintGiver(plan)
        self._undo_points: list[UndoPoint] = []
        self.last_hint: Hint | None = None
        """The hint for the present position, once it has been asked for."""
        self._views: dict[int, State] = {}
        self._told_faults: list[Fault] = []
        self._is_retelling = self._has_begun = False
        self._seat_bots()
        state = self._game.state
        self._has_rounds = isinstance(state, SimultaneousState)
        self.story = Story(plan.names, has_secrets(state), self._has_rounds)

    @property
    def over(self) -> bool:
        return self._game.state.over and self._has_begun

    @property
    def mover(self) -> int | None:
        """The person who is to act, or None while it is up to the bots, and at the end."""
        seat = self._game.state.to_move
        is_asked = self._has_begun and not self.over and not self.is_out(seat)
        return seat if is_asked and seat in self.plan.people else None

    @property
    def needs_cover(self) -> bool:
        """Whether its people must not see each other's screens."""
        return len(self.plan.people) > 1 and (self.story.has_secrets or self._has_rounds)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_points)

    def is_out(self, seat: int) -> bool:
        return self._game.is_out(seat)

    def so_far(self) -> GameSoFar:
        """Return the true course of the game, secrets included."""
        return self._game.so_far()

    def view(self, seat: int) -> State:
        if seat not in self._views:
            game = self._game
            view = game.next_view() if seat == self.mover else game.state._bbz_view(seat, 0)
            self._views[seat] = view
        return self._views[seat]

    def advance(self) -> None:
        """Start the bots, or have them play until one's turn has ended in sight of the people."""
        state, story = self._game.state, self.story
        with self._changing():
            if not self._has_begun:
                self._has_begun = True
                self._game.begin(self.plan.so_far)
                return
            start, has_news = len(story.entries), False
            while self.mover is None and not state.over:
                turn = state.to_move, state.turn
                self._game.step()
                has_news = has_news or any(
                    not entry.unnoticed
                    for entry in story.entries[start:]
                    if isinstance(entry, FullEvent)
                )
                if has_news and turn != (state.to_move, state.turn):
                    return

    def play(self, answer: Any) -> None:
        """Play an action for the person to move, or a list of them as a bot's list is played."""
        self._mark_undo_point()
        with self._changing():
            if not self._game.play(answer):
                self._undo_points.pop()
                raise NotNowError("That cannot be played now.")

    def resign(self) -> None:
        """The person to move forfeits."""
        seat = self._mark_undo_point()
        with self._changing():
            self._game.forfeit(seat, Forfeit("illegal", RESIGNED))

    def undo(self) -> None:
        """Go back to just before the last action of a person."""
        if not self._undo_points:
            raise NotNowError("There is nothing to take back.")
        so_far, bookmark, seat, turn = self._undo_points.pop()
        self.story.go_back(bookmark, len(so_far.actions))
        self.story.entries.append(Help("undo", seat, turn, len(so_far.actions)))
        self._seat_bots()
        self._told_faults = list(so_far.faults)
        self._is_retelling = True
        try:
            with self._changing():
                self._game.begin(so_far)
        finally:
            self._is_retelling = False

    def hint(self) -> Hint:
        """Return what the coach would play for the person to move, from that seat's view."""
        seat = self._asked_seat()
        if self.last_hint is None:
            so_far, view = self.so_far(), self.view(seat)
            self.last_hint = self._hints.hint(so_far, view)
            self.story.entries.append(Help("hint", seat, view.turn, len(so_far.actions)))
        return self.last_hint

    def win_chances(self, viewer: int) -> list[float]:
        """Return for each seat its side's chance, judged from what the viewer sees."""
        game = self.plan.game
        if not has_judge(game):
            raise InputError(f"{game.title} has no win chances: a game gives them in _win_chances.")
        chances = self.view(viewer)._bbz_win_chances()
        sides = (team_of(game._bbz_teams, seat) for seat in range(game.players))
        return [sum(chances[seat] for seat in side) for side in sides]

    def help_taken(self) -> str:
        """Return such words as `2 undos and 1 hint`, or "" if nobody had any."""
        counts = Counter(entry.kind for entry in self.story.entries if isinstance(entry, Help))
        return " and ".join(some(count, kind) for kind, count in counts.items())

    def interrupt(self) -> None:
        """Kill the bots' processes. Another thread may call this, to end a call that hangs."""
        self._processes.interrupt()
        self._hints.processes.interrupt()

    def close(self) -> None:
        self._processes.close()
        self._hints.processes.close()

    def _seat_bots(self) -> None:
        plan = self.plan
        self._game = SteppedGame(
            plan.game, plan.config, plan.seed, plan.players, self._processes, self._watch
        )
        self._views, self.last_hint = {}, None

    def _asked_seat(self) -> int:
        if (seat := self.mover) is None:
            raise NotNowError("The game is over." if self.over else "It is not your turn.")
        return seat

    def _mark_undo_point(self) -> int:
        seat, turn = self._asked_seat(), self._game.state.turn
        self._undo_points.append(UndoPoint(self.so_far(), self.story.bookmark(), seat, turn))
        return seat

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        """Listen to the bots in this process while the game goes on, and end it if it is over."""
        log, context = logging.getLogger(BOT_LOGS), self._game.referee.context
        handler, level = SinkHandler(self._hear, lambda: context.active), log.level
        log.addHandler(handler)
        log.setLevel(level or logging.DEBUG)
        try:
            yield
            if self._game.state.over:
                self._game.conclude()
                self.story.end()
        finally:
            log.removeHandler(handler)
            log.setLevel(level)
            self._tell_faults()
            self._views, self.last_hint = {}, None

    def _watch(self, event: FullEvent) -> None:
        if not self._is_retelling:
            self._tell_faults()
            self.story.add_event(event)

    def _tell_faults(self) -> None:
        for fault in self._game.referee.faults:
            if all(told.seat != fault.seat for told in self._told_faults):
                self._told_faults.append(fault)
                self.story.entries.append(fault)

    def _hear(self, level: int, seat: Seat | None, text: str) -> None:
        if seat is not None and not self._is_retelling:
            self.story.add_log_line(BotLogLine(len(self._game.referee.actions), seat.index, text))


def has_secrets(state: State) -> bool:
    """Whether the game hides anything from a seat, other than a round's choices."""
    if not can_search(state.game) or type(state)._secret is not State._secret:
        return True
    return state._bbz_view(0, 0)._bbz_masked
