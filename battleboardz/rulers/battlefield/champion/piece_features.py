# compiled
"""The pieces as the Champion reads them for one plan: where each stands, and its strength."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.battlefield import Move, Piece, State

# A unit's choices: to stay where it is, and then the eight steps.
STAY: Final = 0
STEP_X: Final = [0, 0, -1, 1, 0, -1, 1, -1, 1]
STEP_Y: Final = [0, -1, 0, 0, 1, -1, -1, 1, 1]


def steps(dx: Small, dy: Small) -> Small:
    """Return the steps that an offset takes, a diagonal step counting as one."""
    across, down = dx if dx > 0 else -dx, dy if dy > 0 else -dy
    return across if across > down else down


def chase_distance(dx: Small, dy: Small) -> float:
    """Return the steps, with a little of the straight line: closing both gaps corners a victim."""
    return 0.7 * float(steps(dx, dy)) + 0.3 * math.sqrt(float(dx * dx + dy * dy))


@mypyc_attr(acyclic=True)
class UnitFeatures:
    """A piece's place and strength, with the goal that the plan gives it."""

    def __init__(self, piece: Piece, mean_damage: float) -> None:
        x, y = piece.pos
        self.piece = piece
        self.id = piece.id
        self.owner = piece.owner
        self.x: Small = x
        self.y: Small = y
        self.blows_left = (piece.strength + 0.5) / mean_damage
        # An army's power goes with its numbers times its strength, so roots add up.
        self.force = math.sqrt(self.blows_left + 0.5)
        self.ready = True
        self.armed = False  # an enemy knight that takes orders
        self.goal_x: Small = x
        self.goal_y: Small = y
        self.hunters = 0

    def distance(self, other: UnitFeatures) -> Small:
        return steps(other.x - self.x, other.y - self.y)

    def head_for(self, x: Small, y: Small) -> None:
        self.goal_x, self.goal_y = x, y


def nearest(unit: UnitFeatures, others: list[UnitFeatures]) -> UnitFeatures | None:
    best: UnitFeatures | None = None
    least: Small = 1 << 30
    for other in others:
        distance = unit.distance(other)
        if distance < least:
            best, least = other, distance
    return best


def by_distance(unit: UnitFeatures, others: list[UnitFeatures]) -> list[UnitFeatures]:
    """Return the others, sorted with the nearest to the unit first."""
    keys = sorted([int(unit.distance(other)) << 16 | index for index, other in enumerate(others)])
    return [others[key & 0xFFFF] for key in keys]


def force_of(units: list[UnitFeatures]) -> float:
    total = 0.0
    for unit in units:
        total += unit.force
    return total


def force_near(unit: UnitFeatures, reach: Small, others: list[UnitFeatures]) -> float:
    """Return the total force of the others that are within `reach` steps of the unit."""
    total = 0.0
    for other in others:
        if unit.distance(other) <= reach:
            total += other.force
    return total


class PlanningBoard:
    """The pieces by side and kind, and the moves that have been planned so far.

    Each move is played on the ruler's own state, so that none clash.
    """

    def __init__(self, state: State) -> None:
        game = state.game
        self.state = state
        self.seat = state.to_move
        self.width: Small = state.width
        self.height: Small = state.height
        self.mean_damage: float = max(game.min_damage + game.max_damage, 1) / 2
        self.taken = bytearray(state.occupied.tobytes())
        self.moves: list[Move] = []
        self.knights: list[UnitFeatures] = []
        self.peasants: list[UnitFeatures] = []
        self.castles: list[UnitFeatures] = []
        self.enemy_knights: list[UnitFeatures] = []
        self.enemy_unarmed: list[UnitFeatures] = []  # peasants, and a forfeited ruler's knights
        self.enemy_castles: list[UnitFeatures] = []
        idle = state.forfeited
        for piece in state.pieces:
            unit, kind = UnitFeatures(piece, self.mean_damage), piece.kind
            own = unit.owner == self.seat
            if kind == "castle":
                (self.castles if own else self.enemy_castles).append(unit)
            elif own:
                (self.knights if kind == "knight" else self.peasants).append(unit)
                unit.ready = not state.has_acted(piece)
            else:
                unit.armed = kind == "knight" and unit.owner not in idle
                (self.enemy_knights if unit.armed else self.enemy_unarmed).append(unit)

    def is_empty(self, x: Small, y: Small) -> bool:
        on_board = 0 <= x < self.width and 0 <= y < self.height
        return on_board and not self.taken[x * self.height + y]

    def set_taken(self, x: Small, y: Small, taken: bool) -> None:
        self.taken[x * self.height + y] = 1 if taken else 0

    def move(self, unit: UnitFeatures, x: Small, y: Small) -> bool:
        """Plan the unit's move to the square if that is empty, and return whether it was."""
        if not self.is_empty(x, y) or self.state.over:
            return False
        order = Move(unit.piece, (x, y))
        self.state.apply(order)
        self.moves.append(order)
        self.set_taken(unit.x, unit.y, False)
        self.set_taken(x, y, True)
        unit.x, unit.y, unit.ready = x, y, False
        return True
