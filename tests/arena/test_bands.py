"""The order in which a crowd of isolated bots plays."""

import threading

import pytest

from battleboardz.arena.run.bands import Bands
from battleboardz.arena.run.schedules import Schedule
from battleboardz.arena.workers.messages import BatchResults, Job
from battleboardz.arena.workers.pool import Pool


class CountingRunner:
    """Keeps the most recently used bots, as a worker does, and counts those it has to start."""

    def __init__(self, most):
        self.most, self.kept, self.starts, self.played = most, {}, 0, []

    def play(self, jobs, deliver):
        for job in jobs[:10]:
            for bot in job.seats:
                self.starts += self.kept.pop(bot, 1)
                self.kept[bot] = 0
            while len(self.kept) > self.most:
                del self.kept[next(iter(self.kept))]
            self.played.append(job.ticket)
        deliver(BatchResults([], {}, True))
        threading.Event().wait(0.0001)  # so that the runners take turns
        return jobs[10:]

    def close(self):
        pass


def test_a_visitor_is_started_once_for_a_band_and_by_one_worker(monkeypatch):
    monkeypatch.setattr("battleboardz.arena.workers.pool.LARGEST_BATCH", 10)  # a batch's time
    bands = Bands(entrants=100, sides=2, workers=2)
    schedule = Schedule({index: str(index) for index in range(100)}, 2, games=2, run_seed=0)
    jobs = [Job(ticket, 0, game.seats) for ticket, game in enumerate(schedule)]
    pool, runners = Pool(bands.visit), [CountingRunner(bands.kept) for _ in range(2)]
    pool.submit(sorted(jobs, key=bands.visit))
    for runner in runners:
        pool.add(runner)
    while sum(len(runner.played) for runner in runners) < len(jobs):
        pool.collect(0.1)
    pool.close()
    assert sorted(runners[0].played + runners[1].played) == list(range(9900))
    # Bands of 30 have 70, 40 and 10 visitors, and each worker starts each band's own bots. The
    # schedule's own order would start a process for most of the 4,950 pairs.
    assert sum(runner.starts for runner in runners) < 120 + 2 * 100 + 30


@pytest.mark.parametrize("workers", [1, 2, 8, 16])
def test_all_workers_together_keep_under_a_hundred(workers):
    assert workers * Bands(200, 2, workers).kept < 100


def test_bots_that_can_all_be_kept_play_in_the_schedules_order():
    assert Bands.if_needed(entrants=20, sides=2, workers=2, in_pairs=True) is None
    assert Bands.if_needed(entrants=40, sides=2, workers=8, in_pairs=False) is None
    assert Bands.if_needed(entrants=40, sides=2, workers=8, in_pairs=True) is not None
