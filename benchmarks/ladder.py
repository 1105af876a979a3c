"""How well the ladder orders 50 simulated bots with half the games of a round robin."""

from itertools import combinations

import numpy as np

from battleboardz.stats.ladder import Ladder
from battleboardz.stats.ratings import Games, rate
from battleboardz.stats.results import Floats, Ints
from battleboardz.stats.scale import ELO
from benchmarks.harness import Row

BOTS = 50
PAIRS = np.array(list(combinations(range(BOTS), 2)))
CASES = [(200, 4, 15), (200, 40, 20), (200, 200, 10), (400, 4, 15), (400, 40, 8)]
"""The field's standard deviation in Elo, the round robin's games a pairing, and the fields."""


def measure() -> list[Row]:
    rows = []
    for spread, games, fields in CASES:
        rng, ours, theirs = np.random.default_rng(0), [], []
        for _ in range(fields):
            strength = rng.normal(0, spread / ELO, BOTS)
            everyone = _play(rng, strength, np.repeat(PAIRS, games // 2, axis=0))
            theirs.append(_disorder(strength, *everyone))
            ours.append(_disorder(strength, *_climb(rng, strength, len(PAIRS) * games // 2)))
        what = f"1 − rank correlation, ladder of half the games, spread {spread} Elo"
        beside = f"round robin, {games} games a pairing"
        rows.append(Row(what, float(np.mean(ours)), beside, float(np.mean(theirs)), at_most=1))
    return rows


def _play(rng: np.random.Generator, strength: Floats, pairs: Ints) -> tuple[Ints, Ints]:
    seats = np.vstack([pairs, pairs[:, ::-1]])
    form = strength[seats] + rng.gumbel(size=seats.shape)
    return seats, 1 + (form < form[:, ::-1])


def _climb(rng: np.random.Generator, strength: Floats, budget: int) -> tuple[Ints, Ints]:
    ladder, rounds = Ladder(BOTS, players=2, budget=budget), []
    while tables := ladder.next_round(range(BOTS)):
        rounds.append(_play(rng, strength, np.array(tables)))
        ladder.record(*rounds[-1])
    return np.vstack([seats for seats, _ in rounds]), np.vstack([ranks for _, ranks in rounds])


def _disorder(strength: Floats, seats: Ints, ranks: Ints) -> float:
    elo = rate(Games(seats, ranks, np.arange(len(seats)) // 50, BOTS)).elo
    return 1 - float(np.corrcoef(elo.argsort().argsort(), strength.argsort().argsort())[0, 1])
