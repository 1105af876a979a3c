"""BattleBoardz's strongest ruler."""

import functools
import tomllib
from importlib import resources

from battleboardz.core.ruler import Ruler
from battleboardz.games.boardz import Action, State
from battleboardz.rulers.boardz.judge import Judge
from battleboardz.rulers.boardz.lookahead import Search

Weights = dict[str, list[float]]


@functools.cache
def weights() -> dict[str, Weights]:
    """By mode."""
    return tomllib.loads(resources.files(__package__).joinpath("weights.toml").read_text("utf-8"))


class Champion(Ruler):
    """Searches several turns ahead, with a judgement that was fitted to its own games."""

    game = "boardz"
    _slow = True

    def __init__(self, effort: int = 40_000, explore: float = 0.15, targets: int = 3) -> None:
        self.effort = effort
        self.explore = explore
        self.targets = targets

    def decide(self, state: State) -> list[Action]:
        judge = Judge(state, weights()[state.game.mode])
        search = Search(state, judge, float(self.explore), self.targets)
        return search.run(self.effort // 4 if state.acting else self.effort)
