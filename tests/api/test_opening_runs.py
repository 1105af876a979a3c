"""Random openings in runs: the evidence that they give, the store, and the replays."""

import itertools
import shutil

import pytest
import team_games
from team_games import Nim, Taker

import battleboardz as bbz

slow = pytest.mark.slow
QUIETLY = {"workers": 1, "quiet": True}
ONE, TWO = bbz.bot(Taker, name="One"), bbz.bot(Taker, name="Two", most=2)


def true_share_of_two(opening):
    """Two's share of the points against One from 14 stones, over all openings and both seats."""
    wins = []
    for takes in itertools.product((1, 2, 3), repeat=opening):
        for two_moves in (True, False):
            stones = 14 - sum(takes)
            while (stones := stones - (2 if two_moves else 1)) > 0:
                two_moves = not two_moves
            wins.append(two_moves)
    return sum(wins) / len(wins)


@pytest.fixture(scope="module")
def result():
    return bbz.tournament([TWO, ONE], Nim, games=400, opening=3, **QUIETLY)


def test_openings_give_right_evidence_in_a_game_with_no_dice(result):
    row = next(row for row in result.matchups if row.bot == "Two")
    assert row.points_low < true_share_of_two(3) < row.points_high < row.points_low + 0.1
    assert "every seed gave the same game" not in str(result)


def test_both_seatings_of_a_seed_have_one_opening_which_is_no_bot_s(result):
    row, mirror = result.games[:2]
    record = result.replay(row.game_id)
    assert record.actions[:3] == result.replay(mirror.game_id).actions[:3]
    assert record == bbz.play(Nim, [TWO, ONE], row.seed, opening=3)
    assert row.decisions == len(record.actions) - 3
    assert [one.step for one in result.actions(row)] == [*range(4, len(record.actions) + 1)]


def test_an_opening_that_cannot_fit_is_refused_before_anything_is_stored(tmp_path):
    with pytest.raises(ValueError, match="leaves nothing to play"):
        bbz.tournament([ONE, TWO], Nim(stones=3), opening=3, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@slow
def test_compare_names_the_flag_and_then_decides_with_it():
    same_games = bbz.compare(TWO, ONE, Nim, max_games=100, **QUIETLY)
    assert same_games.verdict == "undecided"
    assert "--opening" in str(same_games).splitlines()[-1]
    assert bbz.compare(TWO, ONE, Nim, opening=3, **QUIETLY).verdict == "stronger"


@slow
def test_the_opening_is_in_a_stored_game_s_key_and_in_its_replay(project):
    shutil.copy(team_games.__file__, project.folder)
    cup = """
        game = "team_games.py::Nim"
        bots = ["One=team_games.py::Taker", "Two=team_games.py::Taker:most=2"]
        games = 8
        workers = 1
        opening = 2
    """
    project.write("cup.toml", cup)
    assert "--opening" in project.bbz("tournament", "cup.toml", "--opening", 0).stdout
    assert "Reused 0 games" in project.bbz("tournament", "cup.toml").stderr
    assert "Reused 8 games" in project.bbz("tournament", "cup.toml").stderr
    for game in project.rows("results/cup/games.csv")[::7]:  # the last is played again
        shown = project.bbz("replay", "results/cup", game["game_id"]).stdout
        assert shown.count("(random opening)") == 2


@slow
def test_a_forfeit_after_an_opening_stands_in_its_retrial(project):
    shutil.copy(team_games.__file__, project.folder)
    picky = """
        from battleboardz import Ruler

        class Picky(Ruler):
            def decide(self, state):
                assert state.stones != 9 or state.turn != 3
                return 1
    """
    project.write("picky.py", picky)
    bots = ["picky.py", "team_games.py::Taker", "--game", "team_games.py::Nim"]
    project.bbz("tournament", *bots, "--opening", 2, "--games", 40, "--workers", 1, "--out", "out")
    assert any(game["fault"] for game in project.rows("out/games.csv"))
    assert "but not alone" not in project.read("out/run.log")
