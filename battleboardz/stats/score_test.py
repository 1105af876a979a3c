"""The sequential test for a gain in mean score, where scores have no bounds.

It is a generalised sequential probability ratio test on a normal mean of unknown variance. With n
seeds, a mean m and a variance v, a hypothesis μ loses (n / 2) log(1 + (m − μ)² / v) of the
log-likelihood, and the ratio is the difference of the two losses.
"""

import math
from typing import Literal

from battleboardz.stats.sequential import OVERWHELMING_LLR, seeds_left

FEWEST_SEEDS = 32
UNSEEN_SHARE = 0.5
"""One unseen seed, this share of `reach` from the mean, is added to the squared deviations."""
LEAST_UNSEEN = 0.2
"""The interval allows for at least this share of that seed's distance."""
INTERVAL_DROP = 2.9
"""A test stops when its estimate is extreme, so its interval needs 2.4 standard errors."""
MARGIN_SHARE = 0.1


def default_margin(spread: float) -> float:
    """Returns a tenth of the scores' standard deviation, to two digits.

    The spread must be taken over both bots' scores together, so that it is blind to who leads.
    """
    return float(f"{MARGIN_SHARE * spread:.2g}")


class ScoreTest:
    """A test between a mean gain of `gain0` and one of `gain1`, fed one seed's gain at a time.

    `verdict` becomes "H1" when `llr` reaches `upper`, and "H0" when it reaches `lower`.
    """

    def __init__(
        self,
        gain0: float,
        gain1: float,
        alpha: float = 0.05,
        beta: float = 0.05,
        *,
        fewest_seeds: int = FEWEST_SEEDS,
    ) -> None:
        if not -math.inf < gain0 < gain1 < math.inf:
            raise ValueError(f"gain0 ({gain0:g}) must be below gain1 ({gain1:g}), and both finite.")
        if not (0 < alpha < 0.5 and 0 < beta < 0.5):
            raise ValueError(f"alpha ({alpha:g}) and beta ({beta:g}) must be between 0 and 0.5.")
        self.gain0, self.gain1, self.alpha, self.beta = gain0, gain1, alpha, beta
        self.lower = math.log(beta / (1 - alpha))
        self.upper = math.log((1 - beta) / alpha)
        self.llr = 0.0
        self.seeds = 0
        self.verdict: Literal["H0", "H1"] | None = None
        self._fewest_seeds = fewest_seeds
        self._mean = self._squares = 0.0
        self._level_seeds = 0
        self._reach = gain1 - gain0

    def add(self, gain: float, reach: float = 0.0, *, decide: bool = True) -> None:
        """Counts a seed. Once there is a verdict, later seeds change nothing.

        `reach` is how large a gain could plausibly be, such as the range of the scores so far. It
        keeps seeds that have all been alike from looking certain. Without `decide`, this seed
        gives no verdict.
        """
        if not math.isfinite(gain):
            raise ValueError(f"A gain must be a finite number, not {gain}.")
        if self.verdict:
            return
        self.seeds += 1
        self._level_seeds += gain == 0
        step = gain - self._mean  # Welford's update
        self._mean += step / self.seeds
        self._squares += step * (gain - self._mean)
        self._reach = max(self._reach, reach, abs(gain - self._mean))
        drop0, drop1 = self._drop(self.gain0), self._drop(self.gain1)
        self.llr = drop0 - drop1
        drop, bound = (drop0, self.upper) if self.llr > 0 else (drop1, -self.lower)
        is_clear = max(abs(self.llr), drop - OVERWHELMING_LLR) >= bound
        if decide and is_clear and self.seeds >= self._fewest_seeds:
            self.verdict = "H1" if self.llr > 0 else "H0"

    def seeds_left(self) -> float:
        """Returns an estimate of the seeds still needed, if the evidence grows as it has."""
        if self.verdict:
            return 0.0
        variance = (self.gain1 - self.gain0) ** 2 / self._variance()
        return seeds_left(self.llr, self.seeds, variance, lower=self.lower, upper=self.upper)

    def interval(self) -> tuple[float, float, float]:
        """Returns the mean gain, and a 95% interval that allows for stopping early."""
        mean = self._mean
        # Seeds on which both bots score alike say nothing of how large a rare gain may be.
        variance = self._variance(max(LEAST_UNSEEN, self._level_seeds / max(1, self.seeds)))
        error = math.sqrt(variance * math.expm1(2 * INTERVAL_DROP / max(1, self.seeds)))
        low, high = mean - error, mean + error
        # The verdict is itself a bound that errs no more often than the interval may.
        if self.verdict == "H1" and self.alpha <= 0.05:
            low = max(low, min(self.gain0, mean))
        if self.verdict == "H0" and self.beta <= 0.05:
            high = min(high, max(self.gain1, mean))
        return mean, low, high

    def _variance(self, unseen: float = 1.0) -> float:
        return (self._squares + (unseen * UNSEEN_SHARE * self._reach) ** 2) / max(1, self.seeds)

    def _drop(self, gain: float) -> float:
        return self.seeds / 2 * math.log1p((self._mean - gain) ** 2 / self._variance())
