"""Signals at any moment, and output folders that cannot be used."""

import contextlib
import random
import signal
import sqlite3
import subprocess
import time

import psutil
import pytest
from project import BBZ, ENVIRONMENT
from racing import RACE, is_alive, wait_until

resource = pytest.importorskip("resource", reason="these tests need POSIX signals and limits")

pytestmark = pytest.mark.slow

HERE = "Path('here').touch()"


def ends_with_its_family(run, number):
    """Send the signal, and give what the run then says and how long its workers live on."""
    family, began = run.children(recursive=True), time.monotonic()
    run.send_signal(number)
    wait_until(lambda: not any(is_alive(one.pid) for one in family if "worker" in name(one)), 10)
    took, (_, said) = time.monotonic() - began, run.communicate(timeout=60)
    wait_until(lambda: not any(is_alive(one.pid) for one in family), 5)
    assert "Traceback" not in said
    return said, took


def name(process):
    with contextlib.suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_ten_million_games_writes_reports_and_says_how_to_go_on(track, number):
    bots = track.bot("Ann"), "Random"
    with track.started(*bots, "--games", 10**7, "--workers", 2) as run:
        wait_until(track.stored)
        said, took = ends_with_its_family(run, number)
    assert (run.returncode, took < 2) == (130, True)
    assert "Run the same command again" in said
    assert int(track.standings["Ann"]["games"]) == len(track.games) == track.stored() > 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    ("stage", "flags"), [("top", []), ("decide", []), ("decide", ["--isolate"])]
)
def test_a_signal_ends_everything_while_a_bot_hangs_with_no_limit(track, number, stage, flags):
    hang = f"subprocess.Popen(['sleep', '600'], start_new_session=True); {HERE}; sum(range(10**15))"
    limits = "--move-time", "none", "--setup-time", "none", "--workers", 1
    with track.started(track.bot("Stuck", **{stage: hang}), "Random", *limits, *flags) as run:
        wait_until((track / "here").exists)
        _, took = ends_with_its_family(run, number)
    assert run.returncode == (130 if number == signal.SIGINT else -9)
    assert took < (2 if number == signal.SIGINT else 5)


def test_a_signal_while_reports_are_written_leaves_whole_files_and_loses_no_game(track):
    rules = track.read("tiny_games.py").replace(
        "    def _scores(self):\n        return self.places",
        "    def _label(self, action):\n"
        "        import os, time\n"
        "        if 'STALL' in os.environ: open('here', 'w').close(); time.sleep(600)\n"
        "        return 'go'\n\n"
        "    def _scores(self):\n        return self.places",
    )
    track.write("tiny_games.py", rules)
    with track.started("Random", "Random", "--games", 10, STALL="1") as run:
        wait_until((track / "here").exists)
        said, _ = ends_with_its_family(run, signal.SIGINT)
    assert run.returncode == 130
    assert "The games played are stored" in said
    assert not list((track / "out").rglob("*.part"))
    assert "Reused 10 games and played 0" in track.race("Random", "Random", games=10).stderr


def test_a_signal_to_a_worker_costs_no_bot_a_game(track):
    wait = "if not Path('pid').exists(): Path('pid').write_text(f'{os.getpid()} '); time.sleep(600)"
    bots = track.bot("Ann", wait), "Random"
    with track.started(*bots, "--games", 2, "--workers", 1, "--move-time", 600) as run:
        pid = wait_until(lambda: (track / "pid").exists() and track.read("pid"))
        psutil.Process(int(pid)).terminate()
        assert run.wait(60) == 0
    assert [game["fault"] for game in track.games] == ["", ""]


def test_a_run_killed_at_20_random_moments_ends_as_an_unbroken_one(track):
    """Half are killed by the clock, at any stage; half just after they have stored more games."""
    nap = "time.sleep(float(os.environ.get('NAP', 0)))"
    shaky = track.bot("Shaky", "if state.turn > 9 and self.rng.random() < 0.01: 1 / 0")
    flags = track.bot("Ann", start=nap), shaky, "Random", "--games", 300, "--workers", 2
    chance, counts = random.Random(3), []
    for moment in range(20):
        before = track.stored()
        with track.started(*flags, NAP="0.05") as run:
            if moment % 2:
                wait_until(lambda: track.stored() > before)  # noqa: B023
            time.sleep(chance.uniform(0, 0.3 if moment % 2 else 1))
            ends_with_its_family(run, signal.SIGKILL)
        counts.append(track.stored())
    assert counts == sorted(counts)
    assert 0 < counts[-1] < 900
    assert f"Reused {counts[-1]} games" in track.bbz("tournament", *RACE, *flags).stderr
    track.bbz("tournament", *RACE, *flags, "--out", "whole", "--workers", 1)
    assert (track / "out/games.csv").read_bytes() == (track / "whole/games.csv").read_bytes()
    assert track.stored() == 900


def test_a_second_run_in_one_folder_is_refused(track):
    stuck = track.bot("Stuck", f"{HERE}; time.sleep(600)")
    with track.started(stuck, "Random", "--move-time", "none", "--workers", 1):
        wait_until((track / "here").exists)
        assert "Another run is using out" in track.race("Random", "Random", status=2).stderr
    track.race("Random", "Random")


def test_someone_else_s_folder_is_left_alone(track):
    track.write("out/games.csv", "mine")
    assert "files that no run of ours wrote" in track.race("Random", "Random", status=2).stderr
    assert [path.name for path in (track / "out").iterdir()] == ["games.csv"]
    assert track.read("out/games.csv") == "mine"


def sql(script):
    def spoil(path):
        with contextlib.closing(sqlite3.connect(path)) as store:
            store.executescript(script)

    return spoil


SPOILED = [
    (lambda path: path.write_bytes(b"not a database " * 99), "is damaged"),
    (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
    (sql("UPDATE games SET summary = x'c1'"), "is damaged"),
    (sql("UPDATE versions SET files = '[1]'"), "is damaged"),
    (sql("DROP TABLE seatings"), "is damaged"),
    (sql("PRAGMA application_id = 7; PRAGMA user_version = 9"), "is not a store of ours"),
    (sql("PRAGMA user_version = 2"), "written by a newer release"),
]


def test_a_damaged_or_newer_store_is_refused_and_kept_as_it_is(track):
    track.race("Random", "Random")
    path, games = track / "out/run.sqlite", track.games
    sound = path.read_bytes()
    for spoil, words in SPOILED:
        path.write_bytes(sound)
        spoil(path)
        spoiled = path.read_bytes()
        assert words in track.race("Random", "Random", status=2).stderr
        assert (path.read_bytes(), track.games) == (spoiled, games)
    path.rename(track / "moved.sqlite")  # as the message advises
    track.race("Random", "Random")


@pytest.mark.parametrize("first", [2, 2000], ids=["for a worker", "for the store"])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(track, first):
    """A limit on the size of files fails writes as a full disk does."""
    track.race("Random", "Random", games=first)
    games, room = track.games, (track / "out/run.sqlite").stat().st_size + 20_000
    done = subprocess.run(
        [*BBZ, "tournament", *RACE, "Random", "Random", "--games", "100000", "--workers", "1"],
        cwd=track.folder,
        env=ENVIRONMENT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 3
    assert "Is the disk full? The games stored so far are safe" in done.stderr
    assert track.games == games
    stored = track.stored()
    track.python("import battleboardz; battleboardz.load('out').games")
    assert f"Reused {stored:,} games" in track.race("Random", "Random", games=stored + 2).stderr
