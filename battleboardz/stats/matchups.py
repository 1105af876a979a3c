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
)
from battleboardz.stats.scale import ELO, Z, t_correction

PSEUDO_SEEDS = 3
"""The assumption that a seed's games all go one way has the weight of this many seeds."""


class HeadToHead(NamedTuple):
    """Square matrices of results, each for the row's bot against the column's.

    A game counts once for each pair of seats that the two held. A pair that never met, and a bot
    against itself, have no games and a rate of 0.5 between 0 and 1.
    """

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


def head_to_head(games: Games) -> HeadToHead:
    """Scores every pair of bots on their own games, with Wilson's interval clustered by seed."""
    wins, draws, seeds, squares = _totals(games)
    played = wins + draws + wins.T
    count = np.maximum(played, 1)
    lead = (wins - wins.T) / count
    rate = 0.5 + lead / 2
    variance = (1 - lead**2) / 4

    # The effective number of games is count / design effect (Kish). The design effect is a mean of
    # the one observed, weighted by its degrees of freedom, and the worst one, in which a seed is
    # worth one game. Few seeds, or few points for one side, give few degrees.
    lead_lead, lead_games, games_games = squares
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
    low = np.where(played, np.clip(middle - error, 0, rate), 0.0)
    high = np.where(played, np.clip(middle + error, rate, 1), 1.0)

    # A clean sweep is rated as if one more game had been drawn.
    elo = 2 * ELO * np.arctanh(np.clip(lead, -count / (count + 1), count / (count + 1)))
    los = 0.5 + 0.5 * np.vectorize(math.erf, otypes=[float])(lead * np.sqrt(effective_games / 2))
    return HeadToHead(played, wins, draws, wins.T.copy(), rate, low, high, elo, los)


def _totals(games: Games) -> tuple[Ints, Ints, Floats, Floats]:
    """Returns wins, draws, seeds, and the sums over seeds of lead², lead × games and games²."""
    bots = games.bots
    pairs = bots * bots
    sums = np.zeros((7, pairs))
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
        amounts = won, lost, drawn, None, lead * lead, lead * played, played * played
        for total, amount in zip(sums, amounts, strict=True):
            total += np.bincount(meetings % pairs, amount, pairs)
    won, lost, drawn, seeds, leads, mixed, sizes = sums.reshape(7, bots, bots)
    squares = np.array([leads + leads.T, mixed - mixed.T, sizes + sizes.T])
    return (won + lost.T).astype(int), (drawn + drawn.T).astype(int), seeds + seeds.T, squares


def circles(scores: HeadToHead) -> list[tuple[int, ...]]:
    """Returns the shortest circle through each bot that is in one, shortest first.

    Each bot of a circle beats the next, and the last beats the first, beyond its interval.
    """
    beats = scores.points_low > 0.5
    found = set()
    for bot in np.flatnonzero((reachable(beats) & beats.T).any(axis=1)):
        circle = _shortest_circle(beats, int(bot))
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
