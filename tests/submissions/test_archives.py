"""What course sites and students' machines put in archives, sound or not."""

import io
import stat
import struct
import tarfile
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hand_in import Reading, moodle, notebook, ruler, write, zipped

from battleboardz.arena.loading.submissions import unpacking
from battleboardz.core.errors import InputError

BOT = ruler()


def read(folder, archive, **flags):
    write(folder, {"week.zip": archive})
    return Reading(folder, "week.zip", **flags)


def files_of(entrant):
    home = Path(entrant.origin.home)
    return sorted(one.relative_to(home).as_posix() for one in home.rglob("*") if one.is_file())


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return data.getvalue()


def patched(archive, offset, value):
    """The zip of one file, with a field of its central header replaced."""
    at = archive.index(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


def test_moodle_names_lose_their_numbers_unless_two_students_share_one(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Inés Peña_11")
    students = {who: {"bot.py": BOT} for who in (decomposed, "Kim Ro_12", "Kim Ro_13")}
    assert read(tmp_path, moodle(students)).playing == ["Inés Peña", "Kim Ro (12)", "Kim Ro (13)"]


@pytest.mark.parametrize(
    "prefixes",
    [
        ("rokim_31_9001_", "ullo_LATE_32_9002_"),
        ("rokim_31_assignsubmission_file_", "ullo_32_assignsubmission_file_"),
        ("Task 3_rokim_attempt_2026-03-01-10-00-00_", "Task 3_ullo_attempt_2026-03-02-11-30-00_"),
    ],
)
def test_a_flat_export_gives_each_file_its_own_name_back(tmp_path, prefixes):
    kim, ullo = prefixes
    helped = ruler(plays="STEP", top="from helpers import STEP")
    files = {f"{kim}bot.py": helped, f"{kim}helpers.py": "STEP = 2", f"{ullo}bot.py": BOT}
    found = read(tmp_path, zipped(files))
    assert found.playing == ["rokim", "ullo"]
    assert files_of(found["rokim"]) == ["bot.py", "helpers.py"]
    # Whatever a file is called, it is its own student's, and the rest are read as before.
    odd = ["x_rokim_attempt_2026-03-01-10-00-00_bot.py", "rokim_31_assignsubmission_file_bot.py"]
    found = read(tmp_path, zipped(files | {ullo + name: "" for name in odd}))
    assert list(found) == found.playing == ["rokim", "ullo"]
    assert files_of(found["ullo"]) == sorted(["bot.py", *odd])


def test_the_count_that_canvas_adds_to_a_file_handed_in_again_is_dropped(tmp_path):
    files = {"rokim_31_9001_bot-2.py": BOT, "ullo_32_9_v.py": BOT, "ullo_32_8_v-1.py": "x = 1"}
    found = read(tmp_path, zipped(files))
    assert [files_of(one) for one in found.values()] == [["bot.py"], ["v-1.py", "v.py"]]


def test_a_zip_of_folders_is_a_class_only_with_name_by_folder(tmp_path):
    files = {
        "task-submissions/task-kim/src/bot.py": ruler("Swift"),
        "task-submissions/task-kim/.git/hooks/bot.py": BOT,
        "task-submissions/task-KIM/bot.py": ruler("Slow"),
        "task-submissions/empty/": "",
        "README.txt": "",
    }
    found = read(tmp_path, zipped(files), name_by="folder")
    assert (list(found), found.playing) == (["empty", "task-KIM", "task-kim"], list(found)[1:])
    assert sorted(read(tmp_path, zipped(files))) == ["Slow", "Swift"]


def test_one_students_project_is_not_taken_for_a_class(tmp_path):
    files = {"hw/src/bot.py": BOT, "hw/data/x.json": "1", "hw/tests/test_it.py": ""}
    assert list(read(tmp_path, zipped(files), name_by="folder")) == ["week"]


def test_what_systems_and_tools_add_is_left_out(tmp_path):
    inner = {
        "hw\\code\\bot.py": BOT,
        "__MACOSX/hw/code/._bot.py": "\0",
        "hw/.DS_Store": "\0",
        "hw/env/pyvenv.cfg": "",
        "hw/env/lib/site-packages/other.py": ruler("Other"),
        "hw/.ipynb_checkpoints/old.ipynb": notebook(BOT),
    }
    found = read(tmp_path, moodle({"Kim_1": {"hw.zip": zipped(inner)}}))
    assert files_of(found["Kim"]) == ["hw/code/bot.py"]


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "données.txt"), ("cp437", "größe.txt")])
def test_names_are_decoded_where_the_zip_does_not_say_how(tmp_path, encoding, name):
    raw = name.encode(encoding)
    archive = zipped({"bot.py": BOT, "x" * len(raw): "1"}).replace(b"x" * len(raw), raw)
    assert name in files_of(read(tmp_path, archive)["MyBot"])


def test_archives_are_opened_until_there_is_a_bot_and_the_rest_are_its_data(tmp_path):
    inner = zipped({"bot.py": BOT, "model.zip": zipped({"weights": "1"})})
    students = {
        "Kim_1": {"a.zip": zipped({"b.zip": inner}), "big.bin": "0"},
        "Lou_2": {"hw.tar.gz": tarred({"./hw/bot.py": BOT})},
    }
    found = read(tmp_path, moodle(students))
    assert files_of(found["Kim"]) == ["big.bin", "bot.py", "model.zip"]
    assert files_of(found["Lou"]) == ["hw/bot.py"]


def test_each_bad_submission_is_told_why_and_writes_nothing_outside(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 2**20)
    monkeypatch.setattr(unpacking, "MOST_FILES", 50)
    link = zipfile.ZipInfo("bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    write(tmp_path, {"private.py": BOT})
    sound, bomb, deep = zipped({"bot.py": BOT}), zipped({"bot.py": " " * 2**22}), BOT
    for _ in range(4):
        deep = zipped({"bot.py" if deep is BOT else "more.zip": deep})
    told = {
        "up": (zipped({"../../../escaped.py": BOT}), "leads outside the submission"),
        "back": (zipped({"a\\..\\..\\..\\escaped.py": BOT}), "leads outside the submission"),
        "whole": (zipped({f"{tmp_path}/escaped.py": BOT}), "leads outside the submission"),
        "drive": (zipped({"C:/escaped.py": BOT}), "leads outside the submission"),
        "tar": (tarred({"../../../escaped.py": BOT}), "leads outside the submission"),
        "link": (zipped({link: str(tmp_path / "private.py")}), "links are left out: bot.py"),
        "bomb": (bomb, "over the limit of 1 MB"),
        "liar": (patched(bomb, 24, struct.pack("<I", 10)), "bot.py is damaged"),
        "many": (zipped({f"{n}.txt": "" for n in range(60)}), "limit of 50 files"),
        "folders": (zipped({"a/" * 31 + "bot.py": BOT}), "deeper than the limit of 30"),
        "long": (zipped({f"{'a' * 99}/" * 5 + "bot.py": BOT}), "limit of 500 bytes"),
        "wordy": (zipped({"bot.toml": f"run = 'cat{' x' * 2000}'"}), "over 4,000 letters"),
        "nested": (deep, "deeper than the limit of 3"),
        "zips": (zipped({f"{n}.zip": sound for n in range(11)}), "limit of 10 archives"),
        "locked": (patched(sound, 8, b"\x01"), "needs a password"),
        "bzip": (zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2), "unusual method"),
        "cut": (sound[:-30], "hw.zip is damaged or incomplete"),
        "blank": (b"", "hw.zip is damaged or incomplete"),
        "rar": (b"Rar!\x1a\x07\x00", "RAR or 7-Zip"),
        "clash": (zipped({"bot.py": BOT, "bot.py/x": ""}), "both named bot.py"),
    }
    students = {f"{who}_1": {"hw.zip": data} for who, (data, _) in told.items()}
    found = read(tmp_path, moodle(students | {"sound_2": {"hw.zip": sound}}))
    assert found.playing == ["sound"]
    for who, (_, words) in told.items():
        assert words in found[who].error
        assert "Expected: a .py file" in found[who].error
    assert not list(tmp_path.parent.glob("escaped.py")) + list(tmp_path.rglob("escaped.py"))
    assert [one.name[:6] for one in (tmp_path / "kept").iterdir() if one.is_dir()] == ["sound-"]


def test_an_export_that_is_damaged_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"week\.zip is damaged or incomplete"):
        read(tmp_path, moodle({"Kim_1": {"bot.py": BOT}})[:-40])


def test_a_submission_keeps_its_place_until_it_changes_and_is_mended_if_altered(tmp_path):
    def week(plays):
        students = {"Kim_1": {"bot.py": BOT}, "Lou_2": {"bot.py": ruler(plays=plays)}}
        return {
            name: Path(one.origin.file) for name, one in read(tmp_path, moodle(students)).items()
        }

    first = week("1")
    first["Kim"].write_text("spoilt")
    second = week("2")
    assert (first["Kim"], first["Kim"].read_text()) == (second["Kim"], BOT)
    assert (first["Lou"].read_text(), second["Lou"].read_text()) == (BOT, ruler(plays="2"))


def test_a_path_into_an_archive_names_one_student_or_one_ruler(tmp_path):
    students = {"Kim Ro_1": {"a.py": ruler("A"), "b.py": ruler("B") + ruler("C")}}
    sources = [one.source for one in read(tmp_path, moodle(students)).values()]
    assert [Path(one).parts[:2] for one in sources] == [("week.zip", "Kim Ro")] * 3
    assert [Reading(tmp_path, one)["Kim Ro"].origin.member for one in sources] == ["A", "B", "C"]
    assert len(Reading(tmp_path, "week.zip/Kim Ro")) == 3
    with pytest.raises(InputError, match="Did you mean 'Kim Ro'"):
        Reading(tmp_path, "week.zip/Kim Roe")
