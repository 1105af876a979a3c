"""Entrants' names are untrusted, on a page and as a folder."""

import unicodedata

import pytest

from battleboardz.api.public_names import public_names
from battleboardz.model.entrants import Origin
from battleboardz.model.manifest import ManifestBot
from battleboardz.reports.site.folder_names import folder_names
from battleboardz.reports.site.own_folder import SITE, OwnFolder


def test_every_name_gets_a_folder_of_its_own_directly_inside_the_feedback():
    plain = ["Zoë Müller", "李 明", "O'Brien (2)", "ann"]
    odd = [
        "Ann",
        "..",
        ".",
        "../up",
        "/etc",
        "a\\b",
        "a/b",
        "NUL",
        "com1.txt",
        "dot.",
        "C:",
        "é" * 200,
    ]
    odd += [".bbz-feedback", unicodedata.normalize("NFD", plain[0])]
    folders = folder_names(plain + odd)
    assert [folders[name] for name in plain] == plain
    assert len({unicodedata.normalize("NFC", one).lower() for one in folders.values()}) == 18
    for folder in folders.values():
        assert not set(folder) & set('/\\:*?"<>|')
        assert folder == folder.strip(". ")
        assert len(folder.encode()) < 128
        assert folder.partition(".")[0].upper() not in ("NUL", "COM1")


def test_what_tells_two_bots_apart_is_public_unless_it_may_be_a_path_or_a_command():
    cases = [
        ("Net(depth=2,path=runs/a.pt)", {"depth": 2, "path": "runs/a.pt"}, "Net(depth=2)"),
        ("Net(path=weights)", {"path": "weights"}, "Net#2"),
        ("Net", {}, "Net"),
        ('bot(cmd:"node bot.js --key 1")', {}, "bot"),
        ("MCTS(explore=1.5)", {"explore": 1.5}, "MCTS(explore=1.5)"),
        ("Mine(alice)(final.py)#2", {}, "Mine(alice)(final)#2"),
        ("Ann Lee (no. 2)", {}, "Ann Lee (no. 2)"),
    ]
    bots = [ManifestBot(name, "", params, "ok") for name, params, _ in cases]
    assert public_names(bots) == {name: public for name, _, public in cases}


def test_a_students_own_names_for_files_and_classes_are_not_public():
    cases = [
        ("Owls(kim_ro.py)(KimsBot)", "kim/kim_ro.py", "Owls"),
        ("Owls(Kim Ro)", "kim/Kim Ro/bot.py", "Owls#2"),
        ("Team(A)", "lou/bot.py", "Team(A)"),
        ("Team(B)(max.py)", "max/max.py", "Team(B)"),
    ]
    bots = [
        ManifestBot(name, "", {}, "ok", origin=Origin("file", file, "KimsBot", home=file[:3]))
        for name, file, _ in cases
    ]
    assert public_names(bots) == {name: public for name, _, public in cases}


def test_a_site_touches_no_file_that_it_did_not_write(project):
    outside, own = project.write("notes.txt", "mine"), project.write("site/index.html", "mine")
    project.write(f"site/{SITE}", f"../notes.txt\n{outside}\n")
    site = OwnFolder(project / "site", SITE)
    with pytest.raises(ValueError, match="move it away"):
        site.write("index.html", "ours")
    site.remove_stale()
    assert outside.read_text() == own.read_text() == "mine"
