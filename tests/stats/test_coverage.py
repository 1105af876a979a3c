"""95% intervals must hold the truth that the games were simulated from."""

import numpy as np
import pytest
from simulated import round_robin

from battleboardz.stats.matchups import head_to_head
from battleboardz.stats.ratings import rate

pytestmark = pytest.mark.slow

FIELD = [0, 30, 80, 150, 260]


def coverage(elo, seeds, runs, **world):
    """The share of ratings, of head-to-head scores and of first seats that were covered."""
    rng, elo = np.random.default_rng(0), np.array(elo, float)
    truth, odds = 1500 + elo - elo.mean(), 1 / (1 + 10 ** ((elo - elo[:, None]) / 400))
    ratings_hit, scores_hit, seats_hit = [], [], []
    for _ in range(runs):
        games = round_robin(rng, elo, seeds, **world)
        ratings, table = rate(games), head_to_head(games)
        ratings_hit.append((ratings.low <= truth) & (truth <= ratings.high))
        true_rate = odds[table.bot, table.other]
        scores_hit.append((table.points_low <= true_rate) & (true_rate <= table.points_high))
        seats_hit.append(ratings.seat_low[0] <= world.get("advantage", 0) <= ratings.seat_high[0])
    return np.mean(ratings_hit), np.mean(scores_hit), np.mean(seats_hit)


@pytest.mark.parametrize(
    "world",
    [
        {},
        {"draws": 0.9},
        {"advantage": 70},
        {"luck": 0.6},
        {"taste": 0.6},
        {"players": 4, "luck": 0.3, "taste": 0.3, "advantage": 40},
    ],
    ids=str,
)
def test_intervals_cover_93_to_98_percent(world):
    for share in coverage(FIELD, 80, 400, **world):
        assert 0.93 <= share <= 0.98


@pytest.mark.parametrize(
    ("elo", "seeds", "world"),
    [
        (FIELD, 10, {}),
        (FIELD, 10, {"taste": 1}),
        (FIELD, 10, {"players": 4, "taste": 0.6}),
        ([0, 50], 2, {"taste": 1}),
        ([0, 400], 10, {"taste": 1}),
        ([0, 600], 50, {}),
        ([0, 600], 50, {"taste": 1}),
        ([0, 800], 50, {}),
        ([0, 800], 50, {"taste": 1}),
    ],
    ids=str,
)
def test_few_seeds_and_lopsided_scores_are_covered_at_least_93_percent(elo, seeds, world):
    assert min(coverage(elo, seeds, 250, **world)) >= 0.93


def test_a_bot_that_seldom_wins_is_covered_on_the_scale_of_the_rest():
    rng, elo, hits, swept = np.random.default_rng(1), np.array([-850, 0, 60, 150]), [], 0
    for _ in range(300):
        ratings = rate(round_robin(rng, elo, 30))
        truth = 1500 + elo - elo[ratings.in_mean].mean()
        hits.append((ratings.low <= truth) & (truth <= ratings.high))
        swept += ratings.open_ended[0]
    assert 50 < swept < 250
    assert np.mean(hits, axis=0).min() >= 0.93


def test_intervals_between_two_true_anchors_cover_93_to_98_percent():
    rng, elo, hits = np.random.default_rng(2), np.array(FIELD), []
    for _ in range(400):
        ratings = rate(round_robin(rng, elo, 60, luck=0.3), anchors={0: elo[0], 4: elo[4]})
        hits.append(((ratings.low <= elo) & (elo <= ratings.high))[1:4])
    assert 0.93 <= np.mean(hits) <= 0.98
