"""Teams in every kind of run, in its files, and among real processes."""

import pickle
import shutil
import sys
from collections import Counter

import pytest
import team_games
from team_games import Adder, relay

import battleboardz as bbz
from battleboardz.stats.partners import apparent_teams

slow = pytest.mark.slow
QUIETLY = {"workers": 1, "quiet": True}
STRONG, WEAK = bbz.bot(Adder, name="Strong", adds=2), bbz.bot(Adder, name="Weak")
MIDDLING = bbz.bot(Adder, name="Middling", adds=1)


def seated(row, players=4):
    return tuple(getattr(row, f"bot_{seat + 1}") for seat in range(players))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """Weak scores at most 2 in a seat, and Strong at least 4. Clumsy fails in seat 3."""
    folder = tmp_path_factory.mktemp("teams")
    clumsy = bbz.bot(Adder, name="Clumsy", adds=2, fails_in=3)
    bbz.tournament([STRONG, WEAK, clumsy], relay(), games=10, out=folder, **QUIETLY)
    return folder


def test_standings_and_matchups_count_games_and_not_seats(out):
    result = bbz.load(out)
    rows = {row.bot: (row.games, row.wins, row.draws, row.forfeits) for row in result.standings}
    assert rows["Weak"] == (20, 5, 0, 0)
    assert rows["Clumsy"][::3] == (20, 10)
    duel = next(row for row in result.matchups if (row.bot, row.opponent) == ("Strong", "Weak"))
    assert (duel.games, duel.wins) == (10, 10)
    assert [row.seat for row in result.seats] == [0, 1]
    assert "Playing in seats 0 and 2 is worth" in str(result)


def test_a_row_of_games_goes_by_seat_and_names_the_winning_team(out):
    result = bbz.load(out)
    row = next(row for row in result.games if seated(row) == ("Weak", "Clumsy") * 2)
    assert (row.winner, row.rank_1, row.rank_2, row.rank_3, row[-1]) == ("Weak", 1, 3, 1, "ABAB")
    assert pickle.loads(pickle.dumps(row)) == row
    assert next(row for row in result.games if row.fault).game_id in str(result)


def test_rate_gives_the_run_s_own_ratings(out):
    ran, rated = bbz.load(out), bbz.rate(out)
    assert [row[:12] for row in rated.standings] == [row[:12] for row in ran.standings]
    assert (rated.matchups, rated.seats) == (ran.matchups, ran.seats)


def test_the_report_links_to_the_seat_that_forfeited(out):
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "#forfeit-1" in page
    assert "could not be" not in page


@pytest.mark.parametrize(
    ("second", "problem"),
    [(("A", "B", "A", "AAB"), "is not ABA"), (("A", "B", "C", "ABA"), "two bots in one team")],
)
def test_rate_refuses_teams_that_it_cannot_rate(second, problem):
    keys = ["bot_1", "bot_2", "bot_3", "teams", "rank_1", "rank_2", "rank_3"]
    rows = [dict(zip(keys, (*row, 1, 3, 1), strict=True)) for row in [(*"ABA", "ABA"), second]]
    with pytest.raises(ValueError, match=problem):
        bbz.rate(rows)


def test_each_team_needs_an_entrant():
    with pytest.raises(ValueError, match="A game of 3 teams needs at least 3 bots"):
        bbz.tournament([STRONG, WEAK], relay("ABCA"), **QUIETLY)


@slow
@pytest.mark.parametrize(
    ("letters", "bots", "flags"),
    [("AAB", 3, {"format": "gauntlet", "games": 2}), ("ABCA", 9, {"games": 3})],
    ids=["gauntlet", "sampled"],
)
def test_every_entrant_plays_in_every_team_equally_often(letters, bots, flags):
    entrants = [bbz.bot(Adder, name=f"Bot{n}") for n in range(bots)]
    result = bbz.tournament(entrants, relay(letters), **flags, **QUIETLY)
    places = Counter()
    for row in result.games:
        pairs = set(zip(seated(row, len(letters)), letters, strict=True))
        assert len(pairs) == len({bot for bot, _ in pairs}) == len(set(letters))
        places.update(pairs)
    assert all(len({places[bot.name, team] for team in letters}) == 1 for bot in entrants)


@slow
def test_a_ladder_takes_over_the_games_of_a_round_robin(tmp_path):
    flags = {"bots": [WEAK, STRONG, MIDDLING], "game": relay(), "out": tmp_path, **QUIETLY}
    first = {row.game_id for row in bbz.tournament(games=4, **flags).games}
    ladder = bbz.tournament(format="ladder", budget=30, **flags)
    assert len(ladder.games) == 30
    assert first < {row.game_id for row in ladder.games}
    assert [row.bot for row in ladder.standings] == ["Strong", "Middling", "Weak"]


@slow
def test_compare_swaps_teams_and_tune_fills_one(tmp_path):
    answer = bbz.compare(STRONG, WEAK, relay("AAB"), out=tmp_path, **QUIETLY)
    assert answer.verdict == "stronger"
    seatings = {seated(row, 3) for row in bbz.load(tmp_path).games}
    assert seatings == {("Strong", "Strong", "Weak"), ("Weak", "Weak", "Strong")}
    tuned = bbz.tune(Adder, {"adds": [0, 2]}, relay(), against=[MIDDLING], games=8, **QUIETLY)
    assert tuned.params == {"adds": 2}


@slow
def test_one_team_of_all_the_seats_is_ranked_by_its_score():
    result = bbz.tournament([WEAK, STRONG], relay("AA", luck=0), games=2, **QUIETLY)
    assert [(row.bot, row.mean_score) for row in result.standings] == [("Strong", 4), ("Weak", 0)]


@slow
def test_check_finds_a_fault_in_a_partner_s_seat():
    checked = bbz.check(bbz.bot(Adder, fails_in=3), relay(), games=2)
    failed = [finding for finding in checked.findings if finding.level == "FAIL"]
    assert [finding.headline for finding in failed] == ["It forfeits 1 of 2 games"]
    assert "in decide\n" in failed[0].details


SHARER = """
    from battleboardz import Ruler

    class Sharer(Ruler):
        def start(self, state):
            Sharer.place = self.seat

        def decide(self, state):
            assert Sharer.place == self.seat
            return 1
"""
PROGRAM = """
    import json, sys
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"id": request["id"]}
        if request["type"] == "start":
            seat = request["seat"]
        elif request["type"] == "decide":
            reply["action"] = "2" if request["state"]["seat"] == seat else "another seat's"
        print(json.dumps(reply), flush=True)
"""


@slow
def test_partners_share_a_process_unless_they_are_isolated(project):
    shutil.copy(team_games.__file__, project.folder)
    project.write("sharer.py", SHARER)
    project.write("program.py", PROGRAM)
    bots = ["sharer.py", "team_games.py::Adder", f'Program=cmd:"{sys.executable} program.py"']
    command = [
        "tournament",
        *bots,
        "--game",
        "team_games.py::Relay",
        "--workers",
        1,
        "--out",
        "out",
    ]

    def standings(*flags):
        project.bbz(*command, *flags)
        return {r["bot"]: (r["forfeits"], r["status"]) for r in project.rows("out/standings.csv")}

    sound = dict.fromkeys(["Sharer", "Adder", "Program"], ("0", "ok"))
    assert standings("--games", 6) == sound | {"Sharer": ("6", "withdrawn")}
    assert standings("--games", 2, "--isolate") == sound


@slow
def test_a_person_takes_one_seat_of_a_team(project):
    shutil.copy(team_games.__file__, project.folder)
    game = ["--game", "team_games.py::Relay"]
    shown = project.bbz("play", "human", "team_games.py::Adder", *game, stdin="2\n2\n").stdout
    assert shown.count("You are in seat") == 1
    assert "human & Random" in shown


@pytest.mark.parametrize(
    ("results", "teams"),
    [
        ({(1, 3, 1, 3): 6, (3, 1, 3, 1): 4, (1, 1, 1, 1): 9}, ((0, 2), (1, 3))),
        ({(1, 2, 2): 9, (3, 1, 1): 9}, ((0,), (1, 2))),
        ({(1, 3, 1, 3): 2, (3, 1, 3, 1): 2, (1, 1, 1, 1): 90}, ()),
        ({(1, 2, 2): 90}, ()),
        ({(1, 2, 2): 90, (3, 1, 1): 90, (2, 1, 2): 1}, ()),
    ],
)
def test_seats_that_win_and_lose_together_look_like_teams(results, teams):
    assert apparent_teams(results) == teams


@slow
def test_a_game_that_forgot_its_teams_is_told_what_to_write():
    class PooledState(team_games.RelayState):
        def _scores(self):
            return [sum(self.points[seat % 2 :: 2]) for seat in range(4)]

    game = type("Pooled", (bbz.Game,), {"state_class": PooledState, "players": 4, "luck": 9})
    result = bbz.tournament(["Random"] * 4, game, games=24, **QUIETLY)
    assert "teams = ((0, 2), (1, 3))" in str(result)
