"""`bbz replay`: what it shows of a stored game, and which game an id means."""

import shutil

import pytest
from click.testing import CliRunner
from project import REPOSITORY

import battleboardz as bbz
from battleboardz.cli.replay import command

BOT = """
    import time
    from battleboardz import Ruler

    class {name}(Ruler):
        def decide(self, state):
            {body}
"""


@pytest.fixture(autouse=True)
def in_the_project(project, monkeypatch):
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project / "rules.py")
    monkeypatch.chdir(project.folder)


def run(project, bots, **flags):
    """Each bot is a name and the one line of its `decide`. It returns the first game's id."""
    for name, body in bots.items():
        project.write(f"{name.lower()}.py", BOT.format(name=name, body=body))
    files = [f"{name.lower()}.py" for name in bots]
    game = bbz.make("rules.py::Race", goal=6, players=len(bots))
    result = bbz.tournament(files, game, games=1, workers=1, quiet=True, out="out", **flags)
    return result.games[0].game_id


def replay(*arguments, status=0):
    done = CliRunner().invoke(command, ["out", *arguments])
    assert done.exit_code == status, done.output
    return done


def test_a_forfeit_is_shown_where_it_happened_with_its_lines_and_its_traceback(project):
    clumsy = r'self.log.info("two\nlines\x1b[2J"); return 1 if state.turn < 4 else 1 / 0'
    shown = replay(run(project, {"Clumsy": clumsy, "Ann": "return 1", "Bo": "return 1"})).stdout
    before, _, after = shown.partition("  ! Clumsy forfeits, and the others play on.\n")
    assert before.endswith("\\x1b[2J\n")
    assert "\x1b" not in shown
    assert "1: It goes 1." in after
    assert 'clumsy.py", line 6, in decide' in after


def test_an_id_that_meant_another_game_before_an_edit_says_so_and_how_to_see_it(project):
    game = run(project, {"Mine": "return 1 / 0", "Other": "return 1"})
    assert replay(game).stderr == ""
    assert run(project, {"Mine": "return 2", "Other": "return 1"}) == game
    now = replay(game[:6])
    assert "Mine wins (goal)" in now.stdout
    assert "With --run 1: Mine forfeits in turn 1: decide raised ZeroDivisionError" in now.stderr
    before = replay(game, "--run", "1")
    assert "Other wins (forfeit)" in before.stdout
    assert before.stderr == ""
    assert "lists no run 7" in str(replay(game, "--run", "7", status=1).exception)


@pytest.mark.slow
def test_an_edit_that_changes_no_game_gets_no_warning(project):
    run(project, {"Mine": "return 2", "Other": "return 1"})
    assert replay(run(project, {"Mine": "return 1 + 1", "Other": "return 1"})).stderr == ""


@pytest.mark.slow
def test_a_hung_bots_lines_and_its_place_are_shown_however_much_its_rival_prints(project):
    bots = {
        "Hung": 'state.turn < 3 or [self.log.info(n) for n in "abc"] + [time.sleep(99)]; return 1',
        "Loud": '[print("noise", n) for n in range(2100)]; return 1',
    }
    shown = replay(run(project, bots, move_time=1)).stdout
    assert "  | Hung: a\n  | Hung: b\n  | Hung: c\n" in shown
    assert 'hung.py", line 6' in shown
    assert "Loud: (100 earlier lines are cut" in shown
    assert shown.count("Loud: noise") == 2000
    assert "Loud: noise 2099\n" in shown
