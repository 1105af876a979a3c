# compiled
"""Everything on the table, with a spatial index: a grid of cells that hold bodies by their centres.

States share a table until one of them changes it. A fork copies only the two outer lists, so the
lists inside them are always replaced and never changed.
"""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.commander.geometry import (
    FAN,
    Disc,
    Point,
    length,
    on_table,
    snap,
    turned,
)
from battleboardz.games.commander.numbers import EPSILON, LARGEST, WIDTH
from battleboardz.games.commander.pieces import OUTSIDE, Piece, Spot

CELL: Final = 3.0
COLUMNS: Final = 24
ROWS: Final = 16
NOBODY: Final = -1


def column(x: float) -> int:
    return min(max(int(x / CELL), 0), COLUMNS - 1)


def row(y: float) -> int:
    return min(max(int(y / CELL), 0), ROWS - 1)


def cell_of(piece: Piece) -> int:
    return column(piece._x) * ROWS + row(piece._y)


@mypyc_attr(acyclic=True)
class Table:
    def __init__(
        self,
        pieces: list[Piece | None],
        cells: list[list[Piece]],
        armies: list[list[int]],
        spots: list[Spot],
        bases: list[Point],
    ) -> None:
        self.pieces = pieces  # by id
        self.cells = cells  # each in the order of ids, so that no result depends on history
        self.armies = armies  # the ids of seat 0, of seat 1, and last of the neutrals and rocks
        self.spots = spots
        self.bases = bases
        self.shared = False

    def fork(self) -> Table:
        return Table(
            self.pieces.copy(), self.cells.copy(), self.armies.copy(), self.spots, self.bases
        )

    # Pieces

    def find(self, id: int) -> Piece | None:
        return self.pieces[id] if 0 <= id < len(self.pieces) else None

    def get(self, id: int) -> Piece:
        piece = self.pieces[id]
        assert piece is not None
        return piece

    def army(self, owner: int) -> list[Piece]:
        return [self.get(id) for id in self.armies[owner]]

    def buildings(self, owner: int) -> list[Piece]:
        """The finished ones."""
        return [piece for piece in self.army(owner) if piece._stats.building and not piece._begun]

    def body(self, piece: Piece) -> Piece:
        """What stands on the table for the piece: itself, or the thing that it is in."""
        return piece if piece._inside == OUTSIDE else self.get(piece._inside)

    def put(self, piece: Piece) -> None:
        """Add a piece, or replace the one with its id."""
        while len(self.pieces) <= piece._id:
            self.pieces.append(None)
        old = self.pieces[piece._id]
        self.pieces[piece._id] = piece
        if old is not None:
            self._lift(old, piece._owner != old._owner, piece._inside != old._inside)
        if old is None or old._owner != piece._owner:
            self.armies[piece._owner] = sorted([*self.armies[piece._owner], piece._id])
        if piece._inside == OUTSIDE:
            index = cell_of(piece)
            bodies = self.cells[index].copy()
            place = len(bodies)
            while place and bodies[place - 1]._id > piece._id:
                place -= 1
            bodies.insert(place, piece)
            self.cells[index] = bodies
        elif old is None or old._inside != piece._inside:
            carrier = self.get(piece._inside)._copy()
            carrier._cargo = (*carrier._cargo, piece._id)
            self.put(carrier)

    def refill(self, pieces: list[Piece | None]) -> None:
        """On an empty table: take these, whose cargoes are complete already."""
        self.pieces = pieces.copy()
        for piece in pieces:
            if piece is not None:
                self.armies[piece._owner].append(piece._id)
                if piece._inside == OUTSIDE:
                    self.cells[cell_of(piece)] = [*self.cells[cell_of(piece)], piece]

    def remove(self, id: int) -> None:
        self._lift(self.get(id), True, True)
        self.pieces[id] = None

    def _lift(self, piece: Piece, from_army: bool, from_carrier: bool) -> None:
        if from_army:
            self.armies[piece._owner] = [id for id in self.armies[piece._owner] if id != piece._id]
        if piece._inside == OUTSIDE:
            index = cell_of(piece)
            self.cells[index] = [body for body in self.cells[index] if body is not piece]
        elif from_carrier:
            carrier = self.get(piece._inside)._copy()
            carrier._cargo = tuple([id for id in carrier._cargo if id != piece._id])
            self.put(carrier)

    # Asking the index

    def near(self, x: float, y: float, reach: float) -> list[Piece]:
        """The bodies whose edges are within that reach of the point."""
        found, wide = [], min(reach, 2 * WIDTH) + LARGEST
        top, bottom = row(y - wide), row(y + wide)
        for across in range(column(x - wide), column(x + wide) + 1):
            for index in range(across * ROWS + top, across * ROWS + bottom + 1):
                for body in self.cells[index]:
                    dx, dy, limit = body._x - x, body._y - y, reach + body._r
                    if dx * dx + dy * dy <= limit * limit + EPSILON:
                        found.append(body)
        return found

    def overlapping(self, x: float, y: float, radius: float, skip: int = NOBODY) -> Piece | None:
        wide = radius + LARGEST
        top, bottom = row(y - wide), row(y + wide)
        for across in range(column(x - wide), column(x + wide) + 1):
            for index in range(across * ROWS + top, across * ROWS + bottom + 1):
                for body in self.cells[index]:
                    dx, dy, limit = body._x - x, body._y - y, radius + body._r
                    if dx * dx + dy * dy < limit * limit - EPSILON and body._id != skip:
                        return body
        return None

    def fits(self, x: float, y: float, radius: float, skip: int = NOBODY) -> bool:
        return on_table(x, y, radius) and self.overlapping(x, y, radius, skip) is None

    def sweep(
        self, disc: Disc, way: Point, reach: float, skip: int, also: int, fixed: bool = False
    ) -> tuple[Piece | None, float]:
        """The first body that the disc meets on its way, and how far it gets.

        Two bodies are left out by their ids, and with `fixed` so are all that can move.
        """
        x, y, radius = disc._x, disc._y, disc._r
        ux, uy = way
        first: Piece | None = None
        wide, end, run = radius + LARGEST, x + ux * reach, reach
        for across in range(column(min(x, end) - wide), column(max(x, end) + wide) + 1):
            enters, leaves = 0.0, reach
            if abs(ux) > 0.1:
                enters = min(max((across * CELL - wide - x) / ux, 0.0), reach)
                leaves = min(max((across * CELL + CELL + wide - x) / ux, 0.0), reach)
            top = row(y + min(uy * enters, uy * leaves) - wide)
            bottom = row(y + max(uy * enters, uy * leaves) + wide)
            for index in range(across * ROWS + top, across * ROWS + bottom + 1):
                for body in self.cells[index]:
                    dx, dy, limit = body._x - x, body._y - y, radius + body._r
                    along, aside = dx * ux + dy * uy, dx * uy - dy * ux
                    depth = limit * limit - aside * aside
                    if depth <= EPSILON or along <= 0.0 or body._id == skip or body._id == also:
                        continue
                    if fixed and not body._is_fixed():
                        continue
                    meets = along - math.sqrt(depth)
                    if meets < run - EPSILON:
                        first, run = body, meets
        return first, max(run, 0.0)

    def sees(self, one: Disc, other: Disc, skip: int, also: int) -> bool:
        """Whether the line between the two centres is clear."""
        dx, dy = other._x - one._x, other._y - one._y
        reach = length(dx, dy)
        if reach <= EPSILON:
            return True
        way = dx / reach, dy / reach
        return self.sweep(Disc(one._x, one._y), way, reach, skip, also)[0] is None

    def beside(self, body: Piece, radius: float, rings: int = 200) -> Point | None:
        """A free place next to the body, its rear first; if need be, in a ring farther out."""
        for ring in range(rings):
            reach = body._r + radius + 0.05 + ring * 0.5
            for turn in FAN:
                ux, uy = turned(-body._facing[0], -body._facing[1], turn)
                x, y = snap(body._x + ux * reach), snap(body._y + uy * reach)
                if self.fits(x, y, radius):
                    return x, y
        return None

    # Resource spots

    def spot_under(self, x: float, y: float, radius: float = 0.0) -> Spot | None:
        for spot in self.spots:
            if spot._gap_at(x, y, radius) < -EPSILON:
                return spot
        return None

    def building_on(self, spot: Spot) -> Piece | None:
        body = self.overlapping(spot._x, spot._y, 0.0)
        return body if body is not None and body._stats.building else None

    def free_spots(self) -> list[Spot]:
        return [spot for spot in self.spots if self.building_on(spot) is None]


def new_table(spots: list[Spot], bases: list[Point]) -> Table:
    empty: list[Piece] = []
    return Table([], [empty] * (COLUMNS * ROWS), [[], [], []], spots, bases)
