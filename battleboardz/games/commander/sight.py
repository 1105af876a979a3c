# compiled
"""What is near, in sight and in reach: the questions behind the state's helpers."""

from __future__ import annotations

from typing import Any

from battleboardz.games.commander import legality
from battleboardz.games.commander.geometry import Disc, Point, as_disc, as_point, direction, length
from battleboardz.games.commander.movement import start_of
from battleboardz.games.commander.numbers import SLACK
from battleboardz.games.commander.pieces import OUTSIDE, Piece
from battleboardz.games.commander.table import NOBODY, Table


def nearest(place: Disc, among: Any) -> Any:
    best: Any = None
    least = 0.0
    for other in among:
        gap = place._gap(as_disc(other, "each of among"))
        if best is None or gap < least:
            best, least = other, gap
    return best


def nearest_first(table: Table, place: Disc, bodies: list[Piece]) -> list[Piece]:
    if len(bodies) < 2:
        return bodies
    return [table.get(id) for _, id in sorted([(place._gap(body), body._id) for body in bodies])]


def body_id(place: Disc) -> int:
    if isinstance(place, Piece):
        return place._id if place._inside == OUTSIDE else place._inside
    return NOBODY


def near(table: Table, place: Disc, reach: float) -> list[Piece]:
    bodies, own = table.near(place._x, place._y, place._r + max(reach, 0.0) + SLACK), body_id(place)
    return nearest_first(table, place, [body for body in bodies if body._id != own])


def sees(table: Table, one: Disc, other: Disc) -> bool:
    return table.sees(one, other, body_id(one), body_id(other))


def blocker(table: Table, piece: Piece, to: Point) -> Piece | None:
    start = start_of(table, piece)
    dx, dy = to[0] - start._x, to[1] - start._y
    return table.sweep(start, direction(dx, dy), length(dx, dy), body_id(piece), NOBODY)[0]


def as_if_at(piece: Piece, at: Any) -> Piece:
    """Return the piece as if it stood in the open at that place, if one is given."""
    if at is None:
        return piece
    ghost = piece._copy()
    ghost._x, ghost._y = as_point(at, "at")
    ghost._inside, ghost._in_hangar = OUTSIDE, False
    return ghost


def targets(table: Table, piece: Piece, any_facing: bool, neutrals: bool) -> list[Piece]:
    """Return what the piece can shoot. A neutral building with enemies in it is an enemy."""
    origin, found = table.body(piece), []
    for body in table.near(origin._x, origin._y, origin._r + piece._stats.range + SLACK):
        if body._owner == piece._owner or legality.against_attacking(piece, body):
            continue
        side = table.get(body._cargo[0])._owner if body._cargo else body._owner
        wanted = neutrals or side == 1 - piece._owner
        if wanted and not legality.against_aim(table, piece, body, any_facing):
            found.append(body)
    return nearest_first(table, origin, found)


def threats(table: Table, piece: Piece) -> list[Piece]:
    body, found = table.body(piece), []
    for enemy in table.army(1 - piece._owner) if piece._owner >= 0 else []:
        armed = enemy._working() and not legality.against_weapon(table, enemy)
        if armed and not legality.against_aim(table, enemy, body):
            found.append(enemy)
    return found
