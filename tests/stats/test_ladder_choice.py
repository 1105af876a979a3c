from collections import Counter

import numpy as np

from battleboardz.stats.ladder import Ladder
from battleboardz.stats.scale import ELO


def climb(elo, budget, players=2, among=None):
    rng, ladder, played = np.random.default_rng(0), Ladder(len(elo), players, budget), []
    while tables := ladder.next_round(range(len(elo)) if among is None else among):
        seats = np.repeat(tables, players, axis=0)
        noise = rng.gumbel(size=seats.shape)
        ladder.record(seats, (-np.array(elo)[seats] / ELO - noise).argsort().argsort())
        played += tables
    return played


def test_most_games_go_to_the_pair_whose_order_is_in_doubt():
    tables = Counter(climb([0, 300, 600, 603, 900, 1200], 4000))
    assert tables.total() == 2000
    assert tables[2, 3] > 1000


def test_a_larger_budget_extends_the_same_run():
    short, long = (climb([0, 50, 100, 150, 200], budget) for budget in (301, 900))
    assert short == long[:150]


def test_every_bot_plays_in_the_first_round():
    assert set(np.ravel(climb([0] * 21, 42))) == set(range(21))


def test_a_table_seats_different_bots_from_those_still_in():
    tables = climb([0, 50, 100, 150, 200, 250], 400, players=4, among=[0, 2, 3, 4, 5])
    assert len(tables) == 100
    assert all(len(set(table) - {1}) == 4 for table in tables)


def test_one_bot_has_nobody_to_play():
    assert climb([0], 100) == []
