"""Notebooks as students leave them."""

import traceback

import pytest
from hand_in import notebook, ruler, write

import battleboardz as bbz
from battleboardz.arena.loading.notebooks import compiled_cells
from battleboardz.core.errors import InputError

NEVER = "raise SystemExit('this is not to be run')"


def decision(*cells):
    """What the notebook's MyBot returns."""
    names = {"__name__": __name__}
    for code in compiled_cells(notebook(*cells).encode(), "hw.ipynb"):
        exec(code, names)
    return names["MyBot"].decide(None, None)


def test_magics_go_and_what_only_looks_like_one_stays():
    cells = (
        "%pip install battleboardz\n!ls \\\n  -l\nfiles = !ls\nRuler?",
        "%%bash\nexit 1",
        "%%time\nTEXT = '''\n%d left\n!\n'''\nif TEXT:\n    %cd ..\n    REST = (7\n % 4)",
        "%time FAST = 1 != 2",
        ruler(plays="TEXT, REST, FAST"),
    )
    assert decision(*cells) == ("\n%d left\n!\n", 3, True)


def test_trial_runs_plots_and_what_nothing_needs_are_not_run():
    cells = (
        "import battleboardz as bbz\nimport not_installed\nimport matplotlib.absent as plt",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "STEPS = [2]",
        ruler(plays="STEPS[0]"),
        "def trial(n):\n    return bbz.tournament([MyBot, 'Nobody'], games=n)",
        "result = trial(STEPS[0])\nSTEPS.append(result.games)\nplt.plot(STEPS)\nprint(STEPS[9])",
        "bot = MyBot()\nassert bot.decide(state) == 1\nSTEPS[9]",
        "for STEPS in ([5], [6]):\n    bbz.play('boardz', ['Nobody'])",
        f"if __name__ == '__main__':\n    STEPS = None\n{NEVER}",
        "this cell is a note, and not Python",
    )
    assert decision(*cells) == 2


def test_all_that_shapes_the_ruler_is_run():
    cells = (
        "from __future__ import annotations\nimport heapq, random\nfrom math import *",
        "TABLE, RULES, HEAP = {}, [], []\ndef rule(f):\n    RULES.append(f)",
        "@rule\ndef first(x: Unknown): pass",
        "def train():\n    global BEST\n    BEST = floor(2.5)\n    TABLE['a'] = 1\ntrain()",
        "alias = TABLE\nalias['b'] = 2\nheapq.heappush(HEAP, 4)",
        ruler(plays="0"),
        ruler(plays="TABLE, len(RULES), HEAP, BEST, MyBot.depth"),
        "MyBot.depth = 3",
    )
    assert decision(*cells) == ({"a": 1, "b": 2}, 1, [4], 2, 3)


def test_cells_that_write_modules_are_part_of_the_bot():
    cells = (
        "%%writefile helpers.py\ndef step():\n    return 2",
        "%%writefile bot.py\n"
        + ruler(plays="step(), own()", top="from helpers import step, step as own"),
        "from bot import MyBot\n!bbz check bot.py",
    )
    assert decision(*cells) == (2, 2)


def test_a_traceback_names_the_cell_and_shows_its_line():
    with pytest.raises(ZeroDivisionError) as raised:
        decision("## Title", "%pip list", "%%time\n" + ruler(plays="1 / 0"))
    frame = traceback.extract_tb(raised.tb)[-1]
    assert (frame.filename, frame.lineno, frame.line) == ("hw.ipynb, cell 3", 7, "return 1 / 0")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (notebook("x = 1", ruler(plays="1 +")), r"hw\.ipynb, cell 2, line 6: SyntaxError"),
        (notebook("def f(:", ruler(plays="f()")), r"hw\.ipynb, cell 1, line 1: SyntaxError"),
        (notebook("\nW = {}[1]", ruler(plays="W")), r"hw\.ipynb, cell 1, line 2: KeyError"),
        (notebook(ruler())[:-9], "not a whole notebook"),
    ],
)
def test_an_error_leads_to_its_cell(tmp_path, text, words):
    write(tmp_path, {"hw.ipynb": text})
    with pytest.raises(InputError, match=words):
        bbz.play("boardz", [tmp_path / "hw.ipynb", "Random"])
