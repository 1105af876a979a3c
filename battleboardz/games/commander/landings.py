# compiled
"""Where a battlecard's units may stand, and how a party gathers round its first place."""

from __future__ import annotations

from typing import Final

from battleboardz.games.commander.cards import LANDINGS, MOB_SPREAD
from battleboardz.games.commander.geometry import (
    SPIRAL,
    Disc,
    Point,
    length,
    onto_table,
    point_text,
    snap,
)
from battleboardz.games.commander.legality import NO_ROOM, against_standing
from battleboardz.games.commander.numbers import EPSILON, HEIGHT, NEUTRAL, SLACK, WIDTH
from battleboardz.games.commander.table import Table

EDGE: Final = "the edge of the table"
ELBOW_ROOM: Final = 0.3  # between units that the referee places


def landmarks(table: Table, seat: int, what: str) -> list[Disc]:
    found: list[Disc] = []
    if what == "your buildings":
        found += table.buildings(seat)
    elif what == "the enemy's buildings":
        found += table.buildings(1 - seat)
    elif what == "your opponent's mines":
        found += [piece for piece in table.buildings(1 - seat) if piece._stats.mines]
    elif what == "your units and buildings":
        found += table.army(seat)
    elif what == "the enemy's units and buildings":
        found += table.army(1 - seat)
    elif what == "all units and buildings":
        found += table.army(0) + table.army(1)
        found += [piece for piece in table.army(NEUTRAL) if not piece._is_rock()]
    elif what == "the free resource spots":
        found += table.free_spots()
    elif what == "the middle of the table":
        found.append(Disc(WIDTH / 2, HEIGHT / 2))
    return found


class Zone:
    """A zone is where one card lets one seat place its units, on the table as it is."""

    def __init__(self, table: Table, seat: int, card: str) -> None:
        landing = LANDINGS[card]
        self.table = table
        self.card = card
        self.near_what: str = landing.near
        self.near = landmarks(table, seat, landing.near)
        self.within: float = landing.within
        self.far_what: str = landing.far
        self.far = landmarks(table, seat, landing.far)
        self.beyond: float = landing.beyond

    def is_near(self, x: float, y: float, radius: float) -> bool:
        if self.near_what == EDGE:
            return min(min(x, WIDTH - x), min(y, HEIGHT - y)) - radius <= self.within + SLACK
        for landmark in self.near:
            if landmark._gap_at(x, y, radius) <= self.within + SLACK:
                return True
        return not self.near_what

    def is_far(self, x: float, y: float, radius: float) -> bool:
        return all(one._gap_at(x, y, radius) >= self.beyond - SLACK for one in self.far)

    def against(self, body: Disc, placed: list[Disc], room: float = 0.0) -> str:
        x, y, radius = body._x, body._y, body._r
        for other in placed:
            if other._gap(body) < room - EPSILON:
                return NO_ROOM
        if self.card == "mad_mob" and placed and placed[0]._gap(body) > MOB_SPREAD + SLACK:
            return "each car must be within 4 inches of the first"
        if self.card == "resource_discovery" and self.table.spot_under(x, y, radius):
            return "another resource spot is there"
        if not self.is_near(x, y, radius):
            return f"it must be within {self.within:g} inches of {self.near_what}"
        if not self.is_far(x, y, radius):
            return f"it must be at least {self.beyond:g} inches from {self.far_what}"
        return against_standing(self.table, (x, y), radius)

    def gather(self, radii: list[float], given: tuple[Point, ...], placed: list[Disc]) -> str:
        """Fill `placed` with a place for each radius, the given ones first; or say why not."""
        if not 1 <= len(given) <= len(radii):
            return "it needs one place" + (f", or up to {len(radii)}" if len(radii) > 1 else "")
        for index, point in enumerate(given):
            body = Disc(point[0], point[1], radii[index])
            reason = self.against(body, placed)
            if reason:
                return f"at {point_text(point)}, {reason}"
            placed.append(body)
        x, y = given[0]
        step = 0
        while len(placed) < len(radii):
            if step == len(SPIRAL):
                return f"there is no room for all {len(radii)} near {point_text(given[0])}"
            dx, dy = SPIRAL[step]
            body = Disc(snap(x + dx), snap(y + dy), radii[len(placed)])
            step += 1
            if not self.against(body, placed, ELBOW_ROOM):
                placed.append(body)
        return ""

    def nearest(self, radii: list[float], wish: Point) -> Point | None:
        """Return a first place for the party: the wish itself, or the nearest on a 2-inch grid."""
        if self.near_what and self.near_what != EDGE and not self.near:
            return None
        radius = radii[0]
        places = [onto_table(wish[0], wish[1], radius)]
        for across in range(int(WIDTH) // 2 + 1):
            for down in range(int(HEIGHT) // 2 + 1):
                places.append(onto_table(across * 2.0, down * 2.0, radius))
        order = [(length(x - wish[0], y - wish[1]), x, y) for x, y in places]
        for _, x, y in sorted(order):
            allowed = self.is_near(x, y, radius) and self.is_far(x, y, radius)
            if allowed and not self.gather(radii, ((x, y),), []):
                return x, y
        return None
