"""A bot at a git revision sees the repository as it was, however it reaches a file."""

import os

import pytest

from battleboardz.arena.loading.git_revisions import at_revision
from battleboardz.arena.loading.observations import Observation
from battleboardz.arena.loading.revision_gaps import changed_game_files, whole_paths_named
from battleboardz.model.entrants import Entrant, Origin, Revision

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it makes links")


def commit(project, folder="."):
    git = "git", "-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.org"
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "all"]):
        project.run(*git, *words)


def test_the_copy_has_submodules_unexported_files_and_sound_links_even_in_a_hook(
    project, monkeypatch
):
    for name in ("repo/w.npy", "repo/lib/util.py", "outside.txt"):
        project.write(name, "old")
    project.write("repo/.gitattributes", "*.npy export-ignore")
    (project / "repo/whole").symlink_to(project / "repo/w.npy")
    (project / "repo/out").symlink_to("../outside.txt")
    commit(project, "repo/lib")
    commit(project, "repo")
    for name in ("repo/w.npy", "repo/lib/util.py"):
        project.write(name, "new")
    commit(project, "repo/lib")
    status = project.run("git", "-C", "repo", "status", "--short").stdout
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", str(project / "repo/.git"))
        hook.setenv("GIT_INDEX_FILE", ".git/index")
        copy, _ = at_revision(project / "repo", "HEAD")
    names = "w.npy", "lib/util.py", "whole", "out"
    assert [(copy / name).read_text() for name in names] == ["old"] * 4
    assert project.run("git", "-C", "repo", "status", "--short").stdout == status


ROUTES = {
    "relative": "int(open('n.txt').read())",
    "whole": "int(open(ROOT + '/n.txt').read())",
    "pathlib": "int(Path(ROOT, 'n.txt').read_text())",
    "listing": "len(list(Path(ROOT, 'many').glob('*')))",
    "exists": "1 + os.path.exists(ROOT + '/many/2')",
    "process": "int(subprocess.check_output(['cat', 'n.txt']))",
    "relative_path": "sys.path.insert(0, 'a') or __import__('in_a').N",
    "whole_path": "sys.path.insert(0, ROOT + '/b') or __import__('in_b').N",
    "pythonpath": "__import__('in_c').N",
    "editable": "__import__('in_d').N",
    "also_the_game_s": "__import__('in_c_too').N",
    "handed_to_the_game": "__import__('tiny_games').number(Path(__file__).parents[1] / 'n.txt')",
    "runpy": "__import__('runpy').run_path(ROOT + '/a/in_a.py')['N']",
}
EDITABLE = """
import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "in_d":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.append(Finder())
"""


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_no_route_leads_the_old_side_to_today_s_files(track, flags):
    def version(number):
        track.write("n.txt", str(number))
        track.write(f"many/{number}", "")
        for module in ("a/in_a", "b/in_b", "c/in_c", "c/in_c_too", "d/in_d", "late"):
            track.write(f"{module}.py", f"N = {number}")

    values = ", ".join(f"{route}={expression}" for route, expression in ROUTES.items())
    start = f"""
        self.record({values})
        os.path.exists("ignored.bin")
        try:
            self.record(unguarded=int(__import__("io").FileIO(ROOT + "/n.txt").read()))
        except Exception as error:
            print(error)
    """
    bot = track.bot("Ann", top=f"ROOT = {str(track.folder)!r}", start=start)
    track.write("c/sitecustomize.py", EDITABLE.format(str(track / "d/in_d.py")))
    todays = "\nimport in_c_too\nplain = Race.state_class._play\ndef checked(self, *move):\n"
    todays += "    assert open('n.txt').read() == str(__import__('late').N) == '2'\n"
    todays += "    plain(self, *move)\nRace.state_class._play = checked\n"
    todays += "def number(path): return int(open(path).read())\n"
    track.write("tiny_games.py", track.read("tiny_games.py") + todays)
    track.write(".gitignore", "*.bin\n__pycache__")
    track.write("ignored.bin", "")
    version(1)
    commit(track)
    version(2)
    done = track.race(bot, f"{bot}@HEAD", *flags, env={"PYTHONPATH": str(track / "c")})
    rows = track.rows("out/metrics.csv")
    seen = {(row["bot"], row["key"], float(row["value"])) for row in rows}
    today = {("Ann", route, 2) for route in [*ROUTES, "unguarded"]}
    assert seen == today | {("Ann(@HEAD)", route, 1) for route in ROUTES}
    assert not any(game["fault"] for game in track.games)
    assert "n.txt is today's file" in track.log
    assert "Ann(@HEAD) looked for ignored.bin, many/2, which git does not hold" in done.stderr
    assert "The game uses c/in_c_too.py" in done.stderr
    assert f"Ann(@HEAD) names {track.folder} by a whole path" in done.stderr


def test_only_what_has_changed_since_the_revision_is_warned_of(tmp_path):
    now, then = tmp_path / "repo", tmp_path / "copy"
    for root in (now, then):
        root.mkdir()
        (root / "same.bin").write_text("1")
        (root / "edited.bin").write_text(root.name)
    (now / "new.bin").write_text("1")
    revision = Revision(str(now), str(then), str(then))
    answers = {path.name: Observation(path.name).answer(now) for path in now.iterdir()}
    assert changed_game_files(revision, str(now), answers) == ["edited.bin"]
    source = f"load('{now}/same.bin', '{now}/edited.bin', '{now}-other/edited.bin')".encode()
    origin = Origin("file", sources={"ann.py": source})
    ann = Entrant("Ann", origin, "", params={"weights": f"{now}/new.bin"})
    assert whole_paths_named(ann, revision) == [f"{now}/edited.bin", f"{now}/new.bin"]
