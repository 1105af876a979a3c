"""The sequential test for two bots that meet the same opponents, and not each other."""

import math
from collections.abc import Sequence

from battleboardz.stats.scale import OPEN, elo_of, expected_score
from battleboardz.stats.sequential import SequentialTest, fixed_means, mean_of


class AgainstTest(SequentialTest):
    """A seed's score is a half, plus half of what the new bot scored more than the old.

    An Elo point is worth less score against a much weaker or stronger opponent, so the hypotheses
    are turned into scores at the level that the two bots have shown against each.
    """

    _totals: Sequence[tuple[float, float]] = ()

    def add_scores(self, new: Sequence[float], old: Sequence[float]) -> None:
        """Counts a seed, from each bot's score against each opponent."""
        if self.verdict:
            return
        before = self._totals or [(0.0, 0.0)] * len(new)
        self._totals = [(a + b, c + d) for (a, c), b, d in zip(before, new, old, strict=True)]
        self.add(0.5 + (sum(new) - sum(old)) / len(new) / 2)

    @classmethod
    def measure(
        cls, new: Sequence[Sequence[float]], old: Sequence[Sequence[float]]
    ) -> tuple[float, float, float]:
        """The Elo difference and its 95% interval, on a number of seeds fixed in advance."""
        test = cls()
        test.lower, test.upper = -math.inf, math.inf
        for scores in zip(new, old, strict=True):
            test.add_scores(*scores)
        return test._estimate(*fixed_means(test._tally))

    def _expected(self, elo: float) -> float:
        gain = 0.0
        for totals in self._totals:
            level = sum(elo_of((total + 0.25) / (self.seeds + 0.5)) for total in totals) / 2
            gain += expected_score(level + elo / 2) - expected_score(level - elo / 2)
        return 0.5 + gain / max(1, len(self._totals)) / 2

    def _estimate(self, low: float, high: float) -> tuple[float, float, float]:
        elo = self._elo(mean_of(self._tally))
        return elo, max(self._elo(low), elo - OPEN), min(self._elo(high), elo + OPEN)

    def _elo(self, score: float) -> float:
        if score == 0.5:
            return 0.0
        # Beyond this lead, a clean sweep would be rated surer than its seeds allow.
        high = OPEN + 2 * elo_of((self.seeds + 0.5) / (self.seeds + 1))
        low = -high
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (middle, high) if self._expected(middle) < score else (low, middle)
        return low
