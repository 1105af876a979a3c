"""The intervals of habits, by simulation from a known truth."""

import numpy as np
import pytest

from battleboardz.stats.habits import habit_costs

HABITS, SEEDS, TRIALS = 6, 20, 300
KINDS = [(f"played {n}", f"better {n}") for n in range(HABITS)]


def simulated(draw, games=(1,) * SEEDS):
    rng = np.random.default_rng(5)
    for _ in range(TRIALS):
        yield list(habit_costs(dict(zip(KINDS, draw(rng), strict=True)), games).values())


@pytest.mark.slow
def test_all_the_intervals_hold_together_95_times_in_100():
    """Half of the seeds have two games, which share the seed's own part of the loss."""
    games = np.array([1, 2] * (SEEDS // 2))
    trials = simulated(lambda rng: games * rng.normal(0.05, 0.1, (HABITS, SEEDS)), games)
    covered = [all(cost.low <= 0.05 <= cost.high for cost in costs) for costs in trials]
    assert 0.93 <= np.mean(covered) <= 0.98


@pytest.mark.slow
def test_the_worst_of_many_skewed_habits_is_not_made_out_worse_than_it_is():
    """A game has two mistakes of each habit on average, which cost 0.05 on average."""
    trials = simulated(lambda rng: rng.gamma(rng.poisson(2, (HABITS, SEEDS)), 0.05))
    worst = [max(costs) for costs in trials]
    assert np.mean([cost.mean for cost in worst]) > 0.125
    assert np.mean([cost.low <= 0.1 <= cost.high for cost in worst]) >= 0.95


def test_a_habit_that_the_coach_shares_costs_nothing():
    losses = {("a", "b"): [0.3, 0.1, 0.2, 0.2], ("b", "a"): [-0.2, -0.2, -0.3, -0.1]}
    assert habit_costs(losses, [1] * 4)["a", "b"].mean == pytest.approx(0)


def test_the_mean_is_by_game_and_one_seed_gives_no_interval():
    assert habit_costs({("a", "b"): [0.3, 0.6]}, [1, 2])["a", "b"].mean == pytest.approx(0.3)
    assert habit_costs({("a", "b"): [0.4]}, [2])["a", "b"] == (0.2, None, None)


def test_two_seeds_that_happen_to_agree_prove_nothing():
    assert habit_costs({("a", "b"): [0.1, 0.1]}, [1, 1])["a", "b"].low == 0
