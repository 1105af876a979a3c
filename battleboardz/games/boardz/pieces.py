# compiled
"""A piece: an immutable snapshot, which all copies of a state share until it changes."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small, freeze
from battleboardz.games.boardz.numbers import (
    CONFUSED,
    CONFUSED_HIT,
    STATUSES,
    Kind,
    Stats,
    Status,
    numeral,
)


def added(points: Small, more: Small, most: Small) -> Small:
    return min(points + more, most)


@mypyc_attr(acyclic=True, free_list_len=1)
class Piece:
    """A piece is an immutable snapshot of one archer, mage or fighter.

    `defending` is how many more turns, this one included, it defends for.
    """

    def __init__(
        self,
        id: Small,
        stats: Stats,
        owner: Small,
        x: Small,
        y: Small,
        hp: int,
        mp: int,
        flags: Small = 0,
        defending: Small = 0,
    ) -> None:
        self.id: Final = id
        self.stats: Final = stats
        self.owner: Final = owner
        self._x: Final = x
        self._y: Final = y
        self.hp: Final = hp
        self.mp: Final = mp
        self._flags: Final = flags
        self.defending: Final = defending

    @property
    def kind(self) -> Kind:
        return self.stats.kind

    @property
    def pos(self) -> tuple[int, int]:
        return self._x, self._y

    @property
    def statuses(self) -> tuple[Status, ...]:
        """The piece's statuses come as a tuple, since a set of strings has no repeatable order."""
        if not self._flags:
            return ()
        return tuple([name for bit, name in enumerate(STATUSES) if self._flags >> bit & 1])

    def _hit(self) -> int:
        return CONFUSED_HIT if self._flags & CONFUSED else self.stats.hit

    def _block(self) -> int:
        return self.stats.block + (self.stats.defend_block if self.defending else 0)

    def _defence(self) -> int:
        return self.stats.defence * (2 if self.defending else 1)

    def _moved(self, x: Small, y: Small) -> Piece:
        return Piece(
            self.id, self.stats, self.owner, x, y, self.hp, self.mp, self._flags, self.defending
        )

    def _defended(self, turns: Small) -> Piece:
        x, y = self._x, self._y
        return Piece(self.id, self.stats, self.owner, x, y, self.hp, self.mp, self._flags, turns)

    def _changed(self, hp: Small = 0, mp: Small = 0, gain: Small = 0, lose: Small = 0) -> Piece:
        """Return the piece with that much added, up to each maximum, and its statuses changed."""
        stats = self.stats
        return Piece(
            self.id,
            stats,
            self.owner,
            self._x,
            self._y,
            added(self.hp, hp, stats.max_hp),
            added(self.mp, mp, stats.max_mp),
            self._flags & ~lose | gain,
            self.defending,
        )

    def _rested(self) -> Piece:
        """Return the piece after one turn of defending, with its bonus."""
        stats = self.stats
        hp = added(self.hp, stats.defend_hp, stats.max_hp)
        mp = added(self.mp, stats.defend_mp, stats.max_mp)
        return Piece(
            self.id, stats, self.owner, self._x, self._y, hp, mp, self._flags, self.defending - 1
        )

    def _numbers(self) -> tuple[int, ...]:
        return self.owner, self._x, self._y, self.hp, self.mp, self._flags, self.defending

    def _title(self) -> str:
        return f"the {self.stats._title} at ({self._x}, {self._y})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Piece) or other.id != self.id or other.stats is not self.stats:
            return False
        return other is self or other._numbers() == self._numbers()

    def __hash__(self) -> int:
        return hash((self.id, self._x, self._y, self.hp))

    def __reduce__(self) -> tuple[object, ...]:
        return Piece, (self.id, self.stats, *self._numbers())

    def __str__(self) -> str:
        """Return the letter of the piece's class, in lower case for seat 1, and its id."""
        stats = self.stats
        return (stats._small_letter if self.owner else stats._letter) + numeral(self.id)

    def __repr__(self) -> str:
        return f"<{self.kind} {self} at {self.pos} hp={self.hp} mp={self.mp}>"


freeze(Piece)
