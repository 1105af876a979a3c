# compiled
"""The board as Champion reads it once a plan: who stands where, and how strong they are."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.battlefield import Move, Piece, State

# A unit's choices: to stay where it is, and then the eight steps.
STAY: Final = 0
ACROSS: Final = [0, 0, -1, 1, 0, -1, 1, -1, 1]
DOWN: Final = [0, -1, 0, 0, 1, -1, -1, 1, 1]


def steps(dx: Small, dy: Small) -> Small:
    across, down = dx if dx > 0 else -dx, dy if dy > 0 else -dy
    return across if across > down else down


def span(dx: Small, dy: Small) -> float:
    """The steps, and a little for the straight line: closing both gaps is what corners a prey."""
    return 0.7 * float(steps(dx, dy)) + 0.3 * math.sqrt(float(dx * dx + dy * dy))


@mypyc_attr(acyclic=True)
class Unit:
    """A piece, with what the plan has in store for it."""

    def __init__(self, piece: Piece, blow: float) -> None:
        x, y = piece.pos
        self.piece = piece
        self.id = piece.id
        self.owner = piece.owner
        self.x: Small = x
        self.y: Small = y
        self.blows = (piece.strength + 0.5) / blow  # how many of them fell it
        # An army's power goes with its numbers times its strength, so roots add up.
        self.force = math.sqrt(self.blows + 0.5)
        self.ready = True
        self.armed = False  # an enemy knight that takes orders
        self.goal_x: Small = x
        self.goal_y: Small = y
        self.hunters = 0

    def gap(self, other: Unit) -> Small:
        return steps(other.x - self.x, other.y - self.y)

    def head_for(self, x: Small, y: Small) -> None:
        self.goal_x, self.goal_y = x, y


def nearest(unit: Unit, others: list[Unit]) -> Unit | None:
    best: Unit | None = None
    least: Small = 1 << 30
    for other in others:
        gap = unit.gap(other)
        if gap < least:
            best, least = other, gap
    return best


def by_gap(unit: Unit, others: list[Unit]) -> list[Unit]:
    """The nearest first."""
    keys = sorted([int(unit.gap(other)) << 16 | index for index, other in enumerate(others)])
    return [others[key & 0xFFFF] for key in keys]


def force_of(units: list[Unit]) -> float:
    total = 0.0
    for unit in units:
        total += unit.force
    return total


def force_near(unit: Unit, reach: Small, others: list[Unit]) -> float:
    total = 0.0
    for other in others:
        if unit.gap(other) <= reach:
            total += other.force
    return total


class Field:
    """The moves that are planned are played on the ruler's own state, so that none clash."""

    def __init__(self, state: State) -> None:
        game = state.game
        self.state = state
        self.seat = state.to_move
        self.width: Small = state.width
        self.height: Small = state.height
        self.blow: float = max(game.min_damage + game.max_damage, 1) / 2
        self.taken = bytearray(state.occupied.tobytes())
        self.moves: list[Move] = []
        self.knights: list[Unit] = []
        self.peasants: list[Unit] = []
        self.castles: list[Unit] = []
        self.foes: list[Unit] = []  # the enemy's knights
        self.prey: list[Unit] = []  # its peasants, and the idle knights of a ruler that forfeited
        self.keeps: list[Unit] = []  # its castles
        idle = state.forfeited
        for piece in state.pieces:
            unit, kind = Unit(piece, self.blow), piece.kind
            own = unit.owner == self.seat
            if kind == "castle":
                (self.castles if own else self.keeps).append(unit)
            elif own:
                (self.knights if kind == "knight" else self.peasants).append(unit)
                unit.ready = not state.has_acted(piece)
            else:
                unit.armed = kind == "knight" and unit.owner not in idle
                (self.foes if unit.armed else self.prey).append(unit)

    def is_empty(self, x: Small, y: Small) -> bool:
        on_board = 0 <= x < self.width and 0 <= y < self.height
        return on_board and not self.taken[x * self.height + y]

    def mark(self, x: Small, y: Small, taken: bool) -> None:
        self.taken[x * self.height + y] = 1 if taken else 0

    def move(self, unit: Unit, x: Small, y: Small) -> bool:
        if not self.is_empty(x, y) or self.state.over:
            return False
        order = Move(unit.piece, (x, y))
        self.state.apply(order)
        self.moves.append(order)
        self.mark(unit.x, unit.y, False)
        self.mark(x, y, True)
        unit.x, unit.y, unit.ready = x, y, False
        return True
