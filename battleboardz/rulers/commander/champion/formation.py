"""A squad spreads out in an arc round its enemy, since a unit cannot shoot past a friend."""

import math
from typing import NamedTuple

from battleboardz.games.commander import Piece, Point

WIDEST_ARC = 0.85  # the tangent of a quarter of the widest arc, which is about 160 degrees
SMALLEST_SQUAD = 4


class FormationLine(NamedTuple):
    """The line from the enemy's middle on which a unit should stand."""

    x: float
    y: float
    dx: float
    dy: float

    def distance_from(self, point: Point) -> float:
        return abs((point[0] - self.x) * self.dy - (point[1] - self.y) * self.dx)


def point_distance(one: Point, other: Point) -> float:
    dx, dy = one[0] - other[0], one[1] - other[1]
    return math.sqrt(dx * dx + dy * dy)


def middle(pieces: list[Piece]) -> Point:
    count = len(pieces)
    return sum([one.pos[0] for one in pieces]) / count, sum([one.pos[1] for one in pieces]) / count


def heading(start: Point, end: Point) -> Point:
    """Return the vector of length 1 that points from the start to the end."""
    size = point_distance(start, end)
    return ((end[0] - start[0]) / size, (end[1] - start[1]) / size) if size else (1.0, 0.0)


def formation_lines(
    squad: list[Piece], foes: list[Piece], radius: float, width: float
) -> dict[int, FormationLine]:
    """Return each unit's line, by its id.

    The units keep their order from left to right, so that no two paths cross. Angles are tangents
    of their halves, since sines and cosines differ in their last bit by platform.
    """
    if len(squad) < SMALLEST_SQUAD:
        return {}
    centre = middle(foes)
    ux, uy = heading(centre, middle(squad))

    def angle(piece: Piece) -> float:
        dx, dy = heading(centre, piece.pos)
        return (ux * dy - uy * dx) / (1.001 + ux * dx + uy * dy)

    half, found = min(len(squad) * width / radius / 4, WIDEST_ARC), {}
    for number, piece in enumerate(sorted(squad, key=angle)):
        turn = half * ((2 * number + 1) / len(squad) - 1)
        if abs(angle(piece)) > abs(turn):
            turn = angle(piece)  # it is wide enough already
        cos, sin = (1 - turn * turn) / (1 + turn * turn), 2 * turn / (1 + turn * turn)
        found[piece.id] = FormationLine(*centre, ux * cos - uy * sin, ux * sin + uy * cos)
    return found
