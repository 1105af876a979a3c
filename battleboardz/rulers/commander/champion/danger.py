"""The ground that the enemy's guns cover."""

import math
from typing import NamedTuple

from battleboardz.games.commander import Piece, Point, State
from battleboardz.rulers.commander.champion.evaluation import blows, body, hits

FEARED = 10  # only so many of the nearest guns count
DEEPER = 0.3  # what each inch inside a gun's reach adds to its danger


class Hazard(NamedTuple):
    """A gun, and the circle to keep out of."""

    x: float
    y: float
    reach: float
    gun: Piece


def hazard(state: State, gun: Piece, margin: float, after_a_move: bool = False) -> Hazard:
    stats, holder = gun.stats, body(state, gun)
    mobile = after_a_move and (gun.in_hangar or holder is gun)
    reach = stats.range + stats.move * mobile if gun.shots else 0.0
    return Hazard(*holder.pos, holder.radius + reach + margin, gun)


class Danger:
    """To one piece, at the places within so many inches of it."""

    def __init__(self, piece: Piece, hazards: list[Hazard], inches: float) -> None:
        (px, py), radius, found = piece.pos, piece.radius, []
        for x, y, reach, gun in hazards:
            margin = math.sqrt((x - px) * (x - px) + (y - py) * (y - py)) - reach - radius
            if margin < inches:
                found.append((margin, x, y, reach + radius, hits(blows(gun), piece.defence)))
        self._guns = sorted(found)[:FEARED]

    def __bool__(self) -> bool:
        return bool(self._guns)

    def at(self, point: Point) -> float:
        """The hits to expect; and more, deep inside, so that the way out is downhill."""
        (px, py), total = point, 0.0
        for _, x, y, reach, deadly in self._guns:
            square = (x - px) * (x - px) + (y - py) * (y - py)
            if square < reach * reach:
                total += deadly * (1 + DEEPER * (reach - math.sqrt(square)))
        return total
