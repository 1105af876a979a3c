import tracemalloc

import choix
import numpy as np
import pytest
from simulated import ELO, round_robin, scores

from battleboardz.stats.matchups import circles, head_to_head
from battleboardz.stats.ratings import Games, rate

pytestmark = pytest.mark.filterwarnings("error")

FIELD = [(0, 1, 120, 10, 70), (0, 2, 140, 10, 50), (1, 2, 110, 20, 70)]


def test_a_score_of_three_quarters_is_191_elo():
    ratings = rate(scores(2, (0, 1, 60, 30, 10)), prior=0, seat_term=False)
    assert ratings.elo[0] - ratings.elo[1] == pytest.approx(190.85, abs=0.01)
    assert ratings.elo.mean() == pytest.approx(1500)


def test_the_prior_is_one_drawn_game_between_two_bots():
    ratings = rate(scores(2, (0, 1, 8, 0, 2)), seat_term=False)
    assert ratings.elo[0] - ratings.elo[1] == pytest.approx(ELO * np.log(8.5 / 2.5))


@pytest.mark.parametrize("players", [2, 4])
def test_the_fit_agrees_with_choix(players):
    games = round_robin(np.random.default_rng(1), [0, 40, 90, 200, 310, 330], 12, players=players)
    pairs = [
        (seats[one], seats[two])
        for seats, ranks in zip(games.seats, games.ranks, strict=True)
        for one, two in np.argwhere(ranks[:, None] < ranks)
    ]
    theirs = choix.ilsr_pairwise(6, pairs, tol=1e-12)
    ours = rate(games, prior=0, seat_term=False).elo
    assert ours == pytest.approx(1500 + ELO * (theirs - theirs.mean()), abs=1e-4)


def test_the_seat_term_separates_strength_from_sitting_first():
    # Odds of 3 from the first seat and 4/3 from the second: the bot is worth 2, the seat 1.5.
    seats = [(0, 1)] * 400 + [(1, 0)] * 70
    ranks = [(1, 2)] * 300 + [(2, 1)] * 100 + [(2, 1)] * 40 + [(1, 2)] * 30
    ratings = rate(Games(np.array(seats), np.array(ranks), np.arange(470), 2), prior=0)
    assert ratings.elo[0] - ratings.elo[1] == pytest.approx(ELO * np.log(2), abs=1e-3)
    assert ratings.seat_advantage == pytest.approx(ELO * np.log([1.5, 1 / 1.5]), abs=1e-3)


def test_bots_that_never_change_seats_cannot_be_told_from_their_seats():
    ranks = np.array([(1, 2)] * 700 + [(2, 1)] * 300)
    ratings = rate(Games(np.tile([0, 1], (1000, 1)), ranks, np.arange(1000), 2))
    assert ratings.low[0] < 1500 < ratings.high[1]
    assert ratings.seat_low[0] < 0 < 147 < ratings.seat_high[0]


def test_the_order_of_games_does_not_matter():
    rng = np.random.default_rng(2)
    games = round_robin(rng, [0, 100, 150], 20, draws=0.5)
    order = rng.permutation(len(games.seeds))
    shuffled = Games(games.seats[order], games.ranks[order], games.seeds[order], 3)
    for ours, theirs in zip(rate(games), rate(shuffled), strict=True):
        assert ours == pytest.approx(theirs)


def test_playing_a_seed_again_adds_no_evidence():
    games = round_robin(np.random.default_rng(3), [0, 100, 150], 100)
    again = Games(*(np.repeat(column, 5, axis=0) for column in games[:3]), 3)
    once, five = rate(games), rate(again)
    assert five.high - five.low == pytest.approx(once.high - once.low, rel=0.02)


def test_empty_seats_count_for_nothing():
    games = scores(3, *FIELD)
    seats, ranks = (np.pad(part, [(0, 0), (0, 1)], constant_values=-1) for part in games[:2])
    ratings = rate(Games(seats, ranks, games.seeds, 3))
    assert ratings.low == pytest.approx(rate(games).low, abs=0.01)


@pytest.mark.parametrize("prior", [0, 1])
@pytest.mark.parametrize("sign", [-1, 1], ids=["never wins", "never loses"])
def test_a_sweep_has_one_bound_and_drags_nobody(sign, prior):
    counts = (200, 0, 0)[::sign]
    ratings = rate(scores(4, *FIELD, *[(3, bot, *counts) for bot in range(3)]), prior=prior)
    without = rate(scores(3, *FIELD), prior=prior)
    assert ratings.elo[:3] == pytest.approx(without.elo, abs=0.01)
    assert ratings.low[:3] == pytest.approx(without.low, abs=0.05)
    assert ratings.open_ended.tolist() == [False, False, False, True]
    assert (ratings.open_below[3], ratings.open_above[3]) == (sign < 0, sign > 0)
    closed, wide = (ratings.low[3], ratings.high[3])[::sign]
    assert sign * (wide - ratings.elo[3]) >= 1000
    # At the bound, a sweep of rivals who are at their own bounds has a chance of 1 in 20.
    rivals = (ratings.low, ratings.high)[::sign][0][:3]
    assert np.prod((1 + 10 ** (sign * (rivals - closed) / 400)) ** -200) == pytest.approx(0.05)


@pytest.mark.parametrize("sign", [-1, 1], ids=["seldom wins", "seldom loses"])
def test_a_point_or_two_from_far_away_drag_nobody(sign):
    far = [(3, 0, *(200, 0, 0)[::sign]), (3, 1, *(199, 1, 0)[::sign]), (3, 2, *(198, 0, 2)[::sign])]
    ratings, without = rate(scores(4, *FIELD, *far)), rate(scores(3, *FIELD))
    assert ratings.in_mean.tolist() == [True, True, True, False]
    assert ratings.elo[:3] == pytest.approx(without.elo, abs=3)
    assert ratings.low[:3] == pytest.approx(without.low, abs=3)
    assert ratings.high[3] - ratings.low[3] > 300


@pytest.mark.slow
def test_the_likelihood_of_superiority_is_fair_to_equal_bots():
    rng = np.random.default_rng(6)
    sure = [rate(round_robin(rng, [0, 0, 90], 40, luck=0.5)).z_scores[0, 1] for _ in range(400)]
    assert 0.02 <= np.mean(np.abs(sure) > 1.96) <= 0.07


def test_a_group_that_beats_only_its_own_is_open_ended_together():
    swept = [(bot, weak, 50, 0, 0) for bot in range(3) for weak in (3, 4)]
    ratings = rate(scores(5, *FIELD, *swept, (3, 4, 150, 0, 50)), prior=0)
    assert ratings.elo[:3] == pytest.approx(rate(scores(3, *FIELD), prior=0).elo, abs=0.01)
    assert ratings.elo[3] - ratings.elo[4] == pytest.approx(190.85, abs=0.1)
    assert ratings.open_ended.tolist() == [False] * 3 + [True] * 2
    assert (ratings.high[3:] < ratings.low[:3].min()).all()
    assert (ratings.elo - ratings.low)[3:].min() >= 1000


def test_a_chain_of_sweeps_is_in_order_and_nowhere_sure():
    ratings = rate(scores(3, (0, 1, 100, 0, 0), (1, 2, 100, 0, 0)))
    assert ratings.elo[0] > ratings.elo[1] > ratings.elo[2]
    assert ratings.elo.mean() == pytest.approx(1500)
    assert (ratings.high - ratings.low).min() > 500


def test_bots_that_were_swept_alike_get_the_same_interval_and_the_sweeper_a_floor():
    ratings = rate(scores(4, *[(0, loser, 6, 0, 0) for loser in (1, 2, 3)]))
    assert ratings.open_below.tolist() == [False, True, True, True]
    assert np.ptp(ratings.low[1:]) + np.ptp(ratings.high[1:]) == pytest.approx(0, abs=1e-6)
    # Each of the three may be as close as a chance of 1 in 20 for six wins allows.
    odds = 0.05 ** (1 / 6) / (1 - 0.05 ** (1 / 6))
    assert ratings.low[0] == pytest.approx(1500 + 3 / 4 * 400 * np.log10(odds), abs=0.1)


def test_one_game_proves_nothing():
    ratings = rate(scores(2, (0, 1, 1, 0, 0)))
    assert ratings.low[0] < 1500 < ratings.high[1]


def test_bots_that_no_games_connect_are_separate_pools():
    ratings = rate(scores(6, (0, 5, 30, 0, 10), (1, 2, 9, 0, 5), (2, 3, 5, 0, 9)))
    assert ratings.pool.tolist() == [1, 0, 0, 0, -1, 1]
    assert ratings.elo[[0, 5]].mean() == pytest.approx(1500)
    assert ratings.elo[1:4].mean() == pytest.approx(1500)


def test_an_anchor_moves_its_pool_and_hands_its_error_to_the_others():
    games = scores(4, (0, 1, 30, 0, 10), (2, 3, 9, 0, 5))
    free, fixed = rate(games), rate(games, anchors={1: 1000})
    assert (fixed.low[1], fixed.elo[1], fixed.high[1]) == pytest.approx((1000, 1000, 1000))
    assert fixed.elo[0] == pytest.approx(1000 + free.elo[0] - free.elo[1])
    assert fixed.high[0] - fixed.low[0] == pytest.approx(2 * (free.high[0] - free.low[0]))
    assert fixed.high[2:] == pytest.approx(free.high[2:])


def test_between_two_anchors_a_bot_is_fitted_to_both():
    # It takes a quarter of the points from one and three quarters from the other.
    games = scores(3, (0, 1, 300, 0, 100), (1, 2, 300, 0, 100))
    ratings = rate(games, anchors={0: 2000, 2: 1400})
    assert ratings.elo == pytest.approx([2000, 1700, 1400])
    assert (ratings.high - ratings.low)[[0, 2]] == pytest.approx([0, 0], abs=1e-3)
    assert ratings.z_scores[0, 2] == 0


def test_anchors_that_only_sweeps_connect_both_hold_and_carry_their_own_groups():
    games = scores(4, (0, 1, 75, 0, 25), (2, 3, 25, 0, 75), (0, 2, 9, 0, 0))
    ratings = rate(games, prior=0, seat_term=False, anchors={1: 3000, 2: 0})
    assert ratings.elo == pytest.approx([3190.85, 3000, 0, 190.85], abs=0.01)


def test_an_anchor_that_never_wins_blurs_nobody():
    games = scores(4, *FIELD, (0, 3, 50, 0, 0))
    free, fixed = rate(games), rate(games, anchors={3: 0})
    assert fixed.elo[3] == 0
    assert fixed.high - fixed.low == pytest.approx(free.high - free.low)


def check_sane(games, **options):
    ratings, table = rate(games, **options), head_to_head(games)
    assert all(np.isfinite(part).all() for part in (*ratings, *table))
    assert (ratings.low <= ratings.elo).all()
    assert (ratings.elo <= ratings.high).all()
    assert (table.points_low <= table.points_rate).all()
    assert (table.points_rate <= table.points_high).all()
    assert all(len(circle) >= 3 for circle in circles(table))


FIRST_SEAT_WINS = Games(
    np.array([(0, 1), (1, 0)] * 500), np.tile([1, 2], (1000, 1)), np.arange(1000) // 2, 2
)


@pytest.mark.parametrize("prior", [0, 1])
@pytest.mark.parametrize(
    "games",
    [
        pytest.param(scores(0), id="no bots"),
        pytest.param(scores(3), id="no games"),
        pytest.param(scores(1, (0, 0, 5, 1, 3)), id="one bot"),
        pytest.param(scores(2, (0, 1, 0, 1, 0)), id="one game"),
        pytest.param(scores(2, (0, 1, 50_000, 0, 0)), id="all wins"),
        pytest.param(scores(2, (0, 1, 0, 500, 0)), id="all draws"),
        pytest.param(FIRST_SEAT_WINS, id="identical bots"),
        pytest.param(scores(60, *[(n, n + 1, 40, 0, 0) for n in range(59)]), id="long chain"),
        pytest.param(
            Games(np.zeros((3, 1), int), np.ones((3, 1), int), np.arange(3), 1), id="solo"
        ),
    ],
)
def test_extreme_results_give_finite_numbers(games, prior):
    check_sane(games, prior=prior)


def test_scraps_of_results_give_finite_numbers():
    rng = np.random.default_rng(4)
    for case in range(100):
        bots, count, players = rng.integers([1, 1, 2], [8, 25, 5])
        seats = rng.integers(-1, bots, (count, players), dtype=np.int16)
        ranks = rng.integers(1, 4, seats.shape) if case % 3 else seats
        games = Games(seats, ranks, rng.integers(0, count, count), int(bots))
        check_sane(games, prior=case % 2, seat_term=case % 5 > 0, anchors={0: 0.0, bots - 1: 300.0})


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [25, 1_000_000])
def test_a_million_games_take_under_100_megabytes(seeds):
    rng = np.random.default_rng(5)
    seats, ranks = rng.integers(0, 200, (1_000_000, 2)), rng.integers(1, 3, (1_000_000, 2))
    games = Games(seats, ranks, np.arange(1_000_000) % seeds, 200)
    tracemalloc.start()
    try:
        rate(games)
        head_to_head(games)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
