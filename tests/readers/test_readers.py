import csv
import io
import json

import numpy as np
import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from battleboardz.core.errors import InputError
from battleboardz.readers.combining import read_results

pytestmark = pytest.mark.filterwarnings("error")

PLAIN = "bot_1,bot_2,winner\nAnn,Zoë,Ann\nZoë,Cy,\nCy,Ann,Ann\n"
THREE = ["Ann > Bo", "Bo = Cy", "Ann > Cy"]


@pytest.fixture
def read(tmp_path):
    def read(*texts, encoding="utf-8", **columns):
        paths = [tmp_path / f"results{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode(encoding))
        return read_results(paths, columns)

    return read


def told(results):
    """Each game as its bots from first to last, such as `Ann > Bo = Cy`."""
    games = []
    for seats, ranks in zip(results.games.seats, results.games.ranks, strict=True):
        places = [seats[(ranks == rank) & (seats >= 0)] for rank in sorted(set(ranks[seats >= 0]))]
        games.append(" > ".join(" = ".join(sorted(results.names[b] for b in p)) for p in places))
    return games


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        (PLAIN.replace("\n", "\r\n"), "utf-8-sig"),
        (PLAIN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + PLAIN.replace(",", ";"), "cp1252"),
        (f"```csv\n{PLAIN}```", "utf-8"),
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
    names, games, *_ = read(text, encoding=encoding)
    assert names == ["Ann", "Zoë", "Cy"]
    assert games.seats.tolist() == [[0, 1], [1, 2], [2, 0]]
    assert games.ranks.tolist() == [[1, 2], [1, 1], [2, 1]]
    assert len(set(games.seeds)) == 3


@pytest.mark.parametrize(
    ("header", "results"),
    [
        ("home_team,away_team,winner", ["Ann", "tie", "Ann"]),
        ("model_a,model_b,winner", ["model_a", "tie (bothbad)", "model_b"]),
        ("A_name,B_name,winner_agent", ["A", "D", "B"]),
        ("white_id,black_id,winner", ["white", "draw", "Black wins"]),
        ("left,right,winner", ["L", "T", "R"]),
        ("HomeTeam,AwayTeam,FTR", ["H", "D", "A"]),
        ("Player 1,Player 2,Winner", ["1", "0", "2.0"]),
        ("agent_0,agent_1,winner", ["0", "-1", "1"]),
        ("p1,p2,result", ["1", "0.5", "0"]),
        ("p1,p2,outcome", ["1", "0", "-1"]),
        ("Team 1,Team 2,result", ["1", "X", "2"]),
        ("Team 1,Team 2,FT", ["10-9", "0–0", "1:2 (1:0)"]),
        ("White,Black,Result", ["1-0", "½-½", "0-1"]),
        ("engine1,engine2,result", ["W", "D", "L"]),
        ("home,away,home_score,away_score", ["10,9", "-1,-1.0", '950,"1,200"']),
        ("home,away,home_rank,away_rank,home_goals,away_goals", ["9,4,1,0", "4,7,0,0", "7,9,0,1"]),
        ("white,black,white_points,black_points,result", ["0,1,1-0", "1,0,½-½", "1,0,0-1"]),
        ("home,away,result,home_score,away_score", ["7,7,0", "0,3,3", "-4,1,5"]),
        ("new,old,new_score,old_score", ["2,1", "0,0", "1,2"]),
        ("bot_0,bot_1,rank_0,rank_1", ["0,1", "0,0", "DNF,1st"]),
        ("BlueAgent,RedAgent,RedWins,BlueWins,n_draws", ["0,1,0", "0,0,1", "1,0,0"]),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie", ["1,0,0", ",,True", "0,1,0"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_usual_ways_to_say_who_won(read, header, results):
    rows = map(",".join, zip(["Ann,Bo", "Bo,Cy", "Cy,Ann"], results, strict=True))
    got = read("\n".join([header, *rows]))
    assert (told(got), got.has_seats, got.warnings) == (THREE, [True], [])


@pytest.mark.parametrize(
    "text",
    [
        "loser_name,winner_name,draw\nBo,Ann,0\nCy,Bo,1\nCy,Ann,0",
        "Track,Position,Driver,Team\nX,2,Bo,T\nY,1,Bo,T\nX,1,Ann,T\nY,1,Cy,U\nZ,NC,Cy,U\nZ,1,Ann,T",
        "match,player,result\n1,Ann,win\n1,Bo,loss\n2,Bo,draw\n2,Cy,draw\n3,Cy,loss\n3,Ann,win",
        "Match id,Player name,Opponent name,Score\n1,Ann,Bo,5\n1,Bo,Ann,0\n2,Bo,Cy,3\n2,Cy,Bo,3\n"
        "3,Cy,Ann,1\n3,Ann,Cy,6",
        "team,opponent,result\nAnn,Bo,W\nBo,Ann,L\nBo,Cy,D\nCy,Bo,D\nCy,Ann,L\nAnn,Cy,W",
        "bot,opponent,wins,draws,losses\nAnn,Bo,1,0,0\nBo,Cy,0,1,0\nCy,Ann,0,0,1",
    ],
)
def test_shapes_that_have_no_seats(read, text):
    got = read(text)
    assert (told(got), got.has_seats, got.warnings) == (THREE, [False], [])


RECORDS = [
    {"players": ["Ann", "Bo"], "ranks": [0, 1], "test_data": {"seed": 5}},
    {"players": ["Bo", "Cy"], "ranks": [0, 0], "test_data": {"seed": 6}},
    {"players": ["Cy", "Ann"], "ranks": [1, 0], "test_data": {"seed": 5}},
]


@pytest.mark.parametrize(
    "text", ["\n# a note\n".join(map(json.dumps, RECORDS)), json.dumps(RECORDS, indent=1)]
)
def test_json_lines_and_arrays(read, text):
    got = read(text)
    assert told(got) == THREE
    assert got.games.seeds[0] == got.games.seeds[2] != got.games.seeds[1]


def test_rows_as_dicts_and_dataframes():
    frame = pandas.read_csv(io.StringIO("bot_1,bot_2,winner\nAnn,Bo,Ann\nBo,Cy,\nCy,Ann,Ann"))
    nested = [
        {
            "players": [
                {"name": n, "rank": r} for n, r in zip(one["players"], one["ranks"], strict=True)
            ]
        }
        for one in RECORDS
    ]
    for source in (
        frame,
        frame.convert_dtypes().set_index("bot_1"),
        pandas.DataFrame(RECORDS),
        iter(nested),
    ):
        assert told(read_results(source, {})) == THREE
    assert told(read_results([frame, frame.head(1)], {})) == [*THREE, THREE[0]]


def test_pgn_is_read_by_its_tags_and_not_its_comments(read):
    games = [
        ("Ann", "Bo", "1-0", '1. e4 {as in\n[White "Nobody"]\n} e5 ; and { so on\n1-0'),
        ("Bo", "Cy", "1/2-1/2", "1. d4 {cut off"),
        ("Cy", 'Bo \\"B\\"', "*", "*"),
        ("Cy", "Ann", "0-1", "1. c4 {[%clk 0:01]} 0-1"),
    ]
    form = '[Event "A {cup"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n\n{}\n'.replace(
        "{c", "{{c"
    )
    got = read("\n".join(form.format(*game) for game in games))
    assert (told(got), got.names) == (THREE, ["Ann", "Bo", "Cy"])
    assert "game 3 is left out" in got.warnings[0]


def test_several_files_share_their_bots_and_seeds_and_columns_go_to_those_that_have_them(read):
    ours = "seed,bot_1,bot_2,bot_3,winner\n7,Ann,Bo,Cy,Bo"
    got = read(
        ours, "seed,us,them,best\n7,Cy,Di,Di\n8,Di,Ann,Di", bot_1="Us", bot_2="them", winner="best"
    )
    assert told(got) == ["Bo > Ann = Cy", "Di > Cy", "Di > Ann"]
    assert got.games.seeds[0] == got.games.seeds[1] != got.games.seeds[2]
    assert len(got.readings) == 2
    with pytest.raises(InputError, match=r"Unknown column 'winer'.*Did you mean 'winner'"):
        read(ours, PLAIN, winner="winer")


@pytest.mark.parametrize(
    ("text", "columns", "games"),
    [
        ("a,b,winner\nAnn,Bo,0\nAnn,Bo,1", {"result": "winner"}, ["Bo > Ann", "Ann > Bo"]),
        ("a,b,winner,x,y\nAnn,Bo,Ann,3,2", {"rank_1": "x", "rank_2": "y"}, None),
        (
            "a,b,x,y\nAnn,Bo,72,68",
            {"bot_1": "a", "bot_2": "b", "rank_1": "x", "rank_2": "y"},
            ["Bo > Ann"],
        ),
        (
            "good,bad,k\nAnn,Bo,2",
            {"winner": "good", "loser": "bad", "count": "k"},
            ["Ann > Bo"] * 2,
        ),
        ("g,who,t\n1,Ann,9.8\n1,Bo,9.6", {"game": "g", "bot": "who", "rank": "t"}, ["Bo > Ann"]),
        ("a,b,winner,count\nAnn,Bo,Ann,40", {"count": ""}, ["Ann > Bo"]),
        ("a,b,a_wins,b_wins,remis\nAnn,Bo,0,0,1", {"draws": "remis"}, ["Ann = Bo"]),
    ],
)
def test_the_user_s_word_comes_first_but_never_hides_a_contradiction(read, text, columns, games):
    if games is None:
        with pytest.raises(InputError, match="'Bo' has the best rank"):
            read(text, **columns)
    else:
        assert told(read(text, **columns)) == games


def test_the_sides_are_the_columns_that_the_winner_refers_to(read):
    got = read("model_x,model_y,winner,left,right,colour,id\n7,8,right,Ann,Bo,red,1")
    assert (told(got), got.seat_columns) == (["Bo > Ann"], ["colour"])
    assert got.readings[0].endswith(
        "results0.txt: 1 game, read from bot_1=left, bot_2=right, winner; "
        "'right' is a win for right. Not read: model_x, model_y, colour."
    )


@pytest.mark.parametrize("starters", [("A", "B"), ("Ann", "Bo")])
def test_a_column_of_starters_says_who_had_the_first_seat(read, starters):
    got = read("A_name,B_name,winner,starter" + "".join(f"\nAnn,Bo,A,{one}" for one in starters))
    assert (told(got), got.games.seats.tolist()) == (["Ann > Bo"] * 2, [[0, 1], [1, 0]])


def test_totals_count_as_that_many_games(read):
    names, games, *_ = read("bot_2,bot_1,bot_1_wins,bot_2_wins\nB,A,3,1\nC,A,0,0\nA,B,2,0\n")
    assert names == ["A", "B"]
    assert games.seats.tolist() == [[0, 1]] * 4 + [[1, 0]] * 2
    assert games.ranks[:, 0].tolist() == [1, 1, 1, 2, 1, 1]


@pytest.mark.parametrize(
    "name", ["draw_count", "num_draws", "Draw Games", "D", "tie_count", "remis"]
)
def test_draws_are_counted_under_any_usual_name_or_else_missed_aloud(read, name):
    got = read(f"white,black,white_wins,black_wins,{name},games\nNew,Old,10,2,88,100")
    assert len(told(got)) == (12 if name == "remis" else 100)
    assert ["--column draws=" in text for text in got.warnings] == [True] * (name == "remis")


@pytest.mark.parametrize(
    "row", ['A,B,"1,200",5', "A,B,1.200E+03,5.0", "A;B;1.200;5", "A;B;1,200;5", "A;B;1,2E+03;5"]
)
def test_counts_as_spreadsheets_write_them(read, row):
    games = told(read("a,b,a_wins,b_wins\n".replace(",", row[1]) + row))
    assert (games.count("A > B"), games.count("B > A")) == (1200, 5)


def test_a_sign_that_one_score_uses_for_decimals_groups_no_other_s_thousands(read):
    assert told(read("a;b;score_a;score_b\nA;B;1,125;2\nA;B;0,5;0")) == ["B > A", "A > B"]


@pytest.mark.parametrize(
    ("header", "last", "games", "warning"),
    [
        ("bot_1,bot_2", "Ann", 3, ""),
        ("bot_1,bot_2", "tie", 3, "row 3 is counted as drawn, having a blank winner, though"),
        ("home,away", "Ann", 3, "row 3 is counted as drawn"),
        ("home,away", "tie", 2, "row 3 is left out"),
    ],
)
def test_a_blank_winner_is_a_silent_draw_only_in_our_own_format(read, header, last, games, warning):
    got = read(f"{header},winner\nAnn,Bo,Bo\nAnn,Bo,\nAnn,Bo,{last}")
    assert len(told(got)) == games
    assert [warning in text for text in got.warnings] == [True] * bool(warning)


def test_games_without_a_result_are_left_out_aloud(read):
    got = read("home,away,home_score,away_score\nAnn,Bo,1,0\nCy,Di,NA,NA\nCy,Ann,,")
    assert (told(got), got.names) == (["Ann > Bo"], ["Ann", "Bo"])
    assert "2 rows, from row 3 on, are left out" in got.warnings[0]


def test_games_share_a_seed_only_when_it_is_given(read):
    seeds = ["7", "", "7", "", "8", "NA", "NA"]
    games = read("seed,bot_1,bot_2,winner" + "".join(f"\n{seed},A,B,A" for seed in seeds)).games
    assert games.seeds[0] == games.seeds[2]
    assert len(set(games.seeds)) == 6


def test_ranks_order_a_game_and_a_seat_may_be_empty(read):
    got = read("bot_1,bot_2,bot_3,rank_1,rank_2,rank_3,winner\nA,B,C,3,1,2,B\nC,A,,,,,C\n")
    assert got.games.seats.tolist() == [[0, 1, 2], [2, 0, -1]]
    assert told(got) == ["B > C > A", "C > A"]


def test_a_winner_is_a_name_before_it_is_a_side_a_number_or_a_draw(read):
    assert told(read("bot_1,bot_2,winner\nmax,Max,Max")) == ["Max > max"]
    assert told(read("a,b,winner\nB,A,A\nD,A,D")) == ["A > B", "D > A"]
    assert told(read("bot_1,bot_2,winner\n2,1,1")) == ["1 > 2"]


def test_a_name_that_games_csv_guards_from_spreadsheets_is_read_as_it_was(read):
    assert read("bot_1,bot_2,winner\n'=1+1,'tis,'=1+1\n").names == ["=1+1", "'tis"]


TOTALS = "home;away;home_wins;away_wins\n"
WIDE = ",".join(f"bot_{seat}" for seat in range(1, 202))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("us,them,best\nA,B,A", "needs a header row.*us, them, best.*\n.*--column bot_1=HEADER"),
        ("Title\nbot_1,bot_2\nA,B", "bot_1 and bot_2 name the sides.*--column winner=HEADER"),
        ("team1,team2,player1,player2,result\nA,B,C,D,1-0", "are the sides team1 and team2, or"),
        ("bot_1,bot_2,winner,Winner\nA,B,A,B", "the header has winner twice"),
        ("bot_1,bot_2,rank_1\nA,B,1", "no column rank_2"),
        ("bot_1,bot_3,winner\nA,B,A", "seat 2 too"),
        (f"{WIDE},winner", "limit of 200 seats"),
        ("bot_1,bot_2,winner\n", "no games"),
        (PLAIN + "\nAnn,Cy,Bob", "row 6: the winner 'Bob' is none of 'Ann', 'Cy'"),
        (PLAIN + '"Di\nDi",Cy,\nAnn,Cy,Zoë', "row 7: the winner 'Zoë'"),
        (PLAIN + "Ann,D,D\nAnn,Cy,D", "row 6: the winner 'D'"),
        (PLAIN + "Ann,Cy", "row 5: the header has 3 cells, and this row 2"),
        (PLAIN + "Ann,Cy, Jr,Ann", "row 5: .*Quote a name"),
        (PLAIN + "Total,,3", "row 5: .*bot_2 is empty"),
        (PLAIN + "ann,Cy,Cy", "row 5: is 'ann' the same bot as 'Ann' in .*row 2"),
        (PLAIN + "Draw,Cy,draw", "row 5: 'draw' in winner is both a bot and a result"),
        (PLAIN + 'Ann,"Cy,Ann\nAnn,Cy,Cy', "row 5: .*quotation marks"),
        ("a,b,winner\nAnn,Bo,1\nAnn,Bo,0", "row 3: .*--column result=winner"),
        ("a,b,result\nAnn,Bo,2-1\nAnn,Bo,6-4 3-6 2-6", "row 3: the result '6-4 3-6 2-6'"),
        ("a,b,score_a,score_b\nAnn,Bo,1,", "row 2: '' in score_b is not a number"),
        ("bot_1,bot_2,rank_1,rank_2\nA,B,1,last", "row 2: 'last' in rank_2 is not a number"),
        ("bot_1,bot_2,rank_1,rank_2,winner\nA,B,1,2,B", "row 2: .*'A' has the best rank"),
        ("bot_1,bot_2,rank_1,rank_2,winner\nA,B,1,2,draw", "row 2: .*'A' has the best rank"),
        ("round,name,place\n1,A,1\n1,B,2\n1,A,2\n1,B,1", "row 4: 'A' in name is twice in one"),
        ("race,name,place\nSpa,A,1\nSpa,B,2\nspa,C,3", "row 4: 'spa' in race is spelled in two"),
        ("game,name,place,seed\n1,A,1,3\n1,B,2,8", "row 3: .*--column seed="),
        ("game,name,place" + "".join(f"\n1,P{n},{n}" for n in range(201)), "the limit is 200"),
        ("winner,loser" + "".join(f"\nP{n},Q" for n in range(2000)), "More than 2,000 bots"),
        ('{"players": ["A", "B"], "ranks": [0, 1]}\n{"players": [', "not valid JSON from line 2"),
        (TOTALS + "A;B;2.5;1", "row 2: '2.5' in home_wins is not a number of games"),
        (TOTALS + "A;B;-1;1", "row 2: '-1' in home_wins is not a number of games"),
        (TOTALS + "A;B;1,000;1", "row 2: '1,000' in home_wins may have decimals or thousands"),
        (TOTALS + "A;;1;1", "row 2: a game needs two bots"),
        (TOTALS + "A;B;0;0", "no games"),
        (TOTALS + "A;B;1e30;0", "limit is 10,000,000 games"),
    ],
    ids=lambda text: text[-30:],
)
def test_what_is_unclear_is_refused_with_its_row_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


NAMES = ["A", "Bea", "A rather long name", "Mine(a=1,b=2)", 'Say "hi"', "Zoë", "#1", "1-0"]
GAMES = st.lists(
    st.lists(
        st.tuples(st.sampled_from(NAMES), st.integers(1, 3)),
        min_size=2,
        max_size=3,
        unique_by=lambda seat: seat[0],
    ),
    min_size=1,
    max_size=5,
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(GAMES)
def test_ranks_scores_and_a_row_for_each_entrant_tell_the_same_games(read, games):
    def saved(rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return told(read(text.getvalue()))

    def wide(kind, sign):
        yield [f"{name}_{seat}" for seat in (1, 2, 3) for name in ("bot", kind)]
        for game in games:
            yield ([cell for bot, rank in game for cell in (bot, sign * rank)] + ["", ""])[:6]

    long = [("game", "bot", "rank"), *((n, *seat) for n, game in enumerate(games) for seat in game)]
    expected = [
        " > ".join(
            " = ".join(sorted(bot for bot, rank in game if rank == place))
            for place in sorted({rank for _, rank in game})
        )
        for game in games
    ]
    assert saved(wide("rank", 1)) == saved(wide("score", -1)) == saved(long) == expected


def test_a_long_file_with_many_bots_loses_no_row(read):
    pairs = [(n % 997, n % 991 + 997) for n in range(5000)]
    names, games, *_ = read("bot_1,bot_2,winner\n" + "".join(f"B{a},B{b},B{b}\n" for a, b in pairs))
    assert np.array([int(name[1:]) for name in names])[games.seats].tolist() == [*map(list, pairs)]
    assert (games.ranks == [2, 1]).all()
