"""The Champion's class, with its parameters."""

import functools
import tomllib
from pathlib import Path

from battleboardz.core.ruler import Ruler
from battleboardz.games.boardz import Action, State
from battleboardz.rulers.boardz.champion.evaluation import Evaluator
from battleboardz.rulers.boardz.champion.search import TurnSearch
from battleboardz.rulers.boardz.champion.weights import Weights
from battleboardz.rulers.parameters import at_least

MOST_PIECES_FOR_THOROUGH = 30  # among more, a thorough first turn would take the whole budget
MID_TURN_DIVISOR = 4  # the rest of a turn that has begun gets the effort divided by this


@functools.cache
def weights_by_mode() -> dict[str, Weights]:
    return tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))


class Champion(Ruler):
    """Searches several turns ahead, with an evaluation that was fitted to its own games.

    `effort` is the budget for a turn, about 30 for each position. A higher `explore` looks wider
    and less deep. In the turns after the first, spells aim at the best `targets` enemies only.
    """

    game = "boardz"
    _slow = True

    def __init__(self, effort: int = 100_000, explore: float = 0.15, targets: int = 3) -> None:
        self.effort = int(at_least(1, effort, "effort", self))
        self.explore = at_least(0, explore, "explore", self)
        self.targets = int(at_least(1, targets, "targets", self))

    def decide(self, state: State) -> list[Action]:
        evaluator = Evaluator(state, weights_by_mode()[state.game.mode])
        thorough = len(state.pieces) <= MOST_PIECES_FOR_THOROUGH
        search = TurnSearch(state, evaluator, self.explore, self.targets, thorough=thorough)
        effort = self.effort // MID_TURN_DIVISOR if state.acting else self.effort
        return search.run(effort).actions()
