"""Which of a submission's files are run, from where, and under what name."""

import os
import sys
from pathlib import Path

import pytest
from hand_in import Reading, moodle, notebook, ruler, write

from battleboardz.arena.loading.submissions.contents import SubmissionFiles
from battleboardz.core.errors import InputError

BOT = ruler()
PYTHON = Path(sys.executable).as_posix()


def read(folder, students, **flags):
    write(folder, {"week.zip": moodle({f"{who}_1": files for who, files in students.items()})})
    return Reading(folder, "week.zip", **flags)


def test_rulers_are_found_through_any_chain_of_bases_without_running_anything(tmp_path):
    rulers = {
        "plain.py": "import battleboardz as b\nclass A(b.Ruler): pass",
        "renamed.py": "from battleboardz import Ruler as R\nBase = R\nclass A(Base): pass",
        "starred.py": "from battleboardz import *\nclass A(Ruler): pass",
        "builtin.py": "from battleboardz.rulers import MCTS\nclass MCTS(MCTS): pass",
        "pack/child.py": "from ..plain import A\nclass B(A): pass",
        "grandchild.py": "import pack\nclass C(pack.B): pass",
        "made.py": "import plain\nD = type('D', (plain.A,), {})",
        "course.py": "from not_installed import Base\nclass A(Base):\n def decide(s, x): pass",
        "forgot.py": "class A(Ruler): pass",
        "broken.py": "class A(Ruler)\n pass",
    }
    others = {
        "pack/__init__.py": "from .child import B",
        "train.py": "from plain import A\nimport torch\nclass Net(torch.nn.Module): pass",
        "game.py": "from battleboardz import Game\nclass G(Game): pass",
        "advice.py": "import abc\nclass Adviser(abc.ABC):\n def decide(s): pass",
        "circle.py": "from circle import B as C\nclass B(C): pass",
        "endless.py": "a = a.b\na = a.c\nclass B(a): pass",
        "notes.py": "print 'not Python 3'",
        "test_bot.py": BOT,
    }
    write(tmp_path, {name: "raise SystemExit\n" + text for name, text in (rulers | others).items()})
    contents = SubmissionFiles(tmp_path, is_strict=True)
    assert sorted(map(contents.name, contents.ruler_files())) == sorted(rulers)


def test_a_stray_script_is_not_run_in_a_zip_or_in_a_students_folder(tmp_path):
    files = {"bot.py": BOT, "train.py": f"open({str(tmp_path / 'ran')!r}, 'w').close()"}
    write(tmp_path / "class/kim", files)
    assert read(tmp_path, {"kim": files}).playing == ["kim"]
    assert Reading(tmp_path, "class", name_by="folder").playing == ["kim"]
    assert not (tmp_path / "ran").exists()
    Reading(tmp_path, "class")  # in a plain folder of bots, any file may make a ruler
    assert (tmp_path / "ran").exists()


def test_in_a_plain_class_a_ruler_that_only_running_shows_still_plays(tmp_path):
    made = "import base\n\nclass MyBot(base.make()):\n    pass\n"
    maker = "import importlib\nmake = lambda: importlib.import_module('battleboardz.rulers').Random"
    write(tmp_path / "class/kim", {"bot.py": made, "base.py": maker})
    assert Reading(tmp_path, "class", name_by="folder").playing == ["kim"]


def test_one_that_cannot_play_is_told_what_was_found_and_what_was_expected(tmp_path):
    students = {
        "java": {"Bot.java": "", "bot.py.txt": BOT},
        "typo": {"src/bot.py": BOT.replace("state):", "state)")},
        "crowd": {"bot.py": "".join(ruler(f"V{n}") for n in range(21))},
        "other": {"bot.py": BOT + "    game = 'squares'\n"},
    }
    found = read(tmp_path, students)
    assert "Found: Bot.java, bot.py.txt.\nExpected: a .py file" in found["java"].error
    assert found["typo"].error.startswith(f"{Path('week.zip/typo/src/bot.py')}, line 5: Syntax")
    assert "MyBot plays squares, not race" in found["other"].error
    assert "more than the limit of 20 rulers" in found["crowd"].error
    assert not any("kept" in one.error for one in found.values())


def test_every_version_plays_unless_entry_picks_one(tmp_path):
    students = {
        "two": {"bot.py": BOT, "final.py": BOT, "old/bot.py": "raise SystemExit"},
        "package": {"hw/Bot.py": "from agent.core import MyBot", "hw/agent/core.py": BOT},
        "missing": {"mine.py": BOT},
        "tied": {"a/bot.py": BOT, "b/bot.py": BOT},
    }
    assert {"two(bot.py)", "two(final.py)", "package"} < {*read(tmp_path, students).playing}
    found = read(tmp_path, students, entry="bot.py")
    assert found.playing == ["package", "two"]
    assert "Found: mine.py.\nExpected: a file named bot.py" in found["missing"].error
    assert "it holds a/bot.py, b/bot.py" in found["tied"].error
    with pytest.raises(InputError, match="--entry is for a folder or a zip"):
        Reading(tmp_path, "Random", entry="bot.py")


def test_the_starter_and_a_notebook_give_way_to_a_ruler_of_the_students_own(tmp_path):
    from tiny_games import Race

    from battleboardz.cli.init import starter_files

    starter = starter_files(Race(), "race", "First", tmp_path)
    students = {"own": starter | {"x.py": BOT, "x.ipynb": notebook(ruler("N"))}, "idle": starter}
    found = read(tmp_path, students)
    assert {name: one.origin.member for name, one in found.items()} == {
        "idle": "First",
        "own": "MyBot",
    }
    assert any("x.ipynb is not run" in warning for warning in found.warnings)


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("w.txt", "hw/bots/w.txt"),
        ("bots/w.txt", "hw/bots/w.txt"),
        ("data/w.txt", "hw/data/w.txt"),
        ("../data/w.txt", "hw/data/w.txt"),
        ("Data\\W.txt", "hw/data/w.txt"),
    ],
)
def test_a_relative_path_leads_where_it_did_for_the_student(tmp_path, path, data):
    reads = ruler(top=f"import pathlib\nassert pathlib.Path({path!r}).read_text() == 'mine'")
    files = {"hw/bots/bot.py": reads, data: "mine"}
    assert read(tmp_path, {"kim": files}).playing == ["kim"]
    if "\\" not in path:
        write(tmp_path / "class/kim", files)
        assert Reading(tmp_path, "class", name_by="folder").playing == ["kim"]


def test_a_path_to_the_teachers_own_file_still_starts_from_the_teachers_folder(tmp_path):
    reads = ruler(top="import pathlib\nassert pathlib.Path('map.txt').read_text() == 'shared'")
    write(tmp_path, {"map.txt": "shared", "class/kim/bot.py": reads, "class/kim/map.txt": "old"})
    assert Reading(tmp_path, "class", name_by="folder").playing == ["kim"]
    assert read(tmp_path, {"kim": {"bot.py": reads}}).playing == ["kim"]


def test_a_source_that_windows_saved_is_read(tmp_path):
    source = (BOT + "    name = 'Größe'\n").replace("\n", "\r\n").encode("cp1252")
    write(tmp_path, {"bot.py": source})
    assert Reading(tmp_path, "bot.py").playing == ["Größe"]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the builds are lines for sh")
def test_a_program_is_built_once_and_in_a_copy(tmp_path):
    toml = f"build = 'echo x >> {tmp_path}/builds && cp source bot'\nrun = ['./bot', 'a b']"
    write(tmp_path / "class/kim", {"bot.toml": toml, "source": "1"})
    write(tmp_path / "class/lou", {"bot.toml": "build = 'echo no rule; exit 3'\nrun = './bot'"})
    first, again = (Reading(tmp_path, "class", name_by="folder") for _ in range(2))
    assert first["kim"] == again["kim"]
    assert (first["kim"].origin.where, (tmp_path / "builds").read_text()) == ("./bot 'a b'", "x\n")
    assert sorted(os.listdir(tmp_path / "class/kim")) == ["bot.toml", "source"]  # noqa: PTH208
    assert "status 3" in first["lou"].error
    assert "no rule" in first["lou"].error
    write(tmp_path / "class/kim", {"source": "2"})
    assert Reading(tmp_path, "class/kim")["kim"].files != first["kim"].files
    assert (tmp_path / "builds").read_text() == "x\nx\n"


def test_a_wrong_bot_toml_is_its_authors_fault_alone(tmp_path):
    told = {
        "run = ./bot": "is not valid TOML",
        "run = 'x'\nbuidl = 'make'": "Did you mean 'build'",
        "build = 'make'": "needs a command to run",
        "run = 3": "must be a command in quotes",
        "run = 'cd src && ./bot'": "no shell to obey &&",
        "run = './absent'": "runs ./absent, and there is no such program",
    }
    students = {str(n): {"bot.toml": text} for n, text in enumerate(told)}
    students["sound"] = {"hw/bot.toml": f'\ufeffRun = "{PYTHON} bot.py"\r\n', "hw/bot.py": ""}
    students["settings"] = {"bot.toml": "depth = 3", "bot.py": BOT}
    found = read(tmp_path, students)
    assert found.playing == ["settings", "sound"]
    for n, words in enumerate(told.values()):
        assert words in found[str(n)].error


def test_names_come_from_a_spreadsheet_by_folder_name_or_number(tmp_path):
    write(
        tmp_path,
        {"week.zip": moodle({f"{who}_{n}": {"b.py": BOT} for n, who in enumerate("abcd")})},
    )
    rows = "Our class\nName;Folder\nOwls;a_0_assignsubmission_file/\n\n'Bés';B\nCats;2\nElks;e\n"
    write(tmp_path, {"names.csv": rows.encode("cp1252")})
    found = Reading(tmp_path, "week.zip", names="names.csv")
    assert found.playing == ["Owls", "'Bés'", "Cats", "d"]
    assert found.warnings == [
        "names.csv has no row for d, shown as that.",
        "names.csv has no submission for e.",
    ]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("a,Owls\n", "needs a header with the columns folder and name"),
        ("folder,name\na,Owls\nb,Owls\n", "a, b cannot all be called Owls"),
        ("folder,name\na,Owls\na,Elks\n", "row 3: a has another name"),
        ("folder,name\na,Ro, Kim\n", "row 2 has more cells"),
        ("folder,name\na,\n", "row 2: give both"),
    ],
)
def test_a_names_file_that_could_mean_two_things_is_refused(tmp_path, rows, words):
    write(tmp_path, {"names.csv": rows})
    with pytest.raises(InputError, match=words):
        read(tmp_path, {"a": {"b.py": BOT}, "b": {"b.py": BOT}}, names="names.csv")
