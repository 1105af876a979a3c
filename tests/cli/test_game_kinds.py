"""Games of rounds and games of observations, through the real command."""

import shutil
import sys
from pathlib import Path

import pytest
import round_games

pytestmark = pytest.mark.slow

PRISONERS = """
    from battleboardz import Ruler

    class Cooperator(Ruler):
        def decide(self, state):
            return "C"

    class TitForTat(Ruler):
        last = "C"

        def observe(self, event):
            if event.seat != self.seat:
                self.last = event.action

        def decide(self, state):
            return self.last
"""
DEFECTOR = """
    import json, sys

    for line in sys.stdin:
        request = json.loads(line)
        reply = {"id": request["id"]}
        if request["type"] == "decide":
            assert len(request["state"]["history"]) == request["state"]["turn"] - 1
            reply["action"] = request["legal_actions"][1]
        print(json.dumps(reply), flush=True)
"""
GUESSERS = """
    from battleboardz import Ruler

    class Lowest(Ruler):
        def decide(self, state):
            return state.legal_actions()[:1]

    class Searcher(Ruler):
        def decide(self, state):
            return state.sample().random_action()
"""


@pytest.fixture(autouse=True)
def games(project):
    shutil.copy(round_games.__file__, project / "games.py")


def test_tit_for_tat_gets_the_payoffs_that_the_rules_give(project):
    project.write("prisoners.py", PRISONERS)
    project.write("defector.py", DEFECTOR)
    defector = f'Defector=cmd:"{Path(sys.executable).as_posix()}" defector.py'
    flags = ["--game", "games.py::Dilemma", "--games", 2, "--workers", 1, "--out", "out"]
    project.bbz("tournament", "prisoners.py", defector, *flags)
    rows = project.rows("out/games.csv")
    scores = [[(row[f"bot_{n}"], float(row[f"score_{n}"])) for n in (1, 2)] for row in rows]
    assert {tuple(sorted(game)) for game in scores} == {
        (("Cooperator", 600), ("TitForTat", 600)),
        (("Defector", 204), ("TitForTat", 199)),
        (("Cooperator", 0), ("Defector", 1000)),
    }


def test_a_game_that_cannot_be_copied_is_the_same_isolated_and_blames_a_searcher(project):
    project.write("guessers.py", GUESSERS)
    flags = ["--game", "games.py::Guess", "--games", 2, "--workers", 1, "--strict"]
    project.bbz("tournament", "guessers.py", "Random", *flags, "--out", "shared")
    project.bbz("tournament", "guessers.py", "Random", *flags, "--out", "apart", "--isolate")
    rows = project.rows("shared/games.csv")
    assert rows == project.rows("apart/games.csv")
    assert {row["fault"].split()[0] for row in rows if "cannot be searched" in row["fault"]} == {
        "Searcher"
    }
    assert "The numbers are" in project.bbz("replay", "shared", rows[0]["game_id"]).stdout


def test_a_bot_is_checked_in_a_game_that_cannot_be_copied(project):
    project.write("guessers.py", GUESSERS)
    flags = ["--game", "games.py::Guess", "--only", 1]
    assert "hints:" in project.bbz("check", "guessers.py::Lowest", *flags).stdout
