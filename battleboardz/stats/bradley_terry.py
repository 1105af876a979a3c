"""The Bradley–Terry model with a term for each seat, and its maximum-likelihood fit.

In log-odds, bot i in seat s takes a point from bot j in seat t with probability
p = logistic(θ[i] − θ[j] + θ[s] − θ[t]). That sum is the pair's margin, and its four signs are the
pair's row of the design matrix X.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from battleboardz.stats.game_arrays import CHUNK, Bools, Floats, Games, Ints, duels, sum_by_key

PRIOR_ROUNDS = 3
SIGNS = np.array([1.0, -1.0, 1.0, -1.0])


class PairTotals(NamedTuple):
    """The games and points of each bot and seat against each other bot and seat."""

    terms: Ints
    """Its four rows index the parameters of the bot, the opponent, and the seat of each."""
    games: Floats
    points: Floats

    def where(self, keep: Bools) -> "PairTotals":
        """Returns the pairs that the mask keeps."""
        return PairTotals(self.terms[:, keep], self.games[keep], self.points[keep])

    def margins(self, values: Floats) -> Floats:
        """Returns Xθ, the log-odds that each pair's bot wins."""
        margins: Floats = SIGNS @ values[self.terms]
        return margins

    def gradient(self, weights: Floats, size: int) -> Floats:
        """Returns Xᵀw, which is the log-likelihood's gradient if w is points − games × p."""
        return np.bincount(self.terms.ravel(), np.outer(SIGNS, weights).ravel(), size).astype(float)

    def information(self, weights: Floats, size: int) -> Floats:
        """Returns XᵀWX, which is the Fisher information if W is games × p × (1 − p)."""
        total = np.zeros(size * size)
        for sign, row in zip(SIGNS, self.terms, strict=True):
            cells, signed = (row * size + self.terms).ravel(), np.outer(sign * SIGNS, weights)
            if len(cells) < size * size // 16:  # so few that a second matrix would be the cost
                np.add.at(total, cells, signed.ravel())
            else:
                total += np.bincount(cells, signed.ravel(), size * size)
        return total.reshape(size, size)

    def margin_variances(self, covariance: Floats) -> Floats:
        """Returns the diagonal of XCXᵀ, the variance of each pair's margin."""
        rows = [SIGNS @ covariance[row, self.terms] for row in self.terms]
        margin_variances: Floats = np.maximum(SIGNS @ np.array(rows), 0)
        return margin_variances


class Fit(NamedTuple):
    """The parameters that fit best, with the model's own estimate of their errors."""

    values: Floats
    covariance: Floats
    """This is the inverse of the information at the maximum."""
    prior_draws: Floats
    """The prior added this many drawn games to each pair."""


def pair_totals(games: Games) -> PairTotals:
    """Adds up the games. The bots are the parameters from 0, and the seats follow them."""
    bots, players = games.bots, games.seats.shape[1]
    shape = (players, players, bots, bots)
    keys: list[Ints] = [np.zeros(0, np.intp)]
    sums: list[Floats] = [np.zeros((2, 0))]
    for at in range(0, len(games.seats), CHUNK):
        for duel in duels(games.seats[at : at + CHUNK], games.ranks[at : at + CHUNK]):
            pair = duel.bot * bots + duel.other
            found, total = sum_by_key(pair, np.ones(len(pair)), duel.points)
            keys.append(found + (duel.seat * players + duel.other_seat) * bots * bots)
            sums.append(total)
    found, (played, points) = sum_by_key(np.concatenate(keys), *np.hstack(sums))
    seat, other_seat, bot, other = np.unravel_index(found, shape)
    return PairTotals(np.array([bot, other, bots + seat, bots + other_seat]), played, points)


def logistic(margin: Floats) -> Floats:
    """Returns 1 / (1 + e^−margin), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(margin / 2)


def difference_variances(covariance: Floats) -> Floats:
    """Returns Var(θ[i] − θ[j]) for every i and j."""
    own = covariance.diagonal()
    return own[:, None] + own - 2 * covariance


def centring(labels: Ints) -> Floats:
    """Returns the matrix that averages over equal labels. As a penalty, it holds means at 0."""
    same = labels[:, None] == labels
    means: Floats = same / same.sum(axis=1)
    return means


def fit(pairs: PairTotals, penalty: Floats, prior: float, offset: Floats | float = 0.0) -> Fit:
    """Maximises the log-likelihood less θᵀ × penalty × θ / 2. `offset` adds to each margin.

    `prior` drawn games are added for each parameter. They go to the pairs by their leverage, as
    in Firth's form of Jeffreys' prior. Spread evenly, they would set the best bot level with the
    worst, and shrink the whole scale.

    `penalty` is overwritten. Among thousands of bots each matrix is large, so few are kept at once.
    """
    size = len(penalty)
    penalty[np.diag_indices(size)] += 1e-9
    values: Floats = np.zeros(size)
    weights = pairs.games / 4
    for _ in range(PRIOR_ROUNDS if prior else 1):
        variances = pairs.margin_variances(np.linalg.inv(_hessian(pairs, weights, penalty)))
        prior_draws = prior * weights * variances
        padded = PairTotals(pairs.terms, pairs.games + prior_draws, pairs.points + prior_draws / 2)
        values = _maximise(padded, penalty, offset, values)
        expected = logistic(pairs.margins(values) + offset)
        weights = padded.games * expected * (1 - expected)
    return Fit(values, np.linalg.inv(_hessian(pairs, weights, penalty)), prior_draws)


def _hessian(pairs: PairTotals, weights: Floats, penalty: Floats) -> Floats:
    hessian = pairs.information(weights, len(penalty))
    hessian += penalty
    return hessian


def fit_anchored(
    pairs: PairTotals,
    labels: Ints,
    anchors: Mapping[int, float],
    *,
    prior: float,
    last_precision: Floats | None = None,
    offset: Floats | float = 0.0,
) -> Fit:
    """Fits parameters that are only known relative to the others with the same label.

    Anchors that share a label keep the gaps between their given values: they are fitted as one
    parameter, that of the first, and their gaps become part of the offset. `last_precision` is
    that of a normal prior on the last few parameters.
    """
    shared, gaps = np.arange(len(labels)), np.zeros(len(labels))
    firsts: dict[int, int] = {}
    for anchor, value in anchors.items():
        shared[anchor] = first = firsts.setdefault(labels[anchor], anchor)
        gaps[anchor] = value - anchors[first]
    # A parameter that is now unused gets a label of its own, which holds it at 0.
    numbers = np.arange(len(labels))
    labels = np.where(shared == numbers, labels, labels.max(initial=0) + 1 + numbers)
    merged = pairs._replace(terms=shared[pairs.terms])
    penalty = centring(labels)
    if last_precision is not None:
        last = slice(len(labels) - len(last_precision), None)
        penalty[last, last] += last_precision
    found = fit(merged, penalty, prior, offset + pairs.margins(gaps))
    covariance = found.covariance[np.ix_(shared, shared)]
    return Fit(found.values[shared] + gaps, covariance, found.prior_draws)


def _maximise(pairs: PairTotals, penalty: Floats, offset: Floats | float, start: Floats) -> Floats:
    """Runs Newton's method. A step is halved until it gains, so lopsided scores cannot throw it."""

    def loss(values: Floats) -> float:
        margin = pairs.margins(values) + offset
        minus_log_likelihood = pairs.games @ np.logaddexp(0, margin) - pairs.points @ margin
        return float(minus_log_likelihood + values @ penalty @ values / 2)

    values, size, best = start, len(start), loss(start)
    for _ in range(100):
        expected = logistic(pairs.margins(values) + offset)
        gradient = pairs.gradient(pairs.points - pairs.games * expected, size) - penalty @ values
        weights = pairs.games * expected * (1 - expected)
        step = np.linalg.solve(_hessian(pairs, weights, penalty), gradient)
        if gradient @ step < 1e-7:
            return values + step
        for _ in range(50):
            if (tried := loss(values + step)) < best:
                break
            step /= 2
        else:
            break
        values, best = values + step, tried
    return values
