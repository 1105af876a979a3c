"""Teams in one game: the trait, outcomes, forfeits and search."""

import pytest
from team_games import Adder, Relay, RelayState, relay

import battleboardz as bbz
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.rulers import MCTS
from battleboardz.testing import check_game


def with_teams(teams, state_class=RelayState):
    attributes = {"players": 4, "teams": teams, "state_class": state_class, "luck": 0}
    return type("Pairs", (bbz.Game,), attributes)()


def refereed(game, makers):
    referee = Referee(game, GameContext(0), [(f"bot{n}", one) for n, one in enumerate(makers)])
    referee.play()
    return BaseRecord._of(referee)


def adders(*amounts):
    return [bbz.bot(Adder, name=f"Adds{n}", adds=n) for n in amounts]


@pytest.mark.parametrize(
    ("teams", "problem"),
    [
        (((0, 2), (1,)), "seat 3 is in no team"),
        (((0, 1, 2), (2, 3)), "seat 2 is there twice"),
        (((1, 3), (2, 4)), "there is no seat 4"),
        (((0, 1, 2, 3), ()), "one team is empty"),
    ],
)
def test_teams_must_share_out_the_seats(teams, problem):
    with pytest.raises(ValueError, match=rf"Pairs.teams is .* but {problem}\. Put each"):
        with_teams(teams)


@pytest.mark.parametrize(
    "own",
    [
        2,
        None,
        ("red", "blue"),
        (0, 1, 0, 1),
        {"NS": (0, 2)},
        [[], []],
        bbz.Option([[0, 2], [1, 3]]),
    ],
)
def test_a_game_may_mean_something_else_by_teams(own):
    record = bbz.play(with_teams(own), adders(2, 1, 0, 0))
    assert record.outcome.ranks == (1, 2, 3, 3)


def test_a_team_ranks_by_the_mean_of_its_seats_scores():
    record = bbz.play(relay("ABBB", luck=0), adders(1, 2, 0, 0))
    assert record.outcome == ((1, 2, 2, 2), (2, 4, 0, 0), "laps")
    assert bbz.play(relay(luck=0), adders(2, 1, 0, 1)).outcome.ranks == (1, 1, 1, 1)


def test_with_merits_a_team_ranks_by_its_best_seat():
    class FirstOut(RelayState):
        def _play(self, action, dice):
            self._end("out", [2, 3, 2, 0])

    record = bbz.play(with_teams(((0, 2), (1, 3)), FirstOut), adders(0, 1))
    assert record.outcome.ranks == (3, 1, 3, 1)
    assert "Adds1 wins" in repr(record)


def test_play_takes_a_bot_for_each_team_or_for_each_seat():
    assert bbz.play(relay("ABBA"), adders(2, 0)).bots == ("Adds2", "Adds0", "Adds0", "Adds2")
    with pytest.raises(ValueError, match="4 seats in 2 teams, but 3 bots"):
        bbz.play(Relay(), adders(0, 1, 2))


def test_a_seat_forfeits_for_its_team():
    record = refereed(relay(), [lambda: Adder(2, fails_in=2), Adder] * 2)
    assert (record.outcome.ranks, record.outcome.reason) == ((3, 1, 3, 1), "forfeit")
    assert record.actions == [2, 0]


def test_a_team_that_cannot_be_made_forfeits_once():
    record = refereed(relay(), [lambda: 1 / 0, Adder] * 2)
    assert [fault.seat for fault in record._faults] == [0]


def test_two_teams_play_on_without_a_third():
    makers = [lambda: Adder(2, fails_in=3), lambda: Adder(2), lambda: Adder(1)] * 2
    record = refereed(relay("ABCABC", luck=0), makers)
    assert (record.outcome.ranks, record.outcome.reason) == ((5, 1, 3, 5, 1, 3), "laps")
    assert [seat for seat, _, _ in record.steps()] == [0, 1, 2, 4, 5, 1, 2, 4, 5]
    texts = [*map(str, record.actions)]
    assert BaseRecord._read(record.game, 0, record.bots, texts, record._faults) == record


class GiftState(RelayState):
    """Seat 3 gets 3 points, and seat 0 keeps 2, or gives 5 to its partner or to a rival."""

    def _actions(self):
        return ["keep", "rival", "partner"] if self.turn == 1 else ["pass"]

    def _play(self, action, dice):
        seat, points = {"keep": (0, 2), "partner": (2, 5), "rival": (1, 5)}.get(action, (3, 0))
        self.points[seat] += points
        self.points[3] = 3
        self.turn += 1
        if self.turn == 4:
            self._end("given")


class Judge(MCTS):
    def evaluate(self, state):
        return state.points


@pytest.mark.parametrize("bot", [bbz.bot(MCTS, horizon=9), bbz.bot(MCTS, horizon=0), Judge])
def test_mcts_plays_for_its_team(bot):
    game = with_teams(((0, 2), (1, 3)), GiftState)
    assert bbz.play(game, [bbz.bot(bot, iterations=3), "Random"]).actions[0] == "partner"


def test_a_game_of_teams_keeps_the_contract():
    check_game(relay("AAB"))
