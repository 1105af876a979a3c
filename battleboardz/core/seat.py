# compiled
"""A ruler's place in one game: its clock, its chance, and the tally of what it did."""

from __future__ import annotations

import logging
import math
import numbers
import random
import time
from contextvars import ContextVar
from typing import Any, Final

from battleboardz.core.bot_rng import bot_rng
from battleboardz.core.build import Small
from battleboardz.core.convert import wrong_type
from battleboardz.core.dice import Dice, stream_key
from battleboardz.core.faults import Fault, Forfeit, overran
from battleboardz.core.intrinsics import set_first, wall_ns

CALLS: Final = ("", "import", "__init__", "start", "decide", "observe", "finish")
IMPORT: Final = 1
INIT: Final = 2
START: Final = 3
DECIDE: Final = 4
OBSERVE: Final = 5
FINISH: Final = 6

NO_LIMIT: Final = 1 << 61
# The CPU clock is slow to read. A call shorter than this is charged its wall time.
BRIEF_NS: Final = 1_000_000
MOST_METRICS: Final = 100_000
BOT_LOGS: Final = "battleboardz.bots"

# As a constant, which compiled code need not look up at each call.
cpu_ns: Final = time.process_time_ns


def nanoseconds(seconds: float | None) -> int:
    return NO_LIMIT if seconds is None or seconds > 1e9 else int(seconds * 1e9)


def in_seconds(ns: int) -> float:
    return ns / 1e9


class GameContext:
    """This holds what the seats of one game share: the seed, the limits and who is running.

    While a bot runs, `shared_status[0]` holds `calls << 16 | call << 8 | seat`, and otherwise 0. A
    watchdog in another process reads it to see which bot has not come back.
    """

    def __init__(
        self,
        seed: int,
        move_time: float | None = None,
        setup_time: float | None = None,
        enforce: bool = False,
        shared_status: Any = None,
    ) -> None:
        self.seed = seed
        self.move_ns: Small = nanoseconds(move_time)
        self.setup_ns: Small = nanoseconds(setup_time)
        self.enforce = enforce
        self.shared_status = shared_status
        self.turn = 1
        self.active: Seat | None = None
        self.on_switch: Any = None  # called with the seat's index, when another bot is to run
        self._wall_mark: Small = 0
        self._cpu_mark: Small = 0

    def start_clock(self) -> Small:
        now = wall_ns()
        if now - self._wall_mark > BRIEF_NS:
            self._wall_mark = now
            self._cpu_mark = cpu_ns()
        return now

    def elapsed(self, since: Small) -> Small:
        """Return the CPU time used since `start_clock` gave that reading."""
        now = wall_ns()
        if now - since <= BRIEF_NS:
            return now - since
        waited = (now - self._wall_mark) - (cpu_ns() - self._cpu_mark)
        return max(0, now - since - max(0, waited))


class Seat:
    """A seat keeps one ruler's clock, chance and tallies. Every call to the ruler goes by `run`."""

    def __init__(self, context: GameContext, index: int, name: str) -> None:
        self.context = context
        self.index = index
        self.name = name
        self.views = Dice(stream_key(context.seed, f"views {index}"))
        self.in_game = True
        self.ruler_id = 0  # the `id` of the ruler that sits here, and not of those that it uses
        self.remote = False  # its bot runs in another process, which is watched from this one
        self.forced: Forfeit | None = None  # what ended the worker in an earlier try at this game,
        self.forced_call: Small = NO_LIMIT  # and in which of this seat's calls
        self.skip_finish = False  # its finish ended an earlier try
        self.fault: Fault | None = None
        self.warnings: list[str] = []
        self.metrics: list[tuple[int, str, float]] = []
        self.calls: Small = 0
        self.played = 0
        self.skipped = 0
        self.first_skip = ""
        self.charged_ns: Small = 0
        self.thinking_ns: Small = 0
        self.slowest_ns: Small = 0
        self.slowest_turn = 0
        self.read_clock = False
        self._rng: random.Random | None = None
        self._call: Small = 0
        self._period: Small = 0
        self._own_move_ns: Small = 0  # if it is not the game's
        self._bank_ns: Small = 0
        self._limit_ns: Small = NO_LIMIT
        self._used_ns: Small = 0
        self._since: Small = 0

    def set_move_time(self, seconds: float | None) -> None:
        """Give this seat a move time other than the game's."""
        self._own_move_ns = max(1, nanoseconds(seconds))

    def set_time_bank(self, seconds: float) -> None:
        """Give this seat time to draw on, over the whole game, when a turn overruns."""
        self._bank_ns = nanoseconds(seconds)

    def allow(self, seconds: float) -> None:
        """Give the next call this time, in a process whose real clock is kept by another."""
        self.context.move_ns = self.context.setup_ns = nanoseconds(seconds)
        self._period = 0

    def run(self, call: Small, method: Any, argument: Any) -> Any:
        """Call one of the ruler's methods on its clock. Raise `Forfeit` if its time is then up."""
        context = self.context
        self.enter(call)
        try:
            answer = method(argument)
        finally:
            if not self.remote:
                self._add_time(context.elapsed(self._since))
            self._call = 0
            if context.shared_status is not None:
                set_first(context.shared_status, 0)
        if self._used_ns > self._limit_ns and context.enforce:
            raise self.overrun(CALLS[call])
        return answer

    def enter(self, call: Small) -> None:
        """Start the clock for one call to the bot."""
        context = self.context
        if context.on_switch is not None and context.active is not self:
            context.on_switch(self.index)
        context.active = self
        self.calls += 1
        if self.calls >= self.forced_call and self.forced is not None:
            raise self.forced
        in_play = call in (DECIDE, OBSERVE)
        period: Small = context.turn if in_play else -1 if call == FINISH else -2
        if period != self._period:
            if self._bank_ns and self._period > 0:
                self._bank_ns = max(0, min(self._bank_ns, self._limit_ns - self._used_ns))
            self._period = period
            self._limit_ns = context.setup_ns
            if in_play:
                move_ns: Small = self._own_move_ns or context.move_ns
                self._limit_ns = min(move_ns + self._bank_ns, NO_LIMIT)
            self._used_ns = 0
        self._call = call
        if context.shared_status is not None and not self.remote:
            set_first(context.shared_status, self.calls << 16 | call << 8 | self.index)
        self._since = context.start_clock()

    def overrun(self, call: str, uncharged: float = 0.0, stack: str = "") -> Forfeit:
        """Make this seat's forfeit on time. A call that was stopped has seconds `uncharged`."""
        return overran(
            call, in_seconds(self._used_ns) + uncharged, in_seconds(self._limit_ns), stack
        )

    def charge(self, ns: int) -> None:
        """Add the time that another process reports, up to what a machine integer can hold."""
        room: int = NO_LIMIT - self.charged_ns
        self._add_time(ns if ns < room else room)

    def _add_time(self, ns: Small) -> None:
        self._used_ns += ns
        self.charged_ns += ns
        if self._period > 0:
            self.thinking_ns += ns
            if self._used_ns > self.slowest_ns:
                self.slowest_ns = self._used_ns
                self.slowest_turn = self._period

    def allowance(self) -> float:
        """Return the seconds that were left when this call began."""
        return (
            math.inf if self._limit_ns == NO_LIMIT else in_seconds(self._limit_ns - self._used_ns)
        )

    def time_left(self) -> float:
        self.read_clock = True
        running = self.context.elapsed(self._since) if self._call else 0
        return max(0.0, self.allowance() - in_seconds(running))

    def rng_seed(self) -> int:
        return stream_key(self.context.seed, f"rng {self.index}")

    def rng(self) -> random.Random:
        if self._rng is None:
            self._rng = bot_rng(self.rng_seed())
        return self._rng

    def log(self) -> logging.Logger:
        return logging.getLogger(f"{BOT_LOGS}.{self.name}")

    def record(self, key: str, value: Any) -> None:
        number = value.item() if getattr(value, "shape", None) == () else value
        if not isinstance(number, numbers.Real):
            raise wrong_type(f"the recorded value {key}", "a number", value)
        if len(self.metrics) < MOST_METRICS:
            self.metrics.append((self.context.turn, key, float(number)))
            if len(self.metrics) == MOST_METRICS:
                self.warnings.append(f"it recorded {MOST_METRICS:,} values; no more are kept")

    def __reduce__(self) -> tuple[object, ...]:
        """A copy of a ruler sits where it is made."""
        return current_seat, ()


CURRENT_GAME: Final[ContextVar[GameContext | None]] = ContextVar("game", default=None)


def current_seat() -> Seat:
    """Return the seat whose bot is running, or else a new one that is in no game."""
    context = CURRENT_GAME.get()
    if context is not None and context.active is not None:
        return context.active
    return seat_outside_games()


def seat_outside_games() -> Seat:
    """Make a seat 0 with no clock."""
    seat = Seat(GameContext(0), 0, "ruler")
    seat.in_game = False
    return seat
