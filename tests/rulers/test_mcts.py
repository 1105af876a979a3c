"""MCTS, on games small enough that the right choice is known."""

import math
from functools import partial

import numpy as np
import pytest
from matches import play, points
from tiny_games import Orchard, Pick, Race, Tricks

from battleboardz import Game, Option, State
from battleboardz.games import builtin_game, game_ids
from battleboardz.games.boardz import BattleBoardz
from battleboardz.rulers import MCTS, Random, mcts
from battleboardz.rulers.boardz import Greedy, Warlock
from battleboardz.testing import decision, position


class NimState(State):
    """Take 1 to 3; whoever takes the last wins. It keeps no score."""

    def _setup(self, dice):
        self.heap = self.game.heap

    def _actions(self):
        return range(1, min(3, self.heap) + 1)

    def _play(self, taken, dice):
        self.heap -= taken
        if not self.heap:
            self._end("last", [seat == self.to_move for seat in range(self.players)])
        else:
            self.to_move, self.turn = (self.to_move + 1) % self.players, self.turn + 1


class Nim(Game):
    state_class = NimState
    players = Option(2, low=2, high=3)
    heap = Option(10)


class WagerState(State):
    """Settle for a draw, or bet on a roll or on the hidden card being low."""

    def _setup(self, dice):
        self.card = dice.below(100)

    def _actions(self):
        return ["settle", self.game.bet]

    def _play(self, action, dice):
        number = self.card if action == "card" else dice.below(100)
        won = number < self.game.percent
        self._end("shown", [0, 0] if action == "settle" else [won, not won])

    def _hide(self, seat):
        self.card = None

    def _deal(self, dice):
        self.card = dice.below(100)


class Wager(Game):
    state_class = WagerState
    bet = Option("roll")
    percent = Option(50)


class ChoresState(State):
    """One turn of many orders, none of which matters."""

    def _setup(self, dice):
        self.done = 0

    def _actions(self):
        return range(self.game.width)

    def _play(self, action, dice):
        self.done += 1
        if self.done == self.game.orders:
            self._end("done")


class Chores(Game):
    state_class = ChoresState
    width = Option(5)
    orders = Option(100)


@pytest.mark.parametrize("heap", [1, 2, 3, 5, 6, 7, 9, 10])
def test_it_leaves_a_multiple_of_four_in_nim(heap):
    assert decision(MCTS, Nim(heap=heap).new(), iterations=1000) == heap % 4


@pytest.mark.parametrize("bet", ["roll", "card"])
@pytest.mark.parametrize("percent", [25, 75])
def test_it_bets_only_when_the_odds_are_good_whatever_the_true_card(bet, percent):
    game = Wager(bet=bet, percent=percent)
    choices = {decision(MCTS, game.new(seed), seed) for seed in range(8)}
    assert choices == {bet if percent > 50 else "settle"}


def test_each_of_three_seats_plays_for_itself():
    for seat in range(3):
        state = Nim(heap=3 + seat, players=3).new()
        for _ in range(seat):
            state.apply(1)
        assert (state.to_move, decision(MCTS, state)) == (seat, 3)


def test_it_takes_the_quicker_of_two_sure_wins():
    state = Race(goal=30).new()
    state.places = [28, 0]
    assert {decision(MCTS, state, seed) for seed in range(5)} == {2}


def test_it_fills_a_turn_of_several_orders():
    actions = play(Orchard(), [partial(MCTS, iterations=200), Random], 0).actions
    assert all(isinstance(action, Pick) and action.apple >= 15 for action in actions[:3])


def test_it_plays_from_a_hand_that_others_cannot_see():
    state = play(Tricks(), [partial(MCTS, iterations=40)] * 2, 0).state
    assert sum(state.tricks) == 4


def test_a_turn_of_many_orders_shares_one_budget():
    leaves = []

    class Counting(MCTS):
        def evaluate(self, state):
            leaves.append(state)
            return 0

    play(Chores(), [partial(Counting, iterations=200), Random], 0)
    assert 4 * 200 <= len(leaves) <= 8 * 200 + 8 * 100


def test_a_forced_action_is_not_searched():
    asked = []

    class Counting(MCTS):
        def evaluate(self, state):
            asked.append(state)
            return 0

    assert decision(Counting, Chores(width=1).new()) == 0
    assert len(asked) <= 2


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("shape", [float, np.float32, lambda v: (v, -v), lambda v: np.r_[v, -v]])
def test_evaluate_steers_it_on_any_scale_and_in_any_shape(scale, shape):
    class Dawdler(MCTS):
        def evaluate(self, state):
            return shape(scale * (state.places[1] - state.places[0]))

        def candidates(self, state):
            return [2, 1]

    assert decision(Dawdler, Race().new(), iterations=100) == 1


def test_a_win_outweighs_any_estimate():
    class Dreamer(MCTS):
        def evaluate(self, state):
            return 1e9 * state.heap

    assert decision(Dreamer, Nim(heap=3).new()) == 3


@pytest.mark.parametrize("answer", [None, math.nan, [1, 2, 3], "good"], ids=repr)
def test_a_wrong_estimate_is_named(answer):
    class Vague(MCTS):
        def evaluate(self, state):
            return answer

    with pytest.raises(TypeError, match="what evaluate returns must be a finite number"):
        decision(Vague, Race().new())


def test_only_legal_candidates_are_searched():
    class Timid(MCTS):
        def candidates(self, state):
            return [7, 1, 1]

    assert decision(Timid, Nim(heap=2).new()) == 1


def test_without_a_legal_candidate_it_still_plays():
    class Stumped(MCTS):
        def candidates(self, state):
            return []

    assert decision(Stumped, Nim().new(), iterations=20) in (1, 2, 3)


def test_candidates_sees_only_what_the_seat_to_move_does():
    seen = set()

    class Nosy(MCTS):
        def candidates(self, state):
            seen.add((state.seat, state.to_move, *set(state.hands[1 - state.to_move])))
            return super().candidates(state)

    decision(Nosy, Tricks().new(), iterations=30)
    assert seen == {(0, 0, None), (1, 1, None)}


def test_a_candidate_may_be_a_plan_for_the_whole_turn():
    class Planner(MCTS):
        def candidates(self, state):
            apples = sorted(state.apples)
            return [[], [Pick(n) for n in apples[:3]], [Pick(n) for n in apples[-3:]]]

    assert decision(Planner, Orchard().new()) == [Pick(17), Pick(18), Pick(19)]


def test_other_rulers_can_supply_the_candidates():
    class Council(MCTS):
        def __init__(self):
            self.advisers = [Warlock(), Greedy()]

        def candidates(self, state):
            return [adviser.decide(state) for adviser in self.advisers]

    state = position("N . . . w")
    assert decision(Council, state) == decision(Greedy, state)


@pytest.mark.parametrize("game", [Race(goal=8), Chores(orders=12)], ids=repr)
def test_a_budget_in_time_is_used_and_kept_in_each_turn(game, monkeypatch):
    now, turns = [0.0], {}

    def clock():
        now[0] += 0.001
        return now[0]

    class Timed(MCTS):
        def decide(self, state):
            began = now[0]
            action = super().decide(state)
            turns[state.turn] = turns.get(state.turn, 0) + now[0] - began
            return action

    monkeypatch.setattr(mcts, "perf_counter", clock)
    play(game, [partial(Timed, seconds=1, horizon=0), Random], 0)
    assert 0.5 < max(turns.values()) <= 1


@pytest.mark.parametrize("game_id", game_ids())
def test_it_plays_each_game_legally_and_repeatably(game_id):
    def opening():
        state, rulers, actions = builtin_game(game_id)().new(1), {}, []
        while len(actions) < 40 and not state.over:
            ruler = rulers.setdefault(state.to_move, MCTS(iterations=10))
            actions.append(ruler.decide(state.view(state.to_move)))
            state.apply(actions[-1])
        return actions

    assert opening() == opening()


@pytest.mark.compiled
def test_it_beats_random_among_thousands_of_actions():
    assert points(BattleBoardz(), partial(MCTS, iterations=100), Random, 10) >= 0.9
