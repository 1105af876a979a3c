"""When to give up on a candidate that plays the same seeds as the best one so far."""

import math
from collections.abc import Sequence

FEWEST_SEEDS = 10
STANDARD_ERRORS = 2.0
"""A candidate this far behind is dropped. Over 100 seeds, an equal one is, one time in seven."""
PSEUDO_SQUARES = 0.25
"""This is added to the squared deviations, so that a few seeds alike do not look certain."""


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

    def is_behind(self) -> bool:
        """Returns whether the candidate is clearly worse than the leader."""
        if self._seeds < FEWEST_SEEDS:
            return False
        deviations = self._squares - self._gaps**2 / self._seeds
        return self._gaps < -STANDARD_ERRORS * math.sqrt(deviations + PSEUDO_SQUARES)

    def estimate(self) -> float:
        """Returns its likely score on all the seeds, free of the luck of those it played."""
        level = sum(self._leader) / len(self._leader) if self._leader else 0.0
        return level + self._gaps / max(1, self._seeds)
