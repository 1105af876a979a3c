"""Watching another process's time and memory from outside, where no bot can stop it."""

import contextlib
import math
import sys
import threading
import time
from pathlib import Path

import psutil

from battleboardz.core.files import MEGABYTE

POLL = 0.05
GRACE = 0.25
FAMILY_EVERY = 0.5
# Only Linux tells a sleeping process from one that waits for a core. Elsewhere, one that has used
# no CPU time for this long is taken to be asleep.
STILL_FOR = 0.0 if sys.platform == "linux" else 1.0


def backstop(limit: float) -> float:
    """The wall time after which a call is stopped, however busy the machine is."""
    return 20 * limit + 10


class ProcessTree:
    """Who started whom. Listing all processes is slow, so the watchdogs share one list."""

    def __init__(self) -> None:
        self._children: dict[int, list[psutil.Process]] = {}
        self._good_until = 0.0
        self._lock = threading.Lock()

    def descendants(self, pid: int) -> list[psutil.Process]:
        with contextlib.suppress(OSError):  # Linux can say quickly that there are none
            if not any(
                (one / "children").read_bytes() for one in Path(f"/proc/{pid}/task").iterdir()
            ):
                return []
        with self._lock:
            if time.monotonic() > self._good_until:
                began, self._children = time.thread_time(), {}
                for process in psutil.process_iter():
                    with contextlib.suppress(psutil.Error):
                        self._children.setdefault(process.ppid(), []).append(process)
                cost = time.thread_time() - began
                self._good_until = time.monotonic() + max(FAMILY_EVERY, 200 * cost)
            left = self._children.copy()
        found = list(left.pop(pid, ()))
        for member in found:
            found += left.pop(member.pid, ())
        return found


PROCESS_TREE = ProcessTree()


class Watchdog:
    """A call is charged its CPU time and the time that it sleeps, but not its wait for a core."""

    def __init__(self, pid: int) -> None:
        self.family: list[psutil.Process] = []
        self.memory = 0.0
        """In megabytes, when it was last measured."""
        self._process = psutil.Process(pid)
        self._family_at = self._polled_at = time.monotonic()
        self._call: object = None
        self._cpu: float | None = None
        self._wall = self._charged = self._still = 0.0

    def cpu_time(self) -> float:
        """Its own, and that of the processes that it has started."""
        total = 0.0
        for member in (self._process, *self.family):
            with contextlib.suppress(psutil.Error):
                total += sum(member.cpu_times()[:4])
        return total

    def crowd(self) -> int:
        """Its threads and the processes that it has started."""
        try:
            return self._process.num_threads() + len(self.family)
        except psutil.Error:
            return 0

    def meet_family(self, at_once: bool = True) -> None:
        self._family_at, head = time.monotonic(), self._process
        with contextlib.suppress(psutil.Error):
            found = head.children(recursive=True) if at_once else PROCESS_TREE.descendants(head.pid)
            # One that is older is the child of an earlier process with the same number.
            younger = [one for one in found if one.create_time() >= head.create_time()]
            self.family = [one for one in {*self.family, *younger} if one.is_running()]

    def over_memory(self, megabytes: int | None, with_family: bool = True) -> bool:
        if time.monotonic() - self._family_at > FAMILY_EVERY:
            self.meet_family(at_once=False)
        members = [self._process, *self.family] if with_family else [self._process]
        self.memory = sum(_memory(member, exact=False) for member in members)
        if self.memory > (megabytes or math.inf) and len(members) > 1:
            self.memory = sum(_memory(member, exact=True) for member in members)
        return self.memory > (megabytes or math.inf)

    def over_time(self, call: object, limit: float | None, heard: bool = False) -> bool:
        """Ask every `POLL` seconds. The count starts again whenever `call` is a new value.

        A process that was just `heard` from is not asleep, though it may wait for us to listen.
        """
        now = time.monotonic()
        step = min(now - self._polled_at, 0.5)  # a suspended machine costs the bot nothing
        self._polled_at = now
        if call != self._call or limit is None:
            self._call, self._cpu = call, None
            self._wall = self._charged = self._still = 0.0
            return False
        before, self._cpu = self._cpu, self.cpu_time()
        if before is None:
            return False
        used = self._cpu - before
        self._wall += step
        self._still = 0.0 if used > 0 or heard else self._still + step
        asleep = self._still > STILL_FOR and self._is_asleep()
        self._charged += step if asleep else max(0.0, used)
        return min(self._charged, self._wall) > limit + GRACE or self._wall > backstop(limit)

    def _is_asleep(self) -> bool:
        if sys.platform != "linux":
            return True
        try:
            threads = [psutil.Process(thread.id) for thread in self._process.threads()]
            return all(one.status() in ("sleeping", "zombie") for one in (*threads, *self.family))
        except psutil.Error:
            self.meet_family()
            return False


def _memory(process: psutil.Process, exact: bool) -> float:
    """In megabytes. The `exact` count is slow, and does not count twice what a fork shares."""
    with contextlib.suppress(psutil.Error):
        if exact:
            with contextlib.suppress(psutil.AccessDenied):
                full = process.memory_full_info()
                return float(getattr(full, "pss", full.uss) / MEGABYTE)
        return float(process.memory_info().rss / MEGABYTE)
    return 0.0
