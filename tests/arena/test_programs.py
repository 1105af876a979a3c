"""Bots that are programs, run by real Node, Python and sh."""

import json
import re
import shutil

import pytest
from project import BBZ, REPOSITORY
from racing import RACE, Track

from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.proxies.program import error_line
from battleboardz.core.errors import InputError

PROGRAM = """
const say = (reply) => console.log(JSON.stringify(reply));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line), { id, type, state } = request;
  %s
  say(type === "decide" ? { id, action: "2" } : { id });
});
"""
SCRIPT = r"""#!/bin/sh
%s
while read -r line; do
  id=${line#*'"id":'}
  echo "{\"id\":${id%%%%,*},\"action\":\"2\"%s}"
done
"""
BAD = {
    "Garbled": ('return console.log("thinking...")', "its reply to decide is malformed"),
    "Typed": ("return say({ id, action: 2 })", "is malformed (Expected `str | null`, got `int`"),
    "Deep": ('return console.log(`{"id":${id},"x":` + "[".repeat(1e5))', "is malformed"),
    "Binary": ("return process.stdout.write(Buffer.from([255, 0, 10]))", "is malformed"),
    "Muddled": ('return say({ id: id - 1, action: "2" })', "does not carry the request's id"),
    "Empty": ("return say({ id })", 'needs one of "action" and "actions"'),
    "Illegal": ('return say({ id, action: "9" })', "9 cannot be played"),
    "Huge": ('return process.stdout.write("x".repeat(2e6))', "its reply is over the limit of 1 MB"),
    "Late": ('return setTimeout(say, 9e4, { id, action: "2" })', "ran out of move time in decide"),
    "Busy": ("for (;;);", "it ran out of move time in decide"),
    "Missing": ("return", "it ran out of move time in decide"),
    "Blank": ("return setInterval(console.log, 1)", "it ran out of move time in decide"),
    "Quits": ("process.exit(5)", "its process exited with status 5 in decide"),
    "Throws": ('throw new Error("my own words")', "its process exited with status 1 in decide"),
    "Hogs": ("globalThis.a = Buffer.alloc(3e8, 1); return", "it used more than 120 MB of memory"),
}


def program(track, name, code=""):
    track.write(f"bots/{name}.js", PROGRAM % code)
    return f"cmd:node bots/{name}.js"


def script(track, path, before="", fields=""):
    track.write(path, SCRIPT % (before, fields.replace('"', r"\""))).chmod(0o755)
    return f"cmd:./{path}"


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    track = Track(tmp_path_factory.mktemp("programs"))
    at_fault = 'if (type === "decide" && state.turn === 4) {{ {} }}'.format
    bots = [program(track, name, at_fault(code)) for name, (code, _) in BAD.items()]
    track.race("Random", *bots, "--format", "gauntlet", "--move-time", 0.5, "--memory", 120,
               workers=2)  # fmt: skip
    return track


@pytest.mark.parametrize("name", BAD)
@pytest.mark.slow
def test_a_bad_reply_forfeits_with_its_reason_and_the_next_game_is_clean(failed, name):
    first, second = [game["fault"] for game in failed.games_of(name)]
    assert first.startswith(f"{name} forfeits in turn 4: ")
    assert BAD[name][1] in first
    assert second == ""


@pytest.mark.slow
def test_a_program_s_standard_error_goes_to_the_log(failed):
    assert re.search(r"\[Throws, game g\w+, turn 4\][^\[]*my own words", failed.log)


@pytest.mark.slow
def test_the_example_beats_random_and_is_repeatable(project):
    shutil.copytree(REPOSITORY / "bots", project / "bots")
    flags = 'Js=cmd:"node bots/striker.js"', "Random", "--games", 6, "--out", "out"
    project.bbz("tournament", *flags, "--workers", 1)
    games, best = project.rows("out/games.csv"), project.rows("out/standings.csv")[0]
    assert (best["bot"], best["forfeits"]) == ("Js", "0")
    assert int(best["wins"]) >= 4
    project.bbz("tournament", *flags, "--workers", 2, "--fresh")
    assert project.rows("out/games.csv") == games
    assert "Js in seat 1" in project.bbz("replay", "out", games[-1]["game_id"]).stdout


def test_the_messages_are_those_of_protocol_1(track):
    code = """
        require("fs").appendFileSync("heard.log", line + "\\n");
        if (type === "start") return say({ id, observe: true, record: { ready: 1 } });
        if (type === "decide") return say({ id, actions: ["2"], unknown: true });
    """
    track.write("run.toml", f"""
        bots = [{{ bot = "{program(track, "Js", code)}", params = {{ depth = 3 }} }}, "Random"]
    """)  # fmt: skip
    track.race("run.toml", "--set", "goal=2")
    start, decide, observe, finish = map(json.loads, track.read("heard.log").splitlines()[:4])
    assert 0 <= start.pop("seed") < 2**32
    assert start == {
        "id": 1,
        "type": "start",
        "time_left": 30,
        "protocol": 1,
        "game": "race",
        "options": {"players": 2, "goal": 2},
        "seat": 0,
        "params": {"depth": 3},
    }
    assert decide.pop("state")["places"] == [0, 0]
    assert decide == {
        "id": 2,
        "type": "decide",
        "time_left": 1,
        "legal_actions": ["1", "2", "roll"],
    }
    assert observe.pop("time_left") <= 1
    told = {"turn": 1, "seat": 0, "action": "2", "details": {"steps": 2}, "words": "It goes 2."}
    assert observe == {"id": 3, "type": "observe", **told}
    assert finish["type"] == "finish"
    assert finish["state"]["outcome"] == {"ranks": [1, 2], "scores": [2, 0], "reason": "goal"}
    assert [row["key"] for row in track.rows("out/metrics.csv")] == ["ready", "ready"]


def test_a_program_is_listed_the_kinds_that_it_prefers(track):
    code = """
        if (type === "start") return say({ id, prefer_kinds: ["str"] });
        if (type === "decide") return say({ id, action: request.legal_actions.join() });
    """
    track.race(program(track, "Js", code), "Random")
    assert [game["fault"] for game in track.games] == ["", ""]  # "1,2,roll" would be illegal


@pytest.mark.slow
def test_a_program_that_replies_without_reading_cannot_fill_the_worker_s_memory(project):
    project.write("blind.sh", """
        n=0
        while n=$((n + 1)); do echo "{\\"id\\":$n,\\"action\\":\\"1\\"}"; done
    """)  # fmt: skip
    project.write("wide.py", """
        import battleboardz as bbz

        class State(bbz.State):
            def _setup(self, dice): self.text = "x" * 1_000_000
            def _actions(self): return [1]
            def _play(self, action, dice):
                self.turn, self.to_move = self.turn + 1, 1 - self.to_move
                if self.turn > 60: self._end("over")

        class Wide(bbz.Game):
            state_class = State
    """)  # fmt: skip
    flags = "--game", "wide.py", "--games", 2, "--workers", 1, "--out", "out"
    project.bbz("tournament", "cmd:sh blind.sh", "Random", *flags)
    fault = project.rows("out/games.csv")[0]["fault"]
    assert fault.startswith("blind forfeits")
    assert fault.endswith("it replies without reading its requests")


@pytest.mark.slow
def test_a_bot_can_be_debugged_against_a_program_s_stored_actions(track):
    track.race(program(track, "Js"), track.bot("Ann", "assert state.turn < 8"))
    command = "replay", "out", track.games[0]["game_id"], "--debug"
    shown = track.bbz(*command, stdin="p state.turn, state.places[0]\nq\n").stdout
    assert "(8, 8)" in shown


@pytest.mark.slow
def test_editing_a_file_that_a_program_names_replays_that_program_alone(track):
    uses = program(track, "Uses", 'require("./lib/tools");')
    flags = "Random", uses, program(track, "Other"), "--format", "gauntlet"
    track.write("bots/lib/tools.js", 'require("./weights.json");')
    for weights in ("[1]", "[2]"):
        track.write("bots/lib/weights.json", weights)
        said = track.race(*flags).stderr
    assert "Reused 2 games and played 2, because Uses changed (bots/lib/weights.json)" in said


def test_sound_programs_of_many_habits_never_forfeit(track):
    nulls = ',"actions":null,"record":null,"observe":null,"legal_actions":null'
    script(track, "my bot/spaced")
    for name in ("a", "b"):
        script(track, f"{name}/main", f"read -r word < book.txt; [ $word = {name} ] || exit")
        track.write(f"{name}/book.txt", f"{name}\n")
    bots = [
        "Random",
        script(track, "nulls", fields=nulls),
        script(track, "blanks", fields=',"actions":[],"record":{"unknown":null,"known":1}'),
        "cmd:'./my bot/spaced'",
        {"bot": "cmd:./main", "dir": "a"},
        {"bot": "cmd:./main", "dir": "b", "name": "B"},
        program(track, "Once", 'if (type === "finish") { say({ id }); process.exit(); }'),
    ]
    toml = re.sub(r'"(bot|dir|name)":', r"\1 =", json.dumps(bots))
    track.write("run.toml", f"bots = {toml}")
    track.race("run.toml", "--format", "gauntlet")
    assert set(track.standings) == {"Random", "nulls", "blanks", "spaced", "main", "B", "Once"}
    assert [game["fault"] for game in track.games] == [""] * 12
    assert {row["key"] for row in track.rows("out/metrics.csv")} == {"known"}


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"bot": "cmd:./main", "dir": "nowhere"}, "its `dir`, nowhere, is not a folder"),
        ({"bot": "cmd:./main", "dir": 3}, "must be the path of a folder, not 3"),
        ({"bot": "Random", "dir": "."}, "only for programs"),
    ],
)
def test_a_wrong_dir_is_explained(table, words):
    with pytest.raises(InputError, match=words):
        parse(table)


@pytest.mark.slow
def test_a_program_that_never_replies_is_told_the_likely_reason(track):
    track.write("mute.py", "import sys\nfor line in sys.stdin: print('{\"id\": 1}')")
    track.write("dies.py", "import a_missing_package")
    bots = "Random", "cmd:python -E -S mute.py", "cmd:python -S dies.py"
    track.race(*bots, "--format", "gauntlet", "--setup-time", 0.3)
    assert all("flush its output" in game["fault"] for game in track.games_of("mute"))
    error = "status 1 in start: ModuleNotFoundError: No module named 'a_missing_package'"
    assert [error in game["fault"] for game in track.games_of("dies")] == [True, True]


@pytest.mark.slow
def test_the_advice_to_flush_comes_long_before_the_limit(track):
    with track.started("Random", "cmd:sleep 1000", "--setup-time", 1000, "--workers", 1) as run:
        assert any("flush its output" in line for line in run.stderr)


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("a.js:3\n  throw error;\n\nError: no book\n    at onError (a.js)\n\nNode.js v20\n", 3),
        ("./run: 2: java: not found\ngiving up\n", 0),
        ("loading\nthe book is empty\n\n", 1),
    ],
)
def test_the_line_that_says_why_a_program_died_is_picked(output, line):
    assert error_line(output) == output.splitlines()[line]


@pytest.mark.slow
def test_a_tick_of_the_clock_costs_a_quick_program_no_game(track):
    """The second one's time is in children that have ended, which even Linux counts in ticks."""
    forks = track.write("forks", (SCRIPT % ("", "")).replace("  echo", "  env echo"))
    bots = script(track, "quick"), f"cmd:sh {forks.name}"
    track.race(*bots, "--move-time", 0.008, games=20)
    assert [game["fault"] for game in track.games] == [""] * 20


@pytest.mark.slow
@pytest.mark.parametrize("isolate", [False, True])
def test_idle_processes_give_way_when_open_files_are_few(track, isolate):
    bots = ["Random"] * 9 if isolate else [f"{script(track, 'a')} {n}" for n in range(20)]
    flags = *RACE, "--format", "gauntlet", "--games", 2, "--workers", 1
    flags += ("--isolate",) if isolate else ()
    track.run("sh", "-c", 'ulimit -n 32; exec "$@"', "sh", *BBZ, "tournament", *bots, *flags)
    assert [game["fault"] for game in track.games] == [""] * 2 * (len(bots) - 1)
