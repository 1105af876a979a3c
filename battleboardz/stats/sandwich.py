"""How the fit's errors vary from seed to seed: the middle of the sandwich estimator."""

import numpy as np

from battleboardz.stats.bradley_terry import logistic
from battleboardz.stats.game_arrays import CHUNK, Floats, Games, Ints, duels, seed_blocks

NARROW = 12
"""Up to this many terms in a seed, their products cost less than a dense matrix product."""


def scatter(games: Games, values: Floats, group: Ints) -> tuple[Floats, Floats]:
    """The sum over seeds of the outer product of the seed's gradient, and each bot's seeds.

    Only games inside a group count, as in the fit.
    """
    size, players = len(values), games.seats.shape[1]
    total, seeds = np.zeros((size, size)), np.zeros(games.bots)
    for block in seed_blocks(games.seeds, most_seeds=max(1, 32 * CHUNK // (size + NARROW**2))):
        count, rows = len(block), block.ravel()
        seats = games.seats[rows]
        surprise = np.vstack(
            [
                _surprise(seats[at : at + CHUNK], games.ranks[rows[at : at + CHUNK]], values, group)
                for at in range(0, len(rows), CHUNK)
            ]
        )
        seats = seats.reshape(count, -1)
        seeds += _rows_holding(seats, games.bots)
        by_seat = surprise.reshape(count, -1, players).sum(axis=1)
        seat_terms = np.broadcast_to(np.arange(games.bots, size), by_seat.shape)
        terms = np.hstack([np.maximum(seats, 0), seat_terms])
        total += _products(terms, np.hstack([surprise.reshape(count, -1), by_seat]), size)
    return total, seeds


def _surprise(seats: Ints, ranks: Ints, values: Floats, group: Ints) -> Floats:
    """The points that each seat took, less those expected of it."""
    surprise, advantage = np.zeros(seats.shape), values[len(group) :]
    for duel in duels(seats, ranks):
        edge = advantage[duel.seat] - advantage[duel.other_seat]
        extra = duel.points - logistic(values[duel.bot] - values[duel.other] + edge)
        extra *= group[duel.bot] == group[duel.other]
        surprise[duel.rows, duel.seat] += extra
        surprise[duel.rows, duel.other_seat] -= extra
    return surprise


def _rows_holding(seats: Ints, bots: int) -> Ints:
    ordered = np.sort(seats, axis=1)
    first = ordered >= 0
    first[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
    return np.bincount(ordered[first].astype(np.intp), minlength=bots)


def _products(terms: Ints, amounts: Floats, size: int) -> Floats:
    """The sum of the outer products of sparse rows. `terms` is overwritten."""
    count, width = terms.shape
    if width <= NARROW:
        terms, amounts = terms.T.copy(), amounts.T.copy()
        cells = (terms * size)[:, None] + terms
        sums = np.bincount(cells.ravel(), (amounts[:, None] * amounts).ravel(), size * size)
        return sums.reshape(size, size).astype(float, copy=False)
    terms += np.arange(count)[:, None] * size
    dense = np.bincount(terms.ravel(), amounts.ravel(), count * size).reshape(count, size)
    return (dense.T @ dense).astype(float, copy=False)
