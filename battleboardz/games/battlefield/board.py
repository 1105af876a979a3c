# compiled
"""Where the pieces stand and who owns the land.

Copies of a state share one board until one of them plays an order. That one forks the board, which
copies bytes and a short list, and then copies only the row of pieces that the order touches.
"""

from __future__ import annotations

import functools
from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.battlefield.pieces import CASTLE, Piece

ROW_BITS: Final = 4
ROW_MASK: Final = 15
NOBODY: Final = 255  # read as a signed byte, as the NumPy grid does, it is -1
MOST_IDS: Final = 255 * 256

# Straight steps come first, so that they win ties.
STEPS: Final = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)]


@mypyc_attr(acyclic=True)
class Step:
    """This is one of `STEPS`, in the form that compiled code reads fastest."""

    def __init__(self, dx: Small, dy: Small) -> None:
        self.dx: Final = dx
        self.dy: Final = dy


QUICK_STEPS: Final = [Step(dx, dy) for dx, dy in STEPS]

Row = list[Piece | None]
EMPTY_ROW: Final[Row] = [None] * (ROW_MASK + 1)


@mypyc_attr(acyclic=True)
class Board:
    """The board holds the pieces, the land and the points.

    A square's number is `x * height + y`. A fork shares its parent's containers until it changes
    them.
    """

    def __init__(
        self,
        width: int,
        height: int,
        pairs: list[Any],
        occupants: bytearray,
        land: bytearray,
        rows: list[Row],
        armies: list[list[int]],
        castles: list[int],
        squares: list[int],
        points: list[int],
        next_id: int,
    ) -> None:
        self.width: Final = width
        self.height: Final = height
        self.pairs: Final = pairs  # each square's (x, y), made once for all the bots that ask
        self.occupants: Final = occupants  # two bytes a square: id // 256 + 1 (or 0), id % 256
        self.land = land
        self.land_inherited = True
        self.rows: Final = rows.copy()  # the pieces by id
        self.inherited_rows: Final = rows
        self.armies = armies  # each seat's ids, in rising order
        self.castles = castles
        self.squares: Final = squares  # how many each seat owns
        self.points: Final = points  # from captures
        self.next_id = next_id
        self.shared = False  # once set, this board never changes again

    def fork(self) -> Board:
        return Board(
            self.width,
            self.height,
            self.pairs,
            self.occupants[:],
            self.land,
            self.rows,
            self.armies,
            self.castles,
            self.squares.copy(),
            self.points.copy(),
            self.next_id,
        )

    # Reading

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def is_empty(self, x: int, y: int) -> bool:
        return self.holds(x, y) and not self.occupants[2 * (x * self.height + y)]

    def empty_beside(self, x: Small, y: Small) -> Small:
        """Return a bit for each of `STEPS` that leads from a square to an empty one."""
        width: Small = self.width
        height: Small = self.height
        steps: Small = 0
        bit: Small = 1
        for step in QUICK_STEPS:
            to_x, to_y = x + step.dx, y + step.dy
            is_held = 0 <= to_x < width and 0 <= to_y < height
            if is_held and not self.occupants[2 * (to_x * height + to_y)]:
                steps |= bit
            bit <<= 1
        return steps

    def at(self, x: int, y: int) -> Piece | None:
        if not self.holds(x, y):
            return None
        index = 2 * (x * self.height + y)
        high = self.occupants[index]
        return self.get((high - 1) << 8 | self.occupants[index + 1]) if high else None

    def owner(self, x: int, y: int) -> int:
        return self.land[x * self.height + y]

    def find(self, id: int) -> Piece | None:
        return self.rows[id >> ROW_BITS][id & ROW_MASK] if 0 <= id < self.next_id else None

    def get(self, id: int) -> Piece:
        piece = self.find(id)
        assert piece is not None
        return piece

    def army(self, seat: int) -> list[Piece]:
        return [self.get(id) for id in self.armies[seat]]

    def all_but(self, seat: int) -> list[Piece]:
        """Return the pieces of all other seats, in the order of their ids."""
        found = []
        for row in self.rows:
            for piece in row:
                if piece is not None and piece.owner != seat:
                    found.append(piece)
        return found

    # Writing

    def store(self, id: int, piece: Piece | None) -> None:
        index = id >> ROW_BITS
        row = self.rows[index]
        if row is EMPTY_ROW or (
            index < len(self.inherited_rows) and row is self.inherited_rows[index]
        ):
            row = self.rows[index] = row.copy()
        row[id & ROW_MASK] = piece

    def put(self, piece: Piece) -> None:
        """Store a new snapshot of a piece that has kept its owner."""
        self.store(piece.id, piece)
        index = 2 * (piece._x * self.height + piece._y)
        self.occupants[index] = (piece.id >> 8) + 1
        self.occupants[index + 1] = piece.id & 255

    def lift(self, piece: Piece) -> None:
        self.occupants[2 * (piece._x * self.height + piece._y)] = 0

    def reserve(self, ids: int) -> None:
        """Use up every id below this, since none is given out twice."""
        self.next_id = max(self.next_id, ids)
        while len(self.rows) << ROW_BITS < ids:
            self.rows.append(EMPTY_ROW)

    def add(self, piece: Piece) -> None:
        self.reserve(piece.id + 1)
        self.put(piece)
        self.armies = self.armies.copy()
        self.armies[piece.owner] = sorted([*self.armies[piece.owner], piece.id])
        if piece._code == CASTLE and piece.id not in self.castles:
            self.castles = [*self.castles, piece.id]

    def remove(self, piece: Piece) -> None:
        self.lift(piece)
        self.store(piece.id, None)
        self.armies = self.armies.copy()
        self.armies[piece.owner] = [id for id in self.armies[piece.owner] if id != piece.id]

    def claim(self, x: int, y: int, seat: int) -> bool:
        """Give the square to the seat, and say whether it changed hands."""
        before = self.owner(x, y)
        if before == seat:
            return False
        if self.land_inherited:
            self.land = self.land[:]
            self.land_inherited = False
        self.land[x * self.height + y] = seat
        self.squares[seat] += 1
        if before != NOBODY:
            self.squares[before] -= 1
        return True


@functools.lru_cache(maxsize=8)
def pairs_of(width: int, height: int) -> list[Any]:
    return [(x, y) for x in range(width) for y in range(height)]


def new_board(width: int, height: int, land: bytes, points: list[int]) -> Board:
    """Return a board with that land and those points for each seat, and no pieces yet."""
    seats = range(len(points))
    armies: list[list[int]] = [[] for _ in seats]
    squares = [land.count(seat) for seat in seats]
    pairs, occupants = pairs_of(width, height), bytearray(2 * len(land))
    return Board(
        width, height, pairs, occupants, bytearray(land), [], armies, [], squares, points, 0
    )
