"""Why a worker was lost, and whether a bot is to blame."""

import gc
import re
import signal
import sys
import time
from typing import Literal, NamedTuple

from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import is_users_code
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.processes.launcher import ending
from battleboardz.arena.processes.shared_status import DOUBT
from battleboardz.arena.workers.messages import ForcedForfeit
from battleboardz.core.faults import overran
from battleboardz.core.referee import Referee
from battleboardz.core.seat import CALLS, FINISH
from battleboardz.model.match_config import Limits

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

    def verdict(self) -> ForcedForfeit | None:
        """None if the blame is unclear. A bot's memory cannot be told from its opponent's."""
        name, finishing = CALLS[self.call], self.call == FINISH
        if not self.call or self.doubt:
            return None
        if self.kind == "time":
            return ForcedForfeit(self.seat, self.calls, finishing, "time", overran(name).cause)
        if self.kind == "crash" and ((self.status or 0) >= 0 or self.status in CRASHES):
            cause = f"its process {ending(self.status)} in {name}"
            return ForcedForfeit(self.seat, self.calls, finishing, "crash", cause)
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


class Doubts:
    """What one bot leaves running in a worker may cost another its time, or end the process.

    That is a thread, an alarm, or so many objects that collecting them takes long.
    """

    def __init__(self, shared_status: memoryview, move_time: float | None) -> None:
        self._shared_status = shared_status
        self._long_pause = (move_time or float("inf")) / 10
        self._collecting_since = 0.0
        self._lasting = False
        IMPORT_HOOKS.on_thread = self._raise
        gc.callbacks.append(self._time_collection)

    def spoil(self, referee: Referee) -> bool:
        """Whether a forfeit in this game may have been charged to the wrong bot."""
        kinds = {
            fault.kind
            for fault in referee.faults
            if not (seat := referee.seats[fault.seat]).remote and seat.verdict is None
        }
        if kinds and sys.platform != "win32" and callable(signal.getsignal(signal.SIGALRM)):
            return True
        return self._lasting and "time" in kinds

    def _raise(self) -> None:
        self._lasting, self._shared_status[DOUBT] = True, 1

    def _time_collection(self, phase: str, facts: dict[str, int]) -> None:
        if facts["generation"] < 2 or self._lasting:
            return
        if phase == "start":
            self._collecting_since, self._shared_status[DOUBT] = time.process_time(), 1
        elif time.process_time() - self._collecting_since > self._long_pause:
            self._raise()
        else:
            self._shared_status[DOUBT] = 0
