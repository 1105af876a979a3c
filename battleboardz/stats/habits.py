"""What each of a bot's habits costs a game, with intervals that hold for all of them together."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from battleboardz.stats.game_arrays import Floats
from battleboardz.stats.mean_interval import errors_below_and_above, shape_of

Kinds = tuple[str, str]
"""This is the kind of action that the bot played, and the kind that the coach did."""

FEWEST_SEEDS = 3  # a habit that fewer seeds show is too rare to be told from chance


class HabitCost(NamedTuple):
    """This is a habit's mean loss in a game. One seed alone gives no interval."""

    mean: float
    low: float | None
    high: float | None


def habit_costs(
    losses: Mapping[Kinds, Sequence[float]], games: Sequence[int]
) -> dict[Kinds, HabitCost]:
    """Takes each habit's summed losses on each seed, and each seed's number of games.

    A habit is charged only what the coach does not lose by the same habit, which shows as a gain
    under the two kinds swapped. So two equal players that choose by chance have no habits.

    The intervals share one 5% chance of error (Bonferroni), so that of the worst still holds.
    A habit's share goes by how many seeds show it, and not by what it costs.
    """
    sizes = np.array(games, dtype=float)
    seeds_with = {kinds: int(np.count_nonzero(own)) for kinds, own in losses.items()}
    all_shares = sum(count**2 for count in seeds_with.values()) or 1
    typical = math.sqrt(np.mean([x * x for own in losses.values() for x in own if x] or [0]))
    costs = {}
    for kinds, own in losses.items():
        sums, swapped = np.array(own, dtype=float), losses.get((kinds[1], kinds[0]), ())
        if kinds[0] != kinds[1] and sum(swapped) < 0:
            sums += swapped
        mean = float(sums.sum() / sizes.sum())
        if len(sizes) < 2:
            costs[kinds] = HabitCost(mean, None, None)
            continue
        error_rate = 0.025 * max(seeds_with[kinds], 1) ** 2 / all_shares  # of each end
        z = NormalDist().inv_cdf(1 - error_rate)
        # A ratio estimator: a seed with sum y and m games deviates by (y - mean · m) / m̄.
        below, above = _margins((sums - mean * sizes) / sizes.mean(), z)
        low = mean - below if seeds_with[kinds] >= FEWEST_SEEDS else min(mean - below, 0.0)
        # By Poisson's law, a sample may miss this much of a rare habit (the rule of three).
        missed = -math.log(error_rate) * typical / sizes.sum()
        above = math.hypot(above, missed * (1 - seeds_with[kinds] / len(sizes)))
        costs[kinds] = HabitCost(mean, low, mean + above)
    return costs


def _margins(deviations: Floats, z: float) -> tuple[float, float]:
    """Returns how far the interval of a mean reaches below it and above it.

    Losses have a long tail, and the side of that tail is widened for it. On the other side
    Student's t is too cautious, and Hall's transformation takes it in. That is given half of
    the sample's skewness, since with all of it heavy tails alone pass for habits.
    """
    seeds = np.array(len(deviations), dtype=float)
    squares, cubes, fourths = (np.array(np.sum(deviations**power)) for power in (2, 3, 4))
    shape = shape_of(seeds, squares, cubes, fourths)
    long = float(np.max(errors_below_and_above(shape, z)))
    t = float(np.min(errors_below_and_above(shape._replace(degrees=seeds - 1), z)))
    skew = max(abs(float(shape.skew)) / 2, 1e-6)
    short = 3 * (np.cbrt(1 + skew * (t - skew / 6)) - 1) / skew
    below, above = (short, long) if cubes > 0 else (long, short)
    error = np.sqrt(squares / seeds / (seeds - 1))
    return float(below * error), float(above * error)
