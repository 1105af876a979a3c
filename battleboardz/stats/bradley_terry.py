"""The Bradley–Terry likelihood and its maximum. Everything here is in log-odds."""

from typing import NamedTuple

import numpy as np

from battleboardz.stats.game_arrays import CHUNK, Bools, Floats, Games, Ints, duels

PRIOR_ROUNDS = 3
SIGNS = np.array([1.0, -1.0, 1.0, -1.0])


class PairTotals(NamedTuple):
    """Totals for each bot and seat against each other bot and seat."""

    terms: Ints
    """(4, cells): the parameters of the bot, its opponent, its seat and the opponent's seat."""
    games: Floats
    points: Floats

    def where(self, keep: Bools) -> "PairTotals":
        return PairTotals(self.terms[:, keep], self.games[keep], self.points[keep])

    def margins(self, values: Floats) -> Floats:
        margins: Floats = SIGNS @ values[self.terms]
        return margins

    def gradient(self, weights: Floats, size: int) -> Floats:
        return np.bincount(self.terms.ravel(), np.outer(SIGNS, weights).ravel(), size).astype(float)

    def curvature(self, weights: Floats, size: int) -> Floats:
        total = np.zeros(size * size)
        for sign, row in zip(SIGNS, self.terms, strict=True):
            signed = np.outer(sign * SIGNS, weights)
            total += np.bincount((row * size + self.terms).ravel(), signed.ravel(), size * size)
        return total.reshape(size, size)

    def variances(self, covariance: Floats) -> Floats:
        """The variance of each cell's margin."""
        rows = [SIGNS @ covariance[row, self.terms] for row in self.terms]
        variances: Floats = np.maximum(SIGNS @ np.array(rows), 0)
        return variances


class Fit(NamedTuple):
    values: Floats
    covariance: Floats
    """Of the curvature at the maximum."""
    drawn: Floats
    """The prior's drawn games in each cell."""


def pair_totals(games: Games) -> PairTotals:
    """Bots are the parameters from 0, and the seats follow them."""
    bots = games.bots
    totals: dict[tuple[int, int], Floats] = {}
    for at in range(0, len(games.seats), CHUNK):
        for duel in duels(games.seats[at : at + CHUNK], games.ranks[at : at + CHUNK]):
            total = totals.setdefault((duel.seat, duel.other_seat), np.zeros((2, bots * bots)))
            pair = duel.bot * bots + duel.other
            total[0] += np.bincount(pair, minlength=bots * bots)
            total[1] += np.bincount(pair, duel.points, bots * bots)
    terms: list[Ints] = [np.zeros((4, 0), np.intp)]
    sums: list[Floats] = [np.zeros((2, 0))]
    for (seat, other_seat), total in totals.items():
        pair = np.flatnonzero(total[0])
        seats = np.full((2, len(pair)), [[bots + seat], [bots + other_seat]])
        terms.append(np.vstack([pair // bots, pair % bots, seats]))
        sums.append(total[:, pair])
    played, points = np.hstack(sums)
    return PairTotals(np.hstack(terms), played, points)


def logistic(margin: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(margin / 2)


def difference_variances(covariance: Floats) -> Floats:
    """The variance of the difference of each pair."""
    own = covariance.diagonal()
    return own[:, None] + own - 2 * covariance


def centring(labels: Ints) -> Floats:
    """The matrix that averages over equal labels. As a penalty, it holds each mean at 0."""
    same = labels[:, None] == labels
    means: Floats = same / same.sum(axis=1)
    return means


def fit(cells: PairTotals, penalty: Floats, prior: float, offset: Floats | float = 0.0) -> Fit:
    """The most likely parameters, with `prior` drawn games added for each of them.

    The drawn games go to the cells by their leverage, as Jeffreys' prior has it. Spread evenly,
    they would set the best bot level with the worst, and shrink the whole scale.
    """
    size = len(penalty)
    penalty = penalty + 1e-9 * np.eye(size)
    values: Floats = np.zeros(size)
    weights = cells.games / 4
    for _ in range(PRIOR_ROUNDS if prior else 1):
        inverse = np.linalg.inv(cells.curvature(weights, size) + penalty)
        drawn = prior * weights * cells.variances(inverse)
        padded = PairTotals(cells.terms, cells.games + drawn, cells.points + drawn / 2)
        values = _climb(padded, penalty, offset, values)
        expected = logistic(cells.margins(values) + offset)
        weights = padded.games * expected * (1 - expected)
    return Fit(values, np.linalg.inv(cells.curvature(weights, size) + penalty), drawn)


def _climb(cells: PairTotals, penalty: Floats, offset: Floats | float, start: Floats) -> Floats:
    """Newton's method. A step is halved until it gains, so lopsided scores cannot throw it."""

    def loss(values: Floats) -> float:
        margin = cells.margins(values) + offset
        misfit = cells.games @ np.logaddexp(0, margin) - cells.points @ margin
        return float(misfit + values @ penalty @ values / 2)

    values, size, best = start, len(start), loss(start)
    for _ in range(100):
        expected = logistic(cells.margins(values) + offset)
        slope = cells.gradient(cells.points - cells.games * expected, size) - penalty @ values
        curve = cells.curvature(cells.games * expected * (1 - expected), size) + penalty
        step = np.linalg.solve(curve, slope)
        if slope @ step < 1e-7:
            return values + step
        for _ in range(50):
            if (tried := loss(values + step)) < best:
                break
            step /= 2
        else:
            break
        values, best = values + step, tried
    return values
