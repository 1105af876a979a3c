"""This decides when to give up on a candidate that plays the same seeds as the best so far."""

import math
from collections.abc import Sequence

FEWEST_SEEDS = 10
STANDARD_ERRORS = 2.0
"""A candidate this far behind is dropped. Over 100 seeds, an equal one is, one time in seven."""
UNSEEN_SHARE = 0.5
"""An unseen seed, off by this share of the scores' range, keeps a few alike from looking sure."""


class EarlyStopping:
    """A paired test of a candidate's scores against the leader's, seed by seed.

    With no leader's scores, the candidate is never behind.
    """

    def __init__(self, leader: Sequence[float]) -> None:
        self._leader = leader
        self._seeds = 0
        self._gaps = self._squares = 0.0

    def add(self, score: float) -> None:
        """Counts the candidate's score on the next seed."""
        gap = score - (self._leader[self._seeds] if self._seeds < len(self._leader) else 0.0)
        self._seeds += 1
        self._gaps += gap
        self._squares += gap * gap

    def is_behind(self, reach: float = 1.0) -> bool:
        """Returns whether the candidate is clearly worse, where scores have a range of `reach`."""
        if self._seeds < FEWEST_SEEDS or not self._leader:
            return False
        deviations = max(0.0, self._squares - self._gaps**2 / self._seeds)
        return self._gaps < -STANDARD_ERRORS * math.sqrt(deviations + (UNSEEN_SHARE * reach) ** 2)

    def estimate(self) -> float:
        """Returns its likely score on all the seeds, free of the luck of those it played."""
        level = sum(self._leader) / len(self._leader) if self._leader else 0.0
        return level + self._gaps / max(1, self._seeds)
