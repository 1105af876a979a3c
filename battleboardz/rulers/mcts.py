"""A searching ruler for any game: its parameters, its hooks, and how it spends its budget."""

import math
import sys
from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Any

from battleboardz.core.ruler import Ruler
from battleboardz.core.state import State
from battleboardz.rulers import mcts_tree
from battleboardz.rulers.parameters import at_least

FULL_SEARCHES = 4  # a turn of more decisions shares out this many times `iterations`
FEWEST_ITERATIONS = 8
PLAYOUT_ACTIONS = 8
PROBE_ACTIONS = 64
CLOCK_SHARE = 0.8  # of the time that the referee allows


class MCTS(Ruler):
    """Monte Carlo tree search, for any game.

    `iterations` is the budget for a decision, unless `seconds` gives one for the whole turn. A
    higher `explore` tries poor-looking actions more. Playouts end `horizon` turns from now.
    """

    _slow = True

    # The defaults again, for a subclass whose `__init__` does not call this one.
    iterations = 500
    explore = 0.6
    horizon: float | None = None
    seconds: float | None = None

    __turn = 0
    __decisions = 0  # in this turn, so far
    __expected = 0  # in this turn, going by the turns before

    def __init__(
        self,
        iterations: int = iterations,
        explore: float = explore,
        horizon: float | None = None,
        seconds: float | None = None,
    ) -> None:
        at_least(1, iterations, "iterations", self)
        at_least(0, explore, "explore", self)
        if horizon is not None and horizon != math.inf:
            at_least(0, horizon, "horizon", self)
        if seconds is not None:
            at_least(0, seconds, "seconds", self)
        self.iterations = int(iterations)
        self.explore = explore
        self.horizon = horizon
        self.seconds = seconds

    def candidates(self, state: Any) -> Iterable[Any]:
        """The actions, or lists of them, to search for `state.to_move`: the most promising first.

        The state is that seat's view. Illegal and repeated entries are passed by.
        """
        return mcts_tree.any_actions(state)

    def evaluate(self, state: Any) -> float | Sequence[float]:
        """How good an unfinished game is, on any scale: for this ruler, or for each seat."""
        return mcts_tree.leads(state)

    def decide(self, state: Any) -> Any:
        if state.turn != self.__turn:
            self.__begin_turn(state)
        self.__decisions += 1
        search = mcts_tree.Tree(
            state, self.candidates, self.evaluate, float(self.explore), self.__until
        )
        if self.seconds is None:
            return search.search(self.__iterations(), None)
        began = perf_counter()
        deadline = began + self.__seconds(self.seconds)
        answer = search.search(sys.maxsize, lambda: perf_counter() > deadline)
        self.__spent += perf_counter() - began
        return answer

    def __begin_turn(self, state: State) -> None:
        self.__expected = max(self.__decisions, math.ceil(self.__expected * 0.75))
        self.__turn, self.__decisions, self.__spent = state.turn, 0, 0.0
        horizon = self.__usual_horizon(state) if self.horizon is None else self.horizon
        self.__until = state.turn + int(min(horizon, 1e9))

    def __usual_horizon(self, state: State) -> float:
        if type(self).evaluate is not MCTS.evaluate:
            return 0
        if type(state)._scores is State._scores:  # nothing but the end says who is ahead
            return math.inf
        probe, actions = state.sample(), 0
        while actions < PROBE_ACTIONS and not probe.over:
            probe.apply(probe.random_action())
            actions += 1
        return (probe.turn - state.turn) * PLAYOUT_ACTIONS // actions

    def __iterations(self) -> int:
        """Shares shrink so fast past the expected decisions that all those cost as much again."""
        expected = max(self.__expected, FULL_SEARCHES)
        share = self.iterations * FULL_SEARCHES * expected // max(self.__decisions, expected) ** 2
        return max(share, min(FEWEST_ITERATIONS, self.iterations))

    def __seconds(self, budget: float) -> float:
        left = min(budget - self.__spent, CLOCK_SHARE * self.time_left())
        to_come = self.__expected - self.__decisions + 1
        return left / (to_come + 0.1 if to_come > 0 else FULL_SEARCHES + self.__decisions)
