"""What the benchmarks share: the row that they report, and the peers' loops."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
TURN = 0.05  # seconds

Work = Callable[[], int]
"""Does a few milliseconds' work or more, and says how many things it did."""


class Row(NamedTuple):
    what: str
    ours: float
    beside: str
    theirs: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def met(self) -> bool:
        enough = self.at_least is None or self.ratio >= self.at_least
        return enough and (self.at_most is None or self.ratio <= self.at_most)


def rates(*works: Work, seconds: float = 2) -> list[float]:
    """Things done in a CPU second by each. They take brief turns, so all meet the same drift."""
    done, spent = [0] * len(works), [0.0] * len(works)
    while (least := min(spent)) < seconds:
        index, start = spent.index(least), time.process_time()
        while (took := time.process_time() - start) < TURN:
            done[index] += works[index]()
        spent[index] += took
    return [count / took for count, took in zip(done, spent, strict=True)]


def openspiel_loop(name: str) -> Work:
    """One game of random legal moves from Python. Chance moves are played but not counted."""
    import pyspiel

    game, choice = pyspiel.load_game(name), random.Random(0).choice
    has_chance = game.get_type().chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC

    def without_chance() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
        return len(state.history())

    def with_chance() -> int:
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            moves += not state.is_chance_node()
            state.apply_action(choice(state.legal_actions()))
        return moves

    return with_chance if has_chance else without_chance
