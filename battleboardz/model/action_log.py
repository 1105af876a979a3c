"""The actions, log lines and tracebacks that are kept of some games."""

import itertools
import zlib
from collections import Counter, deque
from typing import Any

from msgspec import Struct, msgpack

from battleboardz.core.record import BotLogLine

MOST_LINES = 2000  # for each seat in a game


class ActionLog(Struct, array_like=True):
    """What a replay needs beyond a game's summary. Stores hold it, so new fields go at the end."""

    actions: list[str]
    log_lines: list[BotLogLine]
    traces: list[str] = []
    """For each of the summary's faults, the traceback or the place where the bot was stuck."""
    action_data: list[Any] = []
    """Each action of a user's game as data, in case its text does not parse back."""


def read_action_log(packed: bytes) -> ActionLog:
    """Decode an action log as the store holds it."""
    return msgpack.decode(zlib.decompress(packed), type=ActionLog)


class KeptLines:
    """The last lines that each seat logged or printed in one game. Any thread may add to them."""

    def __init__(self) -> None:
        self._kept: dict[int, deque[tuple[int, BotLogLine]]] = {}
        self._counts: Counter[int] = Counter()
        self._order = itertools.count()

    def add(self, line: BotLogLine) -> None:
        self._counts[line.seat] += 1
        self._kept.setdefault(line.seat, deque(maxlen=MOST_LINES)).append((next(self._order), line))

    def lines(self) -> list[BotLogLine]:
        """List the lines as they were written, with a note wherever a seat's first ones are cut."""
        numbered = []
        for seat, kept in self._kept.copy().items():
            own = list(kept)
            if own and (cut := self._counts[seat] - MOST_LINES) > 0:
                note = f"({cut:,} earlier lines are cut: a seat keeps its last {MOST_LINES:,}.)"
                numbered.append((own[0][0], own[0][1]._replace(text=note)))
            numbered += own
        return [line for _, line in sorted(numbered, key=lambda pair: pair[0])]
