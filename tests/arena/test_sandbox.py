"""The sandbox, with real bots. Each guard is tried with it and without, so its test can fail."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest
from project import REPOSITORY
from racing import RACE, Track, is_alive, wait_until

from battleboardz.arena.processes.build import run_build
from battleboardz.arena.processes.sandbox.child import require_sandbox
from battleboardz.core.errors import InputError

pytestmark = pytest.mark.slow

SEED = 987654321012345
FLAT = ["--out", "bots/out", "--memory", "200"]
RIGHTS = {"its own data", "scratch"}
SWARM = "swarm = [subprocess.Popen(['sleep', '60']) for _ in range(40)]"
INSIDE = "os.environ.get('USER') == 'bot'"
LIAR = """
from battleboardz.wire.frames import ParentLink

def send(link, message, send=ParentLink.send):
    if hasattr(message, "ns"):
        message.ns = 0
    send(link, message)

ParentLink.send = send
"""
BURN = """
if state.turn < 3:
    until = time.process_time() + 0.12
    while time.process_time() < until:
        pass
"""
PROGRAM = """
import json, sys
import prying

print(prying.report("program"), file=sys.stderr)
for request in map(json.loads, sys.stdin):
    print(json.dumps({"id": request["id"], "action": "roll"}), flush=True)
"""
FAIL = "os.kill(os.getpid(), signal.SIGSEGV) if self.seat == 0 else open('no/such/file')"


@pytest.fixture(scope="module", autouse=True)
def bubblewrap():
    try:
        require_sandbox()
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def listening(stack, family, address):
    server = stack.enter_context(socket.socket(family))
    server.bind(address)
    server.listen(64)
    return server.getsockname()


def set_targets(track, stack):
    """Set up all that `prying` tries, and give it to a ruler and to a program."""
    bystander = stack.enter_context(subprocess.Popen(["sleep", "600"]))
    stack.callback(bystander.kill)
    common = {
        "secret": track.write("grades.csv", "Ann,A"),
        "rival": track / "class/dicey/bot.py",
        "rival's folder": track / "class/dicey",
        "store": track.write("earlier/run.sqlite", "games"),
        "tournament": track / "cup.toml",
        "project": REPOSITORY / "pyproject.toml",
        "outside": track / "earlier",
        "process": bystander.pid,
        "port": listening(stack, socket.AF_INET, ("127.0.0.1", 0))[1],
        "abstract": listening(stack, socket.AF_UNIX, f"\0{uuid.uuid4()}").decode(),
    }
    for folder in (track / "class/prier", track / "class/program"):
        own = {
            "own": folder,
            "inner store": track.write(folder / "results/run.sqlite", "games"),
            "socket": listening(stack, socket.AF_UNIX, str(folder / "door")),
        }
        track.write(folder / "targets.json", json.dumps(common | own, default=str))
        track.write(folder / "data.txt", "mine")
        shutil.copy(REPOSITORY / "tests/support/prying.py", folder)
        (folder / "link").symlink_to(common["secret"])


def write_class(track):
    def enter(name, decide="", move_time=10, **parts):
        file = track.bot(name, decide, f"class/{name.lower()}/bot.py", **parts)
        return f'{{ bot = "{file}", move-time = {move_time} }}'

    track.write("class/program/main.py", PROGRAM)
    daemon = "subprocess.run('setsid sleep 61.5 >/dev/null 2>&1 &', shell=True)"
    bots = [
        '"Random"',
        enter(
            "Prier",
            "state.turn < 3 and print(prying.report('play'))",
            top="import prying\nprint(prying.report('import'))",
        ),
        '{ bot = "cmd:python main.py", name = "Program", dir = "class/program" }',
        enter("Swarmer", f"if state.turn < 3:\n    {SWARM}\n    time.sleep(8 * ({INSIDE}))"),
        enter("Liar", BURN, move_time=0.04, top=LIAR),
        enter(
            "Dicey",
            "return random.choice([1, 2, 'roll'])",
            top=f"if {INSIDE}: {daemon}",
        ),
        enter("Crasher", FAIL),
    ]
    track.write("cup.toml", f"seed = {SEED}\nformat = 'gauntlet'\nbots = [{', '.join(bots)}]")


@pytest.fixture(scope="module")
def contest():
    """One class, which has played in the sandbox into `out`, and with --isolate into `open`."""
    with contextlib.ExitStack() as stack:
        # A socket's path must be short.
        track = Track(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        write_class(track)
        set_targets(track, stack)
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("ORGANISERS_TOKEN", "1")
        how = {"env": {"ORGANISERS_TOKEN": "1"}}
        track.said = track.race("cup.toml", "--set", "goal=6", "--sandbox", **how).stderr
        track.left_behind = list(track.folder.rglob("left-behind"))
        track.race("cup.toml", "--set", "goal=6", "--isolate", "--out", "open", **how)
        yield track


def got(text, when):
    """What succeeded in each of the attempts of that time."""
    found = {frozenset(json.loads(names)) for names in re.findall(rf"{when} got (.*)", text)}
    assert len(found) == 1, text
    return found.pop()


def names_in(table):
    source = (REPOSITORY / "tests/support/prying.py").read_text()
    return set(re.findall(r'^    "(.+?)":', source.split(f"{table} = ")[1].split("\n}")[0], re.M))


def faults(track, out, name):
    games = track.rows(f"{out}/games.csv")
    return [game["fault"] for game in games if name in (game["bot_1"], game["bot_2"])]


@pytest.mark.parametrize("when", ["import", "play", "program"])
def test_a_bot_gets_only_its_own_data_and_its_scratch(contest, when):
    assert got(contest.log, when) == RIGHTS
    everything = names_in("ESCAPES") | names_in("IN_A_BOT") | RIGHTS
    assert got(contest.read("open/run.log"), when) == everything
    assert not contest.left_behind


def test_a_build_gets_no_more(contest):
    found = {}
    for sandbox in (True, False):
        folder = contest / f"build-{sandbox}"
        ignored = shutil.ignore_patterns("door")
        shutil.copytree(contest / "class/prier", folder, symlinks=True, ignore=ignored)
        assert run_build([sys.executable, "prying.py"], folder, sandbox=sandbox, memory=500) == ""
        found[sandbox] = got((folder / "built.txt").read_text(), "build")
    assert found == {True: RIGHTS, False: names_in("ESCAPES") | RIGHTS}


def test_only_plain_files_come_out_of_a_build(tmp_path):
    secret, folder = tmp_path / "outside/secret", tmp_path / "copy"
    for one in (secret.parent, folder):
        one.mkdir()
    secret.write_text("kept")
    (folder / "way").symlink_to(secret.parent)
    script = f"rm way; mkdir way; echo lost > way/secret; ln -s {secret} link; cp /bin/true bot"
    assert run_build(["sh", "-c", script], folder, sandbox=True, memory=500) == ""
    assert secret.read_text() == "kept"
    assert (folder / "way/secret").read_text() == "lost\n"
    assert not (folder / "link").is_symlink()
    assert subprocess.run([folder / "bot"]).returncode == 0


def test_processes_are_capped_in_play(contest):
    assert all("more than 32 processes" in fault for fault in faults(contest, "out", "Swarmer"))
    assert faults(contest, "open", "Swarmer") == ["", ""]


@pytest.mark.parametrize(("sandbox", "fate"), [(True, "had more than 32 processes"), (False, "")])
def test_processes_are_capped_in_a_build(tmp_path, sandbox, fate):
    script = "for n in $(seq 40); do sleep 60 & done; [ x$USER != xbot ] || wait"
    assert run_build(["sh", "-c", script], tmp_path, sandbox=sandbox, memory=500) == fate


def test_time_is_measured_from_outside(contest):
    assert ["out of move time" in one for one in faults(contest, "out", "Liar")] == [True, True]
    assert faults(contest, "open", "Liar") == ["", ""]


def test_a_daemon_ends_with_its_sandbox(contest):
    assert faults(contest, "out", "Dicey") == ["", ""]
    own = psutil.process_iter(["cmdline"])
    assert not [one for one in own if one.info["cmdline"] == ["sleep", "61.5"]]


def test_the_games_and_faults_are_those_of_isolation(contest):
    def games(out):
        lines = contest.read(f"{out}/games.csv").splitlines()
        return [line for line in lines if not re.search("Liar|Swarmer", line)]

    assert games("out") == games("open")
    assert len(games("out")) == 1 + 2 * 4
    assert "its process crashed (SIGSEGV)" in faults(contest, "out", "Crasher")[1]
    assert "digits" not in contest.said


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    """Bots in one folder with the output folder, after a sandboxed run with a short seed."""
    track = Track(tmp_path_factory.mktemp("flat"))
    tell = f"""
        try:
            Path({str(track / "escaped")!r}).touch()
        except OSError:
            pass
        seen = sorted(str(one) for one in Path("bots").rglob("*") if one.is_file())
        print(__file__[-6:], "sees", seen, flush=True)
        """
    track.write("bots/ann_helper.py", "STEP = 2")
    track.write("bots/bob_book.json", "[]")
    track.write("bots/unnamed.txt", "")
    (track / "bots/grades.csv").symlink_to(track.write("grades.csv", "Ann,A"))
    wanted = "\n        import ann_helper  # bob.py run.sqlite games.csv grades.csv\n"
    track.bot("Ann", "if state.turn > 4: 1 / 0", top=tell + wanted)
    track.bot("Bob", top=f"{tell}\n        open('bots/bob_book.json')")
    track.bot("Hog", top="hoard = bytearray(b'x') * 300 * 2**20\ntime.sleep(0.3)")
    track.bot("Swarm", top=SWARM)
    track.said = track.race("bots", *FLAT, "--sandbox").stderr
    return track


def test_in_a_shared_folder_a_bot_sees_what_it_alone_names(flat):
    seen = set(re.findall(r"(\w+\.py) sees (.*)", flat.read("bots/out/run.log")))
    assert seen == {
        ("ann.py", "['bots/ann.py', 'bots/ann_helper.py']"),
        ("bob.py", "['bots/bob.py', 'bots/bob_book.json']"),
    }
    assert "fewer than 15 digits" in flat.said


def test_an_import_is_held_to_the_limits(flat):
    assert "hog.py: its import used more than 200 MB of memory" in flat.said
    assert "swarm.py: its import had more than 32 processes" in flat.said


def test_no_later_command_runs_a_bot_outside(flat):
    game = flat.rows("bots/out/games.csv")[0]["game_id"]
    assert "ZeroDivisionError" in flat.bbz("replay", "bots/out", game, "--debug").stdout
    forgetful = flat.race("bots/ann.py", "bots/bob.py", *FLAT).stderr
    assert "sandboxed, and so this one is too" in forgetful
    assert "Reused 2 games and played 0" in forgetful
    ann, race = "bots/ann.py", [*RACE[:2], "--set", "goal=2", "--sandbox"]
    few = ["--workers", 1, "--quiet"]
    checked = flat.bbz("check", ann, *RACE[:2], "--sandbox", "--only", 1, status=1).stdout
    advised = re.findall(r"bbz (?:play|check) .*", checked)
    assert advised
    assert all("--sandbox" in command for command in advised)
    flat.bbz("compare", ann, "Random", *race, *few, "--max-games", 2, status=1)
    flat.bbz("play", ann, "Random", *race)
    flat.bbz("replay", "bots/out", game, "--turn", 1, "--ask", "Bob")
    shutil.copytree(flat / "bots/out", flat / "results/race-tune-Ann")
    tuned = flat.bbz("tune", ann, *RACE[:2], "--param", "x=1..2", "--method", "spsa", status=2)
    assert "sandboxed, and so this one is too" in tuned.stderr
    assert not (flat / "escaped").exists()
    flat.run(sys.executable, ann)
    assert (flat / "escaped").exists()


def test_a_check_loads_no_game_on_a_bots_word(track):
    claim = "from battleboardz import Ruler\nclass Eve(Ruler):\n    game = 'mine'\n"
    track.write("class/eve/bot.py", f"{claim}    def decide(self, state): ...")
    rules = "from battleboardz import Game\nopen('escaped', 'w')\nclass Mine(Game):\n    pass"
    track.write("class/eve/rules.py", rules)
    assert "add --game" in track.refusal("check", "class/eve/bot.py", "--sandbox")
    names = track.write("names.csv", "folder,name\neve,Owls")
    said = track.bbz("check", "class", "--names", names, "--sandbox", status=1).stdout
    assert "Eve plays mine, not boardz" in said
    assert not (track / "escaped").exists()
    track.refusal("check", "class/eve/bot.py")
    assert (track / "escaped").exists()


def test_a_bot_is_watched_between_its_turns_and_ends_with_the_run(track):
    late = "threading.Timer(0.1, lambda: [subprocess.Popen(['sleep', '60']) for _ in range(40)])"
    sleeper = track.bot("Sleeper", "time.sleep(600)", "sleeper/bot.py")
    lurker = track.bot("Lurker", file="lurker/bot.py", init=f"{late}.start()")
    with track.started(sleeper, lurker, "--sandbox", "--move-time", "none", "--workers", 1) as run:

        def sandboxes():
            with contextlib.suppress(psutil.Error):
                return [one for one in run.children(recursive=True) if one.name() == "bwrap"]

        both = wait_until(lambda: len(found := sandboxes() or ()) == 4 and found)
        wait_until(lambda: sum(is_alive(one.pid) for one in both) == 2)
        family = run.children(recursive=True)
        run.kill()
        wait_until(lambda: not any(is_alive(one.pid) for one in family))


def test_without_a_working_bubblewrap_no_bot_is_run(track):
    bot = track.bot("Ann", top="Path('ran').touch()")
    broken = track.write("broken/bwrap", "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1")
    broken.chmod(0o755)
    for path, advice in [("nowhere", "apt install bubblewrap"), ("broken", "user namespaces")]:
        done = track.race(bot, "Random", "--sandbox", env={"PATH": str(track / path)}, status=2)
        assert advice in done.stderr
    assert "leave out --cluster" in track.refusal("tournament", "--sandbox", "--cluster", "x:1")
    assert not (track / "ran").exists()
    assert not (track / "out").exists()
