"""Climbing a noisy slope in many directions at once: simultaneous perturbation (SPSA).

Each step tries two points on opposite sides of the present one, and moves toward the better. Its
length is the lead divided by the root of all the squared leads so far. So it needs no tuning to
the game's noise, and no step depends on how many will follow.
"""

import math
from collections.abc import Sequence
from statistics import fmean

from battleboardz.core.dice import Dice

REACH = 0.15
"""How far to each side it tries, as a share of the range."""
STRIDE = 0.1
CAUTION = 10
"""The first steps are as short as if this many had gone before."""

Point = list[float]


class Spsa:
    """In the unit cube. On an axis with a `grain`, the two points are at least that far apart."""

    def __init__(self, start: Sequence[float], grains: Sequence[float], key: int) -> None:
        self._path = [[_inside(one) for one in start]]
        self._reaches = [max(REACH, grain / 2) for grain in grains]
        self._dice = Dice(key)
        self._signs: list[int] = []
        self._squares = 0.0

    def ask(self) -> tuple[Point, Point]:
        self._signs = [self._dice.choice((-1, 1)) for _ in self._reaches]
        return self._moved(self._reaches), self._moved([-one for one in self._reaches])

    def tell(self, lead: float) -> None:
        """By how much the first point's score was above the second's."""
        self._squares += lead * lead
        scale = math.sqrt(self._squares * (1 + CAUTION / len(self._path)))
        self._path.append(self._moved([STRIDE * lead / scale if lead else 0.0] * len(self._signs)))

    def best(self) -> Point:
        """The mean of the later half of the path, which holds less luck than its end."""
        return [fmean(axis) for axis in zip(*self._path[len(self._path) // 2 :], strict=True)]

    def _moved(self, lengths: Sequence[float]) -> Point:
        axes = zip(self._path[-1], self._signs, lengths, strict=True)
        return [_inside(at + sign * length) for at, sign, length in axes]


def _inside(share: float) -> float:
    return min(max(share, 0.0), 1.0)
