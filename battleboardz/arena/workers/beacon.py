"""A few numbers in shared memory, by which a worker shows its supervisor what it is doing."""

import gc
import mmap
import signal
import sys
import time
from typing import IO

from battleboardz.arena.bots.street import STREET
from battleboardz.core.referee import Referee

CALL = 0  # what the `Table` writes
TICKET = 1  # of the job in hand
PULSE = 2  # counts up while the worker waits for a bot in another process
DOUBT = 3  # not 0 if a fault may be another bot's doing
SIZE = 32


def mapped(file: IO[bytes]) -> memoryview:
    return memoryview(mmap.mmap(file.fileno(), SIZE)).cast("q")


class Doubts:
    """What one bot leaves running in a worker may cost another its time, or end the process.

    That is a thread, an alarm, or so many objects that collecting them takes long.
    """

    def __init__(self, beacon: memoryview, move_time: float | None) -> None:
        self._beacon = beacon
        self._long_pause = (move_time or float("inf")) / 10
        self._collecting_since = 0.0
        self._lasting = False
        STREET.on_thread = self._raise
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
        self._lasting, self._beacon[DOUBT] = True, 1

    def _time_collection(self, phase: str, facts: dict[str, int]) -> None:
        if facts["generation"] < 2 or self._lasting:
            return
        if phase == "start":
            self._collecting_since, self._beacon[DOUBT] = time.process_time(), 1
        elif time.process_time() - self._collecting_since > self._long_pause:
            self._raise()
        else:
            self._beacon[DOUBT] = 0
