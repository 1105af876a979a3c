"""Each bot's score against each other bot, and the circles that ratings hide."""

import math
from typing import NamedTuple

import numpy as np

from battleboardz.stats.game_arrays import (
    CHUNK,
    Bools,
    Floats,
    Games,
    Ints,
    duels,
    reachable,
    seed_blocks,
    sum_by_key,
)
from battleboardz.stats.scale import ELO, Z, t_correction

PSEUDO_SEEDS = 3
"""The assumption that a seed's games all go one way has the weight of this many seeds."""


class HeadToHead(NamedTuple):
    """Columns of results, with a row for each `bot` against each `other` bot that it met.

    The rows are sorted by those two. A game counts once for each pair of seats that the two held.
    """

    bot: Ints
    other: Ints
    games: Ints
    wins: Ints
    draws: Ints
    losses: Ints
    points_rate: Floats
    points_low: Floats
    points_high: Floats
    elo_diff: Floats
    los: Floats
    """This is the likelihood of superiority."""

    def row(self, bot: int, other: int) -> int | None:
        """Returns the row of that pair, or None if they never met."""
        start, end = np.searchsorted(self.bot, [bot, bot + 1])
        row = int(start + np.searchsorted(self.other[start:end], other))
        return row if row < end and self.other[row] == other else None


def head_to_head(games: Games) -> HeadToHead:
    """Scores every pair of bots on their own games, with Wilson's interval clustered by seed."""
    pairs, sums = _totals(games)
    wins, losses, draws = sums[:3].astype(int)
    seeds, lead_lead, lead_games, games_games = sums[3:]
    count = wins + draws + losses
    lead = (wins - losses) / count
    rate = 0.5 + lead / 2
    variance = (1 - lead**2) / 4

    # The effective number of games is count / design effect (Kish). The design effect is a mean of
    # the one observed, weighted by its degrees of freedom, and the worst one, in which a seed is
    # worth one game. Few seeds, or few points for one side, give few degrees.
    squared_residuals = np.maximum(lead_lead - 2 * lead * lead_games + lead**2 * games_games, 0) / 4
    degrees = 4 * variance * np.maximum(seeds - 1, 0)
    observed_effect = 4 * squared_residuals * seeds / count
    worst_effect = np.maximum(games_games / count, 1)
    effective_games = (
        count * (degrees + PSEUDO_SEEDS) / (observed_effect + PSEUDO_SEEDS * worst_effect)
    )
    effective_games /= t_correction(degrees + PSEUDO_SEEDS) ** 2

    # Wilson: (p + k/2 ± sqrt(k p (1 − p) + k²/4)) / (1 + k), where k is Z² / effective games.
    shrinkage = Z**2 / effective_games
    middle = (rate + shrinkage / 2) / (1 + shrinkage)
    error = np.sqrt(shrinkage * variance + shrinkage**2 / 4) / (1 + shrinkage)
    low, high = np.clip(middle - error, 0, rate), np.clip(middle + error, rate, 1)

    # A clean sweep is rated as if one more game had been drawn.
    elo = 2 * ELO * np.arctanh(np.clip(lead, -count / (count + 1), count / (count + 1)))
    los = 0.5 + 0.5 * np.vectorize(math.erf, otypes=[float])(lead * np.sqrt(effective_games / 2))
    bot, other = np.divmod(pairs, max(1, games.bots))
    return HeadToHead(bot, other, count, wins, draws, losses, rate, low, high, elo, los)


def _totals(games: Games) -> tuple[Ints, Floats]:
    """Returns the pairs that met, each as bot × bots + other, and seven rows of sums for them.

    Those are wins, losses, draws, seeds, and the sums over seeds of lead², lead × games and games².
    """
    bots = games.bots
    pairs = bots * bots
    met: Ints = np.zeros(0, np.intp)
    sums: Floats = np.zeros((7, 0))
    for block in seed_blocks(games.seeds):
        rows, keys = block.ravel(), []
        for at in range(0, len(rows), CHUNK):
            part = rows[at : at + CHUNK]
            for duel in duels(games.seats[part], games.ranks[part]):
                pair = np.minimum(duel.bot, duel.other) * bots + np.maximum(duel.bot, duel.other)
                halves = 2 * np.where(duel.bot < duel.other, duel.points, 1 - duel.points)
                meeting = (at + duel.rows) // block.shape[1] * pairs + pair
                keys.append((meeting * 3 + halves.astype(np.int64))[duel.bot != duel.other])
        if not keys:
            continue
        found, counts = np.unique(np.concatenate(keys), return_counts=True)
        meetings, which = np.unique(found // 3, return_inverse=True)
        outcomes = np.zeros((3, len(meetings)))
        outcomes[found % 3, which] = counts
        lost, drawn, won = outcomes
        lead, played = won - lost, won + drawn + lost
        amounts = [won, lost, drawn, np.ones(len(won)), lead**2, lead * played, played**2]
        met, sums = sum_by_key(np.concatenate([met, meetings % pairs]), *np.hstack([sums, amounts]))
    won, lost, drawn, seeds, leads, mixed, sizes = sums
    first, second = np.divmod(met, max(1, bots))
    both = np.concatenate([met, second * bots + first])
    order = np.argsort(both)
    return both[order], np.hstack([sums, [lost, won, drawn, seeds, leads, -mixed, sizes]])[:, order]


def circles(scores: HeadToHead) -> list[tuple[int, ...]]:
    """Returns the shortest circle through each bot that is in one, shortest first.

    Each bot of a circle beats the next, and the last beats the first, beyond its interval.
    """
    is_sure = scores.points_low > 0.5
    winners, losers = scores.bot[is_sure], scores.other[is_sure]
    # Only a bot that both beats and is beaten can be in a circle. These are numbered anew.
    size = scores.bot.max(initial=0) + 1
    is_both = (np.bincount(winners, minlength=size) > 0) & (np.bincount(losers, minlength=size) > 0)
    bots, number = np.flatnonzero(is_both), np.cumsum(is_both) - 1
    among = is_both[winners] & is_both[losers]
    beats = np.zeros((len(bots), len(bots)), bool)
    beats[number[winners[among]], number[losers[among]]] = True
    found = set()
    for bot in np.flatnonzero((reachable(beats) & beats.T).any(axis=1)):
        circle = bots[_shortest_circle(beats, int(bot))].tolist()
        start = circle.index(min(circle))
        found.add(tuple(circle[start:] + circle[:start]))
    return sorted(found, key=lambda circle: (len(circle), circle))


def _shortest_circle(beats: Bools, bot: int) -> list[int]:
    layers = [beats[bot]]
    while not (layers[-1] & beats[:, bot]).any():
        layers.append(beats[layers[-1]].any(axis=0))
    backwards = [bot]
    for layer in reversed(layers):
        backwards.append(int((layer & beats[:, backwards[-1]]).argmax()))
    return backwards[::-1]
