"""The ruler that searches any game: its parameters, its hooks, and how it spends its budget."""

import math
import sys
from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Any

from battleboardz.core.ruler import Ruler
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.core.state import State
from battleboardz.rulers import mcts_tree
from battleboardz.rulers.mcts_rounds import RoundSearch
from battleboardz.rulers.old_names import formerly
from battleboardz.rulers.parameters import at_least

FULL_SEARCHES = 4  # a turn of more decisions shares out this many times `iterations`
FEWEST_ITERATIONS = 8
PLAYOUT_ACTIONS = 8  # the default length of a playout
PROBE_ACTIONS = 64  # played at random, to learn how many actions a turn has
CLOCK_SHARE = 0.8  # of the time that the referee allows


class MCTS(Ruler):
    """Monte Carlo tree search, for any game.

    `iterations` is the budget for a decision, unless `seconds` gives one for the whole turn. A
    higher `explore` tries poor-looking actions more. Playouts end `horizon` turns from now.
    """

    _slow = True
    _bbz_searches = True

    # The defaults again, for a subclass whose `__init__` does not call this one.
    iterations = 500
    explore = 0.6
    horizon: float | None = None
    seconds: float | None = None

    __turn = 0
    __decisions = 0  # in this turn, so far
    __expected_decisions = 0  # in this turn, going by the turns before
    __horizon_turn: int = formerly("_MCTS__until")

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
        """Return the actions, or lists of them, to search for `state.to_move`, best first.

        The state is that seat's view. Illegal and repeated entries are skipped.
        """
        return mcts_tree.default_candidates(state)

    def evaluate(self, state: Any) -> float | Sequence[float]:
        """Say how good an unfinished game is, on any scale: for this ruler, or for each seat."""
        if state.game._bbz_rank_by() == "score":
            return list(state._scores())
        return mcts_tree.score_leads(state)

    def decide(self, state: Any) -> Any:
        if state.turn != self.__turn:
            self.__begin_turn(state)
        self.__decisions += 1
        kind = RoundSearch if isinstance(state, SimultaneousState) else mcts_tree.SearchTree
        tree = kind(state, self.candidates, self.evaluate, float(self.explore), self.__horizon_turn)
        if self.seconds is None:
            return tree.search(self.__iteration_share(), None)
        began = perf_counter()
        deadline = began + self.__time_share(self.seconds)
        answer = tree.search(sys.maxsize, lambda: perf_counter() > deadline)
        self.__seconds_spent += perf_counter() - began
        return answer

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._bbz_searches = cls.decide is MCTS.decide  # its own may search only where it can

    def __begin_turn(self, state: State) -> None:
        faded = math.ceil(self.__expected_decisions * 0.75)
        self.__expected_decisions = max(self.__decisions, faded)
        self.__turn, self.__decisions, self.__seconds_spent = state.turn, 0, 0.0
        horizon = self.__default_horizon(state) if self.horizon is None else self.horizon
        self.__horizon_turn = state.turn + int(min(horizon, 1e9))

    def __default_horizon(self, state: State) -> float:
        """Return the number of turns in which about `PLAYOUT_ACTIONS` actions are played."""
        if type(self).evaluate is not MCTS.evaluate:
            return 0
        if not state._bbz_has_scores():  # nothing but the end says who is ahead
            return math.inf
        probe, actions = state.sample(), 0
        while actions < PROBE_ACTIONS and not probe.over:
            probe.apply(probe.random_action())
            actions += 1
        return (probe.turn - state.turn) * PLAYOUT_ACTIONS // actions

    def __iteration_share(self) -> int:
        """Return the iterations that this decision gets, of those for its turn.

        Past the expected number of decisions, shares shrink so fast that all the further ones
        together cost no more than the expected ones did.
        """
        expected = max(self.__expected_decisions, FULL_SEARCHES)
        share = self.iterations * FULL_SEARCHES * expected // max(self.__decisions, expected) ** 2
        return max(share, min(FEWEST_ITERATIONS, self.iterations))

    def __time_share(self, budget: float) -> float:
        """Return the seconds that this decision gets, of what is left of the turn's budget."""
        left = min(budget - self.__seconds_spent, CLOCK_SHARE * self.time_left())
        to_come = self.__expected_decisions - self.__decisions + 1
        return left / (to_come + 0.1 if to_come > 0 else FULL_SEARCHES + self.__decisions)
