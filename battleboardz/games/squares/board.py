# compiled
"""The track: a row of tiles from the spawn to the end, written as one letter a tile."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Unchecked, freeze
from battleboardz.core.convert import as_int
from battleboardz.games.squares.cards import EFFECTS, EQUIPMENT

COLOURS: Final = {"S": "spawn", "Y": "yellow", "R": "red", "B": "blue", "X": "battle", "E": "end"}
NO_PILE: Final = -1
DRAWS: Final = {"R": EQUIPMENT, "B": EFFECTS}
STANDARD: Final = (
    "SYRYBYYRBYRYYBYRYBRB"
    "XYBRYYRYBYBYRYYBRYRY"
    "XRYYBYRBYYRYBRYYBYBR"
    "XBYRYYBYRYYBRYBYRYYB"
    "XYRBYRYYBYRYBYYRBYRB"
    "E"
)


@mypyc_attr(acyclic=True)
class Board:
    """The board is the track of tiles.

    `colours` names each tile, from the spawn at 0 to `end`, and `battles` are the battle squares.
    """

    def __init__(self, letters: str) -> None:
        end = len(letters) - 1
        self.end: Final = end
        self.colours: Final = tuple([COLOURS[letter] for letter in letters])
        self.battles: Final = tuple([tile for tile in range(end) if letters[tile] == "X"])
        self._letters: Final = letters
        self._piles: Final = [DRAWS.get(letter, NO_PILE) for letter in letters]
        # For each tile the first battle square past it, or else the end.
        ahead = [end] * len(letters)
        for tile in range(end - 1, 0, -1):
            ahead[tile - 1] = tile if letters[tile] == "X" else ahead[tile]
        self._ahead: Final = ahead

    def next_battle(self, tile: Unchecked[int]) -> int | None:
        """Return the first battle square past that tile, if there is one."""
        square = self._ahead[self._within(as_int(tile, "tile"))]
        return square if square < self.end else None

    def _is_battle(self, tile: int) -> bool:
        return 0 < tile < self.end and self._ahead[tile - 1] == tile

    def _within(self, tile: int) -> int:
        return max(0, min(tile, self.end))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and other._letters == self._letters

    def __hash__(self) -> int:
        return hash(self.battles)

    def __reduce__(self) -> tuple[object, ...]:
        return Board, (self._letters,)

    def __repr__(self) -> str:
        return f"Board({self._letters!r})"


freeze(Board)
