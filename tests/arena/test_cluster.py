"""A real Dask scheduler and workers on loopback, each started by Dask's own command."""

import contextlib
import json
import os
import platform
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import distributed
import lucky_games
import psutil
import pytest
from project import ENVIRONMENT
from racing import is_alive, wait_until

import battleboardz
from battleboardz.arena.cluster.node_client import NodeClient
from battleboardz.arena.storage.release import build

pytestmark = pytest.mark.slow

PATIENCE = "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    """Its processes work in a folder of their own, far from any project."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *arguments, **variables):
        log = self.folder / f"{len(self.processes)}.log"
        with log.open("w") as output:
            command = [sys.executable, "-P", "-m", "dask", *map(str, arguments), *LOOPBACK]
            how = {"cwd": self.folder, "env": ENVIRONMENT | variables, "stderr": subprocess.STDOUT}
            self.processes.append(psutil.Popen(command, stdout=output, **how))
        self.processes[-1].log = log
        return self.processes[-1]

    def worker(self, **variables):
        flags = "--nthreads", 1, "--no-nanny", "--local-directory", self.folder
        worker = self._start("worker", self.address, *flags, ON_CLUSTER="1", **variables)
        wait_until(lambda: "Registered to" in worker.log.read_text())
        return worker

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with contextlib.closing(Dask(tmp_path_factory.mktemp("dask"))) as cluster:
        cluster.workers = [cluster.worker(), cluster.worker()]
        yield cluster


def same_as_here(track, *flags, **how):
    """Whether a run on this machine alone gives the games that are in `out`."""
    track.race(*flags, "--out", "local", **how)
    return (track / "local/games.csv").read_bytes() == (track / "out/games.csv").read_bytes()


def test_bots_and_a_game_with_all_their_files_play_as_they_do_here(track, dask):
    rules = track.read("tiny_games.py").replace("Option(30,", "Option(rules.GOAL,")
    track.write("tiny_games.py", f"import rules\n{rules}")
    track.write("rules.py", "GOAL = int(open('go' + 'al.txt').read())")
    track.write("goal.txt", "25")
    track.write("bots/helpers.py", "STEPS = [1, 2, 'roll']")
    track.write("bots/tables/a.txt", "1")
    track.write("data/weights.txt", "2" * 5_000_000)
    track.write("tools/late.py", "SHIFT = 1")
    decide = """
        from tools import late
        tables = len(list(Path(__file__).parent.glob("tables/*")))
        weights = Path("data", "weights" + ".txt").read_bytes() if state.turn == 9 else b""
        return helpers.STEPS[(late.SHIFT + tables + len(weights) + self.rng.randrange(2)) % 3]
    """
    ann = track.bot("Ann", decide, top="import helpers", start="print('I am at', __file__)")
    track.write("js/step.json", '"2"')
    track.write("js/bot.js", """
        require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
          console.error("I am at", __filename);
          console.log(JSON.stringify({ id: JSON.parse(line).id, action: require("./step") }));
        });
    """)  # fmt: skip
    bots = ann, "Js=cmd:node js/bot.js", "Random"
    track.race(*bots, "--cluster", dask.address, games=10, workers=2)
    assert [game["fault"] for game in track.games] == [""] * 30
    places = set(re.findall(r"I am at (.*)", track.log))
    assert {Path(place).name for place in places} == {"ann.py", "bot.js"}
    assert all(Path(place).is_relative_to(dask.folder) for place in places)
    assert same_as_here(track, *bots, games=10)

    assert "Reused 30 games and played 0" in track.race(*bots, games=10).stderr
    track.write("data/weights.txt", "3" * 5_000_000)
    said = track.race(*bots, "--cluster", dask.address, games=10).stderr
    assert "played 20, because Ann changed (../data/weights.txt)" in said
    wait_until(lambda: not list(dask.folder.rglob("bbz-*")), 10)


def test_an_opening_is_the_same_there_as_here(track, dask):
    bots = track.bot("Ann", "return 2"), "Random", "--opening", 3
    track.race(*bots, "--cluster", dask.address, games=4)
    assert same_as_here(track, *bots, games=4)
    assert all(int(game["decisions"]) == int(game["turns"]) - 3 for game in track.games)


def test_luck_is_the_same_there_as_here(track, dask):
    shutil.copy(lucky_games.__file__, track / "race.py")
    words = [
        "compare",
        "race.py::Racer",
        "Random",
        "--game",
        "race.py",
        "--max-games",
        20,
        "--json",
    ]
    there, here = (
        json.loads(track.bbz(*words, *flags, status=1).stdout)
        for flags in (["--cluster", dask.address], ["--fresh", "--workers", 1])
    )
    assert there == here
    assert here["luck_factor"] > 1


@pytest.mark.parametrize("flags", [(), ("--isolate",)])
def test_files_found_by_looking_around_are_those_that_are_here(track, dask, flags):
    for number, age in [(1, 300), (2, 100), (3, 200)]:
        model = track.write(f"models/run{number}/deep/gen.{number}0", str(number))
        for path in (model, model.parent.parent):
            os.utime(path, (10**9 - age, 10**9 - age))
    (track / "models/empty").mkdir()
    (track / "best").symlink_to("models/run3")
    (track / "whole").symlink_to(track / "models/run1")
    track.write("early/a.1", "")
    start = """
        models = Path(__file__).parent.parent / "models"
        self.record(
            early=len(EARLY),
            exists=(models / f"run1/deep/gen.{5 * 2}").exists() + 2 * os.path.isdir("models/empty"),
            listed=len(os.listdir(models)),
            newest=int(max(models.rglob("gen.*"), key=os.path.getmtime).read_text()),
            newest_folder=int(max(models.glob("run*"), key=os.path.getmtime).name[-1]),
            link=int(Path("best").resolve().name[-1]),
            through_link=int(next(Path("whole/deep").iterdir()).read_text()),
        )
    """
    bot = track.bot("Ann", top="EARLY = list(Path('early').glob('*'))", start=start)
    said = track.race(bot, "Random", "--cluster", dask.address, *flags, workers=2).stderr
    assert "Warning" not in said
    assert {(row["key"], float(row["value"])) for row in track.rows("out/metrics.csv")} == {
        ("early", 1),
        ("exists", 3),
        ("listed", 4),
        ("newest", 2),
        ("newest_folder", 2),
        ("link", 3),
        ("through_link", 1),
    }


def test_a_bot_at_a_git_revision_sees_that_revision_s_files_there(track, dask):
    start = "self.record(level=int(next(Path('models').glob('gen*')).read_text()))"
    bot = track.bot("Ann", start=start)
    track.write("models/gen1", "1")
    git = "git", "-c", "user.name=a", "-c", "user.email=a@example.com"
    for command in (["init"], ["add", "."], ["commit", "-m", "first"]):
        track.run(*git, *command)
    track.write("models/gen1", "2")
    said = track.race(f"Old={bot}@HEAD", bot, "--cluster", dask.address).stderr
    assert "Warning" not in said
    levels = {(row["bot"], float(row["value"])) for row in track.rows("out/metrics.csv")}
    assert levels == {("Old", 1), ("Ann", 2)}


def test_a_class_from_a_script_plays_there_isolated(track, dask):
    track.python(f"""
        import battleboardz as bbz

        class Two(bbz.Ruler):
            def decide(self, state):
                return 2

        how = dict(bots=[Two, "Random"], game="tiny_games.py::Race", games=6, workers=1)
        there = bbz.tournament(cluster={dask.address!r}, isolate=True, **how)
        assert there.games == bbz.tournament(**how).games
    """)


def test_a_bot_that_hangs_or_crashes_there_forfeits_as_it_does_here(track, dask):
    hangs = track.bot("Hangs", "if state.turn == 3: sum(range(10**15))")
    quits = track.bot("Quits", "if state.turn == 3: os._exit(1)")
    flags = "Random", hangs, quits, "--format", "gauntlet", "--move-time", 0.1
    track.race(*flags, "--cluster", dask.address, workers=2)
    assert sum(bool(game["fault"]) for game in track.games) == 2
    assert same_as_here(track, *flags)


def test_a_bot_that_cannot_work_there_is_an_error_and_forfeits_nothing(track, dask):
    needy = track.bot("Needy", top="if 'ON_CLUSTER' in os.environ: import a_missing_package")
    error = track.race(needy, "Random", "--cluster", dask.address, status=3).stderr
    assert re.search("Error: Every worker .* cannot load Needy: .*a_missing_package", error)
    assert not track.stored()


def test_a_whole_path_that_is_missing_there_is_an_error(track, dask):
    """A shell makes the file once the bot has missed it, so that it is on this side only."""
    path = str(track / "far.txt")
    bot = track.bot("Far", start=f"try: open({path!r})\nexcept OSError: os.system('>{path}')")
    error = track.race(bot, "Random", "--cluster", dask.address, status=3).stderr
    assert "Far uses far.txt by its whole path" in error
    assert not track.stored()


def test_a_killed_run_leaves_nothing_running_there(track, dask):
    stuck = track.bot("Stuck", f"Path({str(track / 'pid')!r}).write_text(f'{{os.getpid()}} ')"
                      "; sum(range(10**15))")  # fmt: skip
    flags = "--move-time", "none", "--workers", 1, "--cluster", dask.address
    for number, status in [(signal.SIGINT, 130), (signal.SIGKILL, -9)]:
        track.write("pid", "")
        with track.started(stuck, "Random", *flags) as run:
            pid = int(wait_until(lambda: track.read("pid")))
            run.send_signal(number)
            assert run.wait(30) == status
            assert "Traceback" not in run.stderr.read()
        wait_until(lambda: not is_alive(pid), 5)  # noqa: B023


def test_a_killed_worker_s_games_are_played_elsewhere_and_count_once(track, dask):
    bots = track.bot("Ann", start="time.sleep(0.03 * ('ON_CLUSTER' in os.environ))"), "Random"
    victim = dask.workers.pop()
    with track.started(*bots, "--games", 200, "--cluster", dask.address) as run:
        family = wait_until(lambda: track.stored() and victim.children(recursive=True))
        victim.kill()
        assert run.wait(120) == 0
        assert "is gone. Its games are played elsewhere" in run.stderr.read()
    assert track.stored() == 200
    assert not any(is_alive(one.pid) for one in family)
    assert same_as_here(track, *bots, games=200)
    dask.workers.append(dask.worker())


def test_a_worker_can_retire_during_a_run_even_if_it_is_the_only_one(track, tmp_path_factory):
    with contextlib.closing(Dask(tmp_path_factory.mktemp("dask"))) as dask:
        worker, began = dask.worker(), track / "began"
        stuck = track.bot("Stuck", f"Path({str(began)!r}).touch(); time.sleep(1000)")
        flags = "--move-time", "none", "--cluster", dask.address
        with track.started(stuck, "Random", *flags) as run:
            wait_until(began.exists)
            family = worker.children(recursive=True)
            with distributed.Client(dask.address, set_as_default=False) as client:
                assert client.retire_workers(list(client.nthreads()), close_workers=True)
            assert any("has no workers. Waiting" in line for line in run.stderr)
            wait_until(lambda: not any(is_alive(one.pid) for one in family), 30)


def test_a_task_holds_nothing_that_a_scheduler_on_another_python_cannot_unpickle():
    client = Mock()
    client.run.return_value = {"there": platform.python_version_tuple()}
    client.submit.side_effect = StopIteration
    with pytest.raises(StopIteration):
        NodeClient(client, "there", None).open()
    function, *arguments = client.submit.call_args.args
    assert function.__module__ == "builtins"
    assert json.dumps(arguments)
    assert function(*arguments) == build()


def test_a_worker_with_other_rules_is_refused_and_a_late_one_joins(track, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    shutil.copytree(Path(battleboardz.__file__).parent, other / "battleboardz")
    for compiled in other.rglob("*.so"):
        compiled.unlink()
    with (other / "battleboardz/games/boardz/game.py").open("a") as rules:
        rules.write("\nBattleBoardz.rules_version += 1\n")
    with contextlib.closing(Dask(tmp_path_factory.mktemp("dask"))) as dask:
        flags = "Random", "Random", "--cluster", dask.address
        odd = dask.worker(PYTHONPATH=str(other))
        error = track.race(*flags, status=3).stderr
        assert re.search("Every worker .* refused.* needs the release and rules of", error)
        odd.kill()
        wait_until(lambda: "Remove worker" in dask.scheduler.log.read_text())
        with track.started(*flags, "--games", 10**7, **{PATIENCE: "5s"}) as run:
            assert any("has no workers. Waiting" in line for line in run.stderr)
            dask.worker()
            wait_until(track.stored)
            dask.scheduler.kill()
            assert run.wait(120) == 3
            said = run.stderr.read()
        assert "no longer answers. The games played are stored" in said
        assert "Traceback" not in said


def test_an_unreachable_scheduler_or_a_missing_extra_is_a_clear_error(track):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        patience = {PATIENCE: "1s"}
        error = track.race("Random", "Random", "--cluster", address, status=2, env=patience).stderr
        assert f"Error: Cannot reach a Dask scheduler at {address}" in error
        error += track.race("Random", "Random", "--cluster", "127.0.0.1:xx", status=2).stderr
        error += track.race("Random", "Random", "--cluster", f"tls://{address}", status=2).stderr
        assert "(no certificates are set)" in error
        assert "Traceback" not in error
        script = f"""
            import sys, battleboardz
            sys.modules["distributed"] = None
            battleboardz.tournament(["Random", "Random"], cluster={address!r})
        """
        assert 'pip install "battleboardz[cluster]"' in track.python(script, status=1).stderr
    assert not (track / "out").exists()
