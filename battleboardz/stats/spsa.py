"""Climbing a noisy slope in many directions at once: simultaneous perturbation (SPSA).

Each step tries two points on opposite sides of the present one, and moves toward the better. Its
length is the lead divided by the root of all the squared leads so far. So it needs no tuning to
the game's noise, and no step depends on how many will follow.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from battleboardz.core.dice import Dice

REACH = 0.15
"""How far to each side it tries, as a share of the range."""
GRAIN_REACH = 0.51
"""The least reach, in grains. Over a half, so that even from an end it tries the next value."""
STRIDE = 0.1
"""The length of a step on an axis with the usual reach. A longer reach takes longer steps."""
DRIFT = 3.5
"""Standard errors by which the later steps must go one way for an axis to count as unsettled."""
STABILITY = 10
"""The first steps are as short as if this many had gone before."""

Point = list[float]


class Spsa:
    """A search in the unit cube. A `grain` is the gap between the values of an axis, or 0."""

    def __init__(self, start: Sequence[float], grains: Sequence[float], key: int) -> None:
        self._path = [[_inside(one) for one in start]]
        self._reaches = [max(REACH, GRAIN_REACH * grain) for grain in grains]
        self._dice = Dice(key)
        self._signs: list[int] = []
        self._squares = 0.0

    def ask(self) -> tuple[Point, Point]:
        """The next two points to try."""
        self._signs = [self._dice.choice((-1, 1)) for _ in self._reaches]
        return self._moved(self._reaches), self._moved([-one for one in self._reaches])

    def tell(self, lead: float) -> None:
        """Take a step, given by how much the first point's score was above the second's."""
        self._squares += lead * lead
        scale = math.sqrt(self._squares * (1 + STABILITY / len(self._path)))
        step = STRIDE * lead / scale if lead else 0.0
        self._path.append(self._moved([step * (reach / REACH) for reach in self._reaches]))

    def best(self) -> Point:
        """The mean of the later half of the path, which holds less luck than its end."""
        return [fmean(axis) for axis in zip(*self._path[len(self._path) // 2 :], strict=True)]

    def unsettled(self) -> list[int]:
        """The axes on which the later half of the path was still going one way."""
        axes = zip(*self._path[len(self._path) // 2 :], strict=True)
        steps = [[after - before for before, after in pairwise(axis)] for axis in axes]
        return [n for n, some in enumerate(steps) if abs(sum(some)) > DRIFT * math.hypot(*some)]

    def _moved(self, lengths: Sequence[float]) -> Point:
        axes = zip(self._path[-1], self._signs, lengths, strict=True)
        return [_inside(at + sign * length) for at, sign, length in axes]


def _inside(share: float) -> float:
    return min(max(share, 0.0), 1.0)
