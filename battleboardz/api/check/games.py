"""Playing the numbered games of a check. Each `CheckWorker` is a new worker process."""

import itertools
import logging
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from msgspec import msgpack, structs

from battleboardz.api.check.subject import Subject
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.schedules import game_seed
from battleboardz.arena.workers.check_probe import PROFILE_SLACK, Notes
from battleboardz.arena.workers.messages import Job
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.faults import Fault
from battleboardz.core.game import Game
from battleboardz.core.record import BaseRecord
from battleboardz.core.state import State
from battleboardz.core.summary import Summary
from battleboardz.model.action_log import read_action_log
from battleboardz.wire.channel import LogLine

BUDGET = 15  # seconds, after which a series starts no new game
MOST_STOPPED = 3  # games in which the bot had to be stopped: more would only take time
FATAL = ("time", "memory", "crash")


class CheckGame(NamedTuple):
    """One game of a check, with the notes that the worker took on the bot."""

    number: int
    """From 1. With the check's seed it settles the game's seed, the seat and the opponent."""
    seed: int
    seats: tuple[int, ...]
    summary: Summary
    detail: bytes
    notes: Notes
    output: str
    """The end of what the worker logged, which has the stack of a bot that was stopped."""
    fresh: bool
    """Whether it was its worker's first game."""

    @property
    def own_seats(self) -> list[int]:
        """The seats of the bot that is checked: one, or a team's."""
        return [seat for seat, bot in enumerate(self.seats) if bot == 0]

    def own_total(self, by_seat: tuple[int, ...]) -> int:
        return sum(by_seat[seat] for seat in self.own_seats)

    @property
    def actions(self) -> list[str]:
        return read_action_log(self.detail).actions

    @property
    def fault(self) -> Fault | None:
        return next((fault for fault in self.summary.faults if fault.seat in self.own_seats), None)

    def same_play(self, other: "CheckGame") -> bool:
        ours, theirs = ([f._replace(trace="") for f in one.summary.faults] for one in (self, other))
        return (self.actions, ours) == (other.actions, theirs)

    def states(self, game: Game) -> Iterator[State]:
        """The state, which changes in place: at the start, then after each action."""
        names, log = [""] * len(self.seats), read_action_log(self.detail)
        record = BaseRecord._read(
            game, self.seed, names, log.actions, self.summary.faults, action_data=log.action_data
        )
        return (state for _, state in record._frames())

    def state_after(self, actions: int, game: Game) -> State:
        return next(itertools.islice(self.states(game), actions, None))


class CheckSeries(NamedTuple):
    """The numbered games of a check, which can be played in as many new workers as needed."""

    subject: Subject
    seed: int
    hurried: bool
    """Whether a series stops at `BUDGET`."""
    progress: Progress

    def worker(self, strict: bool = False, profile: bool = False) -> "CheckWorker":
        return CheckWorker(self, strict, profile)

    def alone(self, number: int) -> CheckGame:
        """That game as the first of a new process."""
        with self.worker() as worker:
            return worker.play(number)


class CheckWorker:
    """A new worker process that plays games of a check, one at a time."""

    def __init__(self, series: CheckSeries, strict: bool, profile: bool) -> None:
        self._series = series
        self._profile = profile
        self._output = ""
        self._fresh = True
        config = series.subject.config
        limits = config.limits
        if profile and limits.move_time is not None:
            limits = structs.replace(limits, move_time=limits.move_time * PROFILE_SLACK)
        config = structs.replace(config, limits=limits, strict=strict)
        self._worker = Supervisor(config, series.subject.entrants, self._hear)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._worker.close()
        self._series.progress.end()

    def play_all(self, numbers: Iterable[int], doing: str) -> Iterator[CheckGame]:
        numbers, progress = list(numbers), self._series.progress
        began, stopped = time.monotonic(), 0
        progress.begin(len(numbers))
        progress.status(doing)
        for number in numbers:
            played = self.play(number)
            progress.advance(1)
            yield played
            stopped += played.fault is not None and played.fault.kind in FATAL
            late = self._series.hurried and time.monotonic() - began > BUDGET
            if late or stopped == MOST_STOPPED:
                return

    def play(self, number: int) -> CheckGame:
        """Play one game. The bot goes round the sides, and then meets the next opponent."""
        subject = self._series.subject
        sides = subject.game._bbz_sides()
        lap, place = divmod(number - 1, len(sides))
        opponent = 1 + lap % (len(subject.entrants) - 1)
        seats = tuple(0 if one in sides[place] else opponent for one in range(subject.game.players))
        seed = game_seed(self._series.seed, number)
        self._output = ""
        probe = sides[place][0], self._profile
        game = self._worker.play_one(Job(number, seed, seats, True, probe=probe))
        assert game.detail is not None
        assert game.notes is not None
        notes = msgpack.decode(game.notes, type=Notes)
        fresh, self._fresh = self._fresh, False
        return CheckGame(number, seed, seats, game.summary, game.detail, notes, self._output, fresh)

    def _hear(self, line: LogLine) -> None:
        """Keep the end of the worker's output, in which a stack comes in pieces."""
        gap = "" if line.level == logging.INFO else "\n"
        self._output = f"{self._output}{gap}{line.text}"[-20_000:]
