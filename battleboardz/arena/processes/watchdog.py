"""Watching another process's time and memory from outside, where no bot can stop it."""

import contextlib
import math
import mmap
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil

from battleboardz.core.files import MEGABYTE
from battleboardz.wire.reaper import is_childless

POLL = 0.05
GRACE = 0.25
LONGEST_STEP = 0.5  # a longer gap between two polls means that the machine was suspended
DESCENDANTS_EVERY = 0.5
FASTEST_GROWTH = 10_000  # megabytes a second: more than a system hands to one process
# Only Linux tells a sleeping process from one that waits for a core. Elsewhere, one that has used
# no CPU time for this long is taken to be asleep.
STILL_FOR = 0.0 if sys.platform == "linux" else 1.0
TICK = 1 / 100  # of Linux's coarse counts of CPU time
# A coarse count of CPU time can jump by this much at once: user and system time, a tick each.
LARGEST_JUMP = 2 / 64 if sys.platform == "win32" else 2 * TICK


def backstop(limit: float) -> float:
    """Return the wall time after which a call is stopped, however busy the machine is."""
    return 20 * limit + 10


class CpuTime(NamedTuple):
    """Seconds of CPU time: those that the system counts exactly, and those counted in ticks."""

    exact: float = 0.0
    coarse: float = 0.0

    @property
    def total(self) -> float:
        return self.exact + self.coarse

    def since(self, earlier: "CpuTime") -> tuple[float, float]:
        """Split the time since a reading into what was surely used, and what may be a tick."""
        if self.coarse == earlier.coarse and self.exact >= earlier.exact:
            return self.exact - earlier.exact, 0.0
        used = max(0.0, self.total - earlier.total)
        doubtful = min(used, max(0.0, self.coarse - earlier.coarse), LARGEST_JUMP)
        return used - doubtful, doubtful


class CallClock:
    """Decides from a series of readings whether one call has overrun. It measures nothing itself.

    A call is charged its CPU time and the time that it sleeps, but not its wait for a core.
    """

    def __init__(self, still_for: float = STILL_FOR) -> None:
        self._still_for = still_for
        self._last: tuple[float, float] | None = None
        self._wall = self._charged = self._still = 0.0

    @property
    def used(self) -> float:
        """The seconds that count against the call's limit."""
        return min(self._charged, self._wall)

    def add_reading(
        self, now: float, cpu: float, is_asleep: Callable[[], bool], heard: bool = False
    ) -> None:
        """A process that was just `heard` from is not asleep, though it may wait for a reader."""
        last, self._last = self._last, (now, cpu)
        if last is not None:
            step, worked = min(now - last[0], LONGEST_STEP), cpu - last[1]
            self._wall += step
            self._still = 0.0 if worked > 0 or heard else self._still + step
            slept = self._still > self._still_for and is_asleep()
            self._charged += step if slept else max(0.0, worked)

    def is_over(self, limit: float) -> bool:
        return self.used > limit + GRACE or self._wall > backstop(limit)


class ProcessTree:
    """Knows who started whom. Listing all processes is slow, so the watchdogs share one list."""

    def __init__(self) -> None:
        self._children: dict[int, list[psutil.Process]] = {}
        self._good_until = 0.0
        self._lock = threading.Lock()

    def descendants(self, pid: int) -> list[psutil.Process]:
        if is_childless(pid):
            return []
        with self._lock:
            if time.monotonic() > self._good_until:
                began, self._children = time.thread_time(), {}
                for process in psutil.process_iter():
                    with contextlib.suppress(psutil.Error):
                        self._children.setdefault(process.ppid(), []).append(process)
                cost = time.thread_time() - began
                self._good_until = time.monotonic() + max(DESCENDANTS_EVERY, 200 * cost)
            left = self._children.copy()
        found = list(left.pop(pid, ()))
        for member in found:
            found += left.pop(member.pid, ())
        return found


PROCESS_TREE = ProcessTree()


class Watchdog:
    """Measures one process, together with the processes that it has started."""

    def __init__(self, pid: int) -> None:
        self.descendants: list[psutil.Process] = []
        self.memory = 0.0
        """The megabytes in use when `over_memory` was last asked."""
        self._process = psutil.Process(pid)
        self._searched_at = time.monotonic()
        self._call: object = None
        self._clock = CallClock()
        self._coarse, self._coarse_until = 0.0, 0.0

    @property
    def time_used(self) -> float:
        """The seconds that `over_time` has counted against the present call."""
        return self._clock.used

    def time_used_by(self, call: object) -> float:
        """Return the same for that call, or 0 if it was too brief to be seen."""
        return self._clock.used if call == self._call else 0.0

    def send_signal(self, number: int) -> None:
        with contextlib.suppress(psutil.Error):
            self._process.send_signal(number)

    def own_cpu_time(self) -> float:
        """Read the CPU time of the one process, without those that it has started."""
        return _exact_cpu_time(self._process.pid) or cpu_time_of(self._process).total

    def cpu_time(self) -> CpuTime:
        """Read the CPU time used so far, which is quick enough to do after every reply."""
        if not self.descendants and time.monotonic() < self._coarse_until:
            # The coarse count is slow to read, and what it has gained is in the next reading.
            exact = _exact_cpu_time(self._process.pid)
            if exact is not None:
                return CpuTime(exact, self._coarse)
        readings = [cpu_time_of(member) for member in (self._process, *self.descendants)]
        total = CpuTime(*map(sum, zip(*readings, strict=True)))
        self._coarse = total.coarse
        self._coarse_until = 0.0 if self.descendants else time.monotonic() + TICK
        return total

    def task_count(self) -> int:
        """Count its threads and the processes that it has started."""
        try:
            return self._process.num_threads() + len(self.descendants)
        except psutil.Error:
            return 0

    def find_descendants(self, at_once: bool = True) -> None:
        """Bring `descendants` up to date. Unless `at_once`, a recent list of processes will do."""
        self._searched_at, head = time.monotonic(), self._process
        with contextlib.suppress(psutil.Error):
            found = head.children(recursive=True) if at_once else PROCESS_TREE.descendants(head.pid)
            # One that is older is the child of an earlier process with the same number.
            younger = [one for one in found if one.create_time() >= head.create_time()]
            self.descendants = [one for one in {*self.descendants, *younger} if one.is_running()]

    def over_memory(self, megabytes: int | None, with_descendants: bool = True) -> bool:
        if time.monotonic() - self._searched_at > DESCENDANTS_EVERY:
            self.find_descendants(at_once=False)
        members = [self._process, *self.descendants] if with_descendants else [self._process]
        self.memory = sum(
            _memory(member, exact=False) or _memory_left(member) for member in members
        )
        if self.memory > (megabytes or math.inf) and len(members) > 1:
            self.memory = sum(
                _memory(member, exact=True) or _memory_left(member) for member in members
            )
        return self.memory > (megabytes or math.inf)

    def safe_for(self, megabytes: int | None) -> float:
        """Return the seconds after `over_memory` in which it cannot get to that limit."""
        room = 0 if self.descendants else (megabytes or math.inf) - self.memory
        return min(room / FASTEST_GROWTH, DESCENDANTS_EVERY)

    def excess(self, megabytes: int | None) -> str:
        """Say what made `over_memory` true, in words that follow "it"."""
        return f"used more than {megabytes} MB of memory"

    def over_time(self, call: object, limit: float | None, heard: bool = False) -> bool:
        """Ask every `POLL` seconds. The count starts again whenever `call` is a new value."""
        if call != self._call or limit is None:
            self._call, self._clock = call, CallClock()
            return False
        self._clock.add_reading(time.monotonic(), self.cpu_time().total, self._is_asleep, heard)
        return self._clock.is_over(limit)

    def _is_asleep(self) -> bool:
        if sys.platform != "linux":
            return True
        try:
            threads = [psutil.Process(thread.id) for thread in self._process.threads()]
            states = {one.status() for one in (*threads, *self.descendants)}
        except psutil.Error:
            self.find_descendants()
            return False
        return states <= {"sleeping", "zombie"}


def cpu_time_of(process: psutil.Process) -> CpuTime:
    """Read the CPU time of a process, and of the children that it has waited for."""
    try:
        times = process.cpu_times()
    except psutil.Error:
        return CpuTime()
    own, children = times.user + times.system, times.children_user + times.children_system
    if (exact := _exact_cpu_time(process.pid)) is not None:
        return CpuTime(exact, children)
    return CpuTime(own, children) if sys.platform == "darwin" else CpuTime(0.0, own + children)


def _exact_cpu_time(pid: int) -> float | None:
    """Read the clock that C's clock_getcpuclockid(pid) names on Linux. It counts nanoseconds."""
    try:
        return time.clock_gettime(~pid << 3 | 2) if sys.platform == "linux" else None
    except OSError:
        return None


def _memory_left(process: psutil.Process) -> float:
    """Linux shows no memory for a process whose first thread has ended, so ask another thread."""
    with contextlib.suppress(psutil.Error):
        for thread in process.threads() if sys.platform == "linux" else ():
            if megabytes := _memory(psutil.Process(thread.id), exact=False):
                return megabytes
    return 0.0


def _memory(process: psutil.Process, exact: bool) -> float:
    """Measure megabytes. The `exact` count is slow, and does not count twice what a fork shares."""
    if sys.platform == "linux" and not exact:
        with contextlib.suppress(OSError):  # this is done at every poll, and psutil is slower
            descriptor = os.open(f"/proc/{process.pid}/statm", os.O_RDONLY)
            try:
                return int(os.read(descriptor, 256).split()[1]) * mmap.PAGESIZE / MEGABYTE
            finally:
                os.close(descriptor)
    with contextlib.suppress(psutil.Error):
        if exact:
            with contextlib.suppress(psutil.AccessDenied):
                full = process.memory_full_info()
                return float(getattr(full, "pss", full.uss) / MEGABYTE)
        return float(process.memory_info().rss / MEGABYTE)
    return 0.0
