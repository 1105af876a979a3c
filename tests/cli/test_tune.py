import json
import re
import shlex
import sys

import contest
import pytest

from battleboardz.api.tune.space import Range, bot_text, read_space
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.core.errors import InputError

PLANTED = """
from battleboardz import Ruler

class Planted(Ruler):
    def __init__(self, aggression=0.5, depth=2, style="rush"):
        self.elo = 900 - 400 * abs(aggression - 1.3) - 150 * abs(depth - 3)
        self.elo -= 200 * (style != "dig in")

    def decide(self, state):
        return max(0, 5 * round(self.elo / 5))
"""
UNTUNED = 900 - 320 - 150 - 200
OUT = "results/contest-tune-Bid"


@pytest.fixture
def tune(project):
    game = contest.set_up(project)
    return lambda *words, **how: project.bbz("tune", *game, *words, **how)


@pytest.mark.slow
def test_it_finds_a_planted_optimum_and_measures_the_true_gain(project, tune):
    project.write("bots/planted.py", PLANTED)
    space = ["aggression=0.0..2.0", "depth=1..4", "style=rush,dig in"]
    rivals = ["--against", "Bid:elo=500", "Bid:elo=800"]
    done = tune("Planted", *(f"--param={one}" for one in space), *rivals, "--json", "--out", "t")
    found = json.loads(done.stdout)
    best = found["params"]
    assert (best["depth"], best["style"]) == (3, "dig in")
    assert best["aggression"] == pytest.approx(1.3, abs=0.15)
    gain = 900 - 400 * abs(best["aggression"] - 1.3) - UNTUNED
    assert found["elo_low"] < gain < found["elo_high"] < found["elo_low"] + 250

    trials = project.rows("t/trials.csv")
    assert [int(row["trial"]) for row in trials] == [*range(1, 51)]
    assert trials[found["trial"] - 1]["bot"] == found["bot"]
    dropped = [int(row["games"]) for row in trials if row["state"] == "dropped"]
    assert len(dropped) == found["dropped"] > 10
    assert max(dropped) < 200


MANY = """
import math
from battleboardz import Ruler

class Many(Ruler):
    def __init__(self, depth=1, rate=0.002, a=0.1, b=0.9, c=0.1, d=0.9, e=0.1, f=0.9):
        self.elo = 1000 - 100 * abs(depth - 3) - 100 * abs(math.log10(rate / 0.1))
        self.elo -= 300 * sum((one - 0.5) ** 2 for one in (a, b, c, d, e, f))

    def decide(self, state):
        return 5 * round(self.elo / 5)
"""
SPSA = ["--method", "spsa"]


@pytest.mark.slow
@pytest.mark.parametrize("rivals", [[], ["--against", "Bid:elo=800"]], ids=["duels", "against"])
def test_spsa_moves_many_numbers_from_their_defaults_to_a_planted_optimum(project, tune, rivals):
    project.write("bots/many.py", MANY)
    space = ["depth=1..4", "rate=0.001..1.0:log", *(f"{name}=0.0..1.0" for name in "abcdef")]
    params = [f"--param={one}" for one in space]
    sizes = "--trials", 200, "--games", 30, "--final-games", 200
    found = json.loads(tune("Many", *SPSA, *params, *rivals, *sizes, "--json", "--out", "t").stdout)
    best = found["params"]
    assert (best["depth"], found["trial"], found["trials"]) == (3, None, 200)
    assert 0.03 < best["rate"] < 0.3
    assert [best[name] for name in "abcdef"] == pytest.approx([0.5] * 6, abs=0.2)
    assert found["elo_low"] > 400

    one, other = project.rows("t/trials.csv")[:2]
    assert sorted([float(one["param_b"]), float(other["param_b"])]) == [0.75, 1.0]
    assert one["games"] == other["games"] == "30"


@pytest.mark.slow
def test_spsa_starts_from_the_values_in_the_bot_and_leaves_those_that_fail(project, tune):
    project.write("bots/edgy.py", MANY.replace("self.elo = ", "assert a > 0.3; self.elo = "))
    words = ["Many:a=0.35", *SPSA, "--param", "a=0.0..1.0", "--trials", 20, "--games", 10]
    done = tune(*words, "--final-games", 10, "--out", "t")
    first = {row["param_a"]: row["state"] for row in project.rows("t/trials.csv")[:2]}
    assert first == {"0.2": "failed", "0.5": "complete"}
    assert float(done.stdout.rpartition("Many:a=")[2]) > 0.42


@pytest.mark.slow
def test_the_luck_that_chose_the_winner_is_not_reported_as_a_gain(project, tune):
    project.write(
        "bots/equal.py",
        """
        import random
        from battleboardz import Ruler

        class Equal(Ruler):
            def __init__(self, salt=0):
                self.dice = random.Random(f"{salt} {self.rng.random()}")

            def decide(self, state):
                return self.dice.choice([0, 1000])
        """,
    )
    done = tune(
        "Equal", "--param", "salt=1..999", "--games", 20, "--final-games", 600, "--out", "t"
    )
    assert max(float(row["points_rate"]) for row in project.rows("t/trials.csv")) >= 0.65
    assert "No gain is proven" in done.stdout


def test_a_small_space_is_tried_once_and_values_that_fail_are_passed_over(project, tune):
    done = tune("Mine=Bid:fails=0", "--param", "elo=0,500,all in", "--games", 40, "--out", "t")
    states = {row["param_elo"]: row["state"] for row in project.rows("t/trials.csv")}
    assert (len(states), states["500"], states["all in"]) == (3, "complete", "failed")
    assert "Tuning gained +" in done.stdout
    assert done.stdout.splitlines()[-1] == "Mine=Bid:fails=0,elo=500"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("method", ["tpe", "spsa"])
def test_it_goes_on_after_ctrl_c_as_if_nothing_had_happened(project, tune, method):
    words = ["Bid:elo=300", "--param", "fails=0.0..0.3", "--trials", 14, "--games", 30, "--json"]
    words += ["--method", method, "--against", "Rival=Bid:elo=305"]
    whole = tune(*words, "--workers", 2, "--out", "whole")
    stopped = tune(*words, env={"CTRL_C_AT": "200"}, status=130)
    assert "Run the same command again" in stopped.stderr
    assert 0 < len(project.rows(f"{OUT}/trials.csv")) < 14
    resumed = tune(*words)
    assert json.loads(resumed.stdout) | {"out": "whole"} == json.loads(whole.stdout)
    assert project.read(f"{OUT}/trials.csv") == project.read("whole/trials.csv")
    assert re.search("Reused [1-9]", resumed.stderr)


@pytest.mark.slow
def test_a_bot_with_no_defaults_needs_opponents_and_has_no_gain(project, tune):
    project.write("bots/bare.py", contest.BOTS.replace("Bid", "Bare").replace("elo=0", "elo"))
    words = ["Bare", "--param", 'elo=0,"gamble"', "--games", 2]
    assert "--against" in tune(*words, status=2).stderr
    found = json.loads(tune(*words, "--against", "Random", "--json").stdout)
    assert (found["elo"], found["games"]) == (None, 10)


@pytest.mark.slow
def test_a_trials_file_that_cannot_be_replaced_does_not_end_the_search(project, tune):
    words = ["Bid", "--param", "elo=0,500", "--games", 2]
    first = tune(*words)
    (project / OUT / "trials.csv").unlink()
    (project / OUT / "trials.csv").mkdir()
    second = tune(*words)
    assert second.stdout == first.stdout
    assert "Warning: Cannot write" in second.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--param", "ello=0,5"], 2, "Did you mean 'elo'?"),
        (["--param", "elo=1,2"], 3, "failed in every trial"),
        (["--param", "elo=0,5", *SPSA], 2, "elo is a list of choices"),
        (["--param", "fails=1.0..2.0", *SPSA, "--trials", 4], 3, "winner failed in every game"),
        (["--param", "elo=0,5", "--against", "Bad=Bid:fails=1"], 3, "The opponent Bad failed"),
    ],
)
def test_what_cannot_be_tuned_is_said(tune, words, status, message):
    assert message in tune("Bid", *words, status=status).stderr


def test_without_optuna_it_names_the_extra(project):
    project.write("hidden/optuna.py", "raise ImportError")
    done = project.bbz(
        "tune", "Greedy", "--param", "a=1..2", env={"PYTHONPATH": "hidden"}, status=2
    )
    assert "battleboardz[tune]" in done.stderr


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.0..2.0", Range(0.0, 2.0, False)),
        (" -4 .. -1 ", Range(-4, -1, False)),
        ("1e-3..1:log", Range(0.001, 1, True)),
        ("rush, turtle", ["rush", "turtle"]),
        ("True,false", [True, False]),
        ("[1,2],[3]", [[1, 2], [3]]),
        ('"a,b","7"', ["a,b", "7"]),
        ("../a.npz,../b.npz", ["../a.npz", "../b.npz"]),
    ],
)
def test_the_ways_to_write_a_parameter_s_values(text, values):
    assert repr(read_space([f"x={text}"])) == repr({"x": values})


@pytest.mark.parametrize(
    "text", ["x", "=1..2", "x=2..1", "x=0..1:log", "x=1..", "x=0,5..2", "x=a,,b", "x=3", "x=1..inf"]
)
def test_unclear_values_are_refused(text):
    with pytest.raises(InputError, match="--param"):
        read_space([text])


def test_the_text_to_paste_gives_the_same_parameters():
    params = {"a": "dig in", "b": "true", "c": True, "d": 1e-05, "e": [1, "x,y=2"], "f": "é's \"\\"}
    params |= {"g": {"k": 1}, "h": "rush", "i": "inf", "j": 2.0}
    text = bot_text(parse("N=Greedy:z=1"), params)
    spec = parse(*shlex.split(shlex.quote(text)))
    assert (spec.name, spec.word, repr(spec.params)) == ("N", "Greedy", repr({"z": 1} | params))


PROGRAM = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        bid = 300 * request["params"].get("level", 0)
    print(json.dumps({"id": request["id"], "action": str(bid)}), flush=True)
"""


@pytest.mark.slow
def test_a_program_is_tuned_and_its_winner_can_be_pasted(project, tune):
    project.write("program.py", PROGRAM)
    words = ["--param", "level=0,3", "--games", 20, "--final-games", 20, "--json"]
    winner = json.loads(tune("cmd:python program.py", *words).stdout)["bot"]
    assert (parse(winner).command, parse(winner).params) == ("python program.py", {"level": 3})
