"""A bot that fails loses its own game, and nothing else happens."""

import re
import shlex

import pytest
from racing import Track

pytestmark = pytest.mark.slow

HOG = "self.hoard = [b'x' * 2**20 + b'y' for _ in range(600)]; time.sleep(60)"
SWALLOW = """
while True:
    try:
        while True: pass
    except BaseException: pass
"""
OUT_OF_TIME = "it ran out of move time in decide"
IN_DECIDE = {
    "Raises": ("1 / 0", "decide raised ZeroDivisionError: division by zero"),
    "Exits": ("sys.exit(4)", "decide raised SystemExit: 4"),
    "Interrupts": ("raise KeyboardInterrupt", "decide raised KeyboardInterrupt"),
    "Recurses": ("self.decide(state)", "decide raised RecursionError"),
    "Silent": ("return None", "decide returned None instead of an action"),
    "Illegal": ("return 7", "7 cannot be played: it is not among the legal actions"),
    "Reads": ("input()", "decide raised EOFError: EOF when reading a line"),
    "Swallows": (SWALLOW, OUT_OF_TIME),
    "LoopsInC": ("sum(range(10**15))", OUT_OF_TIME),
    "Sleeps": ("time.sleep(600)", OUT_OF_TIME),
    "Slow": (
        "end = time.process_time() + 0.25\nwhile time.process_time() < end: pass",
        OUT_OF_TIME,
    ),
    "Quits": ("os._exit(0)", "its process exited with status 0 in decide"),
    "Crashes": ("ctypes.string_at(0)", "its process crashed (SIGSEGV) in decide"),
    "Killed": ("os.kill(os.getpid(), 9)", "its process crashed (SIGKILL) in decide"),
    "Hogs": (HOG, "it used more than 100 MB of memory"),
}
LIMITS = ["--move-time", 0.2, "--memory", 100]


def in_seat_0(body, turn=5):
    """So that it fails in one of its two games."""
    lines = "".join(f"\n    {line}" for line in body.splitlines())
    return f"if state.turn == {turn}:{lines}"


def rogues(folder, *flags):
    track = Track(folder)
    for name, (body, _) in IN_DECIDE.items():
        track.bot(name, in_seat_0(body))
    track.done = track.race("Random", "bots", "--format", "gauntlet", *LIMITS, *flags, workers=2)
    return track


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return rogues(tmp_path_factory.mktemp("shared"))


@pytest.mark.parametrize("name", IN_DECIDE)
def test_a_fault_in_decide_forfeits_that_game_alone(shared, name):
    faults = {game["bot_1"]: (game["fault"], game) for game in shared.games_of(name)}
    fault, game = faults[name]
    assert fault == f"{name} forfeits in turn 5: {IN_DECIDE[name][1]}"
    assert (game["winner"], game["reason"], game["decisions"]) == ("Random", "forfeit", "4")
    assert faults["Random"][0] == ""


def test_isolated_bots_fail_in_the_same_words(shared, tmp_path):
    assert rogues(tmp_path, "--isolate").read("out/games.csv") == shared.read("out/games.csv")


def test_the_log_has_the_traceback_from_the_bot_s_own_frames(shared):
    entry = re.search(r"\[Raises, game g\w+, turn 5\].*?\n *ZeroDivisionError", shared.log, re.S)[0]
    assert re.findall(r'File ".*?(\w+\.py)"', entry) == ["raises.py"]


def test_the_log_shows_where_a_bot_was_stuck(shared):
    assert re.search(r'sleeps\.py", line \d+ in decide', shared.log)


def test_the_summary_s_command_opens_the_debugger_in_the_bot_s_frame(shared):
    command = re.search(r"Raises forfeits .*\n  Play it again: bbz (.*)", shared.done.stdout)[1]
    shown = shared.bbz(*shlex.split(command), stdin="p type(self).__name__, state.turn\nq\n").stdout
    assert "('Raises', 5)" in shown


@pytest.mark.parametrize("name", ["Sleeps", "Hogs"])
def test_a_game_that_ended_a_worker_can_be_replayed(shared, name):
    game = next(game for game in shared.games_of(name) if game["fault"])
    assert game["fault"] in shared.bbz("replay", "out", game["game_id"]).stdout


ELSEWHERE = {
    "Raises": ("1 / 0", "{} raised ZeroDivisionError"),
    "Hangs": ("time.sleep(600)", "it ran out of set-up time in {}"),
    "Quits": ("os._exit(9)", "its process exited with status 9 in {}"),
    "Hogs": (HOG, "it used more than 100 MB of memory"),
}


@pytest.mark.parametrize("method", ["__init__", "start", "finish"])
def test_a_fault_in_set_up_forfeits_and_one_in_finish_warns(track, method):
    for name, (body, _) in ELSEWHERE.items():
        track.bot(name, **{method.strip("_"): f"if self.seat == 0: {body}"})
    flags = "--format", "gauntlet", "--setup-time", 1, *LIMITS
    warnings = track.race("Random", "bots", *flags, workers=2).stderr
    for name, (_, cause) in ELSEWHERE.items():
        faults, cause = [game["fault"] for game in track.games_of(name)], cause.format(method)
        if method == "finish":
            assert faults == ["", ""]
            assert re.search(f"Warning: {name}, in game .*{cause}", warnings)
        else:
            assert faults[0] == ""
            assert faults[1].startswith(f"{name} forfeits in turn 1: {cause}")


def test_a_bot_that_always_fails_is_withdrawn_and_unrated(track):
    bots = track.bot("Stuck", "time.sleep(600)"), track.bot("Sound"), "Random"
    done = track.race(*bots, "--move-time", 0.1, games=2000, workers=2)
    assert "Stuck is withdrawn: it failed in its first 6 games (it ran out of" in done.stderr
    row = track.standings["Stuck"]
    assert (row["status"], row["elo"], row["games"]) == ("withdrawn", "", "6")
    assert len(track.games) == 2006


def test_a_bot_that_often_fails_stays(track):
    track.race(track.bot("Shaky", in_seat_0("1 / 0")), "Random", games=40)
    row = track.standings["Shaky"]
    assert (row["status"], row["forfeits"]) == ("ok", "20")


ON_IMPORT = {
    "raises": ("1 / 0", "ZeroDivisionError"),
    "garbled": ("def (", "SyntaxError"),
    "exits": ("sys.exit()", "SystemExit"),
    "hangs": ("time.sleep(600)", "its import took over the set-up time of 1 s"),
    "crashes": ("ctypes.string_at(0)", "its import crashed (SIGSEGV)"),
}


@pytest.mark.parametrize("name", ["raises", "hangs"])
def test_a_named_bot_that_fails_on_import_is_an_error_with_its_line(track, name):
    file = track.bot(name, top=ON_IMPORT[name][0])
    done = track.race(file, "Random", "--setup-time", 1, status=2)
    assert f"{file}, line 5: {ON_IMPORT[name][1]}" in done.stderr
    assert not (track / "out").exists()


def test_a_folder_s_bots_that_fail_on_import_get_rows(track):
    for name, (top, _) in ON_IMPORT.items():
        track.bot(name, top=top)
    track.bot("quits", top="os._exit(0)")
    track.bot("Sound")
    warnings = track.race("bots", "Random", "--setup-time", 1).stderr
    for name, (_, cause) in ON_IMPORT.items():
        assert f"Warning: Cannot load bots/{name}.py, line 5: {cause}" in warnings
    statuses = {name: row["status"] for name, row in track.standings.items()}
    broken = dict.fromkeys([*ON_IMPORT, "quits"], "load_error")
    assert statuses == {"Sound": "ok", "Random": "ok", **broken}


def test_bots_whose_imports_are_too_large_only_together_all_load(track):
    for name in ("Ann", "Bob", "Cy"):
        track.bot(name, top="MODEL = b'x' * 50 * 2**20; time.sleep(0.2)")
    track.race("bots", "--memory", 160)
    assert [(row["status"], row["forfeits"]) for row in track.standings.values()] == [
        ("ok", "0")
    ] * 3


@pytest.mark.parametrize("body", ["1 / 0", "time.sleep(600)", "os._exit(1)", HOG])
def test_one_bot_of_four_ranks_last_and_three_play_on(track, body):
    bad = track.bot("Bad", f"if state.turn > 8 and self.seat < 2: {body}")
    track.race(bad, "Random", "Random", "Random", "--players", 4, *LIMITS, games=4)
    failed = [game for game in track.games if game["fault"]]
    assert len(failed) == 2
    for game in failed:
        seats = {game[f"bot_{seat}"]: seat for seat in range(1, 5)}
        ranks = {name: int(game[f"rank_{seat}"]) for name, seat in seats.items()}
        assert re.fullmatch(r"Bad forfeits [^;]*", game["fault"])
        assert ranks.pop("Bad") == 4
        assert max(ranks.values()) < 4
        assert game["reason"] == "goal"
        assert int(game["decisions"]) > 50
