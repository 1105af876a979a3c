"""The stores that each release wrote load, give the same tables, replay, and take new games."""

import contextlib
import json
import sqlite3

import pytest
from project import Project
from release_fixtures import STORES, copy_project, record_facts, run_command
from releases import FOLDER, RELEASES

import battleboardz as bbz

QUICK = ["purse", "comparison"]  # `make test` adds games only to these, since that takes processes


@pytest.fixture(params=RELEASES)
def stored(request, name):
    """The store's fixtures."""
    return Project(FOLDER / request.param / "stores" / name)


@pytest.fixture
def project(stored, tmp_path):
    """The user's project, with the release's store in `out`."""
    (tmp_path / "out").mkdir()
    with contextlib.closing(sqlite3.connect(tmp_path / "out/run.sqlite")) as store:
        store.executescript(stored.read("run.sql"))
    return copy_project(tmp_path)


def assert_same_table(rows, released):
    """New columns may follow the old, and a number's last digits may vary by machine."""
    assert len(rows) == len(released)
    for row, old in zip(rows, released, strict=True):
        assert list(row)[: len(old)] == list(old)
        for column, text in old.items():
            if row[column] != text:
                assert "." in text, (column, row, old)
                assert float(row[column]) == pytest.approx(float(text)), (column, row, old)


def stored_games(project):
    with contextlib.closing(sqlite3.connect(project / "out/run.sqlite")) as store:
        columns = "id, seating, number, seed, summary, metrics, detail"
        return store.execute(f"SELECT {columns} FROM games ORDER BY id").fetchall()


def keys_in(data, path=""):
    """The path of each key in some JSON data."""
    if isinstance(data, list):
        return {key for item in data for key in keys_in(item, path)}
    if isinstance(data, dict):
        inner = (keys_in(value, f"{path}.{key}") | {f"{path}.{key}"} for key, value in data.items())
        return set().union(*inner)
    return set()


@pytest.mark.parametrize("name", [name for name in STORES if name != "tuning"])
def test_a_store_gives_the_same_tables(stored, project):
    bbz.load(project / "out").write()
    tables = [path.name for path in stored.folder.glob("*.csv")]
    assert {"games.csv", "standings.csv", "matchups.csv"} <= set(tables)
    for table in tables:
        assert_same_table(project.rows(f"out/{table}"), stored.rows(table))
    assert (project / "out/report.html").exists()


@pytest.mark.parametrize("name", STORES)
def test_every_game_of_a_store_replays(stored, project):
    result = bbz.load(project / "out")
    replays = {row.game_id: record_facts(result.replay(row.game_id)) for row in result.games}
    assert replays == json.loads(stored.read("replays.json"))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in STORES]
)
def test_a_store_takes_new_games_and_keeps_its_old_ones(name, stored, project):
    before = stored_games(project)
    printed = run_command(project, name, more=2)
    after = stored_games(project)
    assert len(after) > len(before)
    assert after[: len(before)] == before
    assert keys_in(printed) >= keys_in(json.loads(stored.read("printed.json")))

    if name == "tuning":
        columns = list(stored.rows("trials.csv")[0])
        assert list(project.rows("out/trials.csv")[0])[: len(columns)] == columns
        return
    games = {row["game_id"]: row for row in project.rows("out/games.csv")}
    released = stored.rows("games.csv")
    assert len(games) > len(released)
    if name != "ladder":  # a later ladder may choose its pairings better
        assert_same_table([games[row["game_id"]] for row in released], released)
    assert released[0]["bot_1"] in project.bbz("replay", "out", released[0]["game_id"]).stdout
