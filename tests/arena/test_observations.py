"""Whatever a bot learns from the disk is in its fingerprint, and little else is."""

import json
import os
import shutil
import sys
import types
from pathlib import Path

import psutil
import pytest
from project import REPOSITORY
from tiny_games import Race

import battleboardz as bbz
from battleboardz.arena.loading import observation_recorder
from battleboardz.arena.loading.digests import UNSTEADY
from battleboardz.arena.loading.importer import ruler_info
from battleboardz.arena.loading.observation_recorder import Observer
from battleboardz.arena.loading.observations import CONTENTS, KIND, NAMES, outdated

# The hooks cannot be taken out of a process again, so scripts that use them run in their own.
LISTENING = f"""
import importlib, json, os, random, sys, zipimport
from pathlib import Path
sys.path.append({str(REPOSITORY / "tests/support")!r})
import observing
from battleboardz.arena.loading.bot_files import file_origin
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.importer import import_here
from battleboardz.arena.loading.observations import outdated
IMPORT_HOOKS.listen()
os.makedirs("bots", exist_ok=True)

def load(top, name="bot"):
    '''What the bot's `learn()` gives in a new process, and its fingerprint.'''
    sys.path_importer_cache.clear()
    zipimport._zip_directory_cache.clear()
    path = Path("bots", name + ".py")
    path.write_text(top + "\\nimport battleboardz as b\\nclass B(b.Ruler): name = str(learn())")
    result = import_here(file_origin(path))
    assert not result.error, result.trace
    return result.rulers[0].name, result.files
"""


def listening(project, script):
    project.write("body.py", script)
    return json.loads(project.python(LISTENING + project.read("body.py")).stdout)


def test_a_fingerprint_ends_whenever_what_the_bot_learns_changes(project):
    script = """
        rng, report = random.Random(11), {}
        for way in observing.WAYS:
            value, files = load(observing.top_of(way), way)
            report[way] = counts = {"changes": 0, "missed": 0, "needless": 0}
            for step in range(12):
                observing.edit(".", way, rng.choice([0, 1, 2, 33]))
                holds = not outdated(files, "bots")
                before, (value, files) = value, load(observing.top_of(way), way)
                counts["changes"] += value != before
                counts["missed"] += holds and value != before
                Path(f"bots/{way}{step}.txt").touch()
                counts["needless"] += bool(outdated(files, "bots"))
        print(json.dumps(report))
    """
    for way, counts in listening(project, script).items():
        assert counts["changes"] >= 2, way
        assert (counts["missed"], counts["needless"]) == (0, 0), way


def test_what_a_bot_could_not_have_noticed_leaves_its_fingerprint_alone(project):
    for name in ("w.npy", "notes.txt"):
        project.write(f"bots/{name}", "1")
    script = """
        learns = {
            "walk": "[Path(d, f).is_file() for d, _, files in os.walk('.') for f in files]",
            "glob": "list(Path('bots').glob('*.npy')), glob.glob('bots/*.npy')",
            "exists": "Path('bots/notes.txt').exists()",
            "metadata": "importlib.metadata.entry_points(group='none')",
            "scratch": "[os.listdir(d.name) for d in [tempfile.TemporaryDirectory()]]",
            "cache": "os.path.exists('cache') or Path('cache').write_text('x')",
        }
        top = "import glob, importlib.metadata, os, tempfile\\nfrom pathlib import Path\\n"
        files = {way: load(f"{top}learn = lambda: ({learns[way]})", way)[1] for way in learns}
        Path("cache").rename("elsewhere")
        report = {"cache gone": outdated(files["cache"], "bots")}
        files["walk"] = load(f"{top}learn = lambda: ({learns['walk']})", "walk")[1]
        for name in ("results/race/run.sqlite", "bots/__pycache__/a.pyc"):
            Path(name).parent.mkdir(parents=True)
            Path(name).touch()
        Path("bots/notes.txt").write_text("edited")
        report["walk"] = outdated(files.pop("walk"), "bots")
        Path("elsewhere").rename("cache")
        Path("bots/other.py").touch()
        print(json.dumps(report | {way: outdated(files[way], "bots") for way in files}))
    """
    report = listening(project, script)
    assert {way: keys for way, keys in report.items() if keys} == {"cache gone": ["../cache"]}


def test_the_stand_ins_behave_as_the_real_functions_do(project):
    project.write("bots/tree/a.txt", "abc")
    script = """
        top = '''
        import os, pickle, shutil, stat
        def learn():
            status = os.stat(path="bots/tree/a.txt")
            assert isinstance(status, os.stat_result) and status == os.stat("bots/tree/a.txt")
            assert status[stat.ST_SIZE] == status.st_size == tuple(status)[6] == 3
            assert pickle.loads(pickle.dumps(status)).st_mtime_ns == status.st_mtime_ns
            assert pickle.loads(pickle.dumps(os.listdir)) is os.listdir
            with os.scandir("bots/tree") as entries:
                (entry,) = entries
            assert isinstance(entry, os.DirEntry) and open(entry).read() == "abc"
            assert os.listdir(b"bots/tree") == [b"a.txt"] and "bots" in os.listdir()
            shutil.copytree("bots/tree", "copy")
            assert os.stat("copy/a.txt").st_mtime_ns == status.st_mtime_ns
            shutil.rmtree("copy")
            return os.path.exists("copy")
        '''
        print(json.dumps(load(top)[0]))
    """
    assert listening(project, script) == "False"


def test_each_bot_has_its_own_helpers_whatever_finds_them_and_whatever_their_names(project):
    """The finder is such as an editable install adds."""
    project.write("elsewhere/shared/__init__.py", "V = 1")
    script = """
        class Finder:
            def find_spec(self, name, path=None, target=None):
                file = os.path.abspath("elsewhere/shared/__init__.py")
                if name == "shared":
                    return importlib.util.spec_from_file_location(name, file)
        sys.meta_path.append(Finder())
        report = []
        for value in (10, 20):
            Path("bots/_bot_helper.py").write_text(f"V = {value}")
            top = "import shared, _bot_helper\\nlearn = lambda: shared.V + _bot_helper.V"
            learned, files = load(top)
            report.append([learned, "../elsewhere/shared/__init__.py" in files])
        print(json.dumps(report))
    """
    assert listening(project, script) == [["11", True], ["21", True]]


def test_a_file_is_reported_again_once_it_is_edited(tmp_path):
    path, watching = tmp_path / "w.txt", Observer(str(tmp_path), {})
    answers = []
    for text in ("1", None, "22"):
        if text:
            path.write_text(text)
        watching.note(CONTENTS, str(path))
        answers.append(watching.new_answers())
    assert answers[1] == {}
    assert outdated(answers[0], tmp_path) == ["w.txt"]
    assert list(answers[2]) == ["w.txt"]
    assert not outdated(answers[2], tmp_path)


def test_a_file_that_is_edited_before_it_is_hashed_is_unsteady(tmp_path):
    path, watching = tmp_path / "w.txt", Observer(str(tmp_path), {})
    path.write_text("1")
    watching.note(CONTENTS, str(path))
    path.write_text("22")
    assert watching.new_answers() == {"w.txt": UNSTEADY}


def test_a_fingerprint_that_overflows_never_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(observation_recorder, "MOST_OBSERVATIONS", 3)
    for count, holds in [(3, True), (4, False)]:
        watching = Observer(str(tmp_path), {})
        for number in range(count):
            watching.note(KIND, str(tmp_path / str(number)))
        assert (not outdated(watching.new_answers(), tmp_path)) == holds


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8_can_be_sent_and_checked(tmp_path):
    path, watching = tmp_path / os.fsdecode(b"Jos\xe9"), Observer(str(tmp_path), {})
    path.write_text("1")
    watching.note(CONTENTS, str(path))
    watching.note(NAMES, str(tmp_path))
    files = json.loads(json.dumps(watching.new_answers(), ensure_ascii=False).encode())
    assert not outdated(files, tmp_path)
    path.write_text("2")
    assert outdated(files, tmp_path) == ["Jos\\udce9"]


def test_a_ruler_s_odd_attributes_become_plain_text_or_a_clear_error():
    def ruler(**attributes):
        return types.new_class("Odd", (bbz.Ruler,), {}, lambda names: names.update(attributes))

    info = ruler_info("Odd", ruler(name="Fire \ud83d\udd25 \ud83d"))
    assert info.name == "Fire 🔥 \\ud83d"
    with pytest.raises(TypeError, match=r"Odd\.game must be a game's id, its class or None, not 0"):
        ruler_info("Odd", ruler(game=0))


def test_play_imports_a_bot_s_file_once_and_lets_go_of_it(track, monkeypatch, capsys):
    monkeypatch.chdir(track.folder)
    bot = track.bot("Ann", top="print('imported')")
    for _ in range(2):
        bbz.play(Race, [bot, "Random"])
    assert capsys.readouterr().out.count("imported") == 2
    files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    assert str(track / bot) not in files


def test_a_package_with_c_code_is_loaded_once_and_is_in_each_of_its_users_fingerprints(project):
    compiled = Path(psutil._psplatform.cext.__file__)
    project.write("lib/fast/__init__.py", f"from . import {compiled.name.partition('.')[0]}")
    shutil.copy(compiled, project / "lib/fast")
    script = """
        top = "import sys\\nsys.path.append('lib')\\nimport fast\\nlearn = lambda: id(fast)"
        loaded = [load(top, "one"), load(top, "two"), load("learn = lambda: 0", "other")]
        Path("lib/fast/__init__.py").write_text("")
        ended = [bool(outdated(files, "bots")) for _, files in loaded]
        print(json.dumps([loaded[0][0] == loaded[1][0], ended]))
    """
    assert listening(project, script) == [True, [True, True, False]]


def test_a_bot_reads_a_plain_folder_s_files_with_importlib_resources(project):
    project.write("bots/data/w.txt", "7")
    script = """
        top = "from importlib.resources import files\\n"
        learned, files = load(top + "learn = (files('data') / 'w.txt').read_text")
        print(json.dumps([learned, "data/w.txt" in files]))
    """
    assert listening(project, script) == ["7", True]
