"""Each bot's mean score and its interval, from one fit. docs/statistics.md gives the method.

The model is: score = the bot's effect + the mean of its opponents' effects + the seat's effect.
A bot's mean is what the least-squares fit expects of it in a full round robin. Where it played
one, that is its plain mean exactly.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from battleboardz.stats.bradley_terry import difference_variances
from battleboardz.stats.game_arrays import CHUNK, Bools, Floats, Games, Ints, seed_blocks
from battleboardz.stats.mean_interval import Shape, as_normal, errors_below_and_above, shape_of
from battleboardz.stats.sandwich import outer_products

TINY = 1e-12
"""A variance below this, where the scores' own is 1, is only rounding."""
UNSEEN = 2.0
"""A mean that never varied is taken to have missed this many seeds of ordinary spread."""


class MeanScores(NamedTuple):
    """Each bot's mean score and each seat's gain, with 95% intervals. NaN stands for unknown."""

    mean: Floats
    low: Floats
    high: Floats
    z_scores: Floats
    """Each bot is this many normal deviates above each other."""
    z_by_seeds: Floats
    """This is the same, but with a game that every seed repeated taken to be certain."""
    seats: Floats
    """A row has a seat's gain over the mean of all the seats, and the ends of its interval."""
    is_adjusted: bool
    """Whether the fit moved any bot from its plain mean."""
    is_rough: Bools
    """One seed or two account for most of the spread in these bots' scores."""
    noise: float
    """This is the standard deviation of one score about the fit."""


class _Model:
    """The design matrix X, with a sparse row for each seat of each game, and its scores y."""

    def __init__(self, games: Games, scores: Floats, seat_term: bool) -> None:
        self.games, self.bots, self.players = games, games.bots, games.seats.shape[1]
        self.size = 2 * self.bots + self.players
        self.counts: Bools = ~np.isnan(scores) & (games.seats >= 0)
        known = scores[self.counts] if self.counts.any() else np.zeros(1)
        self.centre, self.spread = float(known.mean()), float(known.std())
        self.y = np.where(self.counts, (scores - self.centre) / (self.spread or 1), 0)
        self.seat_term = seat_term

    def rows(self, games: Ints) -> tuple[Ints, Floats]:
        """Returns the columns and the values of X's entries, by game, seat and entry."""
        seats, players = self.games.seats[games].astype(np.intp), self.players
        # Entry k of a seat's row is the bot k places on: first itself, and then its opponents.
        around = seats[:, (np.arange(players)[:, None] + np.arange(players)) % players]
        terms = np.empty((len(games), players, players + 1), np.intp)
        terms[..., :-1] = np.maximum(around, 0) + self.bots * (np.arange(players) > 0)
        terms[..., -1] = 2 * self.bots + np.arange(players)
        amounts = np.ones(terms.shape)
        opponents = around[..., 1:] >= 0
        amounts[..., 1:-1] = opponents / np.maximum(opponents.sum(axis=2, keepdims=True), 1)
        amounts[..., -1] = self.seat_term
        return terms, amounts * self.counts[games][..., None]

    def chunks(self) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Yields some games' numbers at a time, with their `rows`."""
        step = max(1, CHUNK // self.players**2)
        for at in range(0, len(self.y), step):
            games = np.arange(at, min(at + step, len(self.y)))
            yield games, *self.rows(games)

    def gram(self, weights: Floats | Bools) -> Floats:
        """Returns Xᵀ W X, given a weight for each seat of each game."""
        total, width = np.zeros((self.size, self.size)), self.players + 1
        for games, terms, amounts in self.chunks() if weights.any() else ():
            scaled = amounts * np.sqrt(weights[games].astype(float))[..., None]
            total += outer_products(terms.reshape(-1, width), scaled.reshape(-1, width), self.size)
        return total

    def solve(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Returns the effects, the residuals, (Xᵀ X)⁺, and the directions that no game shows."""
        values, vectors = np.linalg.eigh(self.gram(self.counts))
        is_seen = values > 1e-11 * values.max(initial=1)
        inverse = vectors[:, is_seen] / values[is_seen] @ vectors[:, is_seen].T
        totals, residuals = np.zeros(self.size), self.y.copy()
        for games, terms, amounts in self.chunks():
            weighted = amounts * self.y[games][..., None]
            totals += np.bincount(terms.ravel(), weighted.ravel(), self.size)
        effects = inverse @ totals
        for games, terms, amounts in self.chunks():
            residuals[games] -= (effects[terms] * amounts).sum(axis=2)
        return effects, residuals, inverse, vectors[:, ~is_seen]

    def by_bot(self, values: Floats | Bools) -> Floats:
        """Sums a value of each seat of each game over each bot's scores."""
        sums = np.bincount(self.games.seats[self.counts], values[self.counts], self.bots)
        return sums.astype(float)

    def cells(self) -> Ints:
        """Numbers the scores, alike where the bot and its opponents are the same."""
        keys = np.random.default_rng(0).integers(1 << 56, size=(2, self.bots + 1))
        own, as_opponent = keys[:, self.games.seats]
        found = (own + as_opponent.sum(axis=1, keepdims=True))[self.counts]
        return np.unique(found, return_inverse=True)[1]


def mean_scores(
    games: Games,
    scores: Floats,
    *,
    pool: Ints | None = None,
    host: int | None = None,
    repeats: Floats | None = None,
    seat_term: bool = True,
) -> MeanScores:
    """Fits the scores, which are by game and seat. Those that are NaN are left out.

    A bot is measured against the others of its `pool`, and in a gauntlet against the `host`.
    `repeats` says of each game how many copies of it there are, or 0 if its seeds changed it.
    """
    model, bots = _Model(games, scores, seat_term), games.bots
    effects, residuals, inverse, unseen = model.solve()
    played = model.by_bot(model.counts)
    targets, tables = _targets(model, np.zeros(bots, int) if pool is None else pool, host)
    weights = targets @ inverse

    plain = model.by_bot(model.y) / np.maximum(played, 1)
    estimates = targets @ effects
    is_adjusted = bool((np.abs(estimates[:bots] - plain) > 1e-7)[played > 0].any())
    uneven = np.zeros((bots, bots))
    if is_adjusted:
        variance, squares, residuals = _pairing_effects(model, residuals, inverse)
        uneven = variance * (weights[:bots] @ squares @ weights[:bots].T - np.diag(1 / tables))
    meat, shape = _by_seed(model, residuals)
    # The fit takes up some of the seeds' deviations: one degree, or two with opponents' effects.
    inflation = np.sqrt(shape.seeds / np.maximum(shape.seeds - 1 - is_adjusted, 1))
    covariance = weights @ meat @ weights.T * np.outer(inflation, inflation)
    covariance += targets @ unseen @ (targets @ unseen).T
    covariance[:bots, :bots] += uneven
    # A repeated game, like the only seed of a bot, is one score with the spread of them all.
    once = np.where(shape.seeds[games.seats] == 1, 1.0, 0.0)
    once = once if repeats is None else np.maximum(once, repeats[:, None])
    assumed = weights @ model.gram(once) @ weights.T
    distinct = max(1.0, np.sum(model.counts / np.maximum(once, 1)) - 1)

    unvaried = UNSEEN / np.maximum(shape.seeds, 1) ** 2
    variances, degrees = _summed(np.diag(covariance), shape.degrees, np.diag(assumed), distinct)
    error = np.sqrt(np.where(variances > TINY, variances, unvaried))
    degrees = np.where(variances > TINY, degrees, distinct)
    below, above = errors_below_and_above(shape._replace(degrees=degrees))
    found = np.array([estimates, estimates - below * error, estimates + above * error])
    found *= model.spread
    found[:, :bots] = np.where(played > 0, found[:, :bots] + model.centre, np.nan)
    if not model.spread:
        found[1:, :bots][:, model.by_bot(once) > 0] = np.nan
    gaps = np.round(estimates[:bots, None] - estimates[:bots], 9)
    of_gaps, once_of_gaps = (difference_variances(m[:bots, :bots]) for m in (covariance, assumed))
    fewest = np.minimum.outer(shape.degrees[:bots], shape.degrees[:bots])
    least = np.maximum.outer(unvaried[:bots], unvaried[:bots])
    z_scores = _z_scores(gaps, *_summed(of_gaps, fewest, once_of_gaps, distinct), least)
    z_by_seeds = _z_scores(gaps, of_gaps, fewest, np.where(once_of_gaps > TINY, TINY, least))
    has_seeds = shape.seeds[:bots] > 1
    mean, low, high = found[:, :bots]
    return MeanScores(
        mean=mean,
        low=low,
        high=high,
        z_scores=z_scores,
        z_by_seeds=z_by_seeds * np.outer(has_seeds, has_seeds),
        seats=found[:, bots:].T if seat_term and model.players > 1 else np.zeros((0, 3)),
        is_adjusted=is_adjusted,
        is_rough=((shape.seeds >= 30) & (shape.degrees < 4))[:bots],
        noise=model.spread * math.sqrt(np.sum(residuals**2) / max(1, model.counts.sum())),
    )


def _targets(model: _Model, pool: Ints, host: int | None) -> tuple[Floats, Floats]:
    """Returns the rows of X that are estimated, and how many tables each bot's stands for.

    A bot's row is its mean over all its tables and seats. The seats' rows follow the bots'.
    """
    bots, players, seats = model.bots, model.players, model.games.seats
    has_sat = np.bincount(seats[seats >= 0], minlength=bots) > 0
    guests = (pool[:, None] == pool) & has_sat & ~np.eye(bots, dtype=bool)
    places, hosted = np.full(bots, players - 1), np.zeros((bots, bots))
    if host is not None:
        hosted[:, host], guests[:, host] = guests[:, host], False
        places -= hosted[:, host].astype(int)
    choice = guests.sum(axis=1)
    opponents = (hosted + guests * (places / np.maximum(choice, 1))[:, None]) / max(1, players - 1)
    of_bots = np.hstack([np.eye(bots), opponents, np.full((bots, players), 1 / players)])
    of_seats = np.hstack([np.zeros((players, 2 * bots)), np.eye(players) - 1 / players])
    targets = np.vstack([of_bots, of_seats])
    targets[:, 2 * bots :] *= model.seat_term
    tables = [
        max(1.0, math.comb(*pair)) for pair in zip(choice.tolist(), places.tolist(), strict=True)
    ]
    return targets, np.array(tables, float)


def _by_seed(model: _Model, residuals: Floats) -> tuple[Floats, Shape]:
    """Returns the meat of the sandwich, clustered by seed, and each bot's and seat's shape."""
    meat, sums, bots = np.zeros((model.size, model.size)), np.zeros((4, model.bots)), model.bots
    for block in seed_blocks(
        model.games.seeds, max(1, 8 * CHUNK // model.size // model.players**2)
    ):
        games = block.ravel()
        terms, amounts = model.rows(games)
        amounts *= residuals[games][..., None]
        counts = model.counts[games].reshape(len(block), -1)
        keys = terms[..., 0].reshape(len(block), -1) + bots * np.arange(len(block))[:, None]
        found, which = np.unique(keys[counts], return_inverse=True)
        deviations = np.bincount(which, residuals[games].reshape(counts.shape)[counts])
        deviations = np.where(np.abs(deviations) > 1e-9, deviations, 0)
        for total, power in zip(sums, (0, 2, 3, 4), strict=True):
            total += np.bincount(found % bots, deviations**power, bots)
        by_seed = terms.reshape(len(block), -1), amounts.reshape(len(block), -1)
        meat += outer_products(*by_seed, model.size)
    of_seats = np.zeros((4, model.players))
    of_seats[0] = sums[0].max()
    return meat, shape_of(*np.hstack([sums, of_seats]))


def _pairing_effects(
    model: _Model, residuals: Floats, inverse: Floats
) -> tuple[float, Floats, Floats]:
    """Finds how much some pairings suit a bot, which more seeds do not average out.

    Each pairing has a random effect, whose variance comes from the analysis of variance
    (Henderson's third method). Returns that variance, the sum over pairings of n² x xᵀ, and the
    residuals without those effects.
    """
    cell, deviations = model.cells(), residuals[model.counts]
    sizes, sums = np.bincount(cell), np.bincount(cell, deviations)
    between = np.sum(sums**2 / sizes)
    within = max(TINY, (np.sum(deviations**2) - between) / max(1, len(cell) - len(sizes)))
    size_of_cell, rest = np.zeros((2, *residuals.shape))
    size_of_cell[model.counts] = sizes[cell]
    squares = model.gram(size_of_cell)
    degrees = len(sizes) - (2 * np.count_nonzero(model.by_bot(model.counts)) - 1)
    room = len(cell) - np.sum(inverse * squares)
    if len(cell) - len(sizes) < len(sizes) / 10 or degrees < 1 or room < 1:
        return 0.0, squares, residuals  # pairings hardly recur, so the seeds' spread holds it all
    variance = max(0.0, (between - degrees * within) / room)
    shares = sizes * variance / (sizes * variance + within)
    restored = np.sqrt(sizes / np.maximum(sizes - shares, TINY))
    rest[model.counts] = (deviations - (shares * sums / sizes)[cell]) * restored[cell]
    return variance, squares, rest


def _summed(one: Floats, degrees: Floats, other: Floats, others: float) -> tuple[Floats, Floats]:
    """Adds two variances, and finds their sum's degrees of freedom (Welch and Satterthwaite)."""
    one, other = np.maximum(one, TINY / 2), np.maximum(other, 0)
    return one + other, (one + other) ** 2 / (one**2 / degrees + other**2 / others)


def _z_scores(gaps: Floats, variances: Floats, degrees: Floats, unvaried: Floats) -> Floats:
    return as_normal(gaps / np.sqrt(np.where(variances > TINY, variances, unvaried)), degrees)
