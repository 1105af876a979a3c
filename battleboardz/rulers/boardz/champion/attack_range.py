# compiled
"""Tables of how soon a piece could strike a square, which the search looks up."""

from __future__ import annotations

import functools
import math
from typing import Final

from battleboardz.core.build import Small
from battleboardz.games.boardz import BattleBoardz, Kind

ROW_STRIDE: Final = 128  # twice the widest board, so each offset between squares has its own code


def square_code(pos: tuple[int, int]) -> Small:
    """Return one number for a square, or for the offset between two squares."""
    return pos[0] + ROW_STRIDE * pos[1]


def reaches(weapon: str, dx: int, dy: int) -> bool:
    """Return whether the weapon reaches that far on an open board.

    This only spares work: the state says what is legal.
    """
    far, near = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
    if weapon == "bow":
        return 2 <= far <= 5 and near in (0, far)
    return far == 1 or (weapon == "lance" and far == 2 and near == 0)


def move_offsets(move: str) -> list[tuple[int, int]]:
    """Return the offsets that a way of moving allows on an open board, with (0, 0)."""
    box = [(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3)]
    if move == "teleport":
        return box
    weapon = "lance" if move == "horse" else "sword"  # these reach the squares that those go to
    return [(0, 0), *[(dx, dy) for dx, dy in box if reaches(weapon, dx, dy)]]


class AttackRange:
    """One class's tables, indexed by the target's code less the piece's, which may be negative.

    `hits` says whether its weapon reaches. `closeness` is 1 where a move and a blow would do, and
    falls with each further turn of walking.
    """

    def __init__(self, kind: Kind, width: int, height: int) -> None:
        stats = BattleBoardz.stats[kind]
        steps, size = move_offsets(stats.move), 2 * ROW_STRIDE * height
        self.hits: Final = [False] * size
        self.closeness: Final = [0.0] * size
        speed = 1.0 if stats.move == "foot" else 2.0
        start = 5.0 if stats.weapon == "bow" else speed + 1.0
        for dx in range(1 - width, width):
            for dy in range(1 - height, height):
                distance = (max(abs(dx), abs(dy)) * 3.0 + math.sqrt(float(dx * dx + dy * dy))) / 4
                soon = distance < 8 and any(reaches(stats.weapon, dx - x, dy - y) for x, y in steps)
                walking_turns = max(distance - start, 0.5) / speed
                code = square_code((dx, dy))
                self.hits[code] = reaches(stats.weapon, dx, dy)
                self.closeness[code] = 1.0 if soon else 1.0 / (1.0 + 0.5 * walking_turns)


@functools.lru_cache(maxsize=24)
def attack_range_of(kind: Kind, width: int, height: int) -> AttackRange:
    return AttackRange(kind, width, height)
