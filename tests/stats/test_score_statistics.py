"""Mean scores, their intervals and their sequential test, by simulation from a known truth."""

import itertools
import math

import numpy as np
import pytest

from battleboardz.stats.game_arrays import Games
from battleboardz.stats.mean_interval import mean_interval
from battleboardz.stats.mean_scores import mean_scores
from battleboardz.stats.score_ladder import ScoreLadder
from battleboardz.stats.score_rule import RawScores, ScoreRule
from battleboardz.stats.score_test import FEWEST_SEEDS, ScoreTest, default_margin

NOISES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "skewed": lambda rng, size: (rng.lognormal(size=size) - math.exp(0.5)) / 2.16,
    "heavy": lambda rng, size: rng.standard_t(3, size=size) / 3**0.5,
}


class World:
    """Bots whose scores are their own effect, their opponents', a seat's, a seed's and noise."""

    def __init__(self, rng, bots, players, noise="normal", pairings=0.0):
        self.rng, self.bots, self.players, self.noise = rng, bots, players, NOISES[noise]
        own, given = rng.normal(size=(2, bots))
        self.against = own[:, None] + given + pairings * rng.normal(size=(bots, bots))
        self.against[np.diag_indices(bots)] = 0
        self.alone = own
        self.seat = np.linspace(0.5, -0.5, players) if players > 1 else np.zeros(1)
        self.luck = 0.7 * self.noise(rng, (1000, players))

    def truth(self):
        return self.against.sum(axis=1) / (self.bots - 1) if self.players > 1 else self.alone

    def play(self, tables):
        """Plays each `(seed, table)` from every seat."""
        turns = range(self.players)
        seats = np.array([table[k:] + table[:k] for _, table in tables for k in turns])
        seeds = np.repeat([seed for seed, _ in tables], self.players)
        means = self.alone[seats]
        if self.players > 1:
            means = self.against[seats[:, :, None], seats[:, None]].sum(2) / (self.players - 1)
        scores = means + self.seat + self.luck[seeds] + self.noise(self.rng, seats.shape)
        return Games(seats, seats, seeds, self.bots), scores


def round_robin(world, seeds):
    tables = list(itertools.combinations(range(world.bots), world.players))
    return mean_scores(*world.play(list(itertools.product(range(seeds), tables)))), world.truth()


def gauntlet(world, seeds):
    tables = [(seed, (0, bot)) for seed in range(seeds) for bot in range(1, world.bots)]
    truth = np.append(world.truth()[0], world.against[1:, 0])
    return mean_scores(*world.play(tables), host=0), truth


def sampled(world, seeds):
    rings = (world.rng.permutation(world.bots).reshape(-1, world.players) for _ in range(seeds))
    tables = [(seed, tuple(table)) for seed, ring in enumerate(rings) for table in ring]
    return mean_scores(*world.play(tables)), world.truth()


def ladder(world, seeds):
    chooser, tables = ScoreLadder(world.bots, 2, seeds * world.bots), []
    while chosen := chooser.next_round(range(world.bots)):
        games, scores = world.play([(world.rng.integers(100), table) for table in chosen])
        chooser.record(games.seats, -scores)
        chooser.record_scores(games.seats, finished(scores))
        tables.append((games.seats, games.seeds, scores))
    seats, seeds, scores = map(np.concatenate, zip(*tables, strict=True))
    return mean_scores(Games(seats, seats, seeds, world.bots), scores), world.truth()


def finished(scores):
    scores = np.array(scores, float)
    return RawScores(scores, np.zeros(scores.shape, bool), np.zeros(len(scores), bool))


def coverage(design, seeds, runs, **world):
    """How often the intervals hold the bots' means, and how often LOS's hold their gaps."""
    rng, means, gaps, seats = np.random.default_rng(1), [], [], []
    for _ in range(runs):
        truth_of = World(rng, **world)
        found, truth = design(truth_of, seeds)
        means += list((found.low <= truth) & (truth <= found.high))
        seats += [low <= truth_of.seat[0] <= high for _, low, high in found.seats[:1]]
        truth_of.against[1:3] -= truth[1:3, None] * (1 - np.eye(world["bots"])[1:3])
        truth_of.alone[1:3] = 0
        gaps.append(abs(design(truth_of, seeds)[0].z_scores[1, 2]) < 1.96)
    return np.mean(means), np.mean(gaps), np.mean(seats or [0.95])


DESIGNS = [
    (round_robin, 5, {"bots": 4, "players": 2}),
    (round_robin, 50, {"bots": 4, "players": 2, "pairings": 1.0}),
    (round_robin, 50, {"bots": 4, "players": 3, "noise": "heavy"}),
    (round_robin, 200, {"bots": 4, "players": 1, "noise": "skewed"}),
    (round_robin, 30, {"bots": 4, "players": 1, "noise": "skewed"}),
    (gauntlet, 30, {"bots": 5, "players": 2, "pairings": 1.0}),
    (sampled, 30, {"bots": 12, "players": 3, "pairings": 0.5}),
    (sampled, 100, {"bots": 12, "players": 2, "pairings": 1.0}),
    (ladder, 60, {"bots": 10, "players": 2}),
    (ladder, 60, {"bots": 10, "players": 2, "pairings": 0.7}),
]


def sequential(gain, noise, runs, pairing=1.0):
    """Compares two bots whose scores have a spread of 1, with the margin taken from 32 seeds.

    The true gain is that share of the margin which the test goes on to choose. Returns how often
    it passed, how often its interval held the truth, and its mean length.
    """
    rng, passed, covered, lengths = np.random.default_rng(2), [], [], []
    for _ in range(runs):
        shared, new, old = NOISES[noise](rng, (3, 12_000))
        scores = np.array([new, old]) * pairing + shared * math.sqrt(1 - pairing**2)
        margin = default_margin(scores[:, :FEWEST_SEEDS].std(ddof=1))
        scores[0] += gain * margin
        reaches = np.maximum.accumulate(scores.max(0)) - np.minimum.accumulate(scores.min(0))
        test = ScoreTest(0, margin)
        for lead, reach in zip((scores[0] - scores[1]).tolist(), reaches.tolist(), strict=True):
            test.add(lead, reach)
            if test.verdict:
                break
        _, low, high = test.interval()
        passed.append(test.verdict == "H1")
        covered.append(low <= gain * margin <= high)
        lengths.append(test.seeds)
    return np.mean(passed), np.mean(covered), np.mean(lengths)


@pytest.mark.slow
@pytest.mark.parametrize(("design", "seeds", "world"), DESIGNS)
def test_intervals_and_los_cover_the_truth(design, seeds, world):
    runs = 25 if design is ladder else 1000 // world["bots"]
    assert 0.93 <= coverage(design, seeds, runs, **world)[0] <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize("noise", ["normal", "skewed"])
def test_the_sequential_test_keeps_its_error_rates_with_a_margin_from_the_scores(noise):
    (false_passes, *at_none), (passes, *at_margin) = (sequential(g, noise, 300) for g in (0, 1))
    assert max(false_passes, 1 - passes) <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / 300)
    assert 0.93 <= (at_none[0] + at_margin[0]) / 2 <= 0.98


@pytest.mark.slow
def test_los_is_as_sure_as_it_should_be():
    _, gaps, seats = coverage(round_robin, 10, 500, bots=3, players=2)
    assert 0.93 <= gaps <= 0.98
    assert 0.93 <= seats <= 0.98


def test_the_interval_of_a_fixed_number_of_skewed_gains_covers_their_mean():
    samples = NOISES["skewed"](np.random.default_rng(3), (1000, 100))
    covered = [low <= 0 <= high for _, low, high in map(mean_interval, samples)]
    assert 0.93 <= np.mean(covered) <= 0.98


def test_two_values_have_students_interval():
    assert mean_interval([1, 3]) == pytest.approx((2, 2 - 12.706, 2 + 12.706), abs=0.05)


def test_an_easy_schedule_gains_nothing():
    own, given = np.array([0, 1, 0, 0]), np.array([0, 0, 10, 0])
    seats = np.array([(0, 2)] * 9 + [(1, 3)] * 9 + [(0, 1), (1, 2), (2, 3), (0, 3)])
    games = Games(seats, seats, np.arange(len(seats)), 4)
    found = mean_scores(games, own[seats] + given[seats[:, ::-1]] + 0.0, seat_term=False)
    assert found.is_adjusted
    assert found.mean == pytest.approx([10 / 3, 1 + 10 / 3, 0, 10 / 3], abs=1e-9)


def test_gains_that_have_all_been_nothing_do_not_settle_a_test_at_once():
    test = ScoreTest(0, 1)
    for _ in range(FEWEST_SEEDS):
        test.add(0.0, reach=100)
    assert test.verdict is None
    assert test.interval()[2] > 1


@pytest.mark.parametrize(
    ("played", "counted"),
    [([(-3, 3), (2, -2)], (-3, 3)), ([(-3, -1), (2, -2)], (-3, np.nan)), ([(5, 6)], (0, np.nan))],
)
def test_a_forfeit_gets_the_worst_score_and_its_opponent_the_rest_of_a_constant(played, counted):
    rule = ScoreRule()
    rule.see(finished(played))
    quit_at_once = RawScores(np.zeros((1, 2)), np.array([[True, False]]), np.array([True]))
    np.testing.assert_array_equal(rule.counted(quit_at_once)[0], counted)
