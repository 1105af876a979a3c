"""The pool, with runners that play nothing."""

import contextlib
import errno
import threading

import pytest

from battleboardz.arena.errors import RunError
from battleboardz.arena.workers.messages import BatchResults, Job
from battleboardz.arena.workers.pool import Pool, RunnerLeft


class FakeRunner:
    """It delivers tickets in place of games: `most` from each batch, and then it may raise."""

    def __init__(self, most=None, error=None, before=lambda: None):
        self.most, self.error, self.before = most, error, before
        self.batches, self.closed = [], False

    def play(self, jobs, deliver):
        self.before()
        self.batches.append(len(jobs))
        done = jobs[: self.most]
        if done:
            deliver(BatchResults([job.ticket for job in done], {}, True))
        if self.error:
            raise self.error
        return jobs[len(done) :]

    def close(self):
        self.closed = True


@pytest.fixture
def pool():
    with contextlib.closing(Pool()) as pool:
        pool.submit(Job(ticket, 0, (0, 1)) for ticket in range(100))
        yield pool


def tickets(pool, count):
    found = []
    while len(found) < count:
        results = pool.collect(20)
        assert results
        found += [ticket for one in results for ticket in one.games]
    return found


def test_batches_start_and_end_small_and_jobs_given_back_keep_their_place(pool):
    pool.add(runner := FakeRunner(most=5))
    assert tickets(pool, 100) == list(range(100))
    assert runner.batches[0] == runner.batches[-1] == 1 < max(runner.batches)


def test_the_batch_of_a_runner_that_leaves_is_played_once_by_another(pool):
    began = threading.Event()
    pool.add(FakeRunner(most=0, error=RunnerLeft(), before=began.set))
    began.wait(20)
    pool.add(FakeRunner())
    assert sorted(tickets(pool, 100)) == list(range(100))
    assert pool.size == 1


def test_unwanted_jobs_are_dropped_even_if_a_runner_gives_them_back(pool):
    def drop_and_recover():
        pool.keep_only(lambda job: job.ticket % 2 == 1)
        runner.most = None if runner.batches else 0

    runner = FakeRunner(before=drop_and_recover)
    pool.add(runner)
    assert tickets(pool, 50) == list(range(1, 100, 2))


def test_games_that_finished_before_an_error_come_first(pool):
    pool.add(FakeRunner(error=ValueError("broken")))
    assert tickets(pool, 1) == [0]
    with pytest.raises(ValueError, match="broken"):
        pool.collect(20)


def test_running_out_of_open_files_names_the_limit(pool):
    pool.add(FakeRunner(most=0, error=OSError(errno.EMFILE, "Too many open files")))
    with pytest.raises(RunError, match="ulimit -n"):
        pool.collect(20)


def test_closing_closes_the_runners_and_takes_no_more(pool):
    pool.add(first := FakeRunner())
    pool.close()
    pool.add(late := FakeRunner())
    assert first.closed
    assert pool.size == 1
    assert not late.batches


def test_a_runner_that_is_delayed_gets_nothing_and_does_not_hold_up_the_close(pool):
    prompt, late = FakeRunner(), FakeRunner()
    pool.add(late, delay=600)
    pool.add(prompt)
    assert tickets(pool, 100) == list(range(100))
    threads = threading.active_count()
    pool.close()
    assert (late.batches, late.closed) == ([], True)
    assert threading.active_count() <= threads - 2
