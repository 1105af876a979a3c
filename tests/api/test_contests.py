"""Labels and knockouts, in runs of a game whose result is known beforehand."""

import contextlib

import pytest
from team_games import relay
from tiny_games import Race

import battleboardz as bbz
from battleboardz.arena.storage.store import RUNS_LISTED, Store

GAME = """
    from battleboardz import Game, Ruler, State

    class BidState(State):
        def _setup(self, dice):
            self.bids = [0] * self.players

        def _actions(self):
            return list(range(10))

        def _play(self, bid, dice):
            self.bids[self.to_move] = bid
            if self.to_move == self.players - 1:
                return self._end("shown")
            self.to_move += 1

        def _scores(self):
            return self.bids

    class Bid(Game):
        state_class = BidState
"""
BOT = """
    from battleboardz import Ruler

    class Bidder(Ruler):
        def __init__(self, bid=0):
            self.bid = bid

        def decide(self, state):
            return self.bid
"""


@pytest.fixture
def play(project):
    """Plays bots that always make the same bid. One of 10 or more is illegal."""
    game, file = project.write("bid.py", GAME), project.write("bidder.py", BOT)

    def play(bids, **flags):
        bots = [bbz.bot(file, name=name, bid=bid) for name, bid in bids.items()]
        usual = {"games": 2, "workers": 1, "quiet": True, "out": project / "out"}
        return bbz.tournament(bots, game, **usual | flags)

    return play


def crowd_out(project):
    """Repeats the latest run's manifest until no earlier run is among the latest."""
    with contextlib.closing(Store(project / "out/run.sqlite", writing=True)) as store:
        latest = store.manifest(store.runs()[0])
        for _ in range(RUNS_LISTED):
            store.add_run(latest)
        store.commit()


def matches(result):
    return [(row.bot_1, row.bot_2, row.winner, row.decided_by) for row in result.bracket]


@pytest.mark.slow
def test_a_knockout_is_seeded_by_the_league_however_often_it_is_played(play, project, capsys):
    play({"D": 1, "C": 2, "B": 3, "A": 4})
    bids = {"New": 5, "D": 9, "C": 2, "B": 10, "A": 4, "Late": 0}
    cup = play(bids, format="knockout", top=5, games=7, anchor="Late=1000")
    assert matches(cup) == [
        ("A", None, "A", "bye"),
        ("D", "New", "D", "points"),
        ("B", None, "B", "bye"),
        ("C", None, "C", "bye"),
        ("A", "D", "D", "points"),
        ("B", "C", "C", "walkover"),
        ("D", "C", "D", "points"),
    ]
    assert "New, Late" in capsys.readouterr().err
    final = [row.bot_1 for row in cup.games if {row.bot_1, row.bot_2} == {"C", "D"}]
    assert sorted(final) == ["C"] * 4 + ["D"] * 4
    assert str(cup).endswith("D wins the knockout.")
    assert "D wins the knockout." in project.read("out/report.html")
    assert project.rows("out/bracket.csv")[-1]["points_1"] == "8.0"
    files = [project.read(f"out/{name}.csv") for name in ("bracket", "games")]

    crowd_out(project)
    play(bids, format="knockout", top=5, games=7, workers=2, fresh=True)
    assert [project.read(f"out/{name}.csv") for name in ("bracket", "games")] == files


@pytest.mark.slow
def test_teams_meet_in_the_order_given_where_there_are_no_standings():
    bots = ["C=Random", "A=Random", "B=Random"]
    cup = bbz.tournament(bots, relay(), format="knockout", games=2, workers=1, quiet=True)
    assert [row[:2] for row in matches(cup)[:2]] == [("C", None), ("A", "B")]
    seatings = [(row.bot_1, row.bot_2, row.bot_3, row.bot_4) for row in cup.games[:2]]
    assert seatings == [tuple("ABAB"), tuple("BABA")]


@pytest.mark.slow
def test_a_stage_outlasts_later_runs_and_a_repeated_label_loses_nothing(play, project, capsys):
    out = project / "out"
    play({"A": 1, "B": 2}, games=20, format="knockout")
    first = play({"A": 1, "B": 2}, games=20, label=1, quiet=False)
    assert "their actions had not been kept" in capsys.readouterr().err
    assert not (out / "bracket.csv").exists()
    second = play({"A": 3, "B": 2}, label="1")
    assert "kept, as 1~1" in capsys.readouterr().err
    play({"A": 0, "B": 2})
    crowd_out(project)
    (project / "bidder.py").unlink()
    assert bbz.load(out, label="1").games == second.games
    earlier = bbz.load(out, label="1~1")
    assert earlier.games == first.games
    assert [row.action for row in earlier.actions() if row.bot == "A"] == ["1"] * 20


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ({"top": 2}, "add --format knockout"),
        ({"format": "knockout", "top": 1}, "top"),
        ({"format": "knockout", "game": Race(players=3)}, "this game has 3 sides"),
        ({"label": "week 1"}, "out=DIR"),
        ({"label": "week~1"}, "without ~"),
        ({"label": "two\nlines"}, "one line"),
    ],
)
def test_flags_that_make_no_sense_are_refused(flags, reason):
    with pytest.raises(ValueError, match=reason):
        bbz.tournament(["Random"] * 3, **flags)
