import json
import re

import contest
import pytest


def results(*scores):
    """From (bot, opponent, wins, losses), with the seats alternating."""
    rows = ["bot_1,bot_2,winner"]
    for bot, opponent, wins, losses in scores:
        for game, winner in enumerate([bot] * wins + [opponent] * losses):
            rows.append(",".join([*(bot, opponent)[:: -1 if game % 2 else 1], winner]))
    return "\n".join(rows)


def test_three_quarters_of_the_points_are_191_elo_above_the_anchor(project):
    project.write("r.csv", results(("A", "B", 30, 10)))
    flags = ["--prior", 0, "--no-seat-term", "--anchor", "B=1000", "--out", "out"]
    done = project.bbz("rate", "r.csv", *flags)
    rows = project.rows("out/standings.csv")
    assert [(row["bot"], row["elo"], row["wins"], row["mean_score"]) for row in rows] == [
        ("A", "1190.8", "30", ""),
        ("B", "1000.0", "10", ""),
    ]
    assert [float(row["los"]) > 0.99 for row in project.rows("out/matchups.csv")] == [True, False]
    assert "anchor" in done.stdout
    assert "seat" not in done.stdout


def test_the_terminal_names_pools_circles_sweeps_and_the_seat(project):
    circle = [
        ("Rock", "Scissors", 90, 10),
        ("Scissors", "Paper", 90, 10),
        ("Paper", "Rock", 90, 10),
    ]
    project.write("r.csv", results(*circle, ("Rock", "Dud", 50, 0), ("X", "Y", 10, 10)))
    said = project.bbz("rate", "r.csv").stdout
    assert "A circle that Elo hides: Rock beats Scissors beats Paper beats Rock." in said
    assert "cannot be compared:\n  1: Rock, Scissors, Paper, Dud\n  2: X, Y\n" in said
    assert re.search(r"The first seat is worth \+0 Elo .*, which chance could explain", said)
    rows = {line.split()[2]: line for line in said.splitlines()[2:8]}
    assert " below " in rows["Dud"]
    assert " 1500 " in rows["Rock"]


def test_our_own_games_give_the_tournament_s_ratings_and_leave_its_reports(project):
    bots = ["=A=Bid:elo=200", "B,b=Bid:elo=100", "Bid", "Random"]
    words = [*contest.set_up(project), *bots, "--players", 3, "--games", 30, "--json", "--out", "t"]
    played = json.loads(project.bbz("tournament", *words).stdout)
    rated = json.loads(project.bbz("rate", "t/games.csv", "--json").stdout)
    assert (rated["matchups"], rated["seats"]) == (played["matchups"], played["seats"])
    for ours, theirs in zip(rated["standings"], played["standings"], strict=True):
        assert ours == theirs | {"mean_score": None, "ms_per_decision": None}
    assert "holds the reports of a run" in project.bbz("rate", "t", "--out", "t", status=2).stderr


@pytest.mark.parametrize(
    "rows", ["A,B,A", "A,B,\n" * 9, "A,A,A\nA,A,", "A,B,A\nB,A,B\n" * 3], ids=repr
)
def test_one_game_all_draws_one_bot_and_twins_give_plain_numbers(project, rows):
    project.write("r.csv", f"bot_1,bot_2,winner\n{rows}")
    done = project.bbz("rate", "r.csv", "--prior", 0, "--out", "out")
    said = done.stdout + project.read("out/standings.csv") + project.read("out/matchups.csv")
    assert (done.stderr, "nan" in said, "inf" in said) == ("", False, False)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--anchor", "Anne=0"], "Did you mean 'Ann'?"),
        (["--prior", -1], "prior must be"),
        (["--out", "."], "standings.csv is not ours"),
    ],
)
def test_wrong_flags_are_named(project, words, message):
    project.write("standings.csv", results(("Ann", "Bo", 1, 1)))
    assert message in project.bbz("rate", "standings.csv", *words, status=2).stderr


def test_winners_written_first_and_a_single_seed_are_warned_of(project):
    project.write("r.csv", "seed,bot_1,bot_2,winner\n" + "42,A,B,A\n42,A,B,A\n42,B,A,B\n" * 3)
    warnings = project.bbz("rate", "r.csv").stderr
    assert "add --no-seat-term" in warnings
    assert "remove the column seed" in warnings
