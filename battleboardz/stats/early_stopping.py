"""When to give up on a candidate that plays the same seeds as the best one so far."""

import math
from collections.abc import Sequence

FEWEST_SEEDS = 10
BEHIND = 2.0
"""Standard errors. Looked at after each of 100 seeds, this drops an equal one time in seven."""
ROUGH = 0.25
"""Added to the squared deviations, so that a few seeds that went alike do not look certain."""


class EarlyStopping:
    """With no leader's scores, nothing is ever lost."""

    def __init__(self, leader: Sequence[float]) -> None:
        self._leader = leader
        self._seeds = 0
        self._gaps = self._squares = 0.0

    def add(self, score: float) -> None:
        gap = score - (self._leader[self._seeds] if self._seeds < len(self._leader) else 0.0)
        self._seeds += 1
        self._gaps += gap
        self._squares += gap * gap

    def is_behind(self) -> bool:
        if self._seeds < FEWEST_SEEDS:
            return False
        spread = self._squares - self._gaps**2 / self._seeds
        return self._gaps < -BEHIND * math.sqrt(spread + ROUGH)

    def estimate(self) -> float:
        """The score that it would have on all the seeds, free of the luck of those it played."""
        level = sum(self._leader) / len(self._leader) if self._leader else 0.0
        return level + self._gaps / max(1, self._seeds)
