"""The sample behind "How each bot plays", against the shares in all the games."""

import itertools
import random
from types import SimpleNamespace

import pytest

from battleboardz.core.summary import GameResult
from battleboardz.reports.html.action_mix import FairSample, action_mix

FIRST_SEAT = SimpleNamespace(to_move=0, _label=lambda action: action)


def mix_of(games, recorded):
    """Each game is the list of bot 0's actions, and has a seed of its own."""
    sample = FairSample()
    for row, actions in enumerate(games):
        summary = SimpleNamespace(decisions=len(actions))
        sample.add([GameResult(row, row, (0, 1), summary, recorded(row))])

    def read(played):
        return SimpleNamespace(_decisions=lambda: ((FIRST_SEAT, one) for one in games[played.row]))

    records = ((read(played), played, bots) for played, bots in sample.games())
    mix = action_mix(records, {0: len(games), 1: len(games)})
    (row,) = mix.rows
    return row, dict(zip(mix.kinds, row.shares, strict=True))


def test_when_every_game_is_read_the_shares_are_exact():
    row, shares = mix_of([["move", "move", "cast"], ["move"]], lambda row: True)
    assert (row.games, row.margin, shares) == (2, 0, {"move": 0.75, "cast": 0.25})


def test_games_that_were_recorded_for_what_happened_in_them_are_left_out():
    games = [["panic"] if row % 10 == 9 else ["move"] for row in range(100)]
    row, shares = mix_of(games, lambda row: row < 4 or games[row] == ["panic"])
    assert (row.games, row.seeds, row.margin, shares) == (4, 4, None, {"move": 1})


def test_a_sample_cut_short_favours_neither_early_nor_short_games():
    games = [["early"] * 200] * 200 + [["long"] * 380, ["short"] * 20] * 100
    row, shares = mix_of(games, lambda row: True)
    assert row.games < 100
    assert shares == pytest.approx({"early": 0.5, "long": 0.475, "short": 0.025}, abs=row.margin)


def test_the_margin_holds_the_share_in_all_games_about_95_times_in_100():
    """Games differ far more than their actions would if each were drawn alone."""
    rng, held = random.Random(1), 0
    for _ in range(200):
        games = [["cast"] * rng.randrange(12) + ["move"] * rng.randrange(5, 20) for _ in range(120)]
        truth = sum(game.count("cast") for game in games) / sum(map(len, games))
        row, shares = mix_of(games, lambda row: row < 20)
        held += abs(shares["cast"] - truth) <= row.margin
    assert 182 <= held <= 197


def test_however_many_bots_there_are_few_games_are_read_and_they_are_shared_out():
    sample, summary = FairSample(), SimpleNamespace(decisions=1)
    for row, seats in enumerate(itertools.combinations(range(150), 2)):
        sample.add([GameResult(row, 1, seats, summary, True)])
    games = list(sample.games())
    assert len(games) <= 300
    assert {bot for _, bots in games for bot in bots} == set(range(150))
