"""The referee's stand-in for a bot in another process, whose limits it enforces."""

import itertools
import logging
import time
from collections.abc import Callable, Iterator
from typing import Any

from battleboardz.arena.bots.entrants import Entrant
from battleboardz.arena.workers.children import Child, Gone, ending
from battleboardz.arena.workers.messages import Terms
from battleboardz.arena.workers.watchdog import POLL
from battleboardz.core.faults import Forfeit, Kind, overran
from battleboardz.core.files import MEGABYTE
from battleboardz.core.seat import current_seat

LONGEST_REPLY = MEGABYTE
_requests = itertools.count(1)


class Outpost:
    """`files` collects the digests of those that the bot reads."""

    def __init__(
        self,
        entrant: Entrant,
        terms: Terms,
        hear: Callable[[int, str], None],
        files: dict[str, str],
    ) -> None:
        self.entrant = entrant
        self.terms = terms
        self.hear = hear
        self.files = files
        self.seat = current_seat()
        self.child: Child | None = None
        self._output: list[str] = []
        self._checked_at = 0.0

    def sit(self) -> Any:
        """Begin a game, and give what the referee takes for the ruler."""
        raise NotImplementedError

    def end(self) -> None:
        if self.child is not None:
            self.child.end()
            self.child = None
        self.pass_on_output()

    def keep_output(self, text: str) -> None:
        """It is passed on during this bot's own calls, so that it gets the right tag."""
        if len(self._output) < 100:
            self._output.append(text)

    def pass_on_output(self) -> None:
        while self._output:
            self.hear(logging.INFO, self._output.pop(0).rstrip("\n"))

    def replies(self, name: str, request: bytes) -> Iterator[bytes]:
        """Send a request, and give each message that comes back. Raises `Forfeit`."""
        child, number = self.child, next(_requests)
        assert child is not None
        child.send(request)
        asked_at, memory = time.monotonic(), self.terms.limits.memory
        while True:
            try:
                message = child.receive()
            except Gone:
                raise self.fail(
                    "crash", f"its process {ending(child.exit_status())} in {name}"
                ) from None
            except OverflowError:
                raise self.fail("illegal", "its reply is over the limit of 1 MB") from None
            self.pass_on_output()
            now = time.monotonic()
            if now - self._checked_at >= POLL:
                self._checked_at = now
                if child.watchdog.over_memory(memory):
                    raise self.fail("memory", f"it used more than {memory} MB of memory")
                if now - asked_at >= POLL and child.watchdog.over_time(
                    number, self.seat.allowance()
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
