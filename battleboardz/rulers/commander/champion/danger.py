"""The ground that the enemy's guns cover."""

import math
from typing import NamedTuple

from battleboardz.games.commander import Piece, Point, State
from battleboardz.rulers.commander.champion.evaluation import damages, expected_kills, outermost

MOST_GUNS = 10  # only so many of the nearest guns count
DEPTH_COST = 0.3  # what each inch inside a gun's reach adds to its danger


class DangerCircle(NamedTuple):
    """A gun, and the circle round it to keep out of."""

    x: float
    y: float
    reach: float
    gun: Piece


def danger_circle(
    state: State, gun: Piece, margin: float, after_a_move: bool = False
) -> DangerCircle:
    """Return the circle that the gun covers now, or after it has moved, with a margin."""
    stats, holder = gun.stats, outermost(state, gun)
    mobile = after_a_move and (gun.in_hangar or holder is gun)
    reach = stats.range + stats.move * mobile if gun.shots else 0.0
    return DangerCircle(*holder.pos, holder.radius + reach + margin, gun)


class DangerMap:
    """The danger to one piece at the places within so many inches of it. It is false if none."""

    def __init__(self, piece: Piece, circles: list[DangerCircle], inches: float) -> None:
        (px, py), radius, found = piece.pos, piece.radius, []
        for x, y, reach, gun in circles:
            margin = math.sqrt((x - px) * (x - px) + (y - py) * (y - py)) - reach - radius
            if margin < inches:
                kills = expected_kills(damages(gun), piece.defence)
                found.append((margin, x, y, reach + radius, kills))
        self._guns = sorted(found)[:MOST_GUNS]

    def __bool__(self) -> bool:
        return bool(self._guns)

    def at(self, point: Point) -> float:
        """Return the hits to expect at the point, and more deep inside, so that leaving pays."""
        (px, py), total = point, 0.0
        for _, x, y, reach, kills in self._guns:
            square = (x - px) * (x - px) + (y - py) * (y - py)
            if square < reach * reach:
                total += kills * (1 + DEPTH_COST * (reach - math.sqrt(square)))
        return total
