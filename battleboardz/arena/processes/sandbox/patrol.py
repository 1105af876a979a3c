"""Watching all the processes of a sandbox, also while its bot is not being asked anything."""

import contextlib
import functools
import os
import threading
import time
from pathlib import Path

import psutil

from battleboardz.arena.processes.pipes import start_thread
from battleboardz.arena.processes.watchdog import POLL, CpuTime, Watchdog, cpu_time_of
from battleboardz.core.files import MEGABYTE

MOST_PROCESSES = 32
MOST_THREADS = 512
BYTES_PER_FILE = 1024  # what the kernel needs for even an empty one
PATROL_EVERY = 0.1
IDLE_EVERY = 1.0  # a search can miss a process whose parent ends just then, so it is made again


class SandboxWatchdog(Watchdog):
    """This measures a bot's process and all others in its sandbox, which none of them can leave.

    `first` is bubblewrap's own process there. It adopts the orphans, and its end is everyone's.
    """

    def __init__(self, first: psutil.Process, pid: int, most_memory: int | None) -> None:
        super().__init__(pid)
        self.first = first
        self.breach = ""
        """The limit that the sandbox has broken, in words that follow "it"."""
        self._most_memory = most_memory
        self._threads = 0
        self._patrolled_cpu = -1.0

    def cpu_time(self) -> CpuTime:
        """Read the CPU time of all. For a lone process that mostly takes one quick system call."""
        now = time.monotonic()
        if now < self._coarse_until and not self.descendants:
            return CpuTime(self.own_cpu_time(), self._coarse)
        if now - self._searched_at > POLL:
            self.find_descendants()
        readings = [cpu_time_of(one) for one in (self._process, *self.descendants)]
        self._coarse = sum(one.coarse for one in (*readings, cpu_time_of(self.first)))
        self._coarse_until = 0.0 if self.descendants else now + POLL
        return CpuTime(sum(one.exact for one in readings), self._coarse)

    def find_descendants(self, at_once: bool = True) -> None:
        self._searched_at = time.monotonic()
        known = {one.pid: one for one in self.descendants}
        pids, self._threads = _members(self.first)
        found = []
        for pid in pids - {self._process.pid}:
            with contextlib.suppress(psutil.Error):
                found.append(known.get(pid) or psutil.Process(pid))
        self.descendants = found

    def over_memory(self, megabytes: int | None, with_descendants: bool = True) -> bool:
        """Whether the patrol has found it over a limit."""
        return bool(self.breach)

    def safe_for(self, megabytes: int | None) -> float:
        return 0.0  # the patrol may find a breach at any time

    def measure(self) -> None:
        """Count its processes and threads, and its memory with its scratch, and note any breach."""
        self.find_descendants()
        most, scratch = self._most_memory, self._scratch()
        if len(self.descendants) >= MOST_PROCESSES:
            self.breach = f"had more than {MOST_PROCESSES} processes"
        elif self._threads >= MOST_THREADS:
            self.breach = f"had {MOST_THREADS} threads"
        elif super().over_memory(most and max(1, int(most - scratch))):
            self.breach = f"used more than {most} MB of memory"
        self.memory += scratch

    def excess(self, megabytes: int | None) -> str:
        return self.breach

    def patrol(self) -> None:
        """End the sandbox if it is over a limit. One that has not run mostly costs one reading."""
        cpu, self._patrolled_cpu = self._patrolled_cpu, self.own_cpu_time()
        is_due = time.monotonic() - self._searched_at > IDLE_EVERY
        if cpu != self._patrolled_cpu or self.descendants or is_due:
            self.measure()
        if self.breach:
            self.end_sandbox()

    def end_sandbox(self) -> None:
        with contextlib.suppress(psutil.Error):
            self.first.kill()

    def _scratch(self) -> float:
        """Measure the megabytes in the scratch folder, which is in memory."""
        try:
            use = os.statvfs(f"/proc/{self.first.pid}/root/tmp")
        except OSError:
            return 0.0
        files = (use.f_files - use.f_ffree) * BYTES_PER_FILE
        return ((use.f_blocks - use.f_bfree) * use.f_frsize + files) / MEGABYTE


def children(process: psutil.Process) -> set[int]:
    """List the ids of the processes in a sandbox, but for its first."""
    return _members(process)[0]


def _members(first: psutil.Process) -> tuple[set[int], int]:
    """Find the first process's descendants and count their threads, until there are too many."""
    if not _kernel_lists_children():
        with contextlib.suppress(psutil.Error):
            members = first.children(recursive=True)
            return {one.pid for one in members}, 0
        return set(), 0
    found, unread, threads = set[int](), [first.pid], -1
    while unread and len(found) <= MOST_PROCESSES and threads < MOST_THREADS:
        folder = f"/proc/{unread.pop()}/task"
        with contextlib.suppress(OSError):
            for thread in os.listdir(folder):  # noqa: PTH208 (20 times a second)
                threads += 1
                with contextlib.suppress(OSError):
                    listed = Path(f"{folder}/{thread}/children").read_bytes()
                    new = set(map(int, listed.split())) - found
                    found |= new
                    unread += new
    return found, threads


@functools.cache
def _kernel_lists_children() -> bool:
    return Path("/proc/thread-self/children").exists()


class Patrol:
    """The patrol is one thread that goes round all the sandboxes of this process."""

    def __init__(self) -> None:
        self._watchdogs: set[SandboxWatchdog] = set()
        self._lock = threading.Lock()
        self._is_running = False

    def add(self, watchdog: SandboxWatchdog) -> None:
        with self._lock:
            self._watchdogs.add(watchdog)
            if not self._is_running:
                self._is_running = True
                start_thread(self._go_round)

    def discard(self, watchdog: Watchdog) -> None:
        with self._lock:
            self._watchdogs -= {watchdog}

    def _go_round(self) -> None:
        while True:
            time.sleep(PATROL_EVERY)
            with self._lock:
                watchdogs = list(self._watchdogs)
                if not watchdogs:
                    self._is_running = False
                    return
            for watchdog in watchdogs:
                with contextlib.suppress(OSError):  # open files may run short for a moment
                    watchdog.patrol()


PATROL = Patrol()
