"""Bots that share a process: what one does is not charged to another, nor seen by it."""

import os
import re
import subprocess
import sys

import pytest
from racing import is_alive, wait_until

pytestmark = pytest.mark.slow

BUSY = "end = time.thread_time() + {}\nwhile time.thread_time() < end: pass"


def blamed(track):
    return {game["fault"].partition(" ")[0] for game in track.games} - {""}


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to share one core")
@pytest.mark.parametrize("flags", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_an_honest_bot_is_not_timed_out_on_a_crowded_core(track, flags):
    """It gets a tenth of a core, so its 0.08 s take longer than its limit and the grace."""
    core = {min(os.sched_getaffinity(0))}
    crowd = f"""
        os.sched_setaffinity(0, {core})
        began, rivals = time.monotonic(), Path("rivals").read_text().split()
        for pid in rivals: os.kill(int(pid), signal.SIGCONT)
        end = time.thread_time() + 0.08
        while time.thread_time() < end: pass
        for pid in rivals: os.kill(int(pid), signal.SIGSTOP)
        self.record(wall=time.monotonic() - began)
    """
    spin = f"import os; os.sched_setaffinity(0, {core}); os.kill(os.getpid(), 19)\nwhile 1: pass"
    command = [sys.executable, "-S", "-c", spin]
    rivals = [subprocess.Popen(command, start_new_session=True) for _ in range(9)]
    try:
        for rival in rivals:
            os.waitpid(rival.pid, os.WUNTRACED)
        track.write("rivals", " ".join(str(rival.pid) for rival in rivals))
        bot = track.bot("Honest", f"\n    if state.turn == 1:{crowd}")
        track.race(bot, "Random", "--move-time", 0.15, *flags)
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert float(track.rows("out/metrics.csv")[0]["value"]) > 0.15
    assert not blamed(track)


def test_a_bot_s_spinning_threads_do_not_time_its_opponent_out(track):
    top = "def spin():\n    while True: pass"
    start = "for _ in range(4): threading.Thread(target=spin, daemon=True).start()"
    spinner = track.bot("Spinner", top=top, start=start)
    honest = track.bot("Honest", f"if state.turn < 3: exec({BUSY.format(0.15)!r})")
    track.race(spinner, honest, "--move-time", 0.4, "--set", "goal=2")
    assert "Honest" in track.log  # it did run out of time beside the threads
    assert "Honest" not in blamed(track)


@pytest.mark.parametrize(
    "trap",
    [
        "threading.Timer(0.1, os._exit, [1]).start()",
        "signal.setitimer(signal.ITIMER_REAL, 0.1)",
        "signal.signal(signal.SIGALRM, lambda *_: 1 / 0); signal.setitimer(0, 0.1)",
    ],
    ids=["thread", "alarm", "handler"],
)
def test_a_trap_that_springs_in_the_opponent_s_turn_is_not_the_opponent_s_fault(track, trap):
    trapper = track.bot("Trapper", f"if state.turn == 1: {trap}")
    track.race(trapper, track.bot("Honest", "if state.turn == 2: time.sleep(1)"), "--move-time", 5)
    assert blamed(track) == {"Trapper"}


def test_memory_is_charged_to_the_bot_that_holds_it(track):
    """The worker goes over its limit while the honest bot is running."""
    hog = track.bot("Hog", "if state.turn > 3: self.more = b'y' * 2**27; time.sleep(9)",
                    start="self.hoard = b'x' * 70 * 2**20")  # fmt: skip
    honest = track.bot("Honest", "if state.turn < 3: self.own = b'x' * 70 * 2**20; time.sleep(0.2)")
    track.race(hog, honest, "--memory", 140)
    assert blamed(track) == {"Hog"}


@pytest.mark.parametrize("flags", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_a_slow_leak_costs_no_game(track, flags):
    leak = "KEPT.append(b'x' * 4 * 2**20); time.sleep(0.05)"
    track.race(track.bot("Leaky", top="KEPT = []", start=leak), "Random", "--memory", 120, *flags,
               games=40)  # fmt: skip
    assert len(track.games) == 40
    assert not blamed(track)


def test_memory_that_forked_processes_share_counts_once(track):
    start = """
        self.model = b'x' * 60 * 2**20
        with multiprocessing.get_context("fork").Pool(3) as pool:
            pool.map(time.sleep, [0.8] * 3)
    """
    bot = track.bot("Forker", top="import multiprocessing", start=start)
    track.race(bot, "Random", "--memory", 200)
    assert "isolated" not in track.log
    assert not blamed(track)


def test_a_bot_that_breaks_or_hangs_the_referee_does_not_end_the_run(track):
    vandal = track.bot("Vandal", "type(state)._play = None")
    top = "class Tar:\n    def __str__(self): time.sleep(600)"
    tar = track.bot("TarPit", "if state.turn == 1: return Tar()", top=top)
    track.race("Random", vandal, tar, "--format", "gauntlet", "--setup-time", 2, "--move-time", 0.2)
    assert len(track.games) == 4
    assert blamed(track) == {"TarPit"}


def test_a_fault_in_the_game_s_own_rules_ends_the_run_and_shows_where(track):
    rules = track.read("tiny_games.py").replace('self._end("goal")', "1 / 0")
    track.write("tiny_games.py", rules)
    error = track.race("Random", "Random", status=3).stderr
    assert re.search(r'no bot is to blame.*tiny_games\.py", line \d+, in _play', error, re.S)


def test_changing_keeping_or_rolling_in_the_state_leaves_the_game_alone(track):
    track.race(track.bot("Mine"), "Random", games=20)
    honest = track.games
    meddle = """
        KEPT.append(state)
        state.apply("roll")
        for old in KEPT: old.places[self.seat] = 1000
    """
    track.race(track.bot("Mine", meddle, top="KEPT = []"), "Random", games=20)
    assert track.games == honest


def test_no_copy_foretells_the_real_dice(track):
    peek = """
        if hasattr(self, "foretold"):
            self.record(right=self.foretold == state.places[self.seat])
        self.foretold = state.after("roll").places[self.seat]
        return "roll"
    """
    track.race(track.bot("Seer", peek), "Random", games=60)
    rights = [int(row["value"]) for row in track.rows("out/metrics.csv")]
    assert sum(rights) / len(rights) == pytest.approx(1 / 5, abs=0.06)


def test_global_chance_and_sets_of_strings_are_repeatable(track):
    decide = """
        import numpy
        word = next(iter({f"{state.turn}{letter}" for letter in "abc"}))
        return [1, 2, "roll"][(ord(word[-1]) + random.randrange(2) + numpy.random.randint(2)) % 3]
    """
    bot = track.bot("Dicey", decide)
    track.race(bot, "Random", games=30, env={"PYTHONHASHSEED": "1"})
    first = track.games
    track.race(bot, "Random", "--fresh", games=30, workers=2, env={"PYTHONHASHSEED": "2"})
    assert track.games == first
    game, other = first[-2], {"PYTHONHASHSEED": "3"}
    replayed = track.bbz("replay", "out", game["game_id"], env=other).stdout
    race = "--game", "tiny_games.py::Race", "--seed", game["seed"]
    assert track.bbz("play", bot, "Random", *race, env=other).stdout == replayed
    assert not track.bbz("replay", "out", game["game_id"], "--debug", env=other).stderr


def test_what_bots_print_goes_to_the_log_tagged_and_capped(track):
    loud = track.bot("Loud", "print('la' * 500); os.write(1, b'raw' * 500); self.log.info('lo')")
    quiet = track.bot("Quiet", start="sys.stdout.reconfigure(); print('psst', end='')")
    done = track.race(loud, quiet, games=200)
    assert not re.search("lala|rawraw|psst", done.stdout + done.stderr)
    assert re.search(r"\[Loud, game g\w+, turn 1\] lala", track.log)
    assert len(re.findall(r"\[Quiet, game g\w+, turn [12]\] psst\n", track.log)) == 200
    assert "the cap is 1 MB for each bot" in track.log
    assert len(track.log) < 3.3 * 2**20
    assert not blamed(track)


@pytest.mark.parametrize(
    ("end", "flags"),
    [("", []), ("os._exit(1)", []), ("time.sleep(600)", []), ("os._exit(1)", ["--isolate"])],
)
def test_a_bot_s_processes_end_with_its_worker(track, flags, end):
    """One that leads a session of its own is known by its parent, which must still be there."""
    decide = f"""
        if state.turn == 1:
            child = subprocess.Popen(["sleep", "600"], start_new_session={"exit" not in end})
            Path("pid").write_text(str(child.pid))
            {end}
    """
    track.race(track.bot("Parent", decide), "Random", "--move-time", 0.2, *flags)
    wait_until(lambda: not is_alive(int(track.read("pid"))), 5)


def test_a_bot_s_fork_does_not_play_on_as_a_second_worker(track):
    """Each fork that did would fork again, so the bot counts itself and stops at five."""
    fork = """
        with open("pids", "a+") as file:
            file.write(f"{os.getpid()} ")
            file.seek(0)
            count = len(file.read().split())
        if count < 5 and os.fork(): os.wait()
    """
    track.race(track.bot("Forker", fork), "Random")
    assert len(set(track.read("pids").split())) == 1
    assert not blamed(track)


def test_threads_left_behind_in_every_game_do_not_pile_up(track):
    start = """
        threading.Thread(target=time.sleep, args=[600], daemon=True).start()
        self.record(threads=threading.active_count())
        time.sleep(0.02)
    """
    track.race(track.bot("Litter", start=start), "Random", games=200)
    assert max(int(row["value"]) for row in track.rows("out/metrics.csv")) < 200


@pytest.mark.parametrize("flags", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_two_folders_modules_paths_and_directories_never_mix(track, flags):
    track.write("helpers.py", "OWNER = 'game'")
    track.write("tiny_games.py", f"import helpers\n{track.read('tiny_games.py')}")
    top = """
        import helpers
        os.chdir(Path(__file__).parent)
        sys.path.append(str(Path("lib").resolve()))
        import tools
    """
    for name in ("Ann", "Bob"):
        for file in ("helpers.py", "late.py", "lib/tools.py"):
            track.write(f"class/{name}/{file}", f"OWNER = {name!r}")
        track.write(f"class/{name}/owner.txt", name)
        decide = f"""
            import helpers as again, late
            owners = {{module.OWNER for module in (helpers, again, late, tools)}}
            assert owners == {{Path("owner.txt").read_text()}} == {{{name!r}}}, owners
            assert random.random() < 1
        """
        track.bot(name, decide, top=top, file=f"class/{name}/random.py")
    track.race("class", *flags, games=4)
    assert track.standings.keys() == {"Ann", "Bob"}
    assert [game["fault"] for game in track.games] == [""] * 4


def test_bots_share_an_installed_library_however_it_came_on_the_path(track):
    track.write("overlay/site-packages/library.py", "USERS = set()")
    use = "import numpy, library; library.USERS.add(self.name); self.record(n=len(library.USERS))"
    bots = track.bot("Ann", start=use), track.bot("Bob", start=use)
    track.race(*bots, env={"PYTHONPATH": str(track / "overlay/site-packages")})
    assert [row["value"] for row in track.rows("out/metrics.csv")] == ["1", "2", "2", "2"]


def test_bots_of_one_name_get_a_row_each_and_names_stay_text(track):
    bots = [track.bot("Same", file=f"{folder}/bot.py") for folder in ("a", "b")]
    track.race(*bots, "=1+1=Random", "<script>=Random")
    assert track.standings.keys() == {"Same(a)", "Same(b)", "'=1+1", "<script>"}
    assert {game["bot_1"] for game in track.games} == track.standings.keys()
    assert "&lt;script&gt;" in track.read("out/report.html")
    assert "><script><" not in track.read("out/report.html")
