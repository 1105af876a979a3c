"""The generalised sequential probability ratio test (GSPRT), on scores between 0 and 1.

The log-likelihood ratio (LLR) compares the most likely distribution of scores whose mean is that
of `elo1` with the most likely one whose mean is that of `elo0`. Wald's bounds on it are
log(β / (1 − α)) and log((1 − β) / α).
"""

import math
from collections.abc import Iterable
from typing import Literal

from battleboardz.stats.scale import OPEN, Z, elo_of, expected_score

ScoreCounts = dict[float, float]
"""This maps each score to how often it came."""

FEWEST_SEEDS = 16
STOPPED_INTERVAL_DROP = math.log(50)
"""A test stops when its estimate is extreme, so its interval needs 2.8 standard errors."""
FEWEST_SQUARES = 5
"""Below this sum of squared deviations, the normal approximation is not trusted."""
OVERWHELMING_LLR = 8.0
"""The ratio grows no faster for a lead far beyond both hypotheses. So a hypothesis is also
rejected when the best lead of all beats it by this much more than the bound: 3000 times the odds.
"""
EPSILON = 1e-9


def sprt_llr(counts: Iterable[float], elo0: float, elo1: float) -> float:
    """Returns the log-likelihood ratio of a difference of `elo1` against one of `elo0`.

    `counts[k]` is how often the score was `k / (len(counts) - 1)`: losses, draws and wins, or
    the five outcomes of a pair of games.
    """
    if not (math.isfinite(elo0) and math.isfinite(elo1)):
        raise ValueError(f"elo0 and elo1 must be finite, not {elo0} and {elo1}.")
    scores = _by_score(counts)
    return _likelihood_drop(scores, expected_score(elo0)) - _likelihood_drop(
        scores, expected_score(elo1)
    )


def elo_interval(counts: Iterable[float]) -> tuple[float, float, float]:
    """Returns the Elo difference and its 95% interval, for a number of games fixed in advance."""
    scores = _by_score(counts)
    return _in_elo(sum(scores.values()), mean_of(scores), *fixed_sample_interval(scores))


def fixed_sample_interval(scores: ScoreCounts) -> tuple[float, float]:
    """Returns the 95% interval of the mean score, for a number of seeds fixed in advance."""
    total, mean = sum(scores.values()), mean_of(scores)
    squares = sum(count * (score - mean) ** 2 for score, count in scores.items())
    if squares < FEWEST_SQUARES:
        # A score that never came is allowed as often as chance could hide it.
        return _profile_interval(scores, math.log(20))
    error = Z * math.sqrt(squares) / total
    return mean - error, mean + error


class SequentialTest:
    """A GSPRT between a difference of `elo0` and one of `elo1`, fed one seed's score at a time.

    `verdict` becomes "H1" when `llr` reaches `upper`, and "H0" when it reaches `lower`.
    """

    def __init__(
        self, elo0: float = 0.0, elo1: float = 20.0, alpha: float = 0.05, beta: float = 0.05
    ) -> None:
        if not -OPEN <= elo0 < elo1 <= OPEN:
            raise ValueError(f"elo0 ({elo0:g}) must be below elo1 ({elo1:g}), within ±{OPEN:g}.")
        if not (0 < alpha < 0.5 and 0 < beta < 0.5):
            raise ValueError(f"alpha ({alpha:g}) and beta ({beta:g}) must be between 0 and 0.5.")
        self.elo0, self.elo1, self.alpha, self.beta = elo0, elo1, alpha, beta
        self.lower = math.log(beta / (1 - alpha))
        self.upper = math.log((1 - beta) / alpha)
        self.llr = 0.0
        self.seeds = 0
        self.verdict: Literal["H0", "H1"] | None = None
        self._counts: ScoreCounts = {}

    def add(self, score: float, *, only_overwhelming: bool = False) -> None:
        """Counts a seed. Once there is a verdict, later seeds change nothing.

        With `only_overwhelming`, the ratio itself gives no verdict, so next to none is wrong.
        """
        if not 0 <= score <= 1:
            raise ValueError(f"A score runs from 0 to 1, not {score}.")
        if self.verdict:
            return
        self.seeds += 1
        self._counts[score] = self._counts.get(score, 0) + 1
        drop0, drop1 = (
            _likelihood_drop(self._counts, self.expected(elo)) for elo in (self.elo0, self.elo1)
        )
        self.llr = drop0 - drop1
        drop, bound = (drop0, self.upper) if self.llr > 0 else (drop1, -self.lower)
        evidence = max(0.0 if only_overwhelming else abs(self.llr), drop - OVERWHELMING_LLR)
        if self.seeds >= FEWEST_SEEDS and evidence >= bound:
            self.verdict = "H1" if self.llr > 0 else "H0"

    def seeds_left(self) -> float:
        """Returns Wald's estimate of the seeds still needed, if the evidence grows as it has."""
        if self.verdict:
            return 0.0
        mean, gap = mean_of(self._counts), self.expected(self.elo1) - self.expected(self.elo0)
        squares = sum(count * (score - mean) ** 2 for score, count in self._counts.items())
        variance = max(gap**2 * (self.seeds + 1) / (squares + 0.125), EPSILON)
        return seeds_left(self.llr, self.seeds, variance, lower=self.lower, upper=self.upper)

    def interval(self) -> tuple[float, float, float]:
        """Returns the Elo difference, and a 95% interval that allows for stopping early."""
        ends = _profile_interval(self._counts, STOPPED_INTERVAL_DROP)
        elo, low, high = self.in_elo(mean_of(self._counts), *ends)
        # The verdict is itself a bound that errs no more often than the interval may.
        if self.verdict == "H1" and self.alpha <= 0.05:
            low = max(low, min(self.elo0, elo))
        if self.verdict == "H0" and self.beta <= 0.05:
            high = min(high, max(self.elo1, elo))
        return elo, low, high

    def expected(self, elo: float) -> float:
        """Returns the mean score of a lead."""
        return expected_score(elo)

    def in_elo(self, mean: float, low: float, high: float) -> tuple[float, float, float]:
        """Converts a mean score of these seeds, and the ends of its interval, to Elo."""
        return _in_elo(self.seeds, mean, low, high)


def seeds_left(llr: float, seeds: int, variance: float, *, lower: float, upper: float) -> float:
    """Returns Wald's estimate of the seeds until a bound, given the variance of one seed's LLR."""
    drift = llr / max(1, seeds)
    ahead, behind = max(0.0, upper - llr), max(0.0, llr - lower)
    if drift < 0:
        drift, ahead, behind = -drift, behind, ahead
    exponent = 2 * drift / variance
    if exponent < 1e-3:
        return ahead * behind / variance
    arrives = math.expm1(-exponent * behind) / math.expm1(-exponent * (ahead + behind))
    return (arrives * ahead - (1 - arrives) * behind) / drift


def _by_score(counts: Iterable[float]) -> ScoreCounts:
    numbers = [float(count) for count in counts]
    if len(numbers) < 2 or not all(0 <= count < 1e100 for count in numbers):
        raise ValueError(f"counts must be two or more numbers, none negative, not {numbers}.")
    return {k / (len(numbers) - 1): count for k, count in enumerate(numbers) if count}


def mean_of(scores: ScoreCounts) -> float:
    """Returns the mean score, or a half if there are no scores."""
    total = sum(scores.values())
    return sum(score * count for score, count in scores.items()) / total if total else 0.5


def _likelihood_drop(scores: ScoreCounts, mean: float) -> float:
    """Returns the log-likelihood lost by the best distribution on [0, 1] that has this mean.

    This is Owen's empirical likelihood: the largest sum of log(1 + λ (score − mean)) over the
    Lagrange multipliers λ that keep a score of 0 or 1 possible. The sum is concave, so Newton's
    steps inside a bracket find it.
    """
    mean = min(max(mean, EPSILON), 1 - EPSILON)
    gaps = [(score - mean, count) for score, count in scores.items()]
    low, high, multiplier = (EPSILON - 1) / (1 - mean), (1 - EPSILON) / mean, 0.0
    for _ in range(100):
        slope = curve = 0.0
        for gap, count in gaps:
            share = gap / (1 + multiplier * gap)
            slope += count * share
            curve += count * share * share
        if slope * slope <= 1e-12 * curve or high - low < EPSILON:
            break
        low, high = (multiplier, high) if slope > 0 else (low, multiplier)
        multiplier += slope / curve
        if not low < multiplier < high:
            multiplier = (low + high) / 2
    return sum(count * math.log1p(multiplier * gap) for gap, count in gaps)


def _profile_interval(scores: ScoreCounts, drop: float) -> tuple[float, float]:
    """Returns the lowest and highest mean whose log-likelihood is within `drop` of the best."""

    def bound(outside: float) -> float:
        inside = mean_of(scores)
        for _ in range(45):
            middle = (inside + outside) / 2
            inside, outside = (
                (middle, outside) if _likelihood_drop(scores, middle) < drop else (inside, middle)
            )
        return outside

    return bound(0.0), bound(1.0)


def _in_elo(seeds: float, mean: float, low: float, high: float) -> tuple[float, float, float]:
    """Converts to Elo. A clean sweep gets one drawn seed more, and its far side is left open."""
    if not EPSILON < mean < 1 - EPSILON:
        margin = max(EPSILON, 0.5 / (seeds + 1))
        mean = margin if mean < 0.5 else 1 - margin
    elo = elo_of(mean)
    return (
        elo,
        min(elo, elo_of(low)) if 0 < low < 1 else elo - OPEN,
        max(elo, elo_of(high)) if 0 < high < 1 else elo + OPEN,
    )
