"""`bbz tournament`, as a user runs it."""

import json
import re
import shutil
import sys

import pytest
from project import REPOSITORY, Project

from battleboardz import State
from battleboardz.core.build import is_compiled

BOTS = ["bots/finisher.py", "Greedy", "Random"]
COLUMNS = {
    "standings.csv": "rank,bot,elo,elo_low,elo_high,games,wins,draws,losses,win_rate,draw_rate,"
    "points_rate,mean_score,forfeits,skipped_actions,ms_per_decision,status,pool,score_low,score_high",
    "matchups.csv": "bot,opponent,games,wins,draws,losses,win_rate,draw_rate,points_rate,"
    "points_low,points_high,elo_diff,los,mean_score",
    "games.csv": "game_id,seed,bot_1,bot_2,rank_1,rank_2,score_1,score_2,winner,reason,turns,"
    "decisions,fault",
}
SHORT = ["--games", 2, "--set", "max_turns=10", "--workers", 1]
CARELESS = """
    from battleboardz import Ruler

    class Careless(Ruler):
        def decide(self, state):
            self.log.info("I see %d enemies", len(state.enemies))
            return state.mine[99]
"""


def with_examples(project):
    for folder in ("bots", "tournaments"):
        shutil.copytree(REPOSITORY / folder, project / folder)
    return project


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    project = with_examples(Project(tmp_path_factory.mktemp("held")))
    project.done = project.bbz("tournament", *BOTS, "--games", 9, "--workers", 2)
    return project


@pytest.mark.parametrize("name", COLUMNS)
def test_the_files_have_the_promised_columns(held, name):
    assert held.read(f"results/boardz/{name}").splitlines()[0] == COLUMNS[name]


def test_every_pairing_plays_the_same_seeds_from_both_seats(held):
    games = held.rows("results/boardz/games.csv")
    seeds, names = {game["seed"] for game in games}, ("Finisher", "Greedy", "Random")
    assert len(seeds) == 5  # nine games are rounded up to ten
    assert sorted((game["seed"], game["bot_1"], game["bot_2"]) for game in games) == sorted(
        (seed, one, other) for seed in seeds for one in names for other in names if one != other
    )
    assert all(int(seed) < 10**15 for seed in seeds)
    assert len({game["game_id"] for game in games if game["game_id"][0].isalpha()}) == 30


def test_the_standings_and_matchups_add_up_from_the_games(held):
    games = held.rows("results/boardz/games.csv")
    for row in held.rows("results/boardz/standings.csv") + held.rows("results/boardz/matchups.csv"):
        wanted = {row["bot"], row.get("opponent", row["bot"])}
        winners = [game["winner"] for game in games if wanted <= {game["bot_1"], game["bot_2"]}]
        wins, draws, count = winners.count(row["bot"]), winners.count(""), len(winners)
        tally = [int(row[key]) for key in ("games", "wins", "draws", "losses")]
        assert tally == [count, wins, draws, count - wins - draws]
        rates = [float(row[key]) for key in ("win_rate", "draw_rate", "points_rate")]
        shares = [wins / count, draws / count, (wins + draws / 2) / count]
        assert rates == pytest.approx(shares, abs=1e-4)


def test_results_go_to_standard_output_and_progress_to_standard_error(held):
    assert re.search(r"1\s+Greedy.*\n.*2\s+Finisher.*\n.*3\s+Random", held.done.stdout)
    assert "Points against" in held.done.stdout
    assert "30/30" in held.done.stderr
    assert ("interpreted" in held.done.stderr) != is_compiled(State)


@pytest.mark.slow
def test_one_worker_gives_the_same_games_as_two(held, project):
    with_examples(project).bbz("tournament", *BOTS, "--games", 9, "--workers", 1)
    assert project.read("results/boardz/games.csv") == held.read("results/boardz/games.csv")


def test_a_game_does_not_depend_on_who_else_entered(held, project):
    project.bbz("tournament", "Random", "Greedy", "--games", 4)
    games = held.rows("results/boardz/games.csv")
    assert all(game in games for game in project.rows("results/boardz/games.csv"))


def test_another_seed_gives_other_games(held, project):
    project.bbz("tournament", "Greedy", "Random", "--seed", 1, *SHORT)
    seeds = {game["seed"] for game in held.rows("results/boardz/games.csv")}
    assert project.rows("results/boardz/games.csv")[0]["seed"] not in seeds


def test_play_with_a_game_s_seed_is_that_game(held):
    game = held.rows("results/boardz/games.csv")[0]
    shown = held.bbz("play", game["bot_1"], game["bot_2"], "--seed", game["seed"]).stdout
    assert f"Turn {game['turns']}: " in shown
    assert f"{game['bot_1']} ({game['score_1']})" in shown
    assert f"{game['bot_2']} ({game['score_2']})" in shown


@pytest.mark.compiled
@pytest.mark.parametrize(
    "flags",
    [
        ["--games", 6],
        ["--game", "squares", "--games", 3, "--players", 3],
        ["--game", "battlefield", "--games", 2, "--set", "rounds=25"],
        [
            "Rusher",
            "Turtle",
            "Random",
            "--game",
            "commander",
            "--games",
            2,
            "--set",
            "max_rounds=25",
        ],
    ],
    ids=str,
)
def test_the_interpreted_source_plays_the_same_games(project, flags):
    source = {"PYTHONPATH": str(REPOSITORY)}
    assert "interpreted" in project.bbz("--version", env=source).stdout
    project.bbz("tournament", *flags, "--out", "fast")
    project.bbz("tournament", *flags, "--out", "slow", env=source)
    assert (project / "fast/games.csv").read_bytes() == (project / "slow/games.csv").read_bytes()


@pytest.mark.slow
def test_with_no_bot_named_all_in_bots_and_the_quick_built_in_rulers_play(project):
    with_examples(project).bbz("tournament", *SHORT)
    names = {row["bot"] for row in project.rows("results/boardz/standings.csv")}
    assert {"Finisher", "Charger", "Random", "Greedy", "Warlock", "Brawler"} <= names
    assert not {"MCTS", "Surveyor"} & names


def test_json_is_all_that_is_printed_when_quiet(project):
    done = project.bbz("tournament", "Greedy", "Random", *SHORT, "--json", "--quiet")
    result = json.loads(done.stdout)
    assert (result["games"], len(result["matchups"]), done.stderr) == (2, 2, "")
    assert ",".join(result["standings"][0]) == COLUMNS["standings.csv"]


@pytest.mark.slow
def test_a_forfeit_has_its_reason_and_fails_the_run_only_on_request(project):
    project.write("careless.py", CARELESS)
    done = project.bbz("tournament", "careless.py", "Random", *SHORT)
    first = project.rows("results/boardz/games.csv")[0]
    cause = "in turn 1: decide raised IndexError: list index out of range"
    assert (first["winner"], first["fault"]) == ("Random", f"Careless forfeits {cause}")
    assert f"{first['game_id']} --debug" in done.stdout
    log = project.read("results/boardz/run.log")
    assert f"[Careless, game {first['game_id']}, turn 1] I see 6 enemies" in log
    assert "return state.mine[99]" in log
    project.bbz("tournament", "careless.py", "Random", *SHORT, "--fail-on-forfeit", status=1)


@pytest.mark.parametrize(
    "file", sorted(REPOSITORY.glob("tournaments/*.toml")), ids=lambda file: file.stem
)
@pytest.mark.compiled
def test_every_shipped_file_plays(project, file):
    with_examples(project).bbz(
        "tournament", f"tournaments/{file.name}", "--games", 1, "--fail-on-forfeit"
    )
    assert project.rows(f"results/{file.stem}/games.csv")


@pytest.mark.slow
def test_a_game_of_the_user_s_own_plays_from_its_file(project):
    shutil.copy(REPOSITORY / "tests/support/tiny_games.py", project / "mine.py")
    project.write(
        "bots/high.py",
        """
        from battleboardz import Ruler
        from mine import Pick

        class High(Ruler):
            game = "orchard"

            def decide(self, state):
                return [Pick(apple) for apple in sorted(state.apples)[-3:]]
        """,
    )
    for flags in ([], ["--isolate"]):
        project.bbz("tournament", "--game", "mine.py::Orchard", "--games", 4, *flags)
        assert {game["winner"] for game in project.rows("results/orchard/games.csv")} == {"High"}
    assert "High wins (dusk)" in project.bbz("play", "High", "--game", "mine.py::Orchard").stdout


def test_help_imports_nothing_heavy(project):
    done = project.run(sys.executable, "-P", "-X", "importtime", "-m", "battleboardz", "--help")
    assert "tournament" in done.stdout
    assert not re.search(r"\| +(numpy|msgspec|jinja2|battleboardz\.core)$", done.stderr, re.M)
