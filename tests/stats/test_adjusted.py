import math
import random
from statistics import fmean

import pytest

from battleboardz.stats.adjusted import AdjustedTest, LuckAdjustment, measure_lead
from battleboardz.stats.common_opponents import CommonOpponentsTest
from battleboardz.stats.scale import expected_score
from battleboardz.stats.sequential import SequentialTest


def seed(dice, elo):
    """The points and the luck of two games, in each of which the judge sees all but a last toss."""
    score, games = expected_score(elo), []
    for _ in range(2):
        chance = 0.1 + 0.8 * (dice.random() < (score - 0.1) / 0.8)
        games.append((dice.random() < chance, chance - score))
    return tuple(map(fmean, zip(*games, strict=True)))


def finished(test, seeds):
    while not test.verdict:
        test.add(*seeds())
    return test


def test_a_seed_has_no_say_in_its_own_weight():
    weights = []
    for score in (0, 1):
        adjustment = LuckAdjustment()
        for earlier in [(1, 0.2), (0, -0.6), (0.5, 0.3)]:
            adjustment.adjust(*earlier)
        weights.append((score - adjustment.adjust(score, 0.5)) / 0.5)
    assert weights[0] == pytest.approx(weights[1])


def test_an_adjusted_score_is_not_clipped():
    assert LuckAdjustment().adjust(1.0, -0.7) == pytest.approx(1.7)


@pytest.mark.parametrize(
    ("scale", "noise", "factor"), [(1, 0, 1 / 0.36), (3, 0, 1 / 0.36), (0, 1, 1)]
)
def test_the_weight_mends_a_judge_that_is_too_sure_and_drops_a_useless_one(scale, noise, factor):
    dice, adjustment = random.Random(0), LuckAdjustment()
    for _ in range(4000):
        score, luck = seed(dice, 0)
        adjustment.adjust(score, scale * luck + dice.gauss(0, noise))
    assert adjustment.factor == pytest.approx(factor, rel=0.08)


def test_without_luck_it_is_the_plain_test():
    one, other = random.Random(1), random.Random(1)
    test = finished(AdjustedTest(SequentialTest(0, 60)), lambda: (seed(one, 30)[0], 0.0))
    plain = finished(SequentialTest(0, 60), lambda: seed(other, 30)[:1])
    assert (test.verdict, test.llr, test.interval()) == (plain.verdict, plain.llr, plain.interval())
    assert test.luck_factor == 1


def test_a_sweep_ends_as_soon_and_reads_the_same_however_wild_the_judge():
    dice = random.Random(0)
    test = finished(AdjustedTest(SequentialTest()), lambda: (1.0, dice.gauss(0, 3)))
    plain = finished(SequentialTest(), lambda: (1.0,))
    assert (test.plain.seeds, test.interval(), test.luck_factor) == (16, plain.interval(), 1)


@pytest.mark.slow
@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (60, "H0")])
def test_it_keeps_its_error_rates_and_coverage_in_fewer_seeds(elo, wrong):
    dice = random.Random(0)
    tests = [
        finished(AdjustedTest(SequentialTest(0, 60)), lambda: seed(dice, elo)) for _ in range(300)
    ]
    plain = [finished(SequentialTest(0, 60), lambda: seed(dice, elo)[:1]) for _ in range(30)]
    assert fmean(test.verdict == wrong for test in tests) <= 0.07
    assert (
        0.93 <= fmean(low <= elo <= high for _, low, high in (t.interval() for t in tests)) <= 0.99
    )
    assert fmean(test.plain.seeds for test in tests) < 0.7 * fmean(test.seeds for test in plain)


@pytest.mark.slow
def test_a_gain_measured_on_a_fixed_number_of_seeds_is_covered_more_narrowly():
    dice, covered, widths = random.Random(0), 0, []
    for _ in range(200):
        new, old = ([seed(dice, elo) for _ in range(60)] for elo in (150, 100))
        luck = [one[1] - other[1] for one, other in zip(new, old, strict=True)]
        scores = [[[score] for score, _ in seeds] for seeds in (new, old)]
        (_, low, high), _ = measure_lead(*scores, luck)
        (_, plain_low, plain_high), _ = measure_lead(*scores, [0] * 60)
        covered += low <= 50 <= high
        widths.append((high - low) / (plain_high - plain_low))
    assert 0.93 <= covered / 200 <= 0.99
    assert fmean(widths) < 0.75


def test_luck_against_an_opponent_that_always_loses_proves_nothing():
    test = AdjustedTest(CommonOpponentsTest())
    for luck in [0.2, -0.1, 0.05, -0.15] * 50:
        test.add(test.plain.seed_score([1], [1]), luck)
    elo, low, high = test.interval()
    assert (test.verdict, elo) == (None, 0)
    assert -math.inf < low < -100 < 100 < high < math.inf
