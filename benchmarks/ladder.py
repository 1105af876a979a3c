"""How well the ladder orders 50 simulated bots with half the games of a round robin."""

from itertools import combinations

import numpy as np

from battleboardz.stats.game_arrays import Floats, Ints
from battleboardz.stats.ladder import Ladder
from battleboardz.stats.ratings import MEAN, Games, Ratings, rate
from battleboardz.stats.scale import ELO
from benchmarks.harness import Row

SLOW = True
BOTS, FIELDS, SEEDS = 50, 40, 100
PAIRS = np.array(list(combinations(range(BOTS), 2)))
CASES = [(spread, games) for spread in (200, 400) for games in (4, 40, 200)]
"""The field's standard deviation in Elo, and the round robin's games a pairing."""


def measure() -> list[Row]:
    rows, covered = [], []
    for spread, games in CASES:
        rng, ours, theirs = np.random.default_rng(0), [], []
        for _ in range(FIELDS):
            strength = rng.normal(0, spread / ELO, BOTS)
            everyone = np.repeat(PAIRS, games // 2, axis=0)
            theirs += [_disorder(strength, _rate(*_play(rng, strength, everyone))) for _ in (1, 2)]
            ratings = _rate(*_climb(rng, strength, len(everyone)))
            ours.append(_disorder(strength, ratings))
            truth = MEAN + ELO * (strength - strength[ratings.in_mean].mean())
            covered.append((ratings.low <= truth) & (truth <= ratings.high))
        what = f"1 − rank correlation, ladder of half the games, spread {spread} Elo"
        beside = f"round robin, {games} games a pairing"
        rows.append(Row(what, float(np.mean(ours)), beside, float(np.mean(theirs)), at_most=1))
    what = "share of those ladders' intervals that hold the truth"
    return [*rows, Row(what, float(np.mean(covered)), "the least allowed", 0.93, at_least=1)]


def _play(rng: np.random.Generator, strength: Floats, pairs: Ints) -> tuple[Ints, Ints]:
    seats = np.stack([pairs, pairs[:, ::-1]], axis=1).reshape(-1, 2)
    first_wins = rng.logistic(size=len(seats)) < strength[seats[:, 0]] - strength[seats[:, 1]]
    return seats, np.column_stack([2 - first_wins, 1 + first_wins])


def _climb(rng: np.random.Generator, strength: Floats, budget: int) -> tuple[Ints, Ints]:
    ladder, rounds = Ladder(BOTS, players=2, budget=budget), []
    while tables := ladder.next_round(range(BOTS)):
        rounds.append(_play(rng, strength, np.array(tables)))
        ladder.record(*rounds[-1])
    return np.vstack([seats for seats, _ in rounds]), np.vstack([ranks for _, ranks in rounds])


def _rate(seats: Ints, ranks: Ints) -> Ratings:
    return rate(Games(seats, ranks, np.arange(len(seats)) // 2 % SEEDS, BOTS))


def _disorder(strength: Floats, ratings: Ratings) -> float:
    errors = ratings.elo.argsort().argsort() - strength.argsort().argsort()
    return 6 * int(errors @ errors) / (BOTS**3 - BOTS)  # 1 less Spearman's correlation
