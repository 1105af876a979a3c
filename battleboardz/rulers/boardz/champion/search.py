# compiled
"""The Champion's search: it deepens the most promising turn, averaging over whether blows kill."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.boardz import Action, Attack, Defend, Move, State
from battleboardz.rulers.boardz.champion.candidates import Candidate, CandidateGenerator
from battleboardz.rulers.boardz.champion.evaluation import Evaluator

DISCOUNT: Final = 0.998  # each turn of delay shrinks a value so, which makes it finish a won game
MORE_TARGETS: Final = 4
VISIT_WORK: Final = 12  # beside that of judging a position, which is about 30 on the small board


@mypyc_attr(acyclic=True, free_list_len=1)
class PositionNode:
    """A position in the search, which its turn leads to with that `chance`.

    `value` is for seat 0: the evaluation's at first, and then that of the best turn found from
    here.
    """

    def __init__(self, state: State, chance: float, value: float) -> None:
        self.state: Final = state
        self.chance: Final = chance
        self.value = value
        self.visits = 0.0
        self.turns: list[TurnNode] | None = None


@mypyc_attr(acyclic=True, free_list_len=1)
class TurnNode:
    """A whole turn in the search: a move or none, and an action.

    Most are never looked into, so the positions that it `ends` in are kept only from the first
    visit.
    """

    def __init__(self, move: Move | None, action: Action, value: float) -> None:
        self.move: Final = move
        self.action: Final = action
        self.value = value
        self.visits = 0.0
        self.ends: list[PositionNode] | None = None

    def actions(self) -> list[Action]:
        return [self.action] if self.move is None else [self.move, self.action]


def average(ends: list[PositionNode]) -> float:
    """Return the expected value of the positions."""
    value = 0.0
    for end in ends:
        value += end.chance * end.value
    return value


def least_visited(ends: list[PositionNode]) -> PositionNode:
    """Return the position that has had fewest visits for its chance."""
    best = ends[0]
    for end in ends:
        if end.chance * (best.visits + 1.0) > best.chance * (end.visits + 1.0):
            best = end
    return best


def best_turn(position: PositionNode, exploration: float) -> TurnNode:
    """Return the best turn for the side to move, with a bonus for those seldom visited.

    The bonus is `exploration` over the root of the visits. A negative one favours well-known turns.
    """
    turns = position.turns or []
    sign = -1.0 if position.state.to_move else 1.0
    best, highest = turns[0], -math.inf
    for turn in turns:
        bound = sign * turn.value + exploration / math.sqrt(turn.visits + 1.0)
        if bound > highest:
            best, highest = turn, bound
    return best


class TurnSearch:
    """A best-first search from one state.

    With `thorough`, its own first turn may be an unlikely one, or aim at more `targets`.
    """

    def __init__(
        self, state: State, evaluator: Evaluator, explore: float, targets: int, thorough: bool
    ) -> None:
        self.evaluator: Final = evaluator
        self.explore: Final = explore
        self.targets: Final = targets
        self.thorough: Final = thorough
        self.root: Final = PositionNode(state, 1.0, 0.0)

    def run(self, work: int) -> TurnNode:
        """Search for that much work. Of turns that are about as good, return the best known."""
        self.visit(self.root)
        while self.evaluator.work < work:
            self.visit(self.root)
        return best_turn(self.root, -self.exploration(self.root))

    def exploration(self, position: PositionNode) -> float:
        """Return the bonus for untried turns. It is less once the game is nearly decided."""
        return self.explore * (1.02 - position.value * position.value)

    def visit(self, position: PositionNode) -> None:
        """Expand the position, or else visit one below it, and then update its value."""
        state = position.state
        position.visits += 1.0
        self.evaluator.work += VISIT_WORK
        if state.outcome is not None:
            return
        if position.turns is None:
            thorough = self.thorough and position is self.root
            targets = self.targets + (MORE_TARGETS if thorough else 0)
            candidates = CandidateGenerator(state, self.evaluator, targets, thorough).generate()
            position.turns = [self.node_of(candidate) for candidate in candidates]
        else:
            turn = best_turn(position, self.exploration(position))
            if turn.ends is None:
                turn.ends = []
                moved = state if turn.move is None else state.after(turn.move)
                self.play(moved, turn.action, 1.0, turn.ends)
            turn.visits += 1.0
            self.visit(least_visited(turn.ends))
            turn.value = average(turn.ends)
        position.value = DISCOUNT * best_turn(position, 0.0).value

    def node_of(self, candidate: Candidate) -> TurnNode:
        ends: list[PositionNode] = []
        self.play(candidate.state, candidate.action, 1.0, ends)
        return TurnNode(candidate.move, candidate.action, average(ends))

    def play(self, before: State, action: Action, chance: float, ends: list[PositionNode]) -> None:
        """Add to `ends` the positions where the turn may end. A Warrior may strike again."""
        for probability, state in before.forecast(action):
            outcome, warrior = state.outcome, state.acting
            if outcome is not None:
                value = float(outcome.ranks[1] - outcome.ranks[0])
            elif warrior is None:
                value = self.evaluator.value(state) * (-1.0 if state.to_move else 1.0)
            else:
                attacks = [action] if state.is_legal(action) else state.legal_actions(Attack)
                second = attacks[0] if attacks else Defend(warrior)
                self.play(state, second, chance * probability, ends)
                continue
            ends.append(PositionNode(state, chance * probability, value))
