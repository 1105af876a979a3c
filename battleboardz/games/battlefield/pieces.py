# compiled
"""A piece: an immutable snapshot, which all copies of a state share until it changes."""

from __future__ import annotations

from typing import Final, Literal

from mypy_extensions import mypyc_attr

from battleboardz.core.build import freeze

Kind = Literal["peasant", "knight", "castle"]
Subject = Literal["peasant", "knight"]

# A kind's code is its place in these.
KINDS: Final[tuple[Kind, ...]] = ("peasant", "knight", "castle")
SUBJECTS: Final[tuple[Subject, ...]] = ("peasant", "knight")
LETTERS: Final = "PKC"
PEASANT: Final = 0
KNIGHT: Final = 1
CASTLE: Final = 2


@mypyc_attr(acyclic=True)
class Piece:
    """A piece is an immutable snapshot of a peasant, a knight or a castle."""

    def __init__(
        self,
        id: int,
        code: int,
        owner: int,
        x: int,
        y: int,
        strength: int,
        acted_in: int = 0,
        makes: int = PEASANT,
        since: int = 0,
    ) -> None:
        self.id: Final = id
        self._code: Final = code
        self.owner: Final = owner
        self._x: Final = x
        self._y: Final = y
        self.strength: Final = strength
        self._acted_in: Final = acted_in  # a round's number, so that a new round resets nothing
        self._makes: Final = makes
        self._since: Final = since  # the round from which a castle counts to its next birth

    @property
    def kind(self) -> Kind:
        return KINDS[self._code]

    @property
    def pos(self) -> tuple[int, int]:
        return self._x, self._y

    @property
    def produces(self) -> Subject | None:
        """The kind that a castle is ordered to make, or None for a peasant or a knight."""
        return SUBJECTS[self._makes] if self._code == CASTLE else None

    def _changed(
        self, strength: int = 0, acted_in: int = -1, makes: int = -1, since: int = -1
    ) -> Piece:
        """Return the piece with that much strength added, and whatever else is given replaced."""
        return Piece(
            self.id,
            self._code,
            self.owner,
            self._x,
            self._y,
            self.strength + strength,
            self._acted_in if acted_in < 0 else acted_in,
            self._makes if makes < 0 else makes,
            self._since if since < 0 else since,
        )

    def _basics(self) -> tuple[int, ...]:
        return self.id, self._code, self.owner, self._x, self._y, self.strength

    def _title(self) -> str:
        return f"the {self.kind} {self} at ({self._x}, {self._y})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Piece) or other.id != self.id:
            return False
        same_orders = other._makes == self._makes and other._since == self._since
        return other is self or (same_orders and other._basics() == self._basics())

    def __hash__(self) -> int:
        return self.id

    def __reduce__(self) -> tuple[object, ...]:
        return Piece, (*self._basics(), self._acted_in, self._makes, self._since)

    def __str__(self) -> str:
        """Return the letter of the piece's kind, and its id."""
        return f"{LETTERS[self._code]}#{self.id}"

    def __repr__(self) -> str:
        return f"<{self.kind} {self} of seat {self.owner} at {self.pos} strength={self.strength}>"


freeze(Piece)
