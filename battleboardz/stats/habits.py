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
    """
    sizes = np.array(games, dtype=float)
    seeds_with = {kinds: np.count_nonzero(own) for kinds, own in losses.items()}
    tested = sum(count >= FEWEST_SEEDS for count in seeds_with.values())
    error_rate = 0.025 / max(tested, 1)  # of one end of one interval
    z = NormalDist().inv_cdf(1 - error_rate)
    seen = [loss for own in losses.values() for loss in own if loss]
    # By Poisson's law, a sample may miss this much of a rare habit altogether (the rule of three).
    missed = -math.log(error_rate) * math.sqrt(np.mean(np.square(seen or [0]))) / sizes.sum()
    costs = {}
    for kinds, own in losses.items():
        sums, swapped = np.array(own, dtype=float), losses.get((kinds[1], kinds[0]), ())
        if kinds[0] != kinds[1] and sum(swapped) < 0:
            sums += swapped
        mean = float(sums.sum() / sizes.sum())
        if len(sizes) < 2:
            costs[kinds] = HabitCost(mean, None, None)
            continue
        # A ratio estimator: a seed with sum y and m games deviates by (y - mean · m) / m̄.
        below, above = _margins((sums - mean * sizes) / sizes.mean(), z)
        low = mean - below if seeds_with[kinds] >= FEWEST_SEEDS else min(mean - below, 0.0)
        above = math.hypot(above, missed * (1 - seeds_with[kinds] / len(sizes)))
        costs[kinds] = HabitCost(mean, low, mean + above)
    return costs


def _margins(deviations: Floats, z: float) -> tuple[float, float]:
    """Returns how far the interval of a mean reaches below it and above it.

    Losses have a long tail, and only the side of that tail is widened for it. On the other side
    Student's t is already cautious.
    """
    seeds = np.array(len(deviations), dtype=float)
    squares, cubes, fourths = (np.sum(deviations**power) for power in (2, 3, 4))
    shape = shape_of(seeds, squares, cubes, fourths)
    widened = errors_below_and_above(shape, z)
    plain = errors_below_and_above(shape._replace(degrees=seeds - 1), z)
    below, above = (plain[0], widened[1]) if cubes > 0 else (widened[0], plain[1])
    error = np.sqrt(squares / seeds / (seeds - 1))
    return float(below * error), float(above * error)
