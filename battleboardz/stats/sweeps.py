"""Groups of bots that won, or lost, every game against the rest.

The likelihood of a clean sweep has no maximum, so its interval is bounded on one side only.
Everything here is in log-odds.
"""

import math
from collections.abc import Mapping

import numpy as np

from battleboardz.stats.bradley_terry import PairTotals, fit_anchored
from battleboardz.stats.game_arrays import Bools, Floats, Ints

PROFILE_DROP = math.log(20)
"""At the bound, the sweep that was seen has a chance of 1 in 20."""


def place_groups(
    across: PairTotals,
    values: Floats,
    group: Ints,
    pool: Ints,
    *,
    prior: float,
    anchors: Mapping[int, float],
) -> Floats:
    """Returns how far to move each bot, with its whole group, to fit the games between groups."""
    _, firsts, number = np.unique(group, return_index=True, return_inverse=True)
    terms = np.zeros_like(across.terms)
    terms[:2] = number[across.terms[:2]]
    pairs = PairTotals(terms, across.games, across.points)
    moves = {int(number[bot]): value - values[bot] for bot, value in anchors.items()}
    found = fit_anchored(pairs, pool[firsts], moves, prior=prior, offset=across.margins(values))
    return found.values[number]


def distance_to_floor(
    wins: Floats, above: Bools, strength: Floats, error: Floats, group: Ints, core: Bools
) -> Floats:
    """Returns how much weaker than `strength` each bot may be, or infinity where nothing says.

    `wins[a, b]` counts the seeds on which a swept b, and `above[a, b]` is whether a chain of
    results puts a at or over b. A group is bounded by those it beat, each at its own bound.
    """
    distance = np.where(core, error, np.inf)
    others = np.flatnonzero(np.bincount(group[~core]))
    for first in others[np.argsort(above[others].sum(axis=1), kind="stable")]:
        members = np.flatnonzero(group == first)
        rows, beaten = np.nonzero(wins[members] * np.isfinite(distance))
        if len(rows):
            winners = members[rows]
            margins = strength[winners] - strength[beaten] + distance[beaten]
            distance[members] = (
                max(0.0, _profile_bound(margins, wins[winners, beaten])) + error[members]
            )
    return distance


def distance_to_floor_from_mean(
    wins: Floats, above: Bools, strength: Floats, group: Ints, pool: Ints
) -> Floats:
    """Returns how much weaker each bot may be than it seems, in a pool of nothing but sweeps.

    The scale is then the mean of all the pool's bots. Only a bot that is above all the others has
    a bound: the mean rises as far as they may.
    """
    mates = pool[:, None] == pool
    top = (above | ~mates).all(axis=1) & (mates.sum(axis=1) > 1)
    rise = distance_to_floor(wins.T, above.T, -strength, np.zeros(len(pool)), group, top)
    return np.where(top, np.bincount(pool, rise)[pool] / mates.sum(axis=1), np.inf)


def _profile_bound(margins: Floats, seeds: Floats) -> float:
    """Returns how far all the margins can fall before winning every seed becomes unlikely."""
    low, high = margins.min() - 50, margins.max() + 50
    for _ in range(40):
        middle = (low + high) / 2
        likely = seeds @ np.logaddexp(0, middle - margins) < PROFILE_DROP
        low, high = (middle, high) if likely else (low, middle)
    return float(low)
