"""Elo ratings and their intervals, from one joint fit. docs/statistics.md gives the method."""

from typing import NamedTuple

import numpy as np

from battleboardz.stats.bradley_terry import (
    PairTotals,
    centring,
    difference_variances,
    fit,
    logistic,
    pair_totals,
)
from battleboardz.stats.game_arrays import Bools, Floats, Games, Ints, reach
from battleboardz.stats.sandwich import scatter
from battleboardz.stats.scale import ELO, OPEN, Z, widening
from battleboardz.stats.sweeps import place_groups, room_below, room_below_mean

__all__ = ["MEAN", "PRIOR", "Games", "Ratings", "rate"]

MEAN = 1500.0
PRIOR = 1.0
"""Drawn games added for each bot."""
SEAT_PRECISION = 0.25
"""Of the normal prior on a seat's term. It decides only where bots never change seats."""
CAUTIOUS_SEEDS = 2
"""Imagined seeds whose games all go one way, so that a few alike cannot look certain."""
GULF_WIDTH, GULF_SHARE = 300 / ELO, 0.025
"""A gap between neighbours, and the share of the points across it that the lower side took.
Its width is so unsure that, in the mean, the bots beyond it would blur every other rating.
"""


class Ratings(NamedTuple):
    elo: Floats
    low: Floats
    high: Floats
    pool: Ints
    """From 0, the largest first; -1 for a bot with no games. Pools cannot be compared."""
    seat_advantage: Floats
    """Each seat's edge over the mean of the other seats."""
    seat_low: Floats
    seat_high: Floats
    z_scores: Floats
    """By how many standard errors each bot is above each other; 0 if only sweeps connect them."""
    in_mean: Bools
    """Whether the bot is among those whose mean is 1500, when its pool has no anchor."""
    open_ended: Bools
    """Whether the games leave a side of the bot's interval without a bound."""
    open_below: Bools
    open_above: Bools


class _Groups(NamedTuple):
    values: Floats
    """Strengths about each group's mean, then the seats' terms."""
    covariance: Floats
    played: Bools
    seeds: Floats
    """Each bot's, counting a seed for less the more foregone its games were."""
    repeats: Floats
    """The games that each pair played on one seed."""


def rate(
    games: Games,
    *,
    prior: float = PRIOR,
    seat_term: bool = True,
    anchor: tuple[int, float] | None = None,
) -> Ratings:
    """Rates the bots. `anchor` is a bot and the Elo to give it; it moves only that bot's pool."""
    if not 0 <= prior <= 1e6:
        raise ValueError(f"The prior must be between 0 and 1000000 drawn games, not {prior}.")
    bots, players = games.bots, games.seats.shape[1]
    cells = pair_totals(games)
    points = _points_table(cells, bots)
    met = points + points.T
    # A group's members all took points from each other, if only through a chain. Between
    # groups every game went one way. Both labels are the number of the first member.
    above = reach(points > 0)
    group, pool = _first(above & above.T), _first(reach(met > 0))
    inside = group[cells.terms[0]] == group[cells.terms[1]]

    values, covariance, played, seeds, repeats = _fit_groups(
        games, cells.where(inside), group, met, prior, seat_term
    )
    strength = values[:bots]
    if not inside.all():
        # With no prior at all, these gaps would be infinite.
        strength = strength + place_groups(
            cells.where(~inside), values, group, pool, prior or PRIOR
        )
    core = _cores(group, pool, met, strength)
    alone = np.bincount(group, minlength=bots)[group] == 1
    all_swept = np.isin(pool, pool[core & alone])
    centre = _main_body(core, pool, strength, points) | all_swept
    open_ended = ~core | alone

    weights = (pool[:, None] == pool) * centre / np.bincount(pool, centre)[pool, None]
    elo = MEAN + ELO * (strength - weights @ strength)
    together = group[:, None] == group
    relative = np.eye(bots) - weights * together * ~open_ended
    if anchor is not None:
        elo += (pool == pool[anchor[0]]) * (anchor[1] - elo[anchor[0]])
        elo[anchor[0]] = anchor[1]
        if not open_ended[anchor[0]]:
            relative[together[anchor[0]]] -= relative[anchor[0]].copy()
    between = relative @ (covariance[:bots, :bots] * together) @ relative.T

    error = _half_widths(between, seeds)
    sweeps = ~together * points / repeats
    down = room_below(sweeps, above, strength, error, group, core)
    up = room_below(sweeps.T, above.T, -strength, error, group, core)
    if all_swept.any():
        down[all_swept] = room_below_mean(sweeps, above, strength, group, pool)[all_swept]
        up[all_swept] = room_below_mean(sweeps.T, above.T, -strength, group, pool)[all_swept]
    no_floor, no_ceiling = np.isinf(down), np.isinf(up)
    down, up = (np.where(np.isinf(room), OPEN + ELO * error, ELO * room) for room in (down, up))

    edges = (players * np.eye(players) - 1) / max(1, players - 1) * seat_term
    advantage = ELO * edges @ values[bots:]
    seat_covariance = edges @ covariance[bots:, bots:] @ edges
    seat_error = ELO * _half_widths(seat_covariance, np.full(players, seeds.max(initial=0)))
    return Ratings(
        elo,
        elo - down,
        elo + up,
        _number_pools(pool, played),
        advantage,
        advantage - seat_error,
        advantage + seat_error,
        _z_scores(strength, between, seeds) * together,
        centre,
        open_ended,
        no_floor,
        no_ceiling,
    )


def _points_table(cells: PairTotals, bots: int) -> Floats:
    bot, other = cells.terms[:2]
    table = np.zeros((bots, bots))
    np.add.at(table, (bot, other), cells.points)
    np.add.at(table, (other, bot), cells.games - cells.points)
    return table


def _first(related: Bools) -> Ints:
    return related.argmax(axis=1) if len(related) else np.zeros(0, np.intp)


def _fit_groups(
    games: Games, cells: PairTotals, group: Ints, met: Floats, prior: float, seat_term: bool
) -> _Groups:
    bots, players = games.bots, games.seats.shape[1]
    size = bots + players
    belief = np.zeros((size, size))
    if seat_term:
        precision = max(prior * SEAT_PRECISION, 1e-6)
        belief[bots:, bots:] = precision * (np.eye(players) - 1 / max(1, players))
    else:
        cells.terms[3] = cells.terms[2]
    labels = np.concatenate([group, np.full(players, -1) if seat_term else ~np.arange(players)])
    values, inverse, drawn = fit(cells, centring(labels) + belief, prior)

    spread, seeds = scatter(games, values, group)
    repeats = np.maximum(met / np.maximum(np.minimum.outer(seeds, seeds), 1), 1)
    expected = logistic(cells.margins(values))
    variance = expected * (1 - expected)
    both = cells.terms[:2]
    suspense = np.bincount(both.ravel(), np.tile(4 * variance * cells.games, 2), bots)
    telling = seeds * suspense / np.maximum(met.sum(axis=1), 1)
    fewest = np.maximum(telling[both].min(axis=0), CAUTIOUS_SEEDS)
    caution = repeats[both[0], both[1]] * CAUTIOUS_SEEDS / fewest
    imagined = caution * cells.games * variance + drawn * (0.5 - variance)
    middle = spread + cells.curvature(imagined, size) + belief
    return _Groups(values, inverse @ middle @ inverse, seeds > 0, telling, repeats)


def _half_widths(covariance: Floats, seeds: Floats) -> Floats:
    quantile = Z * widening(seeds + CAUTIOUS_SEEDS)
    widths: Floats = quantile * np.sqrt(np.maximum(covariance.diagonal(), 0))
    return np.minimum(widths, 2 * OPEN / ELO)


def _z_scores(strength: Floats, covariance: Floats, seeds: Floats) -> Floats:
    error = np.sqrt(np.maximum(difference_variances(covariance), 1e-12))
    error *= widening(np.minimum.outer(seeds, seeds) + CAUTIOUS_SEEDS)
    z_scores: Floats = (strength[:, None] - strength) / error
    return z_scores


def _main_body(core: Bools, pool: Ints, strength: Floats, points: Floats) -> Bools:
    """Of each pool's core, the longest run of bots with no gulf; all of it, failing a pair."""

    def is_gulf(upper: Ints, lower: Ints) -> bool:
        won, lost = points[np.ix_(upper, lower)].sum(), points[np.ix_(lower, upper)].sum()
        return bool(lost < GULF_SHARE * (won + lost))

    body = np.zeros(len(core), bool)
    for label in np.unique(pool):
        members = np.flatnonzero(core & (pool == label))
        members = members[np.argsort(-strength[members], kind="stable")]
        gaps = 1 + np.flatnonzero(-np.diff(strength[members]) > GULF_WIDTH)
        runs = np.split(members, [at for at in gaps if is_gulf(members[:at], members[at:])])
        longest = max(runs, key=len)
        body[longest if len(longest) > 1 else members] = True
    return body


def _cores(group: Ints, pool: Ints, met: Floats, strength: Floats) -> Bools:
    """The group that carries each pool's scale: the largest, busiest, and nearest the middle."""
    core = np.zeros(len(group), bool)
    size = np.bincount(group)[group]
    busy = np.bincount(group, (met * (group[:, None] == group)).sum(axis=1))[group] * (size > 1)
    for label in np.unique(pool):
        members = np.flatnonzero(pool == label)
        off_centre = np.abs(strength[members] - np.median(strength[members])).round(6)
        best = members[np.lexsort((off_centre, -busy[members], -size[members]))[0]]
        core |= group == group[best]
    return core


def _number_pools(pool: Ints, played: Bools) -> Ints:
    labels, sizes = np.unique(pool[played], return_counts=True)
    numbers = np.full(len(pool), -1)
    numbers[labels[np.argsort(-sizes, kind="stable")]] = np.arange(len(labels))
    return numbers[pool]
