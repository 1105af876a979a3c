"""Every name, argument and flag that a release offered is still there.

The columns of a run's CSV files and the keys of its --json are checked in test_stores.py.
"""

import json

import pytest
from public_surface import surface
from release_fixtures import copy_project
from releases import FOLDER, RELEASES

import battleboardz as bbz


@pytest.mark.parametrize("release", RELEASES)
def test_no_public_name_argument_or_flag_is_gone(release):
    released = set((FOLDER / release / "surface.txt").read_text(encoding="utf-8").splitlines())
    names = {line.replace(" ", ".").rpartition(".")[2] for line in released}
    assert sorted(released - surface(names.__contains__)) == []


@pytest.mark.slow
def test_each_flag_of_the_first_release_is_a_keyword_and_a_key_of_a_toml_file(tmp_path):
    project = copy_project(tmp_path)
    flags = {
        "players": 2,
        "games": 2,
        "format": "gauntlet",
        "seed": 3,
        "workers": 1,
        "move_time": 5,
        "setup_time": 60,
        "memory": 4096,
        "out": str(project / "out"),
        "fresh": True,
        "anchor": "Random=1000",
        "name_by": "class",
        "record": "all",
        "isolate": False,
        "strict": True,
        "fail_on_forfeit": False,
        "quiet": True,
    }
    bots, game = [str(project / "bots/misers.py::Miser"), "Random"], str(project / "purse.py")
    by_keywords = bbz.tournament(bots, game, set={"limit": 20}, **flags).games
    lines = [f"{key} = {json.dumps(value)}" for key, value in flags.items()]
    lines += [f"bots = {json.dumps(bots)}", f"game = {json.dumps(game)}", "set = {limit = 20}"]
    assert bbz.tournament(project.write("cup.toml", "\n".join(lines))).games == by_keywords
    assert len(by_keywords) == 2


@pytest.mark.parametrize("release", RELEASES)
def test_rating_a_released_games_csv_gives_the_released_columns_and_keys(release, project):
    stored = FOLDER / release / "stores/purse"
    printed = json.loads(project.bbz("rate", stored / "games.csv", "--out", "out", "--json").stdout)
    assert printed.keys() >= {"games", "standings", "matchups", "seats", "pools", "circles"}
    for table in ("standings.csv", "matchups.csv"):
        columns = list(project.rows(stored / table)[0])
        assert list(project.rows(f"out/{table}")[0])[: len(columns)] == columns
