import json
import re
import sys
from collections import Counter
from pathlib import Path

import contest
import pytest

posix = pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
OUT = "results/contest-compare"


@pytest.fixture
def compare(project):
    game = contest.set_up(project)
    return lambda *words, **how: project.bbz("compare", *game, *words, **how)


@pytest.fixture
def facts(compare):
    return lambda *words, **how: json.loads(compare(*words, "--json", **how).stdout)


def test_a_stronger_bot_passes_with_one_sentence_and_an_interval_that_holds_the_truth(
    project, compare
):
    done = compare("New=Bid:elo=100", "Old=Bid")
    said = re.fullmatch(
        r"New is stronger than Old: (\S+) Elo \(95% interval (\S+) to (\S+)\), after \d+ games\.",
        done.stdout.splitlines()[-1],
    )
    elo, low, high = map(int, said.groups())
    assert 0 <= low < min(elo, 100) <= max(elo, 100) < high
    assert "LLR" in done.stderr
    assert said[0] in project.read(f"{OUT}/report.html")


@pytest.mark.slow
def test_a_rejection_claims_only_that_the_lead_is_not_elo1(compare):
    done = compare("New=Bid:elo=gamble", "Old=Bid", "--elo1", 80, status=1)
    assert done.stdout.splitlines()[-1].startswith("New is not 80 Elo stronger than Old: ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("new", "verdict", "status"), [(900, "not_worse", 0), (500, "same", 0), (0, "worse", 1)]
)
def test_the_gate_for_ci_fails_only_a_weaker_bot(facts, new, verdict, status):
    found = facts(f"Bid:elo={new}", "Bid:elo=500", "--not-worse", 10, status=status)
    assert found["verdict"] == verdict
    assert found["elo_low"] < new - 500 < found["elo_high"]
    assert 32 <= found["games"] <= 400


@pytest.mark.slow
def test_neither_workers_nor_a_pause_at_max_games_change_the_answer(project, compare, facts):
    pair = ["Bid:elo=40", "Bid"]
    whole = facts(*pair, "--workers", 3, "--out", "whole")
    part = facts(*pair, "--max-games", 41, status=1)
    assert (part["verdict"], part["games"]) == ("undecided", 40)
    done = compare(*pair, "--json")
    assert json.loads(done.stdout) == whole | {"out": str(Path(OUT))}
    assert project.read(f"{OUT}/games.csv") == project.read("whole/games.csv")
    assert "Reused 40 games" in done.stderr


@pytest.mark.slow
@posix
def test_ctrl_c_shows_the_evidence_so_far_and_how_to_go_on(compare):
    done = compare("Bid:elo=5", "Bid", "--json", env={"CTRL_C_AT": "200"}, status=130)
    found = json.loads(done.stdout)
    assert (found["verdict"], found["complete"]) == ("undecided", False)
    assert 0 < found["games"] < 200
    assert "Run the same command again" in done.stderr


@pytest.mark.slow
def test_each_side_has_its_own_revision_of_the_helpers(project, compare, facts):
    project.write("bots/level.py", "ELO = 0")
    project.write(
        "bots/mine.py",
        """
        from battleboardz import Ruler

        class Mine(Ruler):
            def decide(self, state):
                import level
                return level.ELO
        """,
    )
    project.run("git", "init")
    project.run("git", "add", "bots")
    project.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "One")
    pair = ["bots/mine.py", "bots/mine.py@HEAD"]
    assert "Mine and Mine(@HEAD) are the same" in compare(*pair, status=1).stdout
    project.write("bots/level.py", "ELO = 400")
    found = facts(*pair)
    assert found["verdict"] == "stronger"
    assert found["elo_low"] < 400 < found["elo_high"]


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4])
def test_with_more_seats_the_two_share_the_table_and_swap(project, facts, players):
    found = facts("New=Bid:elo=120", "Old=Bid", "--players", players, "--set", "head_start=300")
    assert found["elo_low"] < 120 < found["elo_high"]
    games = project.rows(f"{OUT}/games.csv")
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert one["seed"] == other["seed"]
        for seat in range(1, players + 1):
            assert {one[f"bot_{seat}"], other[f"bot_{seat}"]} == {"New", "Old"}


@pytest.mark.slow
def test_with_four_seats_the_table_counts_games(project, compare):
    done = compare("New=Bid:elo=120", "Old=Bid", "--players", 4, "--max-games", 20, status=None)
    results = Counter()
    for game in project.rows(f"{OUT}/games.csv"):
        first = {game[f"bot_{seat}"] for seat in range(1, 5) if game[f"rank_{seat}"] == "1"}
        results["+".join(sorted(first))] += 1
    row = ["New", "Old", *(str(results[first]) for first in ("New", "New+Old", "Old"))]
    assert row in [line.split()[:5] for line in done.stdout.splitlines()]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_against_gives_both_the_same_opponents_seats_and_seeds(project, facts, players):
    rivals = ["--against", "A=Bid:elo=100", "B=Bid:elo=400"]
    found = facts("New=Bid:elo=300", "Old=Bid:elo=200", *rivals, "--players", players)
    assert found["elo_low"] < 100 < found["elo_high"]
    met = {"New": Counter(), "Old": Counter()}
    for game in project.rows(f"{OUT}/games.csv"):
        seats = [game[f"bot_{seat + 1}"] for seat in range(players)]
        (bot,) = met.keys() & seats
        met[bot][game["seed"], *("" if name == bot else name for name in seats)] += 1
    assert met["New"] == met["Old"]
    assert {name for seating in met["New"] for name in seating[1:]} == {"", "A", "B"}


@pytest.mark.slow
def test_an_old_bot_that_always_fails_lets_nothing_pass(facts):
    found = facts("New=Bid", "Old=Bid:fails=1", "--not-worse", 10, status=1)
    assert (found["verdict"], found["withdrawn"], found["games"]) == ("undecided", ["Old"], 6)


@pytest.mark.slow
def test_forfeits_count_as_losses_and_can_be_played_again(project, compare):
    done = compare("New=Bid:elo=1000,fails=0.1", "Old=Bid", "--fail-on-forfeit", status=1)
    assert "New is stronger than Old" in done.stdout
    assert "There were forfeits: New" in done.stderr
    game = re.search(r"New forfeits game (\w+)", done.stdout)[1]
    assert "out of luck" in project.bbz("replay", OUT, game).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--elo0", 30], "elo0 (30) must be below elo1 (20)"),
        (["--not-worse", 5, "--elo1", 9], "not both"),
        (["--not-worse", -5], "not-worse must be a number above 0"),
        (["--alpha", 5], "alpha must be a number above 0 and below 0.5"),
        (["--max-games", 1], "max-games must be at least 2"),
        (["--against", "--json"], "--against needs at least one BOT"),
    ],
)
def test_wrong_flags_are_named_before_any_game(project, words, message):
    assert message in project.refusal("compare", "Random", "Random", *words)
    assert not (project / "results").exists()


PILE = """
from battleboardz import Game, Option, Ruler, State

class PileState(State):
    def _setup(self, dice):
        self.left = 8 + (dice.roll(1, self.game.odds) == 1)
    def _actions(self):
        return [1, 2]
    def _play(self, take, dice):
        self.left -= take
        if self.left <= 0:
            self._end("empty", [seat == self.to_move for seat in range(2)])
        self.to_move = 1 - self.to_move

class Pile(Game):
    state_class = PileState
    odds = Option(1)

class Sharp(Ruler):
    def decide(self, state):
        return state.left % 3 or 1

class Blunt(Ruler):
    def decide(self, state):
        return 1
"""


@pytest.mark.parametrize(("odds", "verdict"), [(1, "undecided"), (40, "stronger")])
def test_seeds_that_all_give_one_game_decide_nothing(project, odds, verdict):
    project.write("pile.py", PILE)
    words = ["pile.py::Sharp", "pile.py::Blunt", "--game", "pile.py", "--set", f"odds={odds}"]
    done = project.bbz("compare", *words, "--workers", 1, "--json", status=int(odds == 1))
    found = json.loads(done.stdout)
    assert found["verdict"] == verdict
    assert (found["elo_low"] < 0) == (odds == 1)
