"""How a game ended."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    """For each seat its rank (1 is best, ties share) and the game's own score; and the reason."""

    ranks: tuple[int, ...]
    scores: tuple[float, ...]
    reason: str

    @property
    def winner_seat(self) -> int | None:
        """The seat that has rank 1 alone, or None for a draw."""
        return self.ranks.index(1) if self.ranks.count(1) == 1 else None


def ranked(merits: Sequence[Any]) -> tuple[int, ...]:
    """Ranks from merits, highest first: two seats that share rank 1 are followed by rank 3."""
    order = sorted(merits, reverse=True)
    return tuple([order.index(merit) + 1 for merit in merits])
