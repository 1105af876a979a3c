import itertools
import json
import sys
from collections import Counter

import contest
import pytest

from battleboardz.arena.run.schedules import Schedule

FIELD = {"A": 0, "B": 250, "C": 500, "D": 505, "E": 750, "F": 1000}
BOTS = [f"{name}=Bid:elo={elo}" for name, elo in FIELD.items()]


@pytest.fixture
def tournament(project):
    game = contest.set_up(project)
    return lambda *words, **how: project.bbz("tournament", *game, "--json", *words, **how)


def tables(games):
    return Counter("".join(sorted(v for k, v in game.items() if "bot_" in k)) for game in games)


@pytest.mark.slow
def test_a_gauntlet_is_the_first_bot_s_games_of_the_round_robin(project, tournament):
    tournament(*BOTS[:4], "--format", "gauntlet", "--games", 10, "--workers", 2, "--out", "t")
    games = project.rows("t/games.csv")
    assert tables(games) == {"AB": 10, "AC": 10, "AD": 10}
    assert "Reused 30 games" in tournament(*BOTS[:4], "--games", 10, "--out", "t").stderr
    assert [game for game in project.rows("t/games.csv") if game in games] == games


@pytest.mark.slow
def test_a_ladder_spends_its_budget_where_the_order_is_in_doubt(project, tournament):
    done = tournament(*BOTS, "--format", "ladder", "--budget", 1501, "--out", "t")
    order = "".join(row["bot"] for row in json.loads(done.stdout)["standings"])
    assert order in ("FEDCBA", "FECDBA")
    games = project.rows("t/games.csv")
    assert len({game["game_id"] for game in games}) == len(games) == 1500
    assert tables(games).most_common(1)[0][0] == "CD"


@pytest.mark.slow
def test_a_ladder_keeps_the_actions_of_each_table_s_first_games(project, tournament):
    tournament(*BOTS[:2], "--format", "ladder", "--budget", 20, "--out", "t")
    (project / "bots/bid.py").unlink()
    games = project.rows("t/games.csv")
    project.bbz("replay", "t", games[3]["game_id"])
    assert "no longer there" in project.bbz("replay", "t", games[4]["game_id"], status=2).stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_ladder_is_the_same_with_any_workers_and_after_ctrl_c(project, tournament):
    words = [*BOTS, "--format", "ladder", "--budget", 600, "--players", 3]
    tournament(*words, "--workers", 3, "--out", "whole")
    tournament(*words, "--out", "t", env={"CTRL_C_AT": "100"}, status=130)
    assert 0 < len(project.rows("t/games.csv")) < 600
    assert "Reused" in tournament(*words, "--out", "t").stderr
    assert project.read("t/games.csv") == project.read("whole/games.csv")
    assert len({game["seed"] for game in project.rows("t/games.csv")}) > 50


@pytest.mark.slow
def test_a_ladder_goes_on_without_bots_that_fail(project, tournament):
    project.write("class/broken.py", "import nowhere")
    bots = ["class", "Bad=Bid:fails=1", *BOTS[:3]]
    done = tournament(*bots, "--format", "ladder", "--budget", 400)
    found = json.loads(done.stdout)
    assert [row["bot"] for row in found["standings"] if row["elo"]] == ["C", "B", "A"]
    assert {row["status"] for row in found["standings"]} == {"ok", "withdrawn", "load_error"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--budget", 100], "add --format ladder"),
        (["--format", "ladder", "--budget", 3], "give at least 4"),
        (["--players", 4], "A game of 4 seats needs at least 4 bots, but has 3"),
    ],
)
def test_what_cannot_be_scheduled_is_said(tournament, words, message):
    assert message in tournament("Random", "Random", "Random", *words, status=2).stderr


@pytest.mark.parametrize("host", [None, 0])
@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_on_each_seed_every_bot_has_every_seat_equally_often(players, host):
    for bots in [*range(players, 15), 31, 100]:
        schedule = Schedule({n: f"Bot{n}" for n in range(bots)}, players, 3 * players, 0, host)
        fixtures = [(game.number, game.seats) for game in schedule]
        assert len(set(fixtures)) == len(fixtures) == schedule.games
        assert len(fixtures) <= 3 * players * max(60, bots)
        assert all(len(set(seats)) == players and host in (None, *seats) for _, seats in fixtures)
        sat = Counter(
            (number, *place)
            for number, seats in fixtures
            for place in enumerate(seats)
            if place[1] != host
        )
        assert len(sat) == 3 * players * (bots - (host is not None))
        assert len(set(sat.values())) == 1


@pytest.mark.parametrize("bots", [4, 12])
def test_over_the_seeds_every_bot_follows_every_other_about_equally_often(bots):
    names = {n: f"Bot{n}" for n in range(bots)}
    follows = Counter(game.seats[:2] for game in Schedule(names, 4, 1600, 0))
    mean = follows.total() / (bots * (bots - 1))
    assert all(0.75 < follows[pair] / mean < 1.25 for pair in itertools.permutations(names, 2))


def test_a_sample_of_tables_follows_from_the_seed():
    names = {n: f"Bot{n}" for n in range(12)}
    first, again, other = (list(Schedule(names, 4, 4, seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 6])
def test_equal_bots_that_play_differently_are_rated_alike(tournament, players):
    bots = ["Gambler=Bid:elo=gamble", *["Bid"] * (players - 1)]
    done = tournament(*bots, "--players", players, "--games", 900, "--set", "head_start=150")
    found = json.loads(done.stdout)
    rows = found["standings"]
    assert max(rows, key=lambda row: row["wins"])["bot"] == "Gambler"
    assert max(row["elo_low"] for row in rows) < 1500 < min(row["elo_high"] for row in rows)
    assert found["seats"][0]["elo_low"] > 0


@pytest.mark.slow
def test_showing_loaded_results_runs_none_of_their_game_s_code(project, tournament):
    tournament("Random", "Random", "--games", 2, "--out", "t")
    project.write("contest.py", "open('ran', 'w')")
    project.python("import battleboardz; assert 'Random' in battleboardz.load('t')._repr_html_()")
    assert not (project / "ran").exists()


@pytest.mark.slow
def test_a_file_s_budget_goes_with_its_format(project, tournament):
    project.write("t.toml", 'bots = ["Random", "Random"]\nformat = "ladder"\nbudget = 8')
    assert json.loads(tournament("t.toml").stdout)["games"] == 8
    assert (
        json.loads(tournament("t.toml", "--format", "gauntlet", "--games", 2).stdout)["games"] == 2
    )


LADDER = ["--format", "ladder", "--out", "t", "--budget"]


def ladder_games(project):
    return {game["game_id"]: game for game in project.rows("t/games.csv")}


def test_a_bot_that_joins_a_ladder_costs_only_the_added_budget(project, tournament):
    tournament(*BOTS, *LADDER, 300)
    before = ladder_games(project)
    done = tournament(*BOTS, "New=Bid:elo=400", *LADDER, 340)
    assert "Reused 300 games and played 40" in done.stderr
    after = ladder_games(project)
    assert len(after) == 340
    assert before.items() <= after.items()
    assert next(r for r in json.loads(done.stdout)["standings"] if r["bot"] == "New")["games"] >= 16
    assert "played 0" in tournament(*BOTS, "New=Bid:elo=400", *LADDER, 340).stderr
    assert list(ladder_games(project)) == list(after)


@pytest.mark.slow
def test_a_ladder_rates_every_stored_game_that_still_holds(project, tournament):
    tournament(*BOTS[:4], "--games", 10, "--out", "t")
    tournament(*BOTS[:4], "--games", 10, "--out", "t", "--seed", 1)
    assert "Reused 60 games and played 40" in tournament(*BOTS[:4], *LADDER, 100).stderr
    done = tournament(*BOTS[:4], *LADDER, 20)
    assert "The 100 stored games all count" in done.stderr
    assert json.loads(done.stdout)["games"] == 100

    kept = {id for id, game in ladder_games(project).items() if "A" not in game.values()}
    done = tournament("A=Bid:elo=5", *BOTS[1:4], *LADDER, 20)
    assert kept < ladder_games(project).keys()
    assert all(row["elo"] for row in json.loads(done.stdout)["standings"])
