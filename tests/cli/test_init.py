"""`bbz init`: what it writes works at once, with the commands that it prints."""

import shlex
import shutil
import sys

import pytest
from project import REPOSITORY, Project

from battleboardz.games import game_ids

SHORT = {"battlefield": ["--set", "rounds=20"], "commander": ["--set", "max_rounds=4"]}


@pytest.mark.slow
@pytest.mark.parametrize("game", [*game_ids(), "tiny_games.py::Tricks"])
def test_the_three_commands_that_it_prints_work(project, game):
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project.folder)
    folder = "." if game == "boardz" else "new one"
    output = project.bbz("init", folder, "--game", game).stdout
    *cd, tournament, check, test = map(shlex.split, output.partition("Next:\n")[2].splitlines())
    assert cd == ([] if folder == "." else [["cd", folder]])

    new, few = Project(project / folder), ["--games", "2", *SHORT.get(game, [])]
    new.bbz(*tournament[1:], *few, "--workers", "1", "--strict", "--fail-on-forfeit")
    assert "MyBot" in [row["bot"] for row in new.rows("results/my_bot/standings.csv")]
    assert new.bbz(*check[1:], *few).stdout.endswith("MyBot passes.\n")
    assert "2 passed" in new.run(sys.executable, "-P", "-m", *test).stdout


def test_it_overwrites_nothing_and_a_name_makes_room(project):
    project.write("tournaments/my_bot.toml", "# mine")
    assert "my_bot.toml" in project.bbz("init", status=2).stderr
    assert project.read("tournaments/my_bot.toml") == "# mine"
    assert not (project / "bots").exists()

    project.bbz("init", "--name", "DeepBlue2")
    assert "class DeepBlue2(Ruler):" in project.read("bots/deep_blue2.py")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", "sqares"], "Did you mean 'squares'?"),
        (["--name", "my bot"], "such as MyBot"),
        (["--name", "Greedy"], "try MyGreedy"),
        (["--name", "Move"], "try MyMove"),
        (["--name", "Queue"], "try MyQueue"),
        (["file"], "Cannot make the folder file"),
    ],
)
def test_wrong_input_is_named_and_nothing_is_written(project, arguments, message):
    project.write("file", "")
    assert message in project.bbz("init", *arguments, status=2).stderr
    assert [path.name for path in project.folder.iterdir()] == ["file"]
