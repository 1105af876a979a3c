"""A class's export in real runs: from week to week, and under `bbz check`."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from hand_in import moodle, notebook, ruler, write, zipped
from racing import Track
from tiny_games import Race

import battleboardz as bbz
from battleboardz.cli.init import starter_files

pytestmark = pytest.mark.slow

PROGRAM = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"id": json.loads(line)["id"], "action": "2"}), flush=True)
"""
PYTHON = Path(sys.executable).as_posix()
LISTING = ruler(plays="len(os.listdir('steps'))", top="import os")


def week(steps):
    build = f"{PYTHON} -m py_compile bot.py"
    return moodle(
        {
            "Kim_1": {
                "hw.zip": zipped({"hw/bot.py": LISTING} | {f"hw/steps/{n}": "" for n in steps})
            },
            "Lou_2": {"hw.ipynb": notebook("%pip list", ruler(plays="'roll'"))},
            "Max_3": {"bot.toml": f"build = '{build}'\nrun = '{PYTHON} bot.py'", "bot.py": PROGRAM},
            "Ned_4": {"essay.pdf": ""},
        }
    )


def test_the_next_week_plays_only_the_games_of_the_entry_that_changed(tmp_path):
    track = Track(tmp_path)
    write(tmp_path, {"week1.zip": week("a"), "week2.zip": week("ab")})
    track.race("week1.zip", "--label", "one")
    between = next(game for game in track.games_of("Kim") if game in track.games_of("Lou"))
    said = track.race("week2.zip").stderr
    assert "Reused 2 games and played 4, because Kim changed (steps)." in said
    assert [track.standings[name]["forfeits"] for name in ("Kim", "Lou", "Max")] == ["0"] * 3
    assert track.standings["Ned"]["status"] == "load_error"
    (tmp_path / "week1.zip").unlink()
    replayed = bbz.load(tmp_path / "out", label="one").replay(between["game_id"])
    assert {*map(str, replayed.actions)} == {"1", "roll"}


def test_a_check_of_a_class_gives_each_fault_and_likeness_under_its_name(tmp_path):
    starter = starter_files(Race(), "race", "Mine", tmp_path)["bots/mine.py"]
    write(
        tmp_path / "class",
        {
            "kim/bot.py": ruler("Swift", plays="2"),
            "lou/agent.py": "# All my own work\n" + ruler("Quick", plays="(2)"),
            "max/bot.py": ruler(plays="{}[0]"),
            "ned/bot.py": starter + "# to do\n",
            "oda/bot.py": "from battleboardz.rulers import Random as R\nclass Oda(R):\n name = 'O'",
            "pia/notes.txt": "",
        },
    )
    checked = bbz.check(tmp_path / "class", Race(goal=3), games=1)
    said = {(one.level, one.headline) for one in checked.findings}
    assert {
        ("ok", "kim: it passes"),
        ("note", "kim and lou are identical"),
        ("note", "ned: it is the untouched starter"),
        ("note", "oda: it is a bare subclass of the built-in Random"),
        ("FAIL", "pia: it cannot play"),
    } <= said
    assert sorted(text[:3] for level, text in said if level == "FAIL") == ["max", "pia"]
    assert sum("identical" in text or "bare" in text or "starter" in text for _, text in said) == 3
    assert not checked.passed
    assert str(checked).endswith("4 of 6 submissions passed.")


def test_a_students_fault_is_seen_again_with_the_students_own_data(tmp_path):
    track, failing = Track(tmp_path), ruler(plays="{}[WORD]", top="WORD = open('word.txt').read()")
    unrun = {} if sys.platform == "win32" else {"kim/\x1b[2J.ipynb": notebook(ruler())}
    files = {"kim/src/bot.py": failing, "kim/word.txt": "owl", "lou/bot.py": ruler()}
    write(tmp_path / "class", files | unrun)
    flags = ["--game", "tiny_games.py::Race", "--set", "goal=2", "--games", 1]
    said = track.bbz("check", "class", *flags, status=1).stdout
    assert "\x1b" not in said
    assert said.count("\\x1b[2J.ipynb is not run") == len(unrun)
    again = re.search("See it again: bbz (.*)", said)[1].replace("\\", "/")
    assert "KeyError: 'owl'" in track.bbz(*shlex.split(again), status=1).stdout


def test_the_fault_of_a_student_who_handed_in_an_archive_is_seen_again(tmp_path):
    track, failing = Track(tmp_path), ruler(plays="{}['owl']")
    files = {"kim.zip": zipped({"src/bot.py": failing}), "lou.zip": zipped({"bot.py": ruler()})}
    write(tmp_path / "class", files)
    flags = ["--game", "tiny_games.py::Race", "--set", "goal=2", "--games", 1]
    said = track.bbz("check", "class", *flags, status=1).stdout
    again = re.search("See it again: bbz (.*)", said)[1].replace("\\", "/")
    assert "KeyError: 'owl'" in track.bbz(*shlex.split(again)).stdout
