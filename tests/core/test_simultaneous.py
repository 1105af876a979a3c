"""Rounds of simultaneous choices: what is played, and what no seat may learn."""

import pickle

import pytest
from matches import play
from round_games import Auction, AuctionState, Dilemma, DilemmaState, ObservedDilemma

from battleboardz import Ruler
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext


def always(action):
    return type("Always", (Ruler,), {"decide": lambda self, state: action})


def forms(view):
    return str(view), view.to_dict(), view.to_array().tolist(), pickle.dumps(view)


def spy(calls):
    """A ruler that notes all that it is given, in order."""

    class Spy(Ruler):
        def decide(self, state):
            calls.append(("decide", forms(state)))
            return state.legal_actions()[0]

        def observe(self, event):
            calls.append(("observe", event))

        def finish(self, state):
            calls.append(("finish", forms(state)))

    return Spy


def refereed(game, *rulers):
    referee = Referee(game, GameContext(0), [("bot", ruler) for ruler in rulers])
    referee.play()
    return referee


@pytest.mark.parametrize("game", [Dilemma(rounds=1), ObservedDilemma(rounds=1)])
def test_a_seat_learns_of_a_choice_only_after_its_own(game):
    after_c, after_d = [], []
    play(game, [always("C"), spy(after_c)], 0)
    play(game, [always("D"), spy(after_d)], 0)
    assert after_c[0] == after_d[0]
    assert [call for call, _ in after_d] == ["decide", "observe", "observe", "finish"]
    assert [(event.seat, event.action, event.details) for _, event in after_d[1:3]] == [
        (0, "D", {}),
        (1, "C", {"pay": (5, 0)}),
    ]


def test_a_secret_choice_stays_hidden_after_the_round():
    calls = []
    play(Auction(players=2), [spy([]), spy(calls)], 0)
    assert [event.action for call, event in calls[1:3]] == [None, 0]


def test_a_round_that_a_forfeit_ends_gives_no_choice_away():
    one, other = (refereed(Dilemma(), always(choice), always("X")) for choice in "CD")
    assert one.faults == other.faults != []
    assert forms(one.state.view(1)) == forms(other.state.view(1))


def test_in_its_view_each_seat_chooses_first():
    state = Dilemma().new()
    state.apply("D")
    view = state.view(1)
    assert view.after("C").to_move == 0
    later = view.after("C").after("C")
    assert (later.points, later.turn, later.to_move) == ([3, 3], 2, 1)


def test_a_true_state_keeps_its_choices_in_a_copy_of_its_own_making():
    class Quick(DilemmaState):
        def _copy(self):
            twin = Quick(self.game)
            twin.history, twin.points = self.history[:], self.points[:]
            return twin

    state = type("Game", (Dilemma,), {"state_class": Quick})().new()
    state.apply("D")
    assert state.after("C").points == [5, 0]
    assert state.view(1).after("C").points == [0, 0]


def test_a_seat_with_no_choices_sits_out_and_gives_none():
    rounds = []

    class Noting(AuctionState):
        def _resolve(self, actions, dice):
            rounds.append(actions)
            super()._resolve(actions, dice)

    state = type("Game", (Auction,), {"state_class": Noting})().new()
    for action in (0, 2, 1, "cup"):
        state.apply(action)
    assert rounds == [(0, 2, 1), (None, "cup", None)]
    assert (state.turn, state.to_move) == (3, 0)


@pytest.mark.parametrize("quitter", range(3))
def test_a_seat_that_forfeits_leaves_when_the_round_is_over(quitter):
    left = []

    class Looks(Ruler):
        def decide(self, state):
            left.append((state.turn, len(state.left)))
            return state.legal_actions()[-1]

    rulers = [always("no bid") if seat == quitter else Looks for seat in range(3)]
    referee = refereed(Auction(), *rulers)
    assert left[:2] == [(1, 3), (1, 3)]
    assert {count for turn, count in left if turn > 1} == {2}
    assert referee.state.outcome.ranks[quitter] == 3
    *_, (_, replayed) = BaseRecord._of(referee)._frames()
    assert replayed == referee.state


def test_the_rules_may_move_the_turn_on_themselves():
    class Counting(DilemmaState):
        def _resolve(self, actions, dice):
            self.turn += 1

    state = type("Game", (Dilemma,), {"state_class": Counting})().new()
    assert state.after("C").after("C").turn == 2


def test_a_round_in_which_nobody_can_choose_is_an_error():
    stuck = type("Stuck", (DilemmaState,), {"_choices": lambda self, seat: []})
    with pytest.raises(RuntimeError, match="gives no seat an action"):
        type("Game", (Dilemma,), {"state_class": stuck})().new()


def test_a_list_makes_one_choice():
    referee = play(Dilemma(rounds=2), [always(["C", "D"]), always(["D", "C"])], 0)
    assert referee.actions == ["C", "D", "C", "D"]
