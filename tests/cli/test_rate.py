import csv
import json
import re

import contest
import pytest

import battleboardz as bbz

pytestmark = pytest.mark.filterwarnings("error")


def results(*scores):
    """Rows from (bot, opponent, wins, losses), with the seats alternating."""
    return [
        dict(
            zip(["bot_1", "bot_2"], (bot, opponent)[:: -1 if game % 2 else 1], strict=True),
            winner=winner,
        )
        for bot, opponent, wins, losses in scores
        for game, winner in enumerate([bot] * wins + [opponent] * losses)
    ]


def as_csv(rows):
    return "\n".join(["bot_1,bot_2,winner", *(",".join(row.values()) for row in rows)])


def test_the_command_reads_several_files_says_how_and_writes_its_reports(project):
    project.write("r.csv", as_csv(results(("A", "B", 20, 10), ("X", "Y", 9, 9))))
    project.write("more.csv", "good,bad,count,rank\nA,B,10,1\nY,Z,1,2")
    flags = "--prior 0 --anchor B=1000 --anchor X=0 --min-games 2 --out out"
    columns = "--column winner=good --column loser=bad"
    done = project.bbz("rate", "r.csv", "more.csv", *flags.split(), *columns.split())
    assert done.stderr.splitlines() == [
        "r.csv: 48 games, read from bot_1, bot_2, winner.",
        "more.csv: 11 games, read from winner=good, loser=bad, count; it has no seats. "
        "Not read: rank.",
        "Warning: some of these files have no seats, so the seats are taken to be equally good.",
    ]
    rows = project.rows("out/standings.csv")
    assert list(rows[0])[-3:] == ["pool", "score_low", "score_high"]
    assert [(row["pool"], row["bot"], row["elo"], row["wins"]) for row in rows] == [
        ("1", "X", "0.0", "9"),
        ("1", "Y", "0.0", "10"),
        ("2", "A", "1190.8", "30"),  # three quarters of the points
        ("2", "B", "1000.0", "10"),
    ]
    assert [float(row["los"]) > 0.99 for row in project.rows("out/matchups.csv")[2:]] == [
        True,
        False,
    ]
    assert done.stdout.count("anchor") == 2
    assert "seat" not in done.stdout


def test_python_prints_nothing_writes_nothing_and_shows_itself(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rated = bbz.rate(results(("<b>", "B", 30, 10)), anchor={"B": 0}, prior=0, no_seat_term=True)
    assert (capsys.readouterr(), list(tmp_path.iterdir())) == (("", ""), [])
    assert [(row.bot, row.elo, row.mean_score) for row in rated.standings] == [
        ("<b>", 190.8, None),
        ("B", 0, None),
    ]
    assert (rated.matchups[0].wins, rated.seats[1], rated.pools) == (
        30,
        (1, 0, 0, 0),
        [["<b>", "B"]],
    )
    page = rated._repr_html_()
    assert ("&lt;b&gt;" in page, "<b>" in page, "40 games, read from" in page) == (
        True,
        False,
        True,
    )


def test_the_terminal_names_pools_circles_sweeps_and_the_seat():
    circle = [
        ("Rock", "Scissors", 90, 10),
        ("Scissors", "Paper", 90, 10),
        ("Paper", "Rock", 90, 10),
    ]
    said = str(bbz.rate(results(*circle, ("Rock", "Dud", 50, 0), ("X", "Y", 10, 10))))
    assert "A circle that Elo hides: Rock beats Scissors beats Paper beats Rock." in said
    assert "cannot be compared:\n  1: Rock, Scissors, Paper, Dud\n  2: X, Y\n" in said
    assert re.search(r"The first seat is worth \+0 Elo .*, which chance could explain", said)
    rows = {line.split()[2]: line for line in said.splitlines()[4:10]}
    assert " below " in rows["Dud"]
    assert " 1500 " in rows["Rock"]


def test_a_bot_with_one_win_is_remarked_on_and_can_be_left_out():
    rows = results(("A", "B", 30, 10), ("Lucky", "A", 1, 0))
    everyone, regulars = bbz.rate(rows), bbz.rate(rows, min_games=2)
    assert everyone.standings[0].bot == "Lucky"
    assert "mean little: Lucky (1). --min-games" in everyone.notes[-1]
    assert regulars.standings == [row._replace(rank=row.rank - 1) for row in everyone.standings[1:]]
    assert "Lucky" not in f"{regulars}{regulars.matchups}{regulars.pools}"
    assert "too few games: 1 of 3 bots" in str(regulars)


@pytest.mark.slow
def test_a_game_may_have_over_a_hundred_seats():
    row = {f"bot_{n}": f"p{n}" for n in range(1, 102)} | {
        f"rank_{n}": 102 - n for n in range(1, 102)
    }
    standings = bbz.rate([row], no_seat_term=True).standings
    assert [one.bot for one in standings] == [f"p{n}" for n in range(101, 0, -1)]


@pytest.mark.slow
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
def test_one_game_all_draws_one_bot_and_twins_give_plain_numbers(rows):
    rated = bbz.rate(csv.DictReader(f"bot_1,bot_2,winner\n{rows}".split()), prior=0)
    said = f"{rated}{rated.standings}{rated.matchups}"
    assert (len(rated.notes), "nan" in said, "inf" in said) == (1, False, False)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"anchor": "Anne=0"}, "Did you mean 'Ann'?"),
        ({"anchor": [("Ann", 0), "Ann=5"]}, "anchored at two ratings"),
        ({"anchor": ("Ann", 1e300)}, "a rating within"),
        ({"prior": -1}, "prior must be"),
        ({"min_games": 3}, "No bot has 3 games: the most is 2"),
        ({"column": "victor=winner"}, "KEY=HEADER, where KEY is bot_N"),
        ({"column": ["winner=a", "winner=b"]}, "names winner twice"),
        ({"out": "."}, "standings.csv is not ours"),
        ({"results": ["standings.csv", "./standings.csv"]}, "given twice"),
        ({"results": {"bot_1": ["Ann"]}}, "Give a path, a DataFrame"),
        ({"results": [("Ann", "Bo")]}, "row 1: .* has no named columns"),
    ],
)
def test_wrong_arguments_are_named(tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "standings.csv").write_text(as_csv(results(("Ann", "Bo", 1, 1))))
    with pytest.raises(ValueError, match=message):
        bbz.rate(**{"results": "standings.csv"} | flags)


def test_standings_that_were_written_before_they_had_a_pool_are_replaced(tmp_path):
    rows, path = results(("Ann", "Bo", 1, 1)), tmp_path / "standings.csv"
    bbz.rate(rows, out=tmp_path)
    written = path.read_text()
    path.write_text(written.replace(",pool,score_low,score_high", ""))
    bbz.rate(rows, out=tmp_path)
    assert path.read_text() == written


def test_winners_written_first_a_single_seed_and_a_column_of_colours_are_warned_of():
    rows = [{"seed": 42, "a": "X", "b": "Y", "winner": "X", "colour": "red"}] * 9
    _, *warnings = bbz.rate(rows).notes
    expected = ["bot_1 never loses", "colour may say who sat where", "remove the column seed"]
    assert [words in text for words, text in zip(expected, warnings, strict=True)] == [True] * 3
