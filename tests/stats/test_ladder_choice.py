from collections import Counter

import numpy as np
import pytest

from battleboardz.stats.ladder import Ladder
from battleboardz.stats.ratings import Games, rate
from battleboardz.stats.scale import ELO


def rounds(elo, budget, players=2, among=None, seed=0):
    """The seats and ranks of each round's games."""
    rng, ladder = np.random.default_rng(seed), Ladder(len(elo), players, budget)
    while tables := ladder.next_round(range(len(elo)) if among is None else among):
        seats = np.array([np.roll(table, turn) for table in tables for turn in range(players)])
        ranks = (-np.array(elo)[seats] / ELO - rng.gumbel(size=seats.shape)).argsort().argsort()
        ladder.record(seats, ranks)
        yield seats, ranks


def climb(elo, budget, players=2, among=None):
    played = rounds(elo, budget, players, among)
    return [tuple(table) for seats, _ in played for table in seats[::players].tolist()]


@pytest.mark.slow
def test_choosing_the_games_neither_stretches_the_scale_nor_breaks_the_intervals():
    covered, stretch = [], []
    for seed in range(20):
        elo = np.random.default_rng([seed, 1]).normal(0, 200, 30)
        seats, ranks = map(np.vstack, zip(*rounds(elo, 4000, seed=seed), strict=True))
        ratings = rate(Games(seats, ranks, np.arange(len(seats)) // 2, len(elo)))
        truth = 1500 + elo - elo[ratings.in_mean].mean()
        covered.append((ratings.low <= truth) & (truth <= ratings.high))
        stretch.append(np.polyfit(truth, ratings.elo, 1)[0])
    assert np.mean(covered) >= 0.9  # 93%, less the error of so few fields
    assert np.median(stretch) < 1.15  # a tenth or so, as the docs say


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_least_budget_connects_every_bot(players):
    ((seats, ranks),) = rounds([0] * 21, players * 20 // (players - 1), players)
    assert rate(Games(seats, ranks, np.arange(len(seats)), 21)).pool.tolist() == [0] * 21


def test_most_games_go_to_the_pair_whose_order_is_in_doubt():
    tables = Counter(climb([0, 300, 600, 603, 900, 1200], 4000))
    assert tables.total() == 2000
    assert tables[2, 3] > 1000


def test_a_larger_budget_extends_the_same_run():
    short, long = (climb([0, 50, 100, 150, 200], budget) for budget in (301, 900))
    assert short == long[:150]


def test_a_table_seats_different_bots_from_those_still_in():
    tables = climb([0, 50, 100, 150, 200, 250], 400, players=4, among=[0, 2, 3, 4, 5])
    assert len(tables) == 100
    assert all(len(set(table) - {1}) == 4 for table in tables)


def test_one_bot_has_nobody_to_play():
    assert climb([0], 100) == []
