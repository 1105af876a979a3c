"""Tournaments of Battle Squares for more than two."""

import pytest

import battleboardz as bbz

BOTS = """
from battleboardz import Ruler

class Salted(Ruler):
    def __init__(self, salt=0):
        self.salt = salt

    def decide(self, state):
        return state.copy(self.rng.getrandbits(30) + self.salt).random_action()

class Crasher(Ruler):
    def decide(self, state):
        return 1 / 0 if state.turn == 3 else state.random_action()

class Hanger(Ruler):
    def decide(self, state):
        while state.turn == 3:
            pass
        return state.random_action()
"""
SHORT = "S" + "RBRX" * 5 + "RBE"


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "many.py").write_text(BOTS)
    return tmp_path / "many.py"


def test_equally_strong_bots_that_play_differently_are_rated_alike(bots):
    entrants = [bbz.bot(f"{bots}::Salted", name=f"Salt{salt}", salt=salt) for salt in range(4)]
    game = bbz.make("squares", players=4, board=SHORT)
    rows = bbz.tournament(entrants, game, games=120, workers=1, quiet=True).standings
    assert len({row.points_rate for row in rows}) > 1
    assert max(row.elo_low for row in rows) < min(row.elo_high for row in rows)


@pytest.mark.parametrize("faulty", ["Crasher", pytest.param("Hanger", marks=pytest.mark.slow)])
def test_when_one_bot_of_four_fails_the_other_three_play_on(bots, faulty):
    entrants = [f"{bots}::{faulty}", "Greedy", "Sprinter", "Keeper"]
    game = bbz.make("squares", players=4)
    result = bbz.tournament(entrants, game, games=1, workers=1, move_time=0.05, quiet=True)
    assert result.games
    for row in [played._asdict() for played in result.games]:
        seats = {row[f"bot_{seat}"]: seat for seat in range(1, 5)}
        assert row[f"rank_{seats[faulty]}"] == 4
        assert (row["reason"], row[f"score_{seats[row['winner']]}"]) == ("finished", 100)
        assert faulty in row["fault"]
