# compiled
"""Everything on the table, with a spatial index: a grid of cells that hold bodies by their centres.

States share a table until one of them changes it. A fork copies only the outermost lists, so the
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
NEVER: Final = 1e9


def column(x: float) -> int:
    return min(max(int(x / CELL), 0), COLUMNS - 1)


def row(y: float) -> int:
    return min(max(int(y / CELL), 0), ROWS - 1)


def distance_to_meet(x: float, y: float, radius: float, ux: float, uy: float, body: Piece) -> float:
    """Return how far a disc at that point runs in that direction before it meets the body."""
    dx, dy, limit = body._x - x, body._y - y, radius + body._r
    along, aside = dx * ux + dy * uy, dx * uy - dy * ux
    depth = limit * limit - aside * aside
    return NEVER if depth <= EPSILON or along <= 0.0 else along - math.sqrt(depth)


def first_met(
    bodies: list[Piece], disc: Disc, way: Point, reach: float, skip: int
) -> tuple[Piece | None, float]:
    """Do what `Table.sweep` does, among a few bodies."""
    x, y, radius = disc._x, disc._y, disc._r
    ux, uy = way
    first: Piece | None = None
    for body in bodies:
        meets = distance_to_meet(x, y, radius, ux, uy, body)
        if meets < reach - EPSILON and body._id != skip:
            first, reach = body, meets
    return first, max(reach, 0.0)


def with_body(bodies: list[Piece], body: Piece) -> list[Piece]:
    """Return the bodies with one more, in the order of ids so that history does not matter."""
    more, place = bodies.copy(), len(bodies)
    while place and more[place - 1]._id > body._id:
        place -= 1
    more.insert(place, body)
    return more


def without_body(bodies: list[Piece], id: int) -> list[Piece]:
    return [body for body in bodies if body._id != id]


def is_landmark(piece: Piece | None) -> bool:
    return piece is not None and piece._inside == OUTSIDE and piece._is_fixed()


@mypyc_attr(acyclic=True)
class Table:
    """The table holds every piece and spot, and finds them by place.

    Copies of a state share one until it changes.
    """

    def __init__(
        self,
        pieces: list[Piece | None],
        cells: list[list[list[Piece]]],
        fixed: list[Piece],
        armies: list[list[int]],
        spots: list[Spot],
        bases: list[Point],
    ) -> None:
        self.pieces = pieces  # by id
        self.cells = cells  # by column and row
        self.fixed = fixed  # the bodies that cannot move; only their discs are up to date
        self.armies = armies  # the ids of seat 0, of seat 1, and last of the neutrals and rocks
        self.spots = spots
        self.bases = bases
        self.shared = False

    def fork(self) -> Table:
        pieces, cells, armies = self.pieces.copy(), self.cells.copy(), self.armies.copy()
        return Table(pieces, cells, self.fixed, armies, self.spots, self.bases)

    # Pieces

    def find(self, id: int) -> Piece | None:
        return self.pieces[id] if 0 <= id < len(self.pieces) else None

    def current(self, snapshot: Piece) -> Piece | None:
        """Return the piece as it is now, or None if it is gone or its id is another kind's."""
        piece = self.find(snapshot._id)
        return piece if piece is not None and piece._stats.kind == snapshot._stats.kind else None

    def get(self, id: int) -> Piece:
        piece = self.pieces[id]
        assert piece is not None
        return piece

    def army(self, owner: int) -> list[Piece]:
        return [self.get(id) for id in self.armies[owner]]

    def buildings(self, owner: int) -> list[Piece]:
        """Return the owner's finished buildings."""
        return [piece for piece in self.army(owner) if piece._stats.building and not piece._begun]

    def body(self, piece: Piece) -> Piece:
        """Return what stands on the table for the piece: itself, or the thing that it is in."""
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
        if is_landmark(piece) != is_landmark(old):
            fixed = without_body(self.fixed, piece._id)
            self.fixed = with_body(fixed, piece) if is_landmark(piece) else fixed
        if piece._inside == OUTSIDE:
            self._index(piece, True)
        elif old is None or old._inside != piece._inside:
            carrier = self.get(piece._inside)._copy()
            carrier._cargo = (*carrier._cargo, piece._id)
            self.put(carrier)

    def refill(self, pieces: list[Piece | None]) -> None:
        """Fill an empty table with these pieces, whose cargoes are complete already."""
        self.pieces = pieces.copy()
        for piece in pieces:
            if piece is not None:
                self.armies[piece._owner].append(piece._id)
                if piece._inside == OUTSIDE:
                    self._index(piece, True)
                if is_landmark(piece):
                    self.fixed.append(piece)

    def remove(self, id: int) -> None:
        if is_landmark(self.get(id)):
            self.fixed = without_body(self.fixed, id)
        self._lift(self.get(id), True, True)
        self.pieces[id] = None

    def _lift(self, piece: Piece, from_army: bool, from_carrier: bool) -> None:
        if from_army:
            self.armies[piece._owner] = [id for id in self.armies[piece._owner] if id != piece._id]
        if piece._inside == OUTSIDE:
            self._index(piece, False)
        elif from_carrier:
            carrier = self.get(piece._inside)._copy()
            carrier._cargo = tuple([id for id in carrier._cargo if id != piece._id])
            self.put(carrier)

    def _index(self, body: Piece, present: bool) -> None:
        across, down = column(body._x), row(body._y)
        cells = self.cells[across].copy()
        cells[down] = (
            with_body(cells[down], body) if present else without_body(cells[down], body._id)
        )
        self.cells[across] = cells

    # Asking the index

    def near(self, x: float, y: float, reach: float) -> list[Piece]:
        """Return the bodies whose edges are within that reach of the point."""
        found, wide = [], min(reach, 2 * WIDTH) + LARGEST
        top, bottom = row(y - wide), row(y + wide)
        for across in range(column(x - wide), column(x + wide) + 1):
            cells = self.cells[across]
            for down in range(top, bottom + 1):
                for body in cells[down]:
                    dx, dy, limit = body._x - x, body._y - y, reach + body._r
                    if dx * dx + dy * dy <= limit * limit + EPSILON:
                        found.append(body)
        return found

    def overlapping(self, x: float, y: float, radius: float, skip: int = NOBODY) -> Piece | None:
        wide = radius + LARGEST
        top, bottom = row(y - wide), row(y + wide)
        for across in range(column(x - wide), column(x + wide) + 1):
            cells = self.cells[across]
            for down in range(top, bottom + 1):
                for body in cells[down]:
                    dx, dy, limit = body._x - x, body._y - y, radius + body._r
                    if dx * dx + dy * dy < limit * limit - EPSILON and body._id != skip:
                        return body
        return None

    def fits(self, x: float, y: float, radius: float, skip: int = NOBODY) -> bool:
        return on_table(x, y, radius) and self.overlapping(x, y, radius, skip) is None

    def sweep(
        self, disc: Disc, way: Point, reach: float, skip: int, also: int, any_one: bool = False
    ) -> tuple[Piece | None, float]:
        """Return the first body that the disc meets on its way, and how far it gets.

        Two bodies are left out by their ids. With `any_one`, it need not be the first.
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
            cells = self.cells[across]
            for down in range(top, bottom + 1):
                for body in cells[down]:
                    meets = distance_to_meet(x, y, radius, ux, uy, body)
                    if meets < run - EPSILON and body._id != skip and body._id != also:
                        first, run = body, meets
                        if any_one:
                            return first, run
        return first, max(run, 0.0)

    def sees(self, one: Disc, other: Disc, skip: int, also: int) -> bool:
        """Whether the line between the two centres is clear."""
        dx, dy = other._x - one._x, other._y - one._y
        reach = length(dx, dy)
        if reach <= EPSILON:
            return True
        way = dx / reach, dy / reach
        return self.sweep(Disc(one._x, one._y), way, reach, skip, also, True)[0] is None

    def beside(self, body: Piece, radius: float, rings: int = 200) -> Point | None:
        """Return a free place next to the body, its rear first, or else in a ring farther out."""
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
    return Table([], [[empty] * ROWS] * COLUMNS, [], [[], [], []], spots, bases)
