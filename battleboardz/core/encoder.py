# compiled
"""What a network needs of a game: its actions as indices, and its positions as observations."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.errors import IllegalAction
from battleboardz.core.row import Row
from battleboardz.core.state import GAME_OVER, State


@mypyc_attr(allow_interpreted_subclasses=True)
class Encoder:
    """An encoder numbers the actions of one game with its options, and writes its observations.

    Trained networks depend on both layouts, so neither may ever change. Indices are those of the
    seat to move.
    """

    def __init__(self, count: int, needs_view: bool = False) -> None:
        self.count: Final[Small] = count
        self.needs_view: Final = needs_view  # whether a true state would give its secrets away

    # What a game's encoder writes

    def shape(self) -> tuple[int, ...]:
        """Return the shape of an observation."""
        raise NotImplementedError

    def bounds(self) -> tuple[float, float]:
        """Return the least and the most that a number of an observation can be."""
        return 0.0, 1.0

    def observe(self, state: Any, seat: Small, row: Row) -> None:
        """Write the whole of what that seat sees."""
        raise NotImplementedError

    def mark(self, state: Any, row: Row) -> None:
        """Mark the legal actions in a cleared row. The game is not over."""
        raise NotImplementedError

    def decode(self, state: Any, index: Small) -> object:
        """Return the action, legal or not. Raise `IllegalAction` if it names a missing piece."""
        raise NotImplementedError

    def encode(self, state: Any, action: Any) -> int:
        """Return the index of a legal action."""
        raise NotImplementedError

    # What is built on that

    def write_mask(self, state: State, row: Row) -> None:
        row.unmark(self.count)
        if state.outcome is None:
            self.mark(state, row)

    def legal_action(self, state: State, index: int) -> object:
        """Return the action that has the index, or raise `IllegalAction`."""
        if state.outcome is not None:
            raise refused(index, GAME_OVER)
        if not 0 <= index < int(self.count):
            raise refused(index, f"indices run from 0 to {self.count - 1}")
        action = self.decode(state, index)
        objection = state._objection(action)
        if objection:
            raise refused(index, state._bbz_refusal(action, objection))
        return action


def refused(index: int, why: str) -> IllegalAction:
    return IllegalAction(f"index {index} is not legal: {why}")
