import csv
import io

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from battleboardz.core.errors import InputError
from battleboardz.reports.games_reader import read_games

PLAIN = "bot_1,bot_2,winner\nAnn,Zoë,Ann\nZoë,Cy,\nCy,Ann,Ann\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "results.csv"
        path.write_bytes(text.encode(encoding))
        return read_games(path)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        (PLAIN.replace("\n", "\r\n"), "utf-8-sig"),
        (PLAIN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + PLAIN.replace(",", ";"), "cp1252"),
        ("Club night,,\n\n" + PLAIN + ",,\n# typed up on Monday\n", "utf-8"),
        (PLAIN.replace(",", " , ").replace("\n", ",\n"), "utf-8"),
        (PLAIN.replace("Cy,Ann", "bot_1,bot_2,winner\nCy,Ann"), "utf-8"),
        ('Winner,Note,Bot 2,BOT-1\nann,"a, b",Zoë,Ann\nDraw,,Cy,Zoe\u0308\nAnn,,Ann,Cy', "utf-8"),
        ("bot_1,bot_2,rank_1,rank_2\nAnn,Zoë,1.0,2.0\nZoë,Cy,1,1\nCy,Ann,2,1\n", "utf-8"),
        (
            "Red;Blue;Ties;Blue wins;Red wins\nAnn;Zoë;;0;1\nZoë;Cy;1;;\nCy;Ann;0;1,0;0",
            "utf-8",
        ),
    ],
)
def test_results_read_alike_however_they_were_saved(read, text, encoding):
    names, games = read(text, encoding)
    assert names == ["Ann", "Zoë", "Cy"]
    assert games.seats.tolist() == [[0, 1], [1, 2], [2, 0]]
    assert games.ranks.tolist() == [[1, 2], [1, 1], [2, 1]]
    assert len(set(games.seeds)) == 3


def test_totals_count_as_that_many_games(read):
    names, games = read("bot_2,bot_1,bot_1_wins,bot_2_wins\nB,A,3,1\nC,A,0,0\nA,B,2,0\n")
    assert names == ["A", "B"]
    assert games.seats.tolist() == [[0, 1]] * 4 + [[1, 0]] * 2
    assert games.ranks[:, 0].tolist() == [1, 1, 1, 2, 1, 1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A;B;2.5;1", "row 2: '2.5' is not a number of games"),
        ("A;B;1,000;1", "row 2: '1,000' is not a number of games"),
        ("A;;1;1", "row 2: a game needs two bots"),
        ("A;B;0;0", "no games"),
        ("A;B;999999999;0", "limit of 10,000,000"),
    ],
)
def test_unclear_totals_are_refused(read, row, message):
    with pytest.raises(InputError, match=message):
        read(f"home;away;home_wins;away_wins\n{row}\n")


def test_games_share_a_seed_only_when_it_is_given(read):
    _, games = read("seed,bot_1,bot_2,winner\n7,A,B,A\n,A,B,A\n7,B,A,A\n,A,B,B\n8,A,B,B\n")
    assert games.seeds[0] == games.seeds[2]
    assert len(set(games.seeds)) == 4


def test_ranks_order_a_table_and_a_seat_may_be_empty(read):
    _, games = read("bot_1,bot_2,bot_3,rank_1,rank_2,rank_3,winner\nA,B,C,3,1,2,B\nC,A,,,,,C\n")
    assert games.seats.tolist() == [[0, 1, 2], [2, 0, -1]]
    assert games.ranks[0].tolist() == [3, 1, 2]
    assert games.ranks[1, 0] < games.ranks[1, 1]


def test_names_that_differ_in_case_are_two_bots_if_they_met(read):
    names, games = read("bot_1,bot_2,winner\nmax,Max,Max\n")
    assert (names, games.ranks.tolist()) == (["max", "Max"], [[2, 1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row.*It is empty"),
        ("white,black,result\nA,B,1-0", "needs a header row.*white,black,result"),
        ("bot_1,bot_2\nA,B", "row 1: the header has no column winner"),
        ("bot_1,bot_2,winner,Winner\nA,B,A,B", "row 1: the header has winner twice"),
        ("bot_1,bot_2,rank_1\nA,B,1", "no column rank_2"),
        ("bot_1,bot_2,winner\n", "no games"),
        (PLAIN + "\nAnn,Cy,Bob", "row 6: the winner 'Bob' is none of 'Ann', 'Cy'"),
        (PLAIN + "Ann,Cy", "row 5: the header has 3 cells, and this row 2"),
        (PLAIN + "Ann,Cy, Jr,Ann", "row 5: .*Quote a name"),
        (PLAIN + "Total,,3", "row 5: .*bot_2 is empty"),
        (PLAIN + "ann,Cy,Cy", "row 5: is 'ann' the same bot as 'Ann' in row 2"),
        (PLAIN + "Draw,Cy,draw", "row 5: 'draw' is both a bot and a result"),
        (PLAIN + 'Ann,"Cy,Ann\nAnn,Cy,Cy', "row 5: .*quotation marks"),
        ("bot_1,bot_2,rank_1,rank_2\nA,B,1,last", "row 2: rank_2 must be a whole number"),
        ("bot_1,bot_2,rank_1,rank_2,winner\nA,B,1,2,B", "row 2: .*'A' has the best rank"),
        ("bot_1,bot_2,rank_1,rank_2,winner\nA,B,1,2,draw", "row 2: .*'A' has the best rank"),
    ],
)
def test_what_is_unclear_is_refused_with_its_row_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_name_that_games_csv_guards_from_spreadsheets_is_read_as_it_was(read):
    names, _ = read("bot_1,bot_2,winner\n'=1+1,'tis,'=1+1\n")
    assert names == ["=1+1", "'tis"]


def test_a_seed_that_is_not_available_is_no_seed(read):
    _, games = read("seed,bot_1,bot_2,winner\nNA,A,B,A\nNA,B,A,A\nn/a,A,B,B\n")
    assert len(set(games.seeds)) == 3


NAMES = ["A", "a", "Bea", "A rather long name", "Mine(a=1,b=2)", 'Say "hi"', "Zoë", " Bea", "Tie"]


@st.composite
def files(draw):
    """Results that are mostly right."""
    players, ranked = draw(st.integers(2, 3)), draw(st.booleans())
    pool = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4))
    by_seat = ["bot", "rank"][: 1 + ranked]
    rows = [["seed", *(f"{name}_{n + 1}" for name in by_seat for n in range(players)), "winner"]]
    for _ in range(draw(st.integers(1, 6))):
        bots = [draw(st.sampled_from(pool + [""] * (seat > 1))) for seat in range(players)]
        ranks = [draw(st.integers(1, 2)) if bot else "" for bot in bots]
        first = bots[ranks.index(min(filter(None, ranks)))]
        winner = draw(st.sampled_from([first] * 6 + ["", "", "draw", first.upper(), pool[0]]))
        rows.append([draw(st.sampled_from([1, 2, 10**14])), *bots, *ranks * ranked, winner])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(files())
def test_a_regular_file_reads_as_one_that_must_be_read_row_by_row(read, text):
    def outcome(text):
        try:
            names, games = read(text)
        except InputError as error:
            return str(error)
        same_seed = games.seeds[:, None] == games.seeds
        return names, games.seats.tolist(), games.ranks.tolist(), same_seed.tolist()

    assert outcome(text) == outcome(text + "# a note\n")


def test_a_file_of_many_megabytes_and_many_bots_loses_no_row(read):
    pairs = [(n % 997, n % 991 + 997) for n in range(120_000)]
    names, games = read("bot_1,bot_2,winner\n" + "".join(f"B{a},B{b},B{b}\n" for a, b in pairs))
    assert np.array([int(name[1:]) for name in names])[games.seats].tolist() == [*map(list, pairs)]
    assert (games.ranks == [2, 1]).all()
