"""Retrials: a forfeited game is played again in a worker that holds no bot but the accused."""

import itertools
import time

from battleboardz.arena.workers.blame import Entrants, symptom
from battleboardz.arena.workers.messages import Job, Script
from battleboardz.arena.workers.worker_process import WorkerLostError, WorkerProcess
from battleboardz.model.match_config import MatchConfig

MOST_WORKERS = 16
LARGEST_BATCH = 100
LEAST_SECONDS = 2.0
MOST_SECONDS = 30.0


class Retrials:
    """This keeps a worker for each accused bot, so that a forfeit costs no process's start."""

    def __init__(self, config: MatchConfig, entrants: Entrants, folder: str | None) -> None:
        self._config = config
        self._entrants = entrants
        self._folder = folder
        self._workers: dict[int, WorkerProcess] = {}
        self._tickets = itertools.count(1)
        self._began = time.monotonic()
        self._closed = False

    @property
    def is_full(self) -> bool:
        return len(self._workers) > MOST_WORKERS

    def fails_alone(self, job: Job, script: Script, repeats: int) -> bool:
        """Whether the accused fails as before, in up to that many games and a bounded time."""
        bot, fault = job.seats[script.fault.seat], script.fault
        if bot not in self._workers:
            self._workers[bot] = WorkerProcess(
                self._config, self._entrants, lambda line: None, self._folder
            )
        worker, sought, now = self._workers[bot], symptom(fault.kind, fault.cause), time.monotonic()
        # Whatever the bot needed to fail, it has had no longer than this run so far to do it.
        deadline = now + min(LEAST_SECONDS + 2 * (now - self._began), MOST_SECONDS)
        size, found = 1, set()
        try:
            while repeats > 0 and sought not in found and not self._closed:
                jobs = [
                    Job(next(self._tickets), job.seed, job.seats, script=script)
                    for _ in range(min(size, repeats))
                ]
                for game in [game for report in worker.play(jobs, set()) for game in report.games]:
                    repeats -= 1
                    own = [one for one in game.summary.faults if job.seats[one.seat] == bot]
                    found |= {symptom(one.kind, one.cause) for one in own}
                size = min(2 * size, LARGEST_BATCH)
                if time.monotonic() > deadline:
                    break
        except WorkerLostError as lost:
            forfeit = lost.death.forfeit(self._config.limits)
            return forfeit is not None and symptom(forfeit.kind, forfeit.cause) == sought
        return sought in found

    def dismiss(self, bot: int) -> None:
        """End the worker of a bot that needs no more retrials."""
        if worker := self._workers.pop(bot, None):
            worker.close()

    def close(self) -> None:
        """End all the workers. Another thread may call this."""
        self._closed = True
        for bot in list(self._workers):
            self.dismiss(bot)
