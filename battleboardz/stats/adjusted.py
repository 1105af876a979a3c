"""Adjusted scores, from which the dice's luck is taken out, and the tests on them.

Luck has a mean of zero, so it is a control variate: score − weight × luck has the score's mean for
any weight that was fixed beforehand. Adjusted scores leave the range from 0 to 1, and are never
clipped.
"""

import math
from collections.abc import Sequence
from typing import Literal

from battleboardz.stats.common_opponents import CommonOpponentsTest
from battleboardz.stats.mean_interval import mean_interval
from battleboardz.stats.score_test import ScoreTest
from battleboardz.stats.sequential import FEWEST_SEEDS, SequentialTest

PRIOR_SQUARES = 0.3
"""The weight starts at 1, as if luck with this sum of squares had shown that: some four seeds'."""
REACH = 1.25
"""This sizes the unseen seed so that a run of level seeds convinces no sooner than it does the
plain test. With less, a change that seldom comes into play is rejected too often.
"""
UNSEEN_GAP = 0.25
"""A measurement adds two unseen seeds, this far on each side of the mean."""
MOST_FACTOR = 1000.0


class LuckAdjustment:
    """This takes the luck out of one seed's score after another.

    The weight is the slope of score on luck in the earlier seeds only, so it adds no bias. It stays
    near 1 for a sound judge, and falls to 0 for one that knows nothing.
    """

    def __init__(self) -> None:
        self.has_adjusted = False
        """Whether any seed so far had luck."""
        self._seeds = 0
        self._score = self._luck = self._adjusted = 0.0  # the means
        self._score_squares = self._luck_squares = self._adjusted_squares = self._products = 0.0

    @property
    def weight(self) -> float:
        return (self._products + PRIOR_SQUARES) / (self._luck_squares + PRIOR_SQUARES)

    @property
    def factor(self) -> float:
        """The variance of the plain scores over that of the adjusted ones."""
        if not self.has_adjusted or self._score_squares == self._adjusted_squares:
            return 1.0
        return self._score_squares / max(self._adjusted_squares, self._score_squares / MOST_FACTOR)

    def adjust(self, score: float, luck: float) -> float:
        """Counts a seed, and returns its adjusted score."""
        adjusted = score - self.weight * luck
        self.has_adjusted |= luck != 0
        self._seeds += 1
        gaps = score - self._score, luck - self._luck, adjusted - self._adjusted
        self._score += gaps[0] / self._seeds  # Welford's updates
        self._luck += gaps[1] / self._seeds
        self._adjusted += gaps[2] / self._seeds
        self._score_squares += gaps[0] * (score - self._score)
        self._luck_squares += gaps[1] * (luck - self._luck)
        self._adjusted_squares += gaps[2] * (adjusted - self._adjusted)
        self._products += gaps[0] * (luck - self._luck)
        return adjusted


class AdjustedTest:
    """The sequential test between two leads in Elo, on adjusted scores.

    Until a seed has some luck it is exactly the test `plain`. From then on the verdict comes from a
    test for unbounded scores, or from plain scores only if they are overwhelming.
    """

    def __init__(self, plain: SequentialTest) -> None:
        self.plain = plain
        self.lower, self.upper = plain.lower, plain.upper
        self._adjustment = LuckAdjustment()
        self._test = ScoreTest(*self._gains(), plain.alpha, plain.beta, fewest_seeds=FEWEST_SEEDS)

    def add(self, score: float, luck: float = 0.0) -> None:
        """Counts a seed. Once there is a verdict, later seeds change nothing."""
        if self.verdict:
            return
        adjusted = self._adjustment.adjust(score, luck)
        has_adjusted = self._adjustment.has_adjusted
        self.plain.add(score, only_overwhelming=has_adjusted)
        self._test.gain0, self._test.gain1 = self._gains()
        self._test.add(adjusted - 0.5, REACH, decide=has_adjusted and not self.plain.verdict)

    @property
    def verdict(self) -> Literal["H0", "H1"] | None:
        return self.plain.verdict or self._test.verdict

    @property
    def llr(self) -> float:
        return self._in_charge.llr

    @property
    def luck_factor(self) -> float:
        """The variance of the plain scores over that of the scores that the verdict goes by."""
        return self._adjustment.factor if self._in_charge is self._test else 1.0

    def seeds_left(self) -> float:
        """Returns an estimate of the seeds still needed, if the evidence grows as it has."""
        return self._in_charge.seeds_left()

    def interval(self) -> tuple[float, float, float]:
        """Returns the Elo difference, and a 95% interval that allows for stopping early."""
        if self._in_charge is self.plain:
            return self.plain.interval()
        mean, low, high = (0.5 + gain for gain in self._test.interval())
        return self.plain.in_elo(mean, low, high)

    @property
    def _in_charge(self) -> SequentialTest | ScoreTest:
        is_plain = self.plain.verdict or not self._adjustment.has_adjusted
        return self.plain if is_plain else self._test

    def _gains(self) -> tuple[float, float]:
        """Returns the two hypotheses as scores above a half. Common opponents may move them."""
        plain = self.plain
        low, high = (plain.expected(elo) - 0.5 for elo in (plain.elo0, plain.elo1))
        return low, max(high, math.nextafter(low, math.inf))


def measure_lead(
    new: Sequence[Sequence[float]], old: Sequence[Sequence[float]], luck: Sequence[float]
) -> tuple[tuple[float, float, float], float]:
    """Returns the Elo difference with its 95% interval, and the factor by which the variance fell.

    The seeds are fixed in advance. Each has both bots' scores against each common opponent, and
    the luck in the difference of their mean scores. Where adjusting does not help, as in a sweep,
    the result is the plain one.
    """
    test, adjustment = CommonOpponentsTest(), LuckAdjustment()
    test.lower, test.upper, adjusted = -math.inf, math.inf, []
    for own, other, seed_luck in zip(new, old, luck, strict=True):
        test.add(score := test.seed_score(own, other))
        adjusted.append(adjustment.adjust(score, seed_luck / 2))
    if adjustment.factor <= 1 or len(adjusted) < FEWEST_SEEDS:
        return test.fixed_interval(), 1.0
    mean = sum(adjusted) / len(adjusted)
    interval = mean_interval([*adjusted, mean - UNSEEN_GAP, mean + UNSEEN_GAP])
    assert interval is not None
    return test.in_elo(*interval), adjustment.factor
