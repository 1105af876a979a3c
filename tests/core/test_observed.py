"""Games whose views are observations. Their true state holds a lock, so any copy would raise."""

import copy
import pickle

import pytest
from matches import play
from round_games import Guess, ObservedDilemma

import battleboardz as bbz
from battleboardz import Ruler
from battleboardz.core.observed import UnsearchableError
from battleboardz.reports.html import replay_page
from battleboardz.rulers import MCTS, Random


def test_views_of_games_that_differ_only_in_a_secret_are_equal():
    one, other = Guess().new(), Guess().new()
    one.numbers, other.numbers = [1, 2], [1, 5]
    assert pickle.dumps(one.view(0)) == pickle.dumps(other.view(0))
    assert one.view(1) != other.view(1)


def test_a_view_lists_and_checks_only_its_own_seats_actions():
    state = Guess().new()
    view = pickle.loads(pickle.dumps(state.view(0)))
    assert view.legal_actions() == [1, 2, 3, 4, 5]
    assert (view.is_legal(5), view.is_legal(6), view.parse_action("3")) == (True, False, 3)
    assert view.to_dict()["observation"] == {"number": state.numbers[0], "hints": []}
    assert f"number: {state.numbers[0]}" in str(view)
    assert state.view(1).legal_actions() == []


def test_in_a_round_every_seat_has_its_actions():
    assert ObservedDilemma().new().view(1).legal_actions() == ["C", "D"]


def test_editing_an_observation_leaves_the_game_alone():
    state = Guess().new()
    state.view(0).observation["hints"].append("scribble")
    assert state.hints == [[], []]


@pytest.mark.parametrize("method", ["apply", "after", "sample", "playout", "view"])
def test_searching_a_view_says_why_it_cannot_be_done(method):
    with pytest.raises(UnsearchableError, match=rf"{method}\(\) .* views are observations"):
        getattr(Guess().new().view(0), method)(1)


@pytest.mark.parametrize("make", [copy.deepcopy, pickle.dumps, lambda state: state.after(1)])
def test_the_true_state_refuses_to_be_copied(make):
    with pytest.raises(UnsearchableError, match="cannot be copied"):
        make(Guess().new())


def test_a_strict_referee_takes_a_list():
    class Lists(Ruler):
        def decide(self, state):
            return state.legal_actions()[:1]

    assert play(Guess(), [Lists, Lists], 0).state.outcome.reason == "guessed"


def test_a_record_is_stepped_through_and_drawn():
    record = bbz.play(Guess(), [Random, Random], seed=2)
    assert all(action in view.legal_actions() for _, view, action in record.steps())
    assert "guessed" in replay_page(record)


def test_mcts_is_refused_before_any_game():
    with pytest.raises(ValueError, match="MCTS cannot play guess: it searches"):
        bbz.play(Guess(), [MCTS, Random])
