"""Why a worker was lost, and whether a bot is to blame."""

import re
import signal
from typing import Literal, NamedTuple

from battleboardz.arena.bots.homes import is_users_code
from battleboardz.arena.bots.loading import shown
from battleboardz.arena.workers.children import ending
from battleboardz.arena.workers.messages import Limits, Verdict
from battleboardz.core.faults import overran
from battleboardz.core.seat import CALLS, FINISH

STACK_LINE = re.compile(r'File "(.+)", line (\d+) in')
# Any other signal may have come from outside, or from an alarm that another bot set.
CRASHES = {
    -getattr(signal, name, signal.SIGSEGV)
    for name in ("SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP")
}


class Death(NamedTuple):
    """How a worker ended, and what its beacon showed."""

    kind: Literal["time", "memory", "crash", "failure"]
    status: int | None
    ticket: int
    seat: int
    call: int
    """0 if no bot was running."""
    calls: int
    doubt: bool
    last_words: str

    def verdict(self) -> Verdict | None:
        """None if the blame is unclear. A bot's memory cannot be told from its opponent's."""
        name, finishing = CALLS[self.call], self.call == FINISH
        if not self.call or self.doubt:
            return None
        if self.kind == "time":
            return Verdict(self.seat, self.calls, finishing, "time", overran(name).cause)
        if self.kind == "crash" and ((self.status or 0) >= 0 or self.status in CRASHES):
            cause = f"its process {ending(self.status)} in {name}"
            return Verdict(self.seat, self.calls, finishing, "crash", cause)
        return None

    def fate(self, limits: Limits) -> str:
        if self.kind == "time":
            return "ran out of time" if self.call else "hung outside the bots' methods"
        if self.kind == "memory":
            return f"used more than {limits.memory} MB of memory (--memory)"
        return "met an error" if self.kind == "failure" else ending(self.status)

    def in_import(self, file: str, limits: Limits) -> str:
        """With the user's file and line, where the worker showed its stack."""
        own = [
            f"{shown(path)}, line {line}"
            for path, line in STACK_LINE.findall(self.last_words)
            if is_users_code(path)
        ]
        fate = self.fate(limits)
        if self.kind == "time":
            fate = f"took over the set-up time of {limits.setup_time:g} s"
        return f"{own[0] if own else shown(file)}: its import {fate}"
