"""The 95% interval of a mean of scores, which may be few, skewed or heavy-tailed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from battleboardz.stats.game_arrays import Floats
from battleboardz.stats.scale import Z


class Shape(NamedTuple):
    """What the seeds behind each of some means say of its error's distribution."""

    seeds: Floats
    degrees: Floats
    """These are the variance's degrees of freedom (Satterthwaite). Heavy tails leave few."""
    skew: Floats
    """This is the skewness of the mean."""


def shape_of(seeds: Floats, squares: Floats, cubes: Floats, fourths: Floats) -> Shape:
    """Takes the number of seeds, and the sums of the powers of their deviations."""
    squares = np.where(squares > 0, squares, np.inf)
    unevenness = np.maximum(fourths / squares / squares - 1 / np.maximum(seeds, 1), 1e-12)
    degrees = np.maximum(np.minimum(seeds - 1, 2 / unevenness), 1)
    return Shape(seeds, degrees, cubes / squares**1.5)


def errors_below_and_above(shape: Shape, z: float = Z) -> tuple[Floats, Floats]:
    """Returns how many standard errors an interval reaches on each side.

    That is Student's t, and on the side of a long tail the Cornish-Fisher term γ (2t² + 1) / 6.
    `z` is the normal deviate of the interval's level.
    """
    t = np.sqrt(shape.degrees * np.expm1(z**2 / _peizer_pratt(shape.degrees)))
    tail = shape.skew * (2 * z**2 + 1) / 6
    return t + np.maximum(-tail, 0), t + np.maximum(tail, 0)


def as_normal(t: Floats, degrees: Floats) -> Floats:
    """Returns the normal deviates that are as likely as these values of Student's t."""
    z: Floats = np.sign(t) * np.sqrt(_peizer_pratt(degrees) * np.log1p(t * t / degrees))
    return z


def _peizer_pratt(degrees: Floats) -> Floats:
    """Returns z² / log(1 + t² / degrees). Their formula fails at 1, so that value is exact."""
    formula = (degrees - 2 / 3 + 0.1 / degrees) ** 2 / (degrees - 5 / 6)
    return np.where(degrees < 2, 0.755 + 0.885 * (degrees - 1), formula)


def mean_interval(values: Sequence[float]) -> tuple[float, float, float] | None:
    """Returns the mean and its interval, for a number of seeds fixed in advance and over one."""
    if len(values) < 2:
        return None
    seeds, mean = len(values), float(np.mean(values))
    squares, cubes, fourths = (np.sum((np.array(values) - mean) ** power) for power in (2, 3, 4))
    below, above = errors_below_and_above(shape_of(np.array(seeds), squares, cubes, fourths))
    error = np.sqrt(squares / seeds / (seeds - 1))
    return mean, float(mean - below * error), float(mean + above * error)
