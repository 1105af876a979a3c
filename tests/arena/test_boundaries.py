"""What a sandboxed bot is shown, and how that is laid out. None of these starts a process."""

import sys
from pathlib import Path

import pytest
from msgspec import structs

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.bot_files import file_origin
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.boundaries import Boundaries
from battleboardz.arena.loading.importer import ImportResult, LoadedBot
from battleboardz.arena.loading.programs import program_entrant
from battleboardz.core.errors import InputError
from battleboardz.games import builtin_game
from battleboardz.model.entrants import Confinement, Entrant, Origin
from battleboardz.model.seeds import short_seed_warning

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is Linux's")

BOT = "from battleboardz import Ruler\nclass Bot(Ruler): ...\n"


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project.folder)


def seen(bots, origin, warnings=None):
    warn = (lambda text: None) if warnings is None else warnings.append
    boundaries = Boundaries(Origin("builtin"), bots, [Path("out")], warn)
    origin = file_origin(Path(origin)) if isinstance(origin, str) else origin
    shown = boundaries.confined(origin)[0].sandbox.shown
    return [str(Path(one).relative_to(Path.cwd())) for one in shown]


def test_a_folder_is_shown_whole_only_to_a_bot_that_has_it_to_itself(project):
    for file in ("ann/bot.py", "two/a.py", "two/b.py", "mixed/bot.py", "here.py"):
        project.write(file, BOT)
    project.write("mixed/rival.sh", "")
    assert seen(["ann/bot.py"], "ann/bot.py") == ["ann"]
    assert seen(["two/a.py"], "two/a.py") == ["two/a.py"]
    assert seen(["here.py"], "here.py") == ["here.py"]
    assert seen(["mixed/bot.py", "cmd:sh mixed/rival.sh"], "mixed/bot.py") == ["mixed/bot.py"]


def test_a_file_that_two_bots_name_is_shown_to_neither(project):
    project.write("class/ann.py", f"{BOT}open('book.json'); open('ann.txt')")
    project.write("class/eve.py", f"{BOT}import ann; open('book.json'); open('bobs.json')")
    for file in ("book.json", "ann.txt", "bob/bobs.json"):
        project.write(f"class/{file}", "")
    project.write("class/bob/bot.py", BOT)
    warnings = []
    assert seen(["class"], "class/eve.py", warnings) == ["class/eve.py"]
    assert seen(["class"], "class/ann.py") == ["class/ann.py", "class/ann.txt"]
    assert "Several bots name class/book.json" in warnings[0]


def test_naming_a_tournament_file_or_a_result_does_not_show_it(project):
    project.write("eve.py", f"{BOT}# cup.toml games.csv notes.txt")
    project.write("cup.toml", "seed = 5")
    project.write("out/games.csv", "")
    project.write("notes.txt", "")
    assert seen(["eve.py"], "eve.py") == ["eve.py", "notes.txt"]


def test_a_submission_sees_its_folder_whatever_its_command_or_its_links_say(project):
    secret = project.write("secret.py", BOT)
    home = project.write("class/eve/bot.toml", "").parent
    program = Origin("cmd", f"cat {secret}", folders=(str(home),), home=str(home))
    assert seen(["class"], program) == ["class/eve"]
    (home / "bot.py").symlink_to(secret)
    with pytest.raises(InputError, match="leads out of its folder"):
        seen(["class"], structs.replace(file_origin(home / "bot.py"), home=str(home)))


def test_bots_of_one_archive_that_is_no_class_are_kept_apart(project):
    files = [project.write(f"unpacked/{name}/bot.py", BOT) for name in ("ann", "bob")]
    bots = [structs.replace(file_origin(one), home=str(project / "unpacked")) for one in files]
    boundaries = Boundaries(Origin("builtin"), ["all.zip"])
    boundaries.keep_apart(bots)
    assert boundaries.confined(bots[0])[0].sandbox.shown == (str(files[0].parent),)


def test_a_program_sees_what_the_organisers_command_names(project):
    for file in ("js/bot.js", "js/data.json", "loose.js", "other.js"):
        project.write(file, "")
    bots = ["cmd:sh js/bot.js", "cmd:sh loose.js"]
    origins = [program_entrant(parse(bot)).origin for bot in bots]
    assert [seen(bots, origin) for origin in origins] == [["js"], ["loose.js"]]


def test_the_fingerprint_is_all_that_is_shown_and_follows_no_link(project):
    def fingerprint():
        return Boundaries(Origin("builtin"), [file]).confined(file_origin(file))[1]

    file, target = project.write("ann/bot.py", BOT), project.write("grades.csv", "A")
    (project / "ann/link").symlink_to(target)
    first = fingerprint()
    target.write_text("B")
    assert fingerprint() == first
    project.write("ann/data/unread.txt", "")
    assert fingerprint().keys() - first.keys() == {"data/unread.txt"}


def test_a_module_that_the_sandbox_names_is_read_only_if_it_is_shown(project):
    from battleboardz.arena.proxies.sandboxed_import import _checked

    file, secret = project.write("ann/bot.py", BOT), project.write("secret.py", "marks = 1")
    project.write("ann/out/old.py", "")
    (project / "ann/link.py").symlink_to(secret)
    sandbox = Confinement((str(file.parent),), (str(project / "ann/out"),))
    names = ["bot.py", "../secret.py", str(secret), "link.py", "out/old.py", "\0"]
    said = ImportResult(sources=dict.fromkeys(names, b"forged"), files={str(secret): "x"})
    checked = _checked(said, structs.replace(file_origin(file), sandbox=sandbox))
    assert (checked.sources, checked.files) == ({"bot.py": BOT.encode()}, {})


def test_no_other_process_imports_a_sandboxed_bot(project):
    file = project.write("ann/bot.py", f"{BOT}open('ran', 'w')")
    origin = structs.replace(file_origin(file), member="Bot", sandbox=Confinement())
    with pytest.raises(RunError, match="is sandboxed"):
        LoadedBot(Entrant("Ann", origin, ""), builtin_game("boardz")()).make()
    assert not (project / "ran").exists()


def test_each_mount_differs_from_what_is_around_it():
    from battleboardz.arena.processes.sandbox.mounts import layers

    shown = ["/usr/lib", "/usr/lib/python", "/usr/lib/contest/out/ann"]
    hidden = ["/home/teacher", "/usr/lib/contest", "/usr/lib/contest/out"]
    found = layers(set(map(Path, shown)), set(map(Path, hidden)))
    assert [(str(path), is_shown) for path, is_shown in found] == [
        ("/usr/lib", True),
        ("/usr/lib/contest", False),
        ("/usr/lib/contest/out/ann", True),
    ]


def test_a_seed_of_fewer_than_15_digits_gets_a_warning():
    assert "secrets" in short_seed_warning(10**14 - 1)
    assert not short_seed_warning(10**14)


def test_a_path_too_long_to_mount_is_its_own_bots_fault(project):
    project.write("ann/bot.py", BOT)
    project.write("ann/" + f"{'a' * 200}/" * 5 + ".git/HEAD", "")
    with pytest.raises(InputError, match="a path of over 1,000 bytes"):
        seen(["ann/bot.py"], "ann/bot.py")


def test_a_students_link_hides_no_installed_module_from_the_class(project, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(project.folder.resolve()))
    project.write("class/ann/bot.py", BOT)
    project.write("class/eve/bot.py", BOT)
    module = project.write("lib/site-packages/helpful.py", BOT)
    (project / "class/eve/link.py").symlink_to(module)
    origin = file_origin(Path("class/ann/bot.py"))
    for bots, is_hidden in [(["class"], False), (["class", str(module)], True)]:
        sandbox = Boundaries(Origin("builtin"), bots).confined(origin)[0].sandbox
        assert (str(module.resolve()) in sandbox.hidden) == is_hidden
