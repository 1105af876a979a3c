"""What each of a bot's habits costs a game, with intervals that hold for all of them together."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from battleboardz.stats.mean_interval import mean_interval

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
    tested = sum(np.count_nonzero(own) >= FEWEST_SEEDS for own in losses.values())
    z = NormalDist().inv_cdf(1 - 0.025 / max(tested, 1))
    costs = {}
    for (played, better), own in losses.items():
        sums, swapped = np.array(own, dtype=float), losses.get((better, played), ())
        if played != better and sum(swapped) < 0:
            sums += swapped
        # A ratio estimator: a seed with sum y and m games counts as mean + (y - mean · m) / m̄.
        mean = float(sums.sum() / sizes.sum())
        interval = mean_interval((mean + (sums - mean * sizes) / sizes.mean()).tolist(), z)
        if interval is None:
            costs[played, better] = HabitCost(mean, None, None)
        else:
            is_rare = np.count_nonzero(own) < FEWEST_SEEDS
            low = min(interval[1], 0.0) if is_rare else interval[1]
            costs[played, better] = HabitCost(mean, low, interval[2])
    return costs
