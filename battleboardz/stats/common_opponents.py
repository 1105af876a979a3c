"""The sequential test for two bots that meet the same opponents, and not each other."""

import math
from collections.abc import Sequence

from battleboardz.stats.scale import ELO, OPEN
from battleboardz.stats.sequential import SequentialTest, fixed_sample_interval, mean_of


class CommonOpponentsTest(SequentialTest):
    """A GSPRT in which a seed's score is (1 + the new bot's score − the old bot's) / 2.

    An Elo point is worth less score against a much weaker or stronger opponent, so the hypotheses
    are turned into scores at the level that the two bots have shown against each.
    """

    _totals: Sequence[float] = ()
    """The two bots together have scored this much against each opponent."""

    def seed_score(self, new: Sequence[float], old: Sequence[float]) -> float:
        """Takes each bot's score against each opponent, and returns the seed's score for `add`."""
        before = self._totals or [0.0] * len(new)
        self._totals = [sum(scores) for scores in zip(before, new, old, strict=True)]
        return 0.5 + (sum(new) - sum(old)) / len(new) / 2

    def fixed_interval(self) -> tuple[float, float, float]:
        """Returns the Elo difference and its 95% interval, for seeds fixed in advance."""
        return self.in_elo(mean_of(self._counts), *fixed_sample_interval(self._counts))

    def expected(self, elo: float) -> float:
        sums = ((total + 0.5) / (self.seeds + 0.5) for total in self._totals)
        return 0.5 + sum(_lead(elo, both) for both in sums) / max(1, len(self._totals)) / 2

    def in_elo(self, mean: float, low: float, high: float) -> tuple[float, float, float]:
        """Converts to Elo as if half a seed more had been drawn, so a sweep stays finite.

        An adjusted mean that no lead could give at the bots' level is shown as a sweep would be.
        """
        points = sum(min(total, 2 * self.seeds - total) for total in self._totals)
        sweep = points / max(1, len(self._totals)) / 2
        lead = max(-sweep, min((mean - 0.5) * self.seeds, sweep))
        elo = self._elo(0.5 + lead / (self.seeds + 0.5))
        low, high = max(self._elo(low), elo - OPEN), min(self._elo(high), elo + OPEN)
        return elo, min(low, elo), max(high, elo)

    def _elo(self, score: float) -> float:
        """Inverts `expected` by bisection."""
        if score == 0.5:
            return 0.0
        low, high = -6 * OPEN, 6 * OPEN
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (middle, high) if self.expected(middle) < score else (low, middle)
        return low


def _lead(elo: float, both: float) -> float:
    """Returns the gap between the scores of two bots `elo` apart, which add up to `both`."""
    half, both = elo / ELO / 2, min(both, 2 - both)
    middle = math.cosh(half) * (1 - both)
    odds = both / (middle + math.sqrt(middle**2 + both * (2 - both)))
    return 2 * odds * math.sinh(half) / (odds**2 + 2 * odds * math.cosh(half) + 1)
