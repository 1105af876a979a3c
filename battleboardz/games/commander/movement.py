# compiled
"""Moving and ramming, boarding, and leaving a hangar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.dice import Dice
from battleboardz.games.commander import combat, words
from battleboardz.games.commander.geometry import (
    FAN,
    Disc,
    Point,
    direction,
    length,
    onto_table,
    snap,
    turned,
)
from battleboardz.games.commander.numbers import EPSILON, ROLL_OUT
from battleboardz.games.commander.pieces import OUTSIDE, Piece
from battleboardz.games.commander.table import NOBODY, Table

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State


def relocate(table: Table, piece: Piece, to: Point, inside: int = OUTSIDE) -> None:
    """Put down a fresh copy of a piece at another place, with its passengers."""
    piece._x, piece._y = to
    piece._inside, piece._in_hangar = inside, False
    table.put(piece)
    for id in piece._cargo:
        relocate(table, table.get(id)._copy(), to, piece._id)


def stopping_point(table: Table, start: Disc, way: Point, run: float, skip: int) -> Point:
    """Return where a body stops after that run, far enough back that rounding makes no overlap."""
    run -= 0.01
    while run > 0.0:
        x, y = onto_table(start._x + way[0] * run, start._y + way[1] * run, start._r)
        if table.overlapping(x, y, start._r, skip) is None:
            return x, y
        run -= 0.05
    return start.pos


def can_ram(piece: Piece, other: Piece) -> bool:
    return other._owner != piece._owner and not other._is_rock()


def move(state: State, id: int, to: Point, face: Point | None, dice: Dice) -> None:
    table = state._edit()
    if table.get(id)._in_hangar:
        leave_hangar(table, table.get(id))
    while True:
        piece = table.get(id)._copy()
        dx, dy = to[0] - piece._x, to[1] - piece._y
        way = direction(dx, dy, piece._facing)
        blocker, run = table.sweep(piece, way, length(dx, dy), id, NOBODY)
        piece._x, piece._y = to if blocker is None else stopping_point(table, piece, way, run, id)
        piece._facing, piece._acted = way, state._tick()
        if face is not None:
            piece._face(face)
        relocate(table, piece, piece.pos)
        if blocker is None:
            return
        if state._bbz_watched:
            words.collision(state, blocker, can_ram(piece, blocker))
        if not can_ram(piece, blocker) or not clash(state, piece, blocker, dice):
            return


def ram(state: State, piece: Piece, target: Piece, dice: Dice) -> None:
    """Carry out a Ram. A rammer that wins rolls on toward where its target stood."""
    table = state._edit()
    if piece._in_hangar:
        if clash(state, piece, target, dice):
            piece = table.get(piece._id)
            if piece._in_hangar and door_is_clear(table, piece):
                leave_hangar(table, piece)
        return
    dx, dy = target._x - piece._x, target._y - piece._y
    way, reach = direction(dx, dy), min(length(dx, dy), piece._stats.move)
    to = onto_table(piece._x + way[0] * reach, piece._y + way[1] * reach, piece._r)
    rammer = piece._copy()
    rammer._facing = way
    relocate(table, rammer, stopping_point(table, piece, way, piece._gap(target), piece._id))
    if clash(state, rammer, target, dice):
        move(state, piece._id, to, (target._x + dx, target._y + dy), dice)


def clash(state: State, mover: Piece, other: Piece, dice: Dice) -> bool:
    """Roll both hits at once, and say whether the mover is unharmed and the other has gone."""
    given = combat.roll(mover._defence, other, dice)
    taken = combat.roll(other._defence, mover, dice)
    next_id = len(state._table.pieces)
    combat.apply_hit(state, other._id, mover._defence, given, dice, mover)
    combat.apply_hit(state, mover._id, other._defence, taken, dice, other)
    table = state._table
    after = table.find(mover._id)
    bred = len(table.pieces) > next_id  # then a new alien stands in the way
    return after is not None and not after._damaged and table.find(other._id) is None and not bred


# Hangars


def doorstep(factory: Piece, radius: float) -> Disc:
    """Return where a unit of that size stands as it comes out."""
    reach = factory._r + radius + 0.02
    x, y = factory._x + factory._facing[0] * reach, factory._y + factory._facing[1] * reach
    return Disc(snap(x), snap(y), radius)


def start_of(table: Table, piece: Piece) -> Disc:
    """Return where the piece's move begins."""
    return doorstep(table.get(piece._inside), piece._r) if piece._in_hangar else piece


def stride(piece: Piece) -> float:
    return ROLL_OUT if piece._in_hangar else piece._stats.move


def door_is_clear(table: Table, piece: Piece) -> bool:
    step = start_of(table, piece)
    return table.fits(step._x, step._y, step._r)


def leave_hangar(table: Table, piece: Piece) -> None:
    relocate(table, piece._copy(), start_of(table, piece).pos)


def parking(table: Table, piece: Piece) -> Point | None:
    """Return the place within a new unit's short move that is farthest from the door."""
    if not door_is_clear(table, piece):
        return None
    step, ahead = start_of(table, piece), table.get(piece._inside)._facing
    best, farthest = step.pos, 0.0
    for index in range(16, -1, -1):  # from the sides inward, so that the middle stays open
        way = turned(ahead[0], ahead[1], FAN[index])
        run = table.sweep(step, way, ROLL_OUT, NOBODY, NOBODY)[1]
        if run > farthest + EPSILON:
            best, farthest = stopping_point(table, step, way, run, NOBODY), run
    return best


def roll_out(state: State, factory: Piece) -> None:
    """At the end of a turn, the units that are still in the hangar leave it if they can."""
    for id in factory._cargo:
        piece = state._table.get(id)
        if piece._in_hangar:
            to = parking(state._table, piece)
            if to is not None:
                relocate(state._edit(), piece._copy(), to)
