"""The referee's stand-in for a bot in another process, whose limits it enforces."""

import itertools
import logging
import time
from collections.abc import Iterator
from typing import Any

from battleboardz.arena.processes.launcher import Child, ChildExited, ending
from battleboardz.arena.processes.output_capture import LogSink
from battleboardz.arena.processes.shared_status import PULSE
from battleboardz.arena.processes.watchdog import POLL
from battleboardz.core.faults import Forfeit, Kind, overran
from battleboardz.core.files import MEGABYTE
from battleboardz.core.seat import current_seat
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig

LONGEST_REPLY = MEGABYTE
_requests = itertools.count(1)


class BotProxy:
    """`files` collects the digests of those that the bot reads."""

    def __init__(
        self,
        entrant: Entrant,
        config: MatchConfig,
        hear: LogSink,
        files: dict[str, str],
    ) -> None:
        self.entrant = entrant
        self.config = config
        self.hear = hear
        self.files = files
        self.seat = current_seat()
        self.child: Child | None = None
        self._checked_at = 0.0
        self._first_memory = 0.0

    def sit(self) -> Any:
        """Begin a game, and give what the referee takes for the ruler."""
        self.seat = current_seat()
        if self.child is not None:
            try:
                return self.greet()
            except Forfeit as forfeit:
                if forfeit.kind in ("error", "time"):
                    raise
                # Whatever became of its process after the last game is no fault in this one.
        self.child, self._first_memory = self.start(), 0.0
        return self.greet()

    def start(self) -> Child:
        raise NotImplementedError

    def greet(self) -> Any:
        raise NotImplementedError

    def end(self) -> None:
        if self.child is not None:
            self.child.end()
            self.child = None

    def end_if_swollen(self) -> None:
        """Between games, so that a slow leak costs the bot no game."""
        limit = self.config.limits.memory
        if self.child is not None and limit is not None:
            watchdog = self.child.watchdog
            watchdog.over_memory(limit)
            self._first_memory = self._first_memory or min(watchdog.memory, limit)
            if watchdog.memory > (self._first_memory + limit) / 2:
                self.end()

    def hear_output(self, text: str) -> None:
        self.hear(logging.INFO, self.entrant.name, text)

    def replies(self, name: str, request: bytes) -> Iterator[bytes]:
        """Send a request, and give each message that comes back. Raises `Forfeit`."""
        child, number = self.child, next(_requests)
        assert child is not None
        child.send(request)
        asked_at, memory, shared_status = (
            time.monotonic(),
            self.config.limits.memory,
            self.seat.context.shared_status,
        )
        while True:
            try:
                message = child.receive()
            except ChildExited:
                raise self.fail(
                    "crash", f"its process {ending(child.exit_status())} in {name}"
                ) from None
            except OverflowError:
                raise self.fail("illegal", "its reply is over the limit of 1 MB") from None
            now = time.monotonic()
            if now - self._checked_at >= POLL:
                self._checked_at = now
                if shared_status is not None:
                    shared_status[PULSE] += 1
                if child.watchdog.over_memory(memory):
                    raise self.fail("memory", f"it used more than {memory} MB of memory")
                if now - asked_at >= POLL and child.watchdog.over_time(
                    number, self.seat.allowance(), heard=message is not None
                ):
                    self.show_stack()
                    raise self.fail("time", overran(name).cause)
            if message is not None:
                yield message

    def show_stack(self) -> None:
        """Log where a bot that is out of time is stuck, if that can be known."""

    def fail(self, kind: Kind, cause: str) -> Forfeit:
        """The next game gets a new process."""
        self.end()
        return Forfeit(kind, cause)
