"""How well the ladder orders 50 simulated bots with half the games of a round robin."""

from itertools import combinations

import numpy as np

from battleboardz.stats.ladder import Ladder
from battleboardz.stats.ratings import Games, rate
from battleboardz.stats.results import Floats, Ints
from battleboardz.stats.scale import ELO
from benchmarks.harness import Row

SLOW = True
BOTS, FIELDS = 50, 40
PAIRS = np.array(list(combinations(range(BOTS), 2)))
CASES = [(spread, games) for spread in (200, 400) for games in (4, 40, 200)]
"""The field's standard deviation in Elo, and the round robin's games a pairing."""


def measure() -> list[Row]:
    rows = []
    for spread, games in CASES:
        rng, ours, theirs = np.random.default_rng(0), [], []
        for _ in range(FIELDS):
            strength = rng.normal(0, spread / ELO, BOTS)
            everyone = np.repeat(PAIRS, games // 2, axis=0)
            theirs += [_disorder(strength, *_play(rng, strength, everyone)) for _ in range(2)]
            ours.append(_disorder(strength, *_climb(rng, strength, len(everyone))))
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
