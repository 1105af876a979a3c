"""The ruler that every other should beat."""

from typing import Any

from battleboardz.core.ruler import Ruler
from battleboardz.core.state import State


class Random(Ruler):
    """Plays any legal action."""

    def decide(self, state: State) -> Any:
        return state.random_action()
