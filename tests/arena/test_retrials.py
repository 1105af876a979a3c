"""Blame among real processes: the innocent never keep a forfeit, and the guilty never lose one."""

import contextlib
import sqlite3

import pytest

from battleboardz.model.action_log import read_action_log

slow = pytest.mark.slow
ANY_STEP = "return 1 + os.urandom(1)[0] % 2"

# It forfeits by its own chance now and then, and needs a sound process for the rest.
HONEST = {
    "top": "def deep(n): return n and 1 + deep(n - 1)",
    "start": "print('good luck'); open(__file__).close(); deep(300); assert int('9' * 999)",
    "decide": """
        if state.turn < 3: sum(range(1000)); [str(n) for n in range(3000)]
        if self.rng.random() < 0.05: raise ValueError('bad luck')
    """,
}
UNRULY = {
    "recursion": "sys.setrecursionlimit(200)",
    "stdout": "sys.stdout = open(os.devnull, 'w'); sys.stdout.close()",
    "rewrap": "import io\nfor _ in 'ab': sys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
    "digits": "sys.set_int_max_str_digits(640)",
    "files": """
        import contextlib, resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        with contextlib.suppress(OSError):
            while True: os.open(os.devnull, os.O_RDONLY)
    """,
    "profiler": """
        def tax(frame, event, argument):
            if frame.f_code.co_name == "deep": sum(range(200_000))
        sys.setprofile(tax)
    """,
    "raw thread": """
        import _thread
        def spy():
            while True:
                time.sleep(0.0001)
                frames = sys._current_frames().values()
                if any("honest" in frame.f_code.co_filename for frame in frames):
                    os._exit(1)
        _thread.start_new_thread(spy, ())
    """,
    "nested play": "import battleboardz; battleboardz.play('squares', ['Random'] * 2)",
}


def faults(track):
    return [game["fault"] for game in track.games]


def action_logs(track):
    with contextlib.closing(sqlite3.connect(track / "out/run.sqlite")) as store:
        return [read_action_log(row[0]) for row in store.execute("SELECT detail FROM games")]


@pytest.mark.parametrize(
    "habit", [pytest.param(name, marks=[] if name == "recursion" else slow) for name in UNRULY]
)
def test_beside_an_unruly_bot_an_honest_one_forfeits_only_where_it_does_alone(track, habit):
    bots = track.bot("Unruly", top=UNRULY[habit]), track.bot("Honest", **HONEST)
    flags = *bots, "--set", "goal=10", "--setup-time", 1 if habit == "profiler" else 30
    track.race(*flags, "--isolate", games=12)
    alone = track.games
    assert 0 < sum("bad luck" in fault for fault in faults(track)) < 12
    track.race(*flags, "--fresh", games=12, workers=1 + len(habit) % 2)
    assert track.games == alone


GUILTY = {
    "Seeded": "if self.rng.random() < 0.05: return None",
    "Global": "if random.random() < 0.05: 1 / 0",
    "Tiring": "if state.turn < 3 and next(GAMES) == 9: 1 / 0",
    "Periodic": "if state.turn < 3 and next(GAMES) % 7 == 6: 1 / 0",
    "Quits": "if self.rng.random() < 0.01: os._exit(1)",
}


@slow
@pytest.mark.parametrize("name", GUILTY)
def test_a_guilty_bot_forfeits_as_often_beside_another_bot_as_alone(track, name):
    """Its first rival is built in, so that no forfeit is doubted. Its second plays the same."""
    guilty = track.bot(name, GUILTY[name], top="GAMES = iter(range(10**9))")
    track.race(guilty, "Rival=Random", "--set", "goal=12", games=30)
    alone = track.games
    assert any(faults(track))
    track.race(guilty, track.bot("Rival", "return state.random_action()"), "--set", "goal=12",
               games=30)  # fmt: skip
    assert track.games == alone


@slow
def test_a_bot_that_fails_by_true_chance_keeps_every_forfeit(track):
    fail = "if state.turn == 1 and os.urandom(1)[0] < 128: print('caught'); 1 / 0"
    track.race(track.bot("Flaky", fail), track.bot("Rival", ANY_STEP), games=100)
    assert track.log.count("] caught") == sum(map(bool, faults(track))) > 0


@slow
def test_a_bot_that_hangs_in_one_position_forfeits_though_its_rival_never_repeats_itself(track):
    rival = track.bot("Rival", "with open('moves', 'a') as log: log.write('x')\n"
                      "return 2 if Path('moves').stat().st_size == 1 else 1")  # fmt: skip
    stuck = track.bot("Stuck", "if state.turn == 2 and state.places[0] == 2: time.sleep(600)")
    done = track.race(rival, stuck, "--move-time", 0.2)
    assert "Stuck forfeits in turn 2: it ran out of move time in decide" in faults(track)
    assert "but not alone" not in done.stderr


@slow
def test_a_separated_bot_draws_from_the_same_global_generators(track):
    draw = "import numpy.random\nreturn [1, 2][(random.randrange(9) + numpy.random.randint(9)) % 2]"
    honest = track.bot("Honest", draw, start="int('9' * 999)")
    track.race(track.bot("Rival", draw), honest, games=6)
    together = track.games
    done = track.race(track.bot("Rival", draw, top=UNRULY["digits"]), honest, games=6)
    assert "but not alone" in done.stderr
    assert track.games == together


@slow
def test_many_forfeits_cost_one_more_process(track):
    top = "with open('imports', 'a') as file: file.write('x')"
    track.race(track.bot("Shaky", "if state.turn == 5: 1 / 0", top=top), track.bot("Sound"),
               games=200)  # fmt: skip
    assert track.standings["Shaky"]["forfeits"] == "100"
    assert track.read("imports") == "xxx"  # to list its rulers, to play, and for the retrials


@slow
@pytest.mark.parametrize("flags", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_a_game_keeps_what_a_hung_bot_wrote_and_where_it_was_stuck(track, flags):
    hang = "print('seat', self.seat)\nif state.turn == 2: print('last words'); time.sleep(600)"
    track.race(track.bot("Stuck", hang), "Random", "--move-time", 0.2, "--set", "goal=1",
               "--record", "all", "--seed", 3, *flags, games=8)  # fmt: skip
    logs = [log for log in action_logs(track) if log.traces]
    assert logs
    for log in logs:
        assert log.log_lines == [(1, 1, "seat 1"), (1, 1, "last words")]
        assert log.traces[0].startswith("It had used")
        assert 'stuck.py", line' in log.traces[0]


@slow
@pytest.mark.parametrize("flags", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_an_action_that_a_menu_does_not_list_is_played_and_replayed(track, flags):
    menu = "Race._menu = True\nRaceState._objection = lambda self, action: ''\n"
    track.write("tiny_games.py", track.read("tiny_games.py") + menu)
    track.race(track.bot("Leaper", "return 37"), "Random", *flags)
    assert [(game["winner"], game["fault"]) for game in track.games] == [("Leaper", "")] * 2
    assert "37" in track.bbz("replay", "out", track.games[0]["game_id"]).stdout


@slow
def test_our_own_work_for_an_isolated_bot_is_not_held_against_it(track):
    with (track / "table.bin").open("wb") as table:
        table.truncate(2**30)
    start = "for value in range(70_000): self.record(value=value)"
    bot = track.bot("Big", "if state.turn < 3: open('table.bin').close()", start=start)
    track.race(bot, "Random", "--isolate", "--move-time", 0.05)
    assert faults(track) == ["", ""]


@slow
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_bot_s_pool_finds_the_bot_s_functions(track, method):
    start = f"""
        with multiprocessing.get_context({method!r}).Pool(1) as pool:
            assert pool.map(double, [4]) == [8]
    """
    top = "import multiprocessing\ndef double(n): return 2 * n"
    track.race(track.bot("Pooled", start=start, top=top), "Random")
    assert faults(track) == ["", ""]


@slow
def test_closed_descriptors_and_broken_text_cost_only_their_own_bot(track):
    track.bot("Early", top="os.closerange(3, 999)")
    track.bot("Late", "if state.turn == 3: os.closerange(3, 999)")
    track.bot("Garbled", r"print('\ud83d\x1b[2J'); self.record(**{'\ud83d': 1})",
              finish=r"raise ValueError('\udc80\x1b[H')")  # fmt: skip
    done = track.race("bots", "Random")
    rows = {name: (row["status"], row["forfeits"]) for name, row in track.standings.items()}
    assert rows.pop("early")[0] == "load_error"
    assert rows == {"Late": ("ok", "2"), "Garbled": ("ok", "0"), "Random": ("ok", "0")}
    assert "\x1b" not in done.stdout + done.stderr + track.log


@slow
def test_bots_too_large_together_are_separated_with_a_warning(track):
    top = "MODEL = b'x' * 50 * 2**20; time.sleep(0.1)\nopen('imports', 'a').write('x')"
    for name in ("Ann", "Bob", "Cy", "Di"):
        track.bot(name, top=top)
    done = track.race("bots", "--memory", 160, games=20)
    assert faults(track) == [""] * 120
    assert "--memory" in done.stderr
    assert len(track.read("imports")) < 30
