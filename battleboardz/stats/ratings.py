"""Elo ratings and their intervals, from one joint fit. docs/statistics.md gives the method."""

from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from battleboardz.stats.bradley_terry import PairTotals, fit_anchored, logistic, pair_totals
from battleboardz.stats.game_arrays import Bools, Floats, Games, Ints, reachable
from battleboardz.stats.meetings import Meetings
from battleboardz.stats.sandwich import clustered_meat
from battleboardz.stats.scale import ELO, OPEN, Z, t_correction
from battleboardz.stats.sweeps import distance_to_floor, distance_to_floor_from_mean, place_groups

__all__ = ["MEAN", "PRIOR", "Games", "Ratings", "rate"]

MEAN = 1500.0
PRIOR = 1.0
"""The prior adds this many drawn games for each bot."""
SEAT_PRECISION = 0.25
"""A seat's term has a normal prior of this precision, which decides if bots never change seats."""
PSEUDO_SEEDS = 2
"""This many seeds whose games all go one way are added, so that a few alike cannot look certain."""
OUTLIER_GAP, OUTLIER_SHARE = 300 / ELO, 0.025
"""Bots are outliers beyond a gap this wide, if the lower side took under this share of the points.

Such a gap is so uncertain that, in the mean, the bots beyond it would blur every other rating.
"""


class Ratings(NamedTuple):
    """Each bot's Elo and each seat's advantage, with their 95% intervals."""

    elo: Floats
    low: Floats
    high: Floats
    pool: Ints
    """Pools are numbered from 0, the largest first. A bot with no games has -1."""
    seat_advantage: Floats
    """This is each seat's lead over the mean of the other seats."""
    seat_low: Floats
    seat_high: Floats
    z_scores: Floats
    """Each bot is this many standard errors above each other, or 0 where the fit cannot say."""
    in_mean: Bools
    """These bots have a mean of 1500, when their pool has no anchor."""
    open_ended: Bools
    """These bots are joined to the core of their pool by clean sweeps alone."""
    open_below: Bools
    open_above: Bools


class _GroupFit(NamedTuple):
    """The fit of the games inside each group."""

    values: Floats
    """The strengths about each group's mean come first, and then the seats' terms."""
    covariance: Floats
    played: Bools
    effective_seeds: Floats
    """A bot's seed counts for less, the more foregone its games were."""
    games_per_seed: Floats
    """For each of the `Meetings`, the two bots played about this many games on one seed."""


def rate(
    games: Games,
    *,
    prior: float = PRIOR,
    seat_term: bool = True,
    anchors: Mapping[int, float] | None = None,
) -> Ratings:
    """Rates the bots. `anchors` fixes the Elo of some, and the rest of their pools fit around."""
    if not 0 <= prior <= 1e6:
        raise ValueError(f"The prior must be between 0 and 1000000 drawn games, not {prior}.")
    bots, players = games.bots, games.seats.shape[1]
    anchors = anchors or {}
    fixed = {bot: elo / ELO for bot, elo in anchors.items()}
    pairs = pair_totals(games)
    met = Meetings.of(pairs, bots)
    # A group is a strongly connected component of "took points from": between groups every game
    # went one way. A pool is a connected component. Each is labelled by its first member.
    above = reachable(met.matrix(met.points > 0))
    group, pool = _first(above & above.T), _first(reachable(above | above.T))
    inside = group[pairs.terms[0]] == group[pairs.terms[1]]

    values, covariance, played, seeds, games_per_seed = _fit_groups(
        games, pairs.where(inside), group, met, prior=prior, seat_term=seat_term, anchors=fixed
    )
    strength = values[:bots]
    if not inside.all():
        # With no prior at all, these gaps would be infinite.
        strength = strength + place_groups(
            pairs.where(~inside), values, group, pool, prior=prior or PRIOR, anchors=fixed
        )
    core = _cores(group, pool, met, strength)
    alone = np.bincount(group, minlength=bots)[group] == 1
    all_swept = np.isin(pool, pool[core & alone])
    in_mean = _without_outliers(core, pool, strength, met) | all_swept
    open_ended = ~core | alone

    weights = in_mean / np.bincount(pool, in_mean)[pool]
    elo = MEAN + ELO * (strength - np.bincount(pool, weights * strength)[pool])
    # A bot's error is that of its lead over its group's anchor, or else over the mean.
    origin = weights * ~open_ended
    for anchor, rating in anchors.items():
        elo += (pool == pool[anchor]) * (rating - elo[anchor])
        if not open_ended[anchor]:
            origin[group == group[anchor]] = 0
            origin[anchor] = 1
    elo[list(anchors)] = list(anchors.values())
    together = group[:, None] == group
    of_bots = covariance[:bots, :bots]
    of_bots *= together
    with_origin = of_bots @ origin
    of_origin = np.bincount(group, origin * with_origin)[group]
    error = _half_widths(of_bots.diagonal() - 2 * with_origin + of_origin, seeds)
    z_scores = _z_scores(strength, of_bots, seeds)
    z_scores *= together
    # The gap between two anchors was given, so it is no evidence.
    z_scores[np.ix_(list(anchors), list(anchors))] = 0

    sweeps = met.matrix(~together[met.bot, met.other] * met.points / games_per_seed)
    down = distance_to_floor(sweeps, above, strength, error, group, core)
    up = distance_to_floor(sweeps.T, above.T, -strength, error, group, core)
    if all_swept.any():
        down[all_swept] = distance_to_floor_from_mean(sweeps, above, strength, group, pool)[
            all_swept
        ]
        up[all_swept] = distance_to_floor_from_mean(sweeps.T, above.T, -strength, group, pool)[
            all_swept
        ]
    no_floor, no_ceiling = np.isinf(down), np.isinf(up)
    down, up = (
        np.where(np.isinf(distance), OPEN + ELO * error, ELO * distance) for distance in (down, up)
    )

    seat_contrasts = (players * np.eye(players) - 1) / max(1, players - 1) * seat_term
    advantage = ELO * seat_contrasts @ values[bots:]
    seat_covariance = seat_contrasts @ covariance[bots:, bots:] @ seat_contrasts
    seat_error = ELO * _half_widths(
        seat_covariance.diagonal(), np.full(players, seeds.max(initial=0))
    )
    return Ratings(
        elo=elo,
        low=elo - down,
        high=elo + up,
        pool=_number_pools(pool, played),
        seat_advantage=advantage,
        seat_low=advantage - seat_error,
        seat_high=advantage + seat_error,
        z_scores=z_scores,
        in_mean=in_mean,
        open_ended=open_ended,
        open_below=no_floor,
        open_above=no_ceiling,
    )


def _first(related: Bools) -> Ints:
    """Labels each bot by the first that it is related to."""
    return related.argmax(axis=1) if len(related) else np.zeros(0, np.intp)


def _fit_groups(
    games: Games,
    pairs: PairTotals,
    group: Ints,
    met: Meetings,
    *,
    prior: float,
    seat_term: bool,
    anchors: Mapping[int, float],
) -> _GroupFit:
    """Fits the games inside groups, where the maximum is finite, with sandwich errors."""
    bots, players = games.bots, games.seats.shape[1]
    size = bots + players
    seat_prior = np.zeros((players, players))
    if seat_term:
        precision = max(prior * SEAT_PRECISION, 1e-6)
        seat_prior += precision * (np.eye(players) - 1 / max(1, players))
    else:
        pairs.terms[3] = pairs.terms[2]
    labels = np.concatenate([group, np.full(players, -1) if seat_term else ~np.arange(players)])
    values, bread, prior_draws = fit_anchored(
        pairs, labels, anchors, prior=prior, last_precision=seat_prior
    )

    meat, seeds = clustered_meat(games, values, group)
    common_seeds = np.minimum(seeds[met.bot], seeds[met.other])
    games_per_seed = np.maximum(met.games / np.maximum(common_seeds, 1), 1)
    expected = logistic(pairs.margins(values))
    variance = expected * (1 - expected)
    # The residuals of a few seeds can all be near 0, so the meat gets a small-sample correction:
    # the variance p (1 − p) of PSEUDO_SEEDS seeds more, and that of the prior's draws. A game is
    # worth 4 p (1 − p) of an even one.
    both = pairs.terms[:2]
    informative_games = np.bincount(both.ravel(), np.tile(4 * variance * pairs.games, 2), bots)
    effective_seeds = seeds * informative_games / np.maximum(met.by_bot(met.games), 1)
    fewest = np.maximum(effective_seeds[both].min(axis=0), PSEUDO_SEEDS)
    pseudo_share = games_per_seed[met.places(*both)] * PSEUDO_SEEDS / fewest
    pseudo_weights = pseudo_share * pairs.games * variance + prior_draws * (0.5 - variance)
    meat += pairs.information(pseudo_weights, size)
    meat[bots:, bots:] += seat_prior
    covariance = np.matmul(bread @ meat, bread, out=meat)
    return _GroupFit(values, covariance, seeds > 0, effective_seeds, games_per_seed)


def _half_widths(variances: Floats, seeds: Floats) -> Floats:
    """Returns Student's t times each standard error, up to a limit."""
    quantile = Z * t_correction(seeds + PSEUDO_SEEDS)
    widths: Floats = quantile * np.sqrt(np.maximum(variances, 0))
    return np.minimum(widths, 2 * OPEN / ELO)


def _z_scores(strength: Floats, covariance: Floats, seeds: Floats) -> Floats:
    """Returns each difference of strengths over its standard error, allowing for few seeds."""
    z_scores, own = np.empty(covariance.shape), covariance.diagonal()
    correction = t_correction(seeds + PSEUDO_SEEDS)  # the bot with fewer seeds has the larger
    for bot, row in enumerate(covariance):
        error = np.sqrt(np.maximum(own[bot] + own - 2 * row, 1e-12))
        z_scores[bot] = (strength[bot] - strength) / error / np.maximum(correction[bot], correction)
    return z_scores


def _without_outliers(core: Bools, pool: Ints, strength: Floats, met: Meetings) -> Bools:
    """Marks the longest uncut run of bots in each pool's core, or all the core failing a pair."""

    def is_cut(upper: Ints, lower: Ints) -> bool:
        across = np.isin(met.bot, lower) & np.isin(met.other, upper)
        return bool(met.points[across].sum() < OUTLIER_SHARE * met.games[across].sum())

    kept = np.zeros(len(core), bool)
    for label in np.flatnonzero(np.bincount(pool)):
        members = np.flatnonzero(core & (pool == label))
        members = members[np.argsort(-strength[members], kind="stable")]
        gaps = 1 + np.flatnonzero(-np.diff(strength[members]) > OUTLIER_GAP)
        runs = np.split(members, [at for at in gaps if is_cut(members[:at], members[at:])])
        longest = max(runs, key=len)
        kept[longest if len(longest) > 1 else members] = True
    return kept


def _cores(group: Ints, pool: Ints, met: Meetings, strength: Floats) -> Bools:
    """Marks the group that carries each pool's scale: the largest, busiest and most central."""
    core = np.zeros(len(group), bool)
    size = np.bincount(group)[group]
    is_inside = group[met.bot] == group[met.other]
    games_inside = np.bincount(group, met.by_bot(met.games * is_inside))[group] * (size > 1)
    for label in np.flatnonzero(np.bincount(pool)):
        members = np.flatnonzero(pool == label)
        off_centre = np.abs(strength[members] - median(strength[members])).round(6)
        best = members[np.lexsort((off_centre, -games_inside[members], -size[members]))[0]]
        core |= group == group[best]
    return core


def _number_pools(pool: Ints, played: Bools) -> Ints:
    """Numbers the pools from 0, the largest first."""
    labels, sizes = np.unique(pool[played], return_counts=True)
    numbers = np.full(len(pool), -1)
    numbers[labels[np.argsort(-sizes, kind="stable")]] = np.arange(len(labels))
    return numbers[pool]
