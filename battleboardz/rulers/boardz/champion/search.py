# compiled
"""Champion's search: it grows the most promising line, and averages over whether blows kill."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.boardz import Action, Attack, Defend, Move, State
from battleboardz.rulers.boardz.champion.candidates import Plan, Planner
from battleboardz.rulers.boardz.champion.evaluation import Judge

HASTE: Final = 0.998  # each turn of delay shrinks a value so, which makes it finish a won game
MORE_TARGETS: Final = 4
VISIT_WORK: Final = 12  # beside that of judging a position, which is about 30 on the small board


@mypyc_attr(acyclic=True, free_list_len=1)
class Position:
    """`value` is for seat 0: the judge's at first, then that of the best line found from here."""

    def __init__(self, state: State, chance: float, value: float) -> None:
        self.state: Final = state
        self.chance: Final = chance
        self.value = value
        self.visits = 0.0
        self.lines: list[Line] | None = None


@mypyc_attr(acyclic=True, free_list_len=1)
class Line:
    """A turn. Most are never looked into, so its `ends` are kept only from the first visit."""

    def __init__(self, move: Move | None, action: Action, value: float) -> None:
        self.move: Final = move
        self.action: Final = action
        self.value = value
        self.visits = 0.0
        self.ends: list[Position] | None = None

    def actions(self) -> list[Action]:
        return [self.action] if self.move is None else [self.move, self.action]


def average(ends: list[Position]) -> float:
    value = 0.0
    for end in ends:
        value += end.chance * end.value
    return value


def least_known(ends: list[Position]) -> Position:
    """So that each gets visits in proportion to its chance."""
    best = ends[0]
    for end in ends:
        if end.chance * (best.visits + 1.0) > best.chance * (end.visits + 1.0):
            best = end
    return best


def best_line(position: Position, doubt: float) -> Line:
    """The best for the side to move, when lines count as up to `doubt` better for being untried."""
    lines = position.lines or []
    sign = -1.0 if position.state.to_move else 1.0
    best, highest = lines[0], -math.inf
    for line in lines:
        bound = sign * line.value + doubt / math.sqrt(line.visits + 1.0)
        if bound > highest:
            best, highest = line, bound
    return best


class Search:
    """With `thorough`, its own first turn may be an unlikely one, or aim at more `targets`."""

    def __init__(
        self, state: State, judge: Judge, explore: float, targets: int, thorough: bool
    ) -> None:
        self.judge: Final = judge
        self.explore: Final = explore
        self.targets: Final = targets
        self.thorough: Final = thorough
        self.root: Final = Position(state, 1.0, 0.0)

    def run(self, work: int) -> Line:
        """Search for that much work. Of lines that are about as good, the best known is chosen."""
        self.visit(self.root)
        while self.judge.work < work:
            self.visit(self.root)
        return best_line(self.root, -self.doubt(self.root))

    def doubt(self, position: Position) -> float:
        """Values lie closer together once the game is nearly decided."""
        return self.explore * (1.02 - position.value * position.value)

    def visit(self, position: Position) -> None:
        state = position.state
        position.visits += 1.0
        self.judge.work += VISIT_WORK
        if state.outcome is not None:
            return
        if position.lines is None:
            thorough = self.thorough and position is self.root
            targets = self.targets + (MORE_TARGETS if thorough else 0)
            plans = Planner(state, self.judge, targets, thorough).all()
            position.lines = [self.line_of(plan) for plan in plans]
        else:
            line = best_line(position, self.doubt(position))
            if line.ends is None:
                line.ends = []
                moved = state if line.move is None else state.after(line.move)
                self.play(moved, line.action, 1.0, line.ends)
            line.visits += 1.0
            self.visit(least_known(line.ends))
            line.value = average(line.ends)
        position.value = HASTE * best_line(position, 0.0).value

    def line_of(self, plan: Plan) -> Line:
        ends: list[Position] = []
        self.play(plan.state, plan.action, 1.0, ends)
        return Line(plan.move, plan.action, average(ends))

    def play(self, before: State, action: Action, chance: float, ends: list[Position]) -> None:
        """Add the positions in which the turn may end. A Warrior strikes again if it can."""
        for odds, state in before.forecast(action):
            outcome, warrior = state.outcome, state.acting
            if outcome is not None:
                value = float(outcome.ranks[1] - outcome.ranks[0])
            elif warrior is None:
                value = self.judge.value(state) * (-1.0 if state.to_move else 1.0)
            else:
                attacks = [action] if state.is_legal(action) else state.legal_actions(Attack)
                self.play(state, attacks[0] if attacks else Defend(warrior), chance * odds, ends)
                continue
            ends.append(Position(state, chance * odds, value))
