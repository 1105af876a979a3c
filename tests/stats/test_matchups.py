import numpy as np
import pytest
from simulated import round_robin, scores

from battleboardz.stats.matchups import circles, head_to_head
from battleboardz.stats.ratings import Games


def test_both_directions_tell_one_story():
    table = head_to_head(scores(3, (1, 0, 60, 30, 10)))
    ahead, behind = table.row(1, 0), table.row(0, 1)
    assert [part[ahead] for part in table[:7]] == [1, 0, 100, 60, 30, 10, 0.75]
    assert [part[behind] for part in table[:7]] == [0, 1, 100, 10, 30, 60, 0.25]
    assert table.elo_diff[ahead] == -table.elo_diff[behind] == pytest.approx(190.85, abs=0.01)
    assert table.points_low[ahead] == pytest.approx(1 - table.points_high[behind])
    assert table.los[ahead] + table.los[behind] == pytest.approx(1)


def test_bots_that_never_met_have_no_row():
    table = head_to_head(scores(3, (1, 0, 6, 3, 1)))
    assert [table.row(*pair) for pair in [(0, 2), (2, 0), (1, 1), (0, 0)]] == [None] * 4


def test_superiority_follows_the_sign_test():
    # A lead of 100 in 10,000 decided games is one standard error.
    table = head_to_head(scores(2, (0, 1, 5050, 3000, 4950)))
    assert table.los[table.row(0, 1)] == pytest.approx(0.8413, abs=0.001)


def test_a_table_of_four_counts_as_its_pairs_by_rank():
    table = head_to_head(
        Games(np.array([[2, 0, 1, 0]]), np.array([[1, 2, 2, 4]]), np.array([7]), 3)
    )
    assert (table.bot.tolist(), table.other.tolist()) == ([0, 0, 1, 1, 2, 2], [1, 2, 0, 2, 0, 1])
    assert table.wins.tolist() == [0, 0, 1, 0, 2, 1]
    assert table.draws.tolist() == [1, 0, 1, 0, 0, 0]


def test_luck_that_cancels_within_a_seed_narrows_the_interval():
    games = round_robin(np.random.default_rng(0), [0, 20], 400, luck=0.9)
    paired, unpaired = head_to_head(games), head_to_head(games._replace(seeds=np.arange(800)))
    width = paired.points_high - paired.points_low
    assert width[0] < 0.5 * (unpaired.points_high - unpaired.points_low)[0]


def beating(*pairs, wins=80):
    return scores(6, *[(bot, other, wins, 0, 100 - wins) for bot, other in pairs])


def test_a_circle_is_named_once_in_the_order_of_its_wins():
    games = beating((3, 1), (1, 4), (4, 3), (0, 1), (4, 5))
    assert circles(head_to_head(games)) == [(1, 4, 3)]


def test_a_circle_may_be_longer_than_three():
    assert circles(head_to_head(beating((0, 2), (2, 1), (1, 3), (3, 0)))) == [(0, 2, 1, 3)]


def test_wins_within_the_interval_make_no_circle():
    assert circles(head_to_head(beating((0, 1), (1, 2), (2, 0), wins=55))) == []


def test_a_pecking_order_has_no_circle():
    assert circles(head_to_head(beating((0, 1), (1, 2), (0, 2)))) == []
