import contextlib
import json
import shutil
import sqlite3

import lucky_games
import pytest
from msgspec import msgpack
from project import Project

pytestmark = pytest.mark.slow

OUT = "results/race-compare"
GAME = ["--game", "race.py", "--workers", 1]
PAIR = ["race.py::Racer", "Safe=race.py::Racer:safe=1"]


@pytest.fixture
def project(tmp_path):
    shutil.copy(lucky_games.__file__, tmp_path / "race.py")
    return Project(tmp_path)


def compare(project, *words, pair=PAIR):
    done = project.bbz("compare", *pair, *GAME, *words, "--json", status=None)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout) | {"out": ""}, done.stderr


def test_luck_saves_games_changes_none_and_is_measured_later_for_those_that_lack_it(project):
    plain, _ = compare(project, "--no-luck")
    plain_games = project.rows(f"{OUT}/games.csv")
    fresh, _ = compare(project, "--out", "fresh", "--workers", 2)
    assert (plain["luck_factor"], plain["verdict"], fresh["verdict"]) == (1, *["stronger"] * 2)
    assert fresh["luck_factor"] > 3
    assert fresh["games"] < plain["games"] / 2
    assert project.rows("fresh/games.csv") == plain_games[: fresh["games"]]

    later, said = compare(project)
    assert later == fresh
    assert f"Reused {min(200, fresh['games'])} games" in said
    again, said = compare(project, "--no-luck")
    assert again == plain
    assert "and played 0" in said

    with contextlib.closing(sqlite3.connect(project / "fresh/run.sqlite")) as store, store:
        for row, packed in store.execute("SELECT id, summary FROM games").fetchall():
            summary = msgpack.decode(packed)
            summary[12] = ["another judge", [5.0, -5.0] if row % 2 else [0.0, 0.0]]
            store.execute(
                "UPDATE games SET summary = ? WHERE id = ?", (msgpack.encode(summary), row)
            )
    text = project.bbz("compare", *PAIR, *GAME, "--out", "fresh").stdout
    assert f"worth {fresh['luck_factor']:.1f} times as many" in text
    assert "all below counts real wins" in project.read("fresh/report.html")
    assert text.splitlines()[-1].endswith(f"after {fresh['games']:,} games.")


def test_teams_with_common_opponents_in_processes_of_their_own(project):
    words = ["--players", 4, "--set", "pairs=true", "--against", "Rival=race.py::Racer:safe=2"]
    found, _ = compare(project, *words, "--isolate", "--max-games", 64)
    assert found["luck_factor"] > 1.5


def test_a_judge_that_raises_warns_once_and_a_ranking_by_score_never_asks_it(project):
    words = ["--set", "judge=broken", "--max-games", 20]
    _, said = compare(project, *words)
    assert said.count("ZeroDivisionError: an odd total") == 1
    found, said = compare(project, *words, "--rank-by", "score", "--fresh")
    assert found["luck_factor"] == 1
    assert "odd total" not in said


def test_rules_that_do_not_repeat_stop_the_run_with_advice(project):
    done = project.bbz("compare", *PAIR, *GAME, "--set", "stray_dice=true", status=None)
    assert done.returncode > 0
    assert "must take all their chance from `dice`. Mend that, or add --no-luck." in done.stderr


def test_tuning_goes_by_adjusted_scores_and_writes_real_ones(project):
    words = ["race.py::Racer:safe=4", "--param", "safe=0..1", *GAME, "--method", "spsa"]
    words += ["--trials", 2, "--games", 20, "--final-games", 200, "--json"]
    found, plain = (
        json.loads(project.bbz("tune", *words, "--out", out, *flags).stdout)
        for out, flags in [("adjusted", []), ("plain", ["--no-luck"])]
    )
    assert project.read("adjusted/trials.csv") == project.read("plain/trials.csv")
    assert (found["bot"], found["points_rate"]) == (plain["bot"], plain["points_rate"])
    assert found["luck_factor"] > 2 > plain["luck_factor"] == 1
    assert found["elo_high"] - found["elo_low"] < 0.75 * (plain["elo_high"] - plain["elo_low"])
