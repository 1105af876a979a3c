"""Sharing out jobs in batches among supervised workers, each fed by a thread of its own."""

import collections
import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterable
from typing import Protocol

from battleboardz.arena.errors import RunError
from battleboardz.arena.processes.machine import shortage
from battleboardz.arena.workers.messages import BatchResults, Job

BATCH_SECONDS = 0.3
LARGEST_BATCH = 1000
MOST_TOGETHER = 128


class RunnerLeft(Exception):
    """A runner will play no more, and none of its last batch counts."""


class BatchRunner(Protocol):
    """A batch runner plays batches of jobs, here or on another machine."""

    def play(self, jobs: list[Job], deliver: Callable[[BatchResults], None]) -> list[Job]:
        """Play some of the jobs, and give back the rest. May raise `RunnerLeft`."""

    def close(self) -> None: ...


class Pool:
    """A pool begins jobs in the order given, and hands back their results as they are ready.

    Jobs in a row for which `together` gives the same value go to one runner, within reason.
    """

    def __init__(self, together: Callable[[Job], object] | None = None) -> None:
        self._together = together
        self._runners: dict[BatchRunner, threading.Thread] = {}
        self._waiting: collections.deque[Job] = collections.deque()
        self._wanted: Callable[[Job], bool] = lambda job: True
        self._changed = threading.Condition()
        self._results: queue.SimpleQueue[BatchResults | BaseException] = queue.SimpleQueue()
        self._closed = False

    @property
    def size(self) -> int:
        return len(self._runners) or 1

    def add(self, runner: BatchRunner, delay: float = 0) -> None:
        """Give the runner batches, from `delay` seconds on. Any thread may call this."""
        with self._changed:
            if not self._closed:
                thread = threading.Thread(target=self._feed, args=(runner, delay), daemon=True)
                self._runners[runner] = thread
                thread.start()

    def fail(self, error: BaseException) -> None:
        """Have `collect` raise the error, once it has given the results that came before."""
        self._results.put(error)

    def submit(self, jobs: Iterable[Job]) -> None:
        with self._changed:
            self._waiting.extend(jobs)
            self._changed.notify_all()

    def keep_only(self, wanted: Callable[[Job], bool]) -> None:
        """Drop the other jobs: those that wait now, and those that workers give back later."""
        with self._changed:
            self._wanted = wanted
            self._waiting = collections.deque(filter(wanted, self._waiting))

    def collect(self, timeout: float) -> list[BatchResults]:
        """Return the results that are ready, after waiting up to `timeout` for the first."""
        found = []
        with contextlib.suppress(queue.Empty):
            found.append(self._results.get(timeout=timeout))
            while len(found) < 64:
                found.append(self._results.get_nowait())
        results = [one for one in found if isinstance(one, BatchResults)]
        for error in (one for one in found if not isinstance(one, BatchResults)):
            if not results:
                raise error
            self._results.put(error)  # finished games are stored first
        return results

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            runners = self._runners.copy()
        for runner in runners:
            runner.close()
        deadline = time.monotonic() + 1
        for runner, thread in runners.items():
            thread.join(max(0, deadline - time.monotonic()))
            runner.close()  # it may have been starting a worker the first time

    def _feed(self, runner: BatchRunner, delay: float) -> None:
        """Keep one runner busy, with batches that take it about `BATCH_SECONDS`."""
        size, left = 1, list[Job]()
        with self._changed:
            self._changed.wait_for(lambda: self._closed, delay)
        try:
            while jobs := self._take(size, left):
                began = time.monotonic()
                left = runner.play(jobs, self._results.put)
                pace = (len(jobs) - len(left)) / max(time.monotonic() - began, 1e-6)
                size = max(1, min(int(pace * BATCH_SECONDS), 8 * size, LARGEST_BATCH))
        except RunnerLeft:
            with self._changed:
                del self._runners[runner]
                self._put_back(jobs)
        except OSError as error:
            self.fail(RunError(shortage(error.errno)) if shortage(error.errno) else error)
        except BaseException as error:
            self.fail(error)

    def _put_back(self, jobs: list[Job]) -> None:
        with self._changed:
            self._waiting.extendleft(filter(self._wanted, reversed(jobs)))
            self._changed.notify_all()

    def _take(self, size: int, left: list[Job]) -> list[Job]:
        """Take a batch, which begins with the jobs that the runner has `left` of its last."""
        with self._changed:
            self._put_back(left)
            self._changed.wait_for(lambda: self._closed or self._waiting)
            if self._closed:
                return []
            waiting, together = self._waiting, self._together
            share = -(-len(waiting) // (2 * self.size))  # so that all finish at once
            jobs = [waiting.popleft() for _ in range(min(size, share))]
            most = min(share, len(jobs) + MOST_TOGETHER)
            while together and len(jobs) < most and together(waiting[0]) == together(jobs[-1]):
                jobs.append(waiting.popleft())
            return jobs
