"""`bbz analyse` and `bbz replay --ask`, on a game whose losses are known from its rules."""

import json
import shutil
import sqlite3
from contextlib import chdir, closing

import coached_games
import pytest
from coached_games import WORTH
from project import Project

import battleboardz as bbz
from battleboardz.api.stored_run import runs_in

pytestmark = pytest.mark.slow

BOTS = """
    import os

    from battleboardz import Ruler

    class Adder(Ruler):
        def decide(self, state):
            self.log.info("I add in process %d", os.getpid())
            return "add"

    class Lazy(Ruler):
        def decide(self, state):
            return "skip" if state.turn in (3, 4, 5, 6) else self.rng.choice(["add", "roll"])
"""
COACH = """
    from battleboardz import Ruler

    class Coach(Ruler):
        def decide(self, state):
            return {answer}
"""
QUICK = ("--workers", 1)


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    """A run of 20 games, of which 4 were recorded, and its first analysis."""
    project = Project(tmp_path_factory.mktemp("analysed"))
    shutil.copy(coached_games.__file__, project / "tally.py")
    project.write("bots/two.py", BOTS)
    project.write("coach.py", COACH.format(answer='"add"'))
    flags = ("--game", "tally.py", "--games", 20, "--out", "out", *QUICK)
    project.bbz("tournament", "Lazy", "Adder", *flags)
    done = project.bbz("analyse", "out", "Lazy", "--coach", "coach.py", "--games", 12, "--json")
    return project, json.loads(done.stdout)


@pytest.fixture
def copy(analysed, tmp_path):
    shutil.copytree(analysed[0].folder, tmp_path / "copy")
    return Project(tmp_path / "copy")


def test_it_names_the_habit_and_its_true_cost(analysed):
    project, found = analysed
    assert (found["games"], found["seeds"], found["decisions"]) == (12, 10, 60)
    habit, *others = found["habits"]
    assert habit["words"] == (
        'In 24 turns it chose "skip" where "add" was better, which costs 8 points a game (8 to 8).'
    )
    assert not any(one["example"] for one in others)  # to roll is as good as to add
    assert project.read("out/habits.csv").splitlines()[:2] == [
        "played_kind,better_kind,turns,loss_per_game,loss_low,loss_high",
        "skip,add,24,0.08,0.08,0.08",
    ]


def test_each_mistake_is_a_row_that_names_its_game_and_seat(analysed):
    project, _ = analysed
    header = "game_id,seat,turn,played,played_kind,better,better_kind,loss"
    assert project.read("out/mistakes.csv").splitlines()[0] == header
    games = {row["game_id"]: row for row in project.rows("out/games.csv")}
    rows = [row for row in project.rows("out/mistakes.csv") if row["played"] == "skip"]
    assert len(rows) == 24
    for row in rows:
        assert games[row["game_id"]][f"bot_{int(row['seat']) + 1}"] == "Lazy"
        assert (row["turn"] in "3456", row["better"], float(row["loss"])) == (True, "add", WORTH)


def test_an_example_has_its_step_of_the_replay_and_code_for_its_position(analysed):
    project, found = analysed
    example = found["habits"][0]["example"]
    page = project / f"out/replays/{example['game_id']}.html"
    assert page.is_file()
    assert example["link"] == f"{page.resolve().as_uri()}#{example['turn']}"  # a turn is a step
    pasted, module = {"bbz": bbz}, {}
    with chdir(project.folder):
        exec(example["position"], pasted)
        exec(project.read("out/habit_positions.py"), module)
        for state in (pasted["state"], module["habit_1"]()):
            assert (state.turn, state.to_move) == (example["turn"], example["seat"])


def test_the_store_keeps_the_analysis_for_the_reports(analysed):
    (kept,) = next(runs_in(analysed[0] / "out")).analyses()
    assert (kept.bot, kept.coach, len(kept.rows)) == ("Lazy", "Coach", 12)
    assert kept.habits[0].example.mistake.better == ["add"]


def coached_games_in(project):
    with closing(sqlite3.connect(project / "out/run.sqlite")) as store:
        return store.execute("SELECT count(*) FROM coached").fetchone()[0]


def test_a_second_run_does_only_what_is_new_and_an_edited_coach_is_new(copy):
    done = copy.bbz("analyse", "out", "lazy", "--coach", "coach.py", "--games", 14, *QUICK)
    assert "went over 2 games, and reused its work on 12" in done.stderr
    assert "Warning" not in done.stderr
    assert '1. In 28 turns it chose "skip"' in done.stdout
    assert coached_games_in(copy) == 14

    copy.write("coach.py", COACH.format(answer='"skip" if 3 <= state.turn <= 6 else "roll"'))
    done = copy.bbz("analyse", "out", "Lazy", "--coach", "coach.py", "--games", 14, *QUICK)
    assert "No habit found" in done.stdout
    assert coached_games_in(copy) == 28
    assert not (copy / "out/habit_positions.py").exists()


def test_games_that_cannot_be_played_again_are_left_out_with_a_warning(copy):
    copy.write("bots/two.py", BOTS.replace('return "add"', 'return "roll"'))
    done = copy.bbz("analyse", "out", "Adder", "--coach", "Adder", "--isolate", "--json", *QUICK)
    assert "are left out. Played again" in done.stderr
    assert "Adder has been edited since this run, so these are its habits as it was" in done.stderr
    found = json.loads(done.stdout)
    assert 12 <= found["games"] < 20
    assert not any(habit["example"] for habit in found["habits"])


def test_an_earlier_result_warns_of_forfeits_and_leaves_the_latest_reports_replays(copy, capsys):
    class Fickle(bbz.Ruler):
        def __init__(self, action="skip"):
            self.action = action

        def decide(self, state):
            return None if state.turn == 9 else self.action

    def run(action):
        bots = [{"bot": Fickle, "name": "Fickle", "params": {"action": action}}, "Random"]
        return bbz.tournament(bots, coached_games.Tally, games=12, record="all", **flags)

    flags = {"out": copy / "two", "workers": 1}
    earlier, _ = run("skip"), run("add")
    pages = {page: page.read_bytes() for page in (copy / "two/replays").iterdir()}
    found = bbz.analyse(earlier, "Fickle", coach=str(copy / "coach.py"), workers=1)
    assert "Fickle forfeited 6 of these 12 games" in capsys.readouterr().err
    assert "_run1.html#" in found.habits[0].example.link
    assert pages == {page: page.read_bytes() for page in pages}


def test_a_coach_that_crashes_its_worker_is_named_and_the_reports_stay(copy):
    before = copy.read("out/habits.csv")
    copy.write("coach.py", COACH.format(answer='__import__("os")._exit(7)'))
    done = copy.bbz("analyse", "out", "Lazy", "--coach", "coach.py", "--games", 1, status=3)
    assert "Coach failed in turn 1 of game g" in done.stderr
    assert "in decide" in done.stderr
    assert copy.read("out/habits.csv") == before


def test_a_bot_is_asked_about_one_turn_in_another_process(analysed):
    project, found = analysed
    mistake = found["mistakes"][0]
    game, turn = mistake["game_id"], mistake["turn"]
    done = project.bbz("replay", "out", game, "--turn", turn, "--ask", "Adder")
    assert f"Lazy (seat {mistake['seat']}) played: {mistake['played']}" in done.stdout
    assert "| Adder: I add in process" in done.stdout
    assert done.stdout.endswith("Adder would play: add\n")
    assert "coin: None" in done.stdout


@pytest.mark.skipif(shutil.which("bwrap") is None, reason="needs bubblewrap")
def test_a_sandboxed_coach_cannot_see_the_store_and_unconfined_bots_stay_unrun(copy):
    store = str(copy / "out/run.sqlite")
    answer = f'"skip" if __import__("os").path.exists({store!r}) else "add"'
    copy.write("coach.py", COACH.format(answer=answer))
    done = copy.bbz("analyse", "out", "Lazy", "--coach", "coach.py", "--sandbox", "--json", *QUICK)
    assert json.loads(done.stdout)["habits"][0]["better_kind"] == "add"
    assert "are not run again under --sandbox" in done.stderr


def test_wrong_input_is_refused(analysed):
    project, found = analysed
    game = found["mistakes"][0]["game_id"]
    assert "Lazy" in project.refusal("analyse", "out", "Lasy")
    assert "no run.sqlite" in project.refusal("analyse", "bots", "Lazy")
    assert "games" in project.refusal("analyse", "out", "Lazy", "--games", 0)
    assert "--ask needs --turn" in project.refusal("replay", "out", game, "--ask", "Adder")
    assert "turns 1 to 10" in project.refusal("replay", "out", game, "--turn", 11)
