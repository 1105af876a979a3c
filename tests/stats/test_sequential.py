import math
import random

import pytest

from battleboardz.stats import elo_interval, sprt_llr
from battleboardz.stats.adjusted import measure_lead
from battleboardz.stats.common_opponents import CommonOpponentsTest
from battleboardz.stats.sequential import SequentialTest


# These values, and those of the next test, are from the tests of fastchess.
@pytest.mark.parametrize(
    ("counts", "elo", "half_width"),
    [([96, 111, 136], 40.70, 30.43), ([34, 54, 63, 64, 75], 55.58, 27.65)],
)
def test_published_intervals(counts, elo, half_width):
    middle, low, high = elo_interval(counts)
    assert (middle, (high - low) / 2) == pytest.approx((elo, half_width), abs=0.005)


@pytest.mark.parametrize(
    ("counts", "llr"), [([223, 9863, 21279, 10037, 246], -3.07), ([21184, 40708, 21404], -1.57)]
)
def test_published_likelihood_ratios(counts, llr):
    assert sprt_llr(counts, 0.5, 2.5) == pytest.approx(llr, abs=0.005)


def test_a_score_of_three_quarters_is_191_elo():
    assert round(elo_interval([25, 0, 75])[0]) == 191


@pytest.mark.parametrize(("losses", "wins"), [(40, 60), (0, 30), (30, 0)])
def test_wins_and_losses_alone_give_walds_ratio(losses, wins):
    chance = 1 / (1 + 10 ** (-20 / 400))
    wald = wins * math.log(2 * chance) + losses * math.log(2 - 2 * chance)
    assert sprt_llr([losses, 0, wins], 0, 20) == pytest.approx(wald, abs=1e-5)


@pytest.mark.parametrize(
    "counts",
    [[144, 3, 1, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0], [0, 9, 0], [0, 0, 10**8], [1, 10**8], [0, 1]],
)
def test_extreme_counts_give_finite_numbers(counts):
    elo, low, high = elo_interval(counts)
    assert -math.inf < low < elo < high < math.inf
    assert math.isfinite(sprt_llr(counts, 0.5, 2.5))
    assert math.isfinite(sprt_llr(counts, -1e6, 1e6))


@pytest.mark.parametrize("counts", [[], [5], [1, -1, 1], [1, math.nan], [1, math.inf]])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(ValueError, match="counts must be"):
        elo_interval(counts)


def test_a_handful_of_seeds_never_decides():
    test = SequentialTest(0, 400)
    for _ in range(15):
        test.add(0)
    assert test.llr < test.lower == pytest.approx(-math.log(19))
    assert test.verdict is None
    test.add(0)
    test.add(1)
    assert (test.verdict, test.seeds) == ("H0", 16)


@pytest.mark.parametrize(("score", "verdict"), [(1, "H1"), (0, "H0")])
def test_a_lead_far_beyond_both_hypotheses_is_not_waited_for(score, verdict):
    test = SequentialTest(-2, 0)
    for _ in range(17):
        test.add(score)
    assert test.verdict == verdict


def simulate(elo, luck, runs):
    """The share of tests of 0 against 60 that say 60, and the share that cover the truth."""
    chance, roll = 1 / (1 + 10 ** (-elo / 400)), random.Random(0).random
    accepted = covered = 0
    for _ in range(runs):
        test = SequentialTest(0, 60)
        while not test.verdict:
            first = roll()
            second = 1 - first if roll() < luck else roll()
            test.add(((first < chance) + (second < chance)) / 2)
        _, low, high = test.interval()
        accepted += test.verdict == "H1"
        covered += low <= elo <= high
    return accepted / runs, covered / runs


@pytest.mark.slow
@pytest.mark.parametrize("luck", [0, 0.7])
@pytest.mark.parametrize("elo", [0, 60])
def test_the_test_errs_no_more_than_alpha_and_beta_allow(elo, luck):
    accepted, _ = simulate(elo, luck, runs=600)
    two_standard_errors = 2 * math.sqrt(0.05 * 0.95 / 600)
    assert (1 - accepted if elo else accepted) <= 0.05 + two_standard_errors


@pytest.mark.slow
@pytest.mark.parametrize("elo", [-400, -60, -2, 30, 62, 150, 300])
def test_the_interval_survives_early_stopping(elo):
    _, covered = simulate(elo, 0, runs=300)
    assert covered >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("elo", [0, 100])
def test_against_common_opponents_the_errors_and_the_interval_hold(elo):
    roll, wrong, covered = random.Random(0).random, 0, 0
    for _ in range(200):
        test = CommonOpponentsTest(0, 100)
        while not test.verdict:
            luck = [(roll(), roll()), (roll(), roll())]
            new, old = (
                [
                    sum((game if roll() < 0.5 else roll()) < chance for game in games) / 2
                    for chance, games in zip(chances(lead), luck, strict=True)
                ]
                for lead in (elo, 0)
            )
            test.add(test.seed_score(new, old))
        _, low, high = test.interval()
        wrong += (test.verdict == "H1") != bool(elo)
        covered += low <= elo <= high
    assert wrong / 200 <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / 200)
    assert covered / 200 >= 0.93


def chances(lead):
    return [1 / (1 + 10 ** ((opponent - lead) / 400)) for opponent in (-300, 100)]


@pytest.mark.slow
@pytest.mark.parametrize(("new", "old"), [(30, 0), (500, -170), (0, -700), (-200, 400)])
def test_a_gain_measured_on_a_fixed_number_of_seeds_is_covered(new, old):
    roll, covered = random.Random(0).random, 0
    for _ in range(100):
        scores = (
            [[((roll() < p) + (roll() < p)) / 2 for p in chances(lead)] for _ in range(100)]
            for lead in (new, old)
        )
        (_, low, high), _ = measure_lead(*scores, luck=[0] * 100)
        covered += low <= new - old <= high
    assert covered >= 93


def test_a_sweep_beside_a_whitewash_is_finite_and_decided_at_once():
    test = CommonOpponentsTest()
    while not test.verdict:
        test.add(test.seed_score([1], [0]))
    elo, low, high = test.interval()
    assert (test.verdict, test.seeds) == ("H1", 16)
    assert 200 < low < elo < high < 3000


@pytest.mark.slow
@pytest.mark.parametrize("elo", [0, 30, 90])
def test_the_estimate_of_the_seeds_left_is_within_a_factor_of_two(elo):
    chance, roll = 1 / (1 + 10 ** (-elo / 400)), random.Random(0).random
    guessed = needed = 0
    for _ in range(200):
        test = SequentialTest(0, 60)
        while not test.verdict:
            test.add(((roll() < chance) + (roll() < chance)) / 2)
            guessed += test.seeds_left() if test.seeds == 30 else 0
        needed += max(0, test.seeds - 30)
    assert 0.5 < guessed / needed < 2


def test_opponents_that_both_bots_always_beat_decide_nothing():
    test = CommonOpponentsTest()
    for _ in range(600):
        test.add(test.seed_score([1], [1]))
    elo, low, high = test.interval()
    assert (test.verdict, elo) == (None, 0)
    assert low < -200 < 200 < high
