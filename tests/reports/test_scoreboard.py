"""What the standings make of repeated games, and of text that could do harm."""

import csv
import json
import pickle
import unicodedata

import pytest

import battleboardz as bbz
from battleboardz.core.faults import Fault
from battleboardz.core.summary import GameResult, Summary
from battleboardz.reports import terminal
from battleboardz.reports.files import write_csv
from battleboardz.reports.rows import Standing, game_row_type, game_values
from battleboardz.reports.scoreboard import ScoreboardBuilder
from battleboardz.stats.repeats import RepeatedGames

HIGHER = """
from battleboardz import Game, Ruler, State

class Calls(State):
    def _setup(self, dice):
        self.calls = ()
    def _actions(self):
        return [1, 2]
    def _play(self, action, dice):
        self.calls += (action,)
        self.to_move = 1
        if len(self.calls) == 2:
            self._end("called", self.calls)

class Higher(Game):
    state_class = Calls

class Caller(Ruler):
    def __init__(self, number):
        self.number = number
    def decide(self, state):
        return self.number
"""


def game(seed, seats, winner, moves=0, faults=()):
    """Games with the same `moves` were played alike."""
    ranks = tuple(1 if bot == winner else 2 for bot in seats)
    summary = Summary(ranks, (0, 0), "end", 1, 2, moves, (1, 1), (0, 0), (0, 0), False, faults)
    return GameResult(0, seed, seats, summary, False)


def duel(one, other, seeds, winner=None, moves=lambda seed: 0):
    return [
        game(seed, seats, winner(seed) if winner else one, moves(seed))
        for seed in range(seeds)
        for seats in ((one, other), (other, one))
    ]


def scoreboard(games, names=("A", "B")):
    builder = ScoreboardBuilder(names, 2)
    builder.add(games)
    return builder.finish(["ok"] * len(names), None)


def evidence(board):
    intervals = [(row.bot, row.elo, row.elo_low, row.elo_high) for row in board.standings]
    pairs = [(row.points_low, row.points_high, row.elo_diff, row.los) for row in board.matchups]
    return intervals, pairs, board.los(0, 1)


def test_a_hundred_seeds_of_the_same_game_are_worth_one_and_say_so():
    many, one = scoreboard(duel(0, 1, 100)), scoreboard(duel(0, 1, 1))
    assert evidence(many) == evidence(one)
    assert many.los(0, 1) < 0.9
    assert (many.standings[0].wins, many.matchups[0].wins) == (200, 200)
    assert "every seed gave the same game in A v B, B v A" in terminal.summary(many)
    assert "Warning" not in terminal.summary(one)


def test_games_that_merely_coincide_are_evidence():
    board = scoreboard(duel(0, 1, 100, moves=lambda seed: seed == 99))
    assert (board.repeated, board.los(0, 1) > 0.999) == ([], True)


def test_a_repeated_pairing_cannot_outweigh_real_games_against_a_third_bot():
    real = [
        one for bot in (0, 1) for one in duel(bot, 2, 50, lambda seed, bot=bot: (bot, 2)[seed % 2])
    ]
    many, one = (scoreboard(real + duel(0, 1, seeds), "ABC") for seeds in (50, 1))
    assert evidence(many) == evidence(one)
    assert many.los(0, 1) < 0.8


def test_a_withdrawn_bot_s_forfeits_are_not_put_down_to_the_seeds():
    crash = Fault(seat=0, kind="error", turn=1, played=0, cause="Oops")
    builder = ScoreboardBuilder("AB", 2)
    builder.add([game(seed, (0, 1), 1, faults=(crash,)) for seed in range(6)])
    assert builder.finish(["ok", "ok"], None).repeated == [(0, 1)]
    assert builder.finish(["withdrawn", "ok"], None).repeated == []


def test_a_crash_on_every_seed_is_repeated_only_where_seeds_change_nothing():
    crash = Fault(seat=0, kind="error", turn=1, played=0, cause="Oops")
    repeats = RepeatedGames()
    for seed in (1, 2):
        repeats.add(game(seed, (0, 1), 1, faults=(crash,)))
    assert repeats.seatings() == [(0, 1)]
    for seed in (1, 2):
        repeats.add(game(seed, (1, 0), 1, moves=seed))
    assert repeats.seatings() == []


@pytest.mark.slow
def test_a_ladder_of_bots_that_take_no_chances_claims_no_certainty(project):
    project.write("higher.py", HIGHER)
    bots = ["higher.py::Caller:number=1", "higher.py::Caller:number=2"]
    flags = "--game higher.py --format ladder --budget 60 --workers 1 --json --out out"
    data = json.loads(project.bbz("tournament", *bots, *flags.split()).stdout)
    assert (data["matchups"][0]["wins"], len(data["repeated"])) == (60, 2)
    assert data["matchups"][0]["los"] < 0.9
    assert data["standings"][0]["elo_low"] < 1500


def test_a_forfeit_on_time_says_how_much_was_used():
    late = Fault(0, turn=1, played=0, kind="time", cause="too slow", trace="It had used 2 s.")
    said = terminal.forfeits(scoreboard([game(0, (0, 1), 1, faults=(late,))]), None)
    assert said.endswith("in turn 1: too slow. It had used 2 s.")


def test_rating_the_rows_of_repeated_games_warns_that_it_cannot_tell():
    rows = [game_row_type(2)(*values) for values in game_values(duel(0, 1, 10), "AB")]
    assert "games all ended alike" in bbz.rate(rows).notes[1]


def test_a_row_from_before_the_pool_column_loads():
    before = b"cbattleboardz.reports.rows\nStanding\n(" + b"N" * 17 + b"t\x81."
    assert pickle.loads(before) == Standing(*[None] * 18)


def test_no_cell_splits_its_row_or_starts_a_formula(tmp_path):
    path = tmp_path / "any.csv"
    write_csv(path, ["=key", "value"], [["x\r=1+1", -5], ["\n@a", "-5"], ["\ud800", "a\r\n"]])
    with path.open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["'=key", "value"],
            ["x\r=1+1", "-5"],
            ["'\n@a", "'-5"],
            ["\\ud800", "a\r\n"],
        ]
    assert path.read_bytes().startswith(b"'=key,value\n\"x")


@pytest.mark.parametrize("sign", ["\x1b[2J", "\n", "\r", "\x9b", "\u202e"])
def test_nothing_that_a_bot_supplies_can_steer_the_terminal(sign):
    def shown(text):
        crash = Fault(seat=0, kind="error", turn=1, played=0, cause=f"Oops{text}")
        games = [*duel(0, 1, 2), game(0, (2, 0), 0, faults=(crash,))]
        return terminal.summary(scoreboard(games, [f"A{text}z", "B", "C"])).split("\n")

    assert all(map(str.isprintable, shown(sign)))
    assert len(shown(sign)) == len(shown(""))


def test_wide_and_combining_characters_align():
    def width(line):
        wide = sum(unicodedata.east_asian_width(sign) == "W" for sign in line)
        return len(line) + wide - sum(map(bool, map(unicodedata.combining, line)))

    rows = [["将棋ボット", 1], ["Zoe\u0308", 20], ["Bo", 300]]
    assert set(map(width, terminal.aligned(["Bot", "Elo"], rows, ["Bot"]).split("\n"))) == {15}


def test_the_huge_times_that_a_bot_may_claim_do_not_add_up_to_a_negative_one():
    games = duel(0, 1, seeds=3)
    for played in games:
        played.summary.thinking_ns = (2**61, 2**61)
    for row in scoreboard(games).standings:
        assert row.ms_per_decision == pytest.approx(2**61 / 1e6)
