"""MCTS in simultaneous rounds and in games ranked by score, against answers from game theory."""

from collections import Counter

import pytest
from matches import points
from round_games import Auction, Dilemma

from battleboardz import Game, SimultaneousState, State
from battleboardz.rulers import MCTS, Random
from battleboardz.rulers.mcts_rounds import RoundSearch
from battleboardz.testing import decision


class MatrixState(SimultaneousState):
    def _setup(self, dice):
        self.pay = (0, 0)

    def _choices(self, seat):
        return range(len(self.game.table[0] if seat else self.game.table))

    def _resolve(self, actions, dice):
        self.pay = self.game.table[actions[0]][actions[1]]
        self._end("paid")

    def _scores(self):
        return self.pay


def matrix(table, rank_by="score"):
    return type(
        "Matrix", (Game,), {"state_class": MatrixState, "table": table, "rank_by": rank_by}
    )()


def zero_sum(*rows):
    return matrix(tuple(tuple((gain, -gain) for gain in row) for row in rows))


def mix(state, draws, iterations):
    counts = Counter(decision(MCTS, state, seed, iterations=iterations) for seed in range(draws))
    return [counts[action] / draws for action in state.legal_actions()]


@pytest.mark.parametrize("seat", [0, 1])
def test_it_finds_a_saddle_point(seat):
    """Row 1 has the greatest gain, but row 0 and column 1 are each the best reply to the other."""
    state = zero_sum((2, 1), (5, -4), (0, 0)).new()
    if seat:
        state.apply(1)
    assert mix(state, 5, 200)[seat] == 1


def test_it_does_not_plan_as_if_its_rival_saw_its_choice():
    """The safe row pays -1. Matching pennies is worth 0, but -3 to a seat whose coin is seen."""
    assert mix(zero_sum((3, -3), (-3, 3), (-1, -1)).new(), 5, 150)[2] == 0


def test_it_does_not_plan_as_if_it_saw_its_rivals_choice():
    """The safe column gains 1. Matching pennies is worth 0, but 3 to a seat that sees the coin."""
    state = zero_sum((3, -3, -1), (-3, 3, -1)).new()
    state.apply(0)
    assert mix(state, 5, 150)[2] >= 0.8


@pytest.mark.parametrize(
    ("rows", "equilibrium"),
    [
        (((3, -1), (-1, 0)), [1 / 5, 4 / 5]),
        (((0, -25, 50), (25, 0, -5), (-50, 5, 0)), [1 / 16, 10 / 16, 5 / 16]),
    ],
)
def test_its_mixture_is_near_the_one_that_leaves_its_rival_indifferent(rows, equilibrium):
    ruler = MCTS()
    search = RoundSearch(zero_sum(*rows).new().view(0), ruler.candidates, ruler.evaluate, 0.6, 9)
    search.search(ruler.iterations, None)
    counts = Counter(search.best_entry() for _ in range(4000))
    assert [counts[row] / 4000 for row in range(len(rows))] == pytest.approx(equilibrium, abs=0.05)


@pytest.mark.parametrize(("rank_by", "best"), [("score", 0), ("outcome", 1)])
def test_it_plays_for_what_the_game_ranks_by(rank_by, best):
    game = matrix((((5, 9),), ((2, 1),)), rank_by)
    assert decision(MCTS, game.new(), iterations=60) == best


def test_it_defects_in_one_round_of_the_dilemma():
    assert mix(Dilemma(rounds=1).new(), 5, 100) == [0, 1]


def test_it_plays_a_game_for_one():
    class Climb(State):
        def _setup(self, dice):
            self.path = ""

        def _actions(self):
            return ["a", "b"]

        def _play(self, action, dice):
            self.path += action
            self.turn += 1
            if self.turn > 2:
                self._end("top")

        def _scores(self):
            return [{"a": 3, "aa": 4, "ab": 4, "bb": 9}.get(self.path, 0)]

    game = type("Solo", (Game,), {"state_class": Climb, "players": 1})()
    assert decision(MCTS, game.new(), iterations=100) == "b"


@pytest.mark.slow
def test_it_beats_random_where_rounds_and_single_moves_alternate():
    assert points(Auction(), lambda: MCTS(iterations=40), Random, 12) > 0.65
