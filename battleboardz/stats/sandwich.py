"""The meat of the sandwich estimator, clustered by seed.

The ratings' covariance is H⁻¹ M H⁻¹. H is the Fisher information, and the meat M is the sum over
seeds of g gᵀ, where g is the gradient of the log-likelihood of that seed's games.
"""

import numpy as np

from battleboardz.stats.bradley_terry import logistic
from battleboardz.stats.game_arrays import CHUNK, Floats, Games, Ints, duels, seed_blocks

MOST_SPARSE_TERMS = 12
"""Up to this many terms in a seed, their products cost less than a dense matrix product."""


def clustered_meat(games: Games, values: Floats, group: Ints) -> tuple[Floats, Floats]:
    """Returns M, and how many seeds each bot played. Only games inside a group count."""
    size, players = len(values), games.seats.shape[1]
    total, seeds = np.zeros((size, size)), np.zeros(games.bots)
    for block in seed_blocks(
        games.seeds, most_seeds=max(1, 32 * CHUNK // (size + MOST_SPARSE_TERMS**2))
    ):
        count, rows = len(block), block.ravel()
        seats = games.seats[rows]
        residuals = np.vstack(
            [
                _residuals(
                    seats[at : at + CHUNK], games.ranks[rows[at : at + CHUNK]], values, group
                )
                for at in range(0, len(rows), CHUNK)
            ]
        )
        seats = seats.reshape(count, -1)
        seeds += _seeds_played(seats, games.bots)
        by_seat = residuals.reshape(count, -1, players).sum(axis=1)
        seat_terms = np.broadcast_to(np.arange(games.bots, size), by_seat.shape)
        terms = np.hstack([np.maximum(seats, 0), seat_terms])
        total += outer_products(terms, np.hstack([residuals.reshape(count, -1), by_seat]), size)
    return total, seeds


def _residuals(seats: Ints, ranks: Ints | Floats, values: Floats, group: Ints) -> Floats:
    """Returns the points that each seat took, less those expected of it."""
    residuals, advantage = np.zeros(seats.shape), values[len(group) :]
    for duel in duels(seats, ranks):
        edge = advantage[duel.seat] - advantage[duel.other_seat]
        residual = duel.points - logistic(values[duel.bot] - values[duel.other] + edge)
        residual *= group[duel.bot] == group[duel.other]
        residuals[duel.rows, duel.seat] += residual
        residuals[duel.rows, duel.other_seat] -= residual
    return residuals


def _seeds_played(seats: Ints, bots: int) -> Ints:
    """Counts the rows that each bot is in. A row holds all the seats of one seed."""
    ordered = np.sort(seats, axis=1)
    first = ordered >= 0
    first[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    return np.bincount(ordered[first].astype(np.intp), minlength=bots)


def outer_products(terms: Ints, amounts: Floats, size: int) -> Floats:
    """Returns the sum of the outer products of sparse rows. `terms` is overwritten."""
    count, width = terms.shape
    if width <= MOST_SPARSE_TERMS:
        terms, amounts = terms.T.copy(), amounts.T.copy()
        places = (terms * size)[:, None] + terms
        sums = np.bincount(places.ravel(), (amounts[:, None] * amounts).ravel(), size * size)
        return sums.reshape(size, size).astype(float, copy=False)
    terms += np.arange(count)[:, None] * size
    dense = np.bincount(terms.ravel(), amounts.ravel(), count * size).reshape(count, size)
    return (dense.T @ dense).astype(float, copy=False)
