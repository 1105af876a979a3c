"""The runner's own logic, with a real store and made-up workers."""

import random

import pytest

from battleboardz.arena.errors import Interrupted
from battleboardz.arena.run import run as run_module
from battleboardz.arena.run.run import open_run
from battleboardz.arena.run.schedules import Schedule, game_seed
from battleboardz.arena.run.setup import Setup
from battleboardz.arena.workers.messages import BatchResults, FinishedJob
from battleboardz.core.faults import Fault
from battleboardz.core.summary import Summary
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.settings import TournamentSettings

NAMES = {0: "Ann", 1: "Bob", 2: "Cy"}


class Workers:
    """They finish part of each batch, backwards. `fault_of` says who fails in a job, and how."""

    def __init__(self, fault_of):
        self.fault_of, self.jobs, self.chance = fault_of, [], random.Random(1)

    def play(self, jobs, deliver):
        done = self.chance.randint(1, len(jobs))
        self.jobs += jobs[:done]
        deliver(BatchResults([self.finished(job) for job in jobs[:done][::-1]], {}, True))
        return jobs[done:]

    def finished(self, job):
        bot, kind = self.fault_of(job) or (None, None)
        faults = (Fault(job.seats.index(bot), 1, 0, kind, "oops"),) if bot in job.seats else ()
        reason, none = "forfeit" if faults else "won", (0, 0)
        summary = Summary(
            (1, 2), none, reason, 1, 1, job.seed % 97, none, none, none, False, faults
        )
        return FinishedJob.of(job.ticket, summary)

    def close(self):
        pass


@pytest.fixture
def play(tmp_path, monkeypatch):
    def play(games, fault_of=lambda job: None, stop_after=None, **flags):
        workers = Workers(fault_of)
        monkeypatch.setattr(run_module, "Supervisor", lambda *_, **__: workers)
        settings = TournamentSettings().update({"quiet": True, "workers": 1, **flags})
        entrants = [
            Entrant(name, Origin("builtin", member="Random"), "") for name in NAMES.values()
        ]
        with open_run(settings, Setup(settings), entrants, command="", folder=tmp_path) as run:
            try:
                with run.playing(None) as runner:
                    for count, _ in enumerate(runner.play(Schedule(NAMES, 2, games, 0))):
                        runner.stopping = runner.stopping or count == stop_after
            except Interrupted:
                assert not run.manifest.complete
            return list(run.store.played(run.id)), runner, workers

    return play


def test_results_come_in_the_schedule_s_order_however_they_finish(play):
    results, _, _ = play(400)
    scheduled = [(game_seed(0, one.number), one.seats) for one in Schedule(NAMES, 2, 400, 0)]
    assert [(one.seed, one.seats) for one in results] == scheduled


def test_only_what_the_store_lacks_is_played(play):
    first, _, _ = play(10)
    second, runner, workers = play(14)
    assert (second[:30], len(workers.jobs), runner.reasons[""]) == (first, 12, 30)
    assert len(play(14, fresh=True)[2].jobs) == 42


@pytest.mark.parametrize(
    ("kind", "again"), [("error", 0), ("illegal", 0), ("time", 4), ("crash", 4)]
)
def test_a_game_that_the_machine_may_have_decided_is_tried_again(play, kind, again):
    play(10, lambda job: (0, kind) if job.seed == game_seed(0, 3) else None)
    assert len(play(10)[2].jobs) == again


def test_a_bot_is_withdrawn_after_its_first_six_forfeits_and_the_others_play_on(play):
    results, runner, _ = play(100, lambda job: (1, "error"))
    assert runner.withdrawn == {1}
    assert sum(1 in one.seats for one in results) == 6
    assert len(results) == 106


def test_a_bot_that_has_got_through_a_game_is_never_withdrawn(play):
    results, runner, _ = play(20, lambda job: (1, "error") if job.seed != game_seed(0, 0) else None)
    assert (runner.withdrawn, len(results)) == (set(), 60)


def test_a_stopped_run_lists_every_game_that_it_stored(play):
    results, _, _ = play(20_000, stop_after=5)
    assert 5 < len(results) < 60_000
    again, runner, _ = play(20_000, stop_after=len(results))
    assert {one.row for one in results} <= {one.row for one in again}
    assert runner.reasons[""] >= len(results)
