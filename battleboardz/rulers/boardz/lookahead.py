# compiled
"""Champion's search: it grows the most promising line, and averages over whether blows kill."""

from __future__ import annotations

import math
from typing import Final

from battleboardz.games.boardz import Action, Attack, Defend, State
from battleboardz.rulers.boardz.judge import Judge
from battleboardz.rulers.boardz.plans import Plan, Planner

HASTE: Final = 0.998  # each turn of delay shrinks a value so, which makes it finish a won game


class Position:
    """`value` is for seat 0: the judge's at first, then that of the best line found from here."""

    def __init__(self, state: State, chance: float, value: float) -> None:
        self.state: Final = state
        self.chance: Final = chance
        self.value = value
        self.visits = 0
        self.lines: list[Line] | None = None


class Line:
    """A plan, and the positions in which it may end."""

    def __init__(self, plan: Plan) -> None:
        self.plan: Final = plan
        self.ends: Final[list[Position]] = []
        self.value = 0.0
        self.visits = 0

    def average(self) -> None:
        self.value = 0.0
        for end in self.ends:
            self.value += end.chance * end.value

    def least_known(self) -> Position:
        best = self.ends[0]
        for end in self.ends:
            if end.chance * (best.visits + 1) > best.chance * (end.visits + 1):
                best = end
        return best


class Search:
    def __init__(self, state: State, judge: Judge, explore: float, targets: int) -> None:
        self.judge: Final = judge
        self.explore: Final = explore
        self.targets: Final = targets
        self.root: Final = Position(state, 1.0, 0.0)
        self.work = 0

    def run(self, work: int) -> list[Action]:
        """Search until that many pieces have been judged, in all positions together."""
        self.visit(self.root)
        while self.work < work:
            self.visit(self.root)
        return self.best(self.root, -self.explore).plan.actions()

    def visit(self, position: Position) -> None:
        state = position.state
        position.visits += 1
        self.work += 1
        if state.outcome is not None:
            self.work += 20
            return
        if position.lines is None:
            plans = Planner(state, self.judge, self.targets, position is self.root).all()
            position.lines = [self.follow(plan) for plan in plans]
        else:
            line = self.best(position, self.explore)
            line.visits += 1
            self.visit(line.least_known())
            line.average()
        position.value = HASTE * self.best(position, 0.0).value

    def best(self, position: Position, doubt: float) -> Line:
        """The line whose value is highest, when that much is added for those little tried."""
        lines = position.lines or []
        sign = -1.0 if position.state.to_move else 1.0
        best, highest = lines[0], -math.inf
        for line in lines:
            bound = sign * line.value + doubt / math.sqrt(line.visits + 1.0)
            if bound > highest:
                best, highest = line, bound
        return best

    def follow(self, plan: Plan) -> Line:
        line = Line(plan)
        self.play(plan.state, plan.action, 1.0, line.ends)
        line.average()
        return line

    def play(self, before: State, action: Action, chance: float, ends: list[Position]) -> None:
        for odds, state in before.forecast(action):
            outcome, warrior = state.outcome, state.acting
            if outcome is not None:
                value = float(outcome.ranks[1] - outcome.ranks[0])
            elif warrior is None:
                value = self.judge.value(state) * (-1.0 if state.to_move else 1.0)
                self.work += len(state.pieces) + 4
            else:
                attacks = state.legal_actions(Attack)
                again = action if state.is_legal(action) else attacks[0] if attacks else None
                self.play(state, again or Defend(warrior), chance * odds, ends)
                continue
            ends.append(Position(state, chance * odds, value))
