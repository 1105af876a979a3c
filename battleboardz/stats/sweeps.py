"""Groups of bots that won, or lost, every game against the rest. In log-odds.

The likelihood of a clean sweep has no maximum, so its interval is bounded on one side only.
"""

import math

import numpy as np

from battleboardz.stats.bradley_terry import PairTotals, centring, fit
from battleboardz.stats.game_arrays import Bools, Floats, Ints

BOUND_DROP = math.log(20)
"""At the bound, the sweep that was seen has a chance of 1 in 20."""


def place_groups(
    across: PairTotals, values: Floats, group: Ints, pool: Ints, prior: float
) -> Floats:
    """How far to move each bot, with its whole group, to fit the games between groups."""
    _, firsts, number = np.unique(group, return_index=True, return_inverse=True)
    terms = np.zeros_like(across.terms)
    terms[:2] = number[across.terms[:2]]
    cells = PairTotals(terms, across.games, across.points)
    return fit(cells, centring(pool[firsts]), prior, across.margins(values)).values[number]


def room_below(
    wins: Floats, above: Bools, strength: Floats, error: Floats, group: Ints, core: Bools
) -> Floats:
    """How much weaker than `strength` each bot may be; infinite where nothing says.

    `wins[a, b]` counts the seeds on which a swept b, and `above[a, b]` is whether a chain of
    results puts a at or over b. A group is bounded by those it beat, each at its own bound.
    """
    room = np.where(core, error, np.inf)
    others = np.unique(group[~core])
    for first in others[np.argsort(above[others].sum(axis=1), kind="stable")]:
        members = np.flatnonzero(group == first)
        rows, beaten = np.nonzero(wins[members] * np.isfinite(room))
        if len(rows):
            winners = members[rows]
            margins = strength[winners] - strength[beaten] + room[beaten]
            room[members] = max(0.0, _fall(margins, wins[winners, beaten])) + error[members]
    return room


def room_below_mean(
    wins: Floats, above: Bools, strength: Floats, group: Ints, pool: Ints
) -> Floats:
    """The same in a pool of nothing but sweeps, whose scale is the mean of all its bots.

    Only a bot that is above all the others has a bound: the mean rises as far as they may.
    """
    mates = pool[:, None] == pool
    top = (above | ~mates).all(axis=1) & (mates.sum(axis=1) > 1)
    rise = room_below(wins.T, above.T, -strength, np.zeros(len(pool)), group, top)
    return np.where(top, np.bincount(pool, rise)[pool] / mates.sum(axis=1), np.inf)


def _fall(margins: Floats, seeds: Floats) -> float:
    """How far all the margins can fall before winning every seed becomes unlikely."""
    low, high = margins.min() - 50, margins.max() + 50
    for _ in range(40):
        middle = (low + high) / 2
        likely = seeds @ np.logaddexp(0, middle - margins) < BOUND_DROP
        low, high = (middle, high) if likely else (low, middle)
    return float(low)
