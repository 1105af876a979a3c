"""The generalised sequential probability ratio test, on scores between 0 and 1."""

import math
from collections.abc import Iterable
from typing import Literal

from battleboardz.stats.scale import OPEN, Z, elo_of, expected_score

ScoreCounts = dict[float, float]
"""How often each score came."""

FEWEST_SEEDS = 16
STOPPED_DROP = math.log(50)
"""A test stops when its estimate is extreme, so its interval needs 2.8 standard errors."""
ENOUGH_SPREAD = 5
"""The sum of squared deviations below which the normal approximation is not trusted."""
BEYOND_DOUBT = 8.0
"""The ratio grows no faster for a lead far beyond both hypotheses. So a hypothesis is also
rejected when the best lead of all beats it by this much more than the bound: 3000 times the odds.
"""
EDGE = 1e-9


def sprt_llr(counts: Iterable[float], elo0: float, elo1: float) -> float:
    """The log-likelihood ratio of a difference of `elo1` against one of `elo0`.

    `counts[k]` is how often the score was `k / (len(counts) - 1)`: losses, draws and wins, or
    the five outcomes of a pair of games.
    """
    if not (math.isfinite(elo0) and math.isfinite(elo1)):
        raise ValueError(f"elo0 and elo1 must be finite, not {elo0} and {elo1}.")
    tally = _tally(counts)
    return _drop(tally, expected_score(elo0)) - _drop(tally, expected_score(elo1))


def elo_interval(counts: Iterable[float]) -> tuple[float, float, float]:
    """The Elo difference and its 95% interval, for a number of games fixed in advance."""
    tally = _tally(counts)
    return _in_elo(tally, *fixed_means(tally))


def fixed_means(tally: ScoreCounts) -> tuple[float, float]:
    """The 95% interval of the mean score, for a number of seeds fixed in advance."""
    total, mean = sum(tally.values()), mean_of(tally)
    spread = sum(count * (score - mean) ** 2 for score, count in tally.items())
    if spread < ENOUGH_SPREAD:
        # A score that never came is allowed as often as chance could hide it.
        return _likely_means(tally, math.log(20))
    error = Z * math.sqrt(spread) / total
    return mean - error, mean + error


class SequentialTest:
    """Decides between a difference of `elo0` and one of `elo1`, from one seed's score at a time.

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
        self._tally: ScoreCounts = {}

    def add(self, score: float) -> None:
        """Counts a seed. Once there is a verdict, later seeds change nothing."""
        if not 0 <= score <= 1:
            raise ValueError(f"A score runs from 0 to 1, not {score}.")
        if self.verdict:
            return
        self.seeds += 1
        self._tally[score] = self._tally.get(score, 0) + 1
        drop0, drop1 = (_drop(self._tally, self._expected(elo)) for elo in (self.elo0, self.elo1))
        self.llr = drop0 - drop1
        drop, bound = (drop0, self.upper) if self.llr > 0 else (drop1, -self.lower)
        if self.seeds >= FEWEST_SEEDS and max(abs(self.llr), drop - BEYOND_DOUBT) >= bound:
            self.verdict = "H1" if self.llr > 0 else "H0"

    def seeds_left(self) -> float:
        """Wald's estimate, if the evidence goes on growing as it has."""
        if self.verdict:
            return 0.0
        mean, gap = mean_of(self._tally), self._expected(self.elo1) - self._expected(self.elo0)
        spread = sum(count * (score - mean) ** 2 for score, count in self._tally.items())
        variance = max(gap**2 * (self.seeds + 1) / (spread + 0.125), EDGE)
        drift = self.llr / max(1, self.seeds)
        ahead, behind = max(0.0, self.upper - self.llr), max(0.0, self.llr - self.lower)
        if drift < 0:
            drift, ahead, behind = -drift, behind, ahead
        pull = 2 * drift / variance
        if pull < 1e-3:
            return ahead * behind / variance
        arrives = math.expm1(-pull * behind) / math.expm1(-pull * (ahead + behind))
        return (arrives * ahead - (1 - arrives) * behind) / drift

    def interval(self) -> tuple[float, float, float]:
        """The Elo difference, and a 95% interval that allows for the test's stopping early."""
        elo, low, high = self._estimate(*_likely_means(self._tally, STOPPED_DROP))
        # The verdict is itself a bound that errs no more often than the interval may.
        if self.verdict == "H1" and self.alpha <= 0.05:
            low = max(low, min(self.elo0, elo))
        if self.verdict == "H0" and self.beta <= 0.05:
            high = min(high, max(self.elo1, elo))
        return elo, low, high

    def _expected(self, elo: float) -> float:
        return expected_score(elo)

    def _estimate(self, low: float, high: float) -> tuple[float, float, float]:
        return _in_elo(self._tally, low, high)


def _tally(counts: Iterable[float]) -> ScoreCounts:
    numbers = [float(count) for count in counts]
    if len(numbers) < 2 or not all(0 <= count < 1e100 for count in numbers):
        raise ValueError(f"counts must be two or more numbers, none negative, not {numbers}.")
    return {k / (len(numbers) - 1): count for k, count in enumerate(numbers) if count}


def mean_of(tally: ScoreCounts) -> float:
    total = sum(tally.values())
    return sum(score * count for score, count in tally.items()) / total if total else 0.5


def _drop(tally: ScoreCounts, mean: float) -> float:
    """The log-likelihood lost by the best distribution on [0, 1] that has this mean.

    That is the largest sum of log(1 + tilt * (score - mean)) over the tilts which keep a score
    of 0 or 1 possible. The sum is concave, so Newton's steps inside a bracket find it.
    """
    mean = min(max(mean, EDGE), 1 - EDGE)
    gaps = [(score - mean, count) for score, count in tally.items()]
    low, high, tilt = (EDGE - 1) / (1 - mean), (1 - EDGE) / mean, 0.0
    for _ in range(100):
        slope = curve = 0.0
        for gap, count in gaps:
            share = gap / (1 + tilt * gap)
            slope += count * share
            curve += count * share * share
        if slope * slope <= 1e-12 * curve or high - low < EDGE:
            break
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        tilt += slope / curve
        if not low < tilt < high:
            tilt = (low + high) / 2
    return sum(count * math.log1p(tilt * gap) for gap, count in gaps)


def _likely_means(tally: ScoreCounts, drop: float) -> tuple[float, float]:
    """The lowest and highest mean whose log-likelihood is within `drop` of the best."""

    def bound(outside: float) -> float:
        inside = mean_of(tally)
        for _ in range(45):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if _drop(tally, middle) < drop else (inside, middle)
        return outside

    return bound(0.0), bound(1.0)


def _in_elo(tally: ScoreCounts, low: float, high: float) -> tuple[float, float, float]:
    """A clean sweep is rated as if one more seed had been drawn, with that side left open."""
    mean = mean_of(tally)
    if not EDGE < mean < 1 - EDGE:
        margin = max(EDGE, 0.5 / (sum(tally.values()) + 1))
        mean = margin if mean < 0.5 else 1 - margin
    elo = elo_of(mean)
    return (
        elo,
        min(elo, elo_of(low)) if 0 < low < 1 else elo - OPEN,
        max(elo, elo_of(high)) if 0 < high < 1 else elo + OPEN,
    )
