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
    reach,
    seed_blocks,
)
from battleboardz.stats.scale import ELO, Z, widening

CAUTIOUS_SEEDS = 3
"""The weight, in seeds, of the assumption that a seed's games all go one way."""


class HeadToHead(NamedTuple):
    """(bots, bots) arrays, for the row's bot against the column's.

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
    """The likelihood of superiority."""


def head_to_head(games: Games) -> HeadToHead:
    wins, draws, seeds, squares = _totals(games)
    played = wins + draws + wins.T
    some = np.maximum(played, 1)
    lead = (wins - wins.T) / some
    rate = 0.5 + lead / 2
    variance = (1 - lead**2) / 4

    # Wilson's interval, on the number of independent games that the seeds are worth. Few seeds,
    # or few points for one side, say little of that number, so it leans to one game a seed.
    lead_lead, lead_games, games_games = squares
    spread = np.maximum(lead_lead - 2 * lead * lead_games + lead**2 * games_games, 0) / 4
    evidence = 4 * variance * np.maximum(seeds - 1, 0)
    measured = 4 * spread * seeds / some
    cautious = np.maximum(games_games / some, 1)
    worth = some * (evidence + CAUTIOUS_SEEDS) / (measured + CAUTIOUS_SEEDS * cautious)
    worth /= widening(evidence + CAUTIOUS_SEEDS) ** 2
    pull = Z**2 / worth
    middle = (rate + pull / 2) / (1 + pull)
    error = np.sqrt(pull * variance + pull**2 / 4) / (1 + pull)
    low = np.where(played, np.clip(middle - error, 0, rate), 0.0)
    high = np.where(played, np.clip(middle + error, rate, 1), 1.0)

    # A clean sweep is rated as if one more game had been drawn.
    elo = 2 * ELO * np.arctanh(np.clip(lead, -some / (some + 1), some / (some + 1)))
    los = 0.5 + 0.5 * np.vectorize(math.erf, otypes=[float])(lead * np.sqrt(worth / 2))
    return HeadToHead(played, wins, draws, wins.T.copy(), rate, low, high, elo, los)


def _totals(games: Games) -> tuple[Ints, Ints, Floats, Floats]:
    """Wins, draws, seeds, and the sums over seeds of lead², lead × games and games²."""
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
        tally = np.zeros((3, len(meetings)))
        tally[found % 3, which] = counts
        lost, drawn, won = tally
        lead, played = won - lost, won + drawn + lost
        amounts = won, lost, drawn, None, lead * lead, lead * played, played * played
        for total, amount in zip(sums, amounts, strict=True):
            total += np.bincount(meetings % pairs, amount, pairs)
    won, lost, drawn, seeds, leads, mixed, sizes = sums.reshape(7, bots, bots)
    squares = np.array([leads + leads.T, mixed - mixed.T, sizes + sizes.T])
    return (won + lost.T).astype(int), (drawn + drawn.T).astype(int), seeds + seeds.T, squares


def circles(table: HeadToHead) -> list[tuple[int, ...]]:
    """The shortest circle through each bot that is in one, shortest first.

    Each bot of a circle beats the next, and the last beats the first, beyond its interval.
    """
    beats = table.points_low > 0.5
    found = set()
    for bot in np.flatnonzero((reach(beats) & beats.T).any(axis=1)):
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
