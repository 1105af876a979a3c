"""The decisions on blame, with no process started."""

import signal

import pytest

from battleboardz.arena.workers.blame import Accusation, Blame
from battleboardz.arena.workers.messages import Job
from battleboardz.arena.workers.worker_death import Death
from battleboardz.core.faults import Fault
from battleboardz.core.seat import DECIDE, FINISH
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import Limits

ANN, BOB, CY, BUILTIN, PROGRAM = range(5)
LIMITS = Limits(0.5, 30, 100)


def blame_after(*seatings):
    kinds = "file", "file", "file", "builtin", "cmd"
    blame = Blame([Entrant(kind, Origin(kind), "") for kind in kinds])
    blame.admit([Job(0, 0, seats) for seats in seatings])
    return blame


def fault(kind="error", cause="decide raised KeyError: 3"):
    return Fault(0, 1, 0, kind, cause)


class Alone:
    """A bot's retrials, of which every nth fails."""

    def __init__(self, nth):
        self.nth, self.played = nth, 0

    def __call__(self, repeats):
        for _ in range(repeats):
            self.played += 1
            if self.nth and self.played % self.nth == 0:
                return True
        return False


@pytest.mark.parametrize(
    ("seatings", "is_doubted"),
    [
        ([(ANN, BOB)], True),
        ([(BUILTIN, ANN)], True),
        ([(ANN, BUILTIN), (BOB, BUILTIN)], True),
        ([(ANN, BUILTIN), (ANN, PROGRAM), (ANN, ANN)], False),
        ([(BUILTIN, BUILTIN)], False),
        ([(PROGRAM, ANN), (ANN, BOB)], False),
    ],
)
def test_a_forfeit_is_doubted_if_another_user_s_bot_was_in_the_process(seatings, is_doubted):
    accusations = blame_after(*seatings).accusations(Job(0, 0, seatings[0]), [fault()])
    assert bool(accusations) == is_doubted


def test_the_company_that_counts_is_that_of_the_worker_that_died():
    blame = blame_after((ANN, BUILTIN), (ANN, BOB))
    forced = Death("time", call=DECIDE).forfeit(LIMITS, blame.shared_games(ANN))
    blame.new_worker()
    job, late = Job(0, 0, (ANN, BUILTIN), forced=(forced,)), fault("time", forced.cause)
    blame.admit([job])
    assert blame.accusations(job, [late]) == [Accusation(ANN, late, 2)]


def test_a_bot_that_fails_alone_is_tried_once_for_each_forfeit_and_stays_in_the_worker():
    blame, alone = blame_after((ANN, BOB)), Alone(1)
    assert all(blame.stands(Accusation(ANN, fault(), 1), alone) for _ in range(3))
    assert (alone.played, blame.separated) == (3, set())


def test_a_bot_that_never_fails_alone_is_separated_and_tried_no_more():
    blame, alone = blame_after((ANN, BOB)), Alone(0)
    assert not blame.stands(Accusation(ANN, fault(), 1), alone)
    assert not blame.stands(Accusation(ANN, fault(), 1), Alone(1))
    assert blame.separated == {ANN}
    assert not blame.accusations(Job(0, 0, (ANN, BOB)), [fault()])


def test_a_bot_that_fails_only_in_its_nth_game_is_found_out_once_for_that_fault():
    blame = blame_after((ANN, BOB))
    assert blame.stands(Accusation(ANN, fault(), 400), Alone(400))
    assert blame.stands(Accusation(ANN, fault(cause="decide raised KeyError: 17"), 1), Alone(0))
    assert not blame.stands(Accusation(ANN, fault(cause="decide raised OSError"), 1), Alone(0))


def test_a_bot_that_hangs_alone_is_separated_so_that_it_costs_no_more_workers():
    blame = blame_after((ANN, BOB))
    assert blame.stands(Accusation(ANN, fault("time"), 1), Alone(1))
    assert blame.separated == {ANN}


def test_unexplained_losses_separate_more_bots_until_only_the_rules_are_left():
    blame, job, found = blame_after(), Job(0, 0, (ANN, BOB)), []
    for _ in range(4):
        blame.new_worker()
        blame.admit([job, Job(1, 0, (CY, BUILTIN))])
        found.append(blame.after_loss(Death("failure"), job))
    assert found == [set(), {ANN, BOB}, {CY}, None]


def test_an_endless_game_is_not_played_again():
    assert blame_after((ANN, BOB)).after_loss(Death("failure", final=True), None) is None


def test_a_game_is_given_up_when_it_has_cost_three_workers():
    blame, death = blame_after((BUILTIN, PROGRAM)), Death("crash", -9)
    jobs = [Job(0, 0, (BUILTIN, PROGRAM), losses=losses) for losses in (0, 1, 2, 0)]
    assert [blame.after_loss(death, job) for job in jobs] == [set(), set(), None, set()]


@pytest.mark.parametrize(
    ("death", "cause"),
    [
        (Death("time", call=DECIDE), "it ran out of move time in decide"),
        (Death("time", call=FINISH), "it ran out of set-up time in finish"),
        (Death("crash", 3, call=DECIDE), "its process exited with status 3 in decide"),
        (Death("crash", -signal.SIGSEGV, call=DECIDE), "its process crashed (SIGSEGV) in decide"),
        (Death("crash", -signal.SIGTERM, call=DECIDE), None),
        (Death("crash", None, call=DECIDE), None),
        (Death("memory", call=DECIDE), None),
        (Death("time"), None),
    ],
)
def test_which_deaths_point_to_the_running_bot(death, cause):
    assert getattr(death.forfeit(LIMITS), "cause", None) == cause


def test_a_forfeit_on_time_says_how_much_was_used_but_not_in_its_cause():
    forfeit = Death("time", call=DECIDE, time_used=0.8).forfeit(LIMITS)
    assert forfeit.trace == "It had used 0.8 s of its 0.5 s."


def test_a_bot_that_is_acquitted_in_one_worker_plays_apart_in_the_others_from_their_next_batch():
    entrants, acquitted, job = [Entrant("", Origin("file"), "")] * 2, set(), Job(0, 0, (ANN, BOB))
    one, other = Blame(entrants, acquitted), Blame(entrants, acquitted)
    other.admit([job])
    assert not one.stands(Accusation(ANN, fault(), 1), Alone(0))
    assert other.accusations(job, [fault()])
    other.admit([job])
    assert other.separated == {ANN}
    assert not other.accusations(job, [fault()])
