# compiled
"""Finding the way: a search round what cannot move, and then a sidestep round what can."""

from __future__ import annotations

import heapq
from typing import Final

from battleboardz.games.commander.geometry import (
    FAN,
    HEADINGS,
    Disc,
    Point,
    direction,
    length,
    on_table,
    onto_table,
    turned,
)
from battleboardz.games.commander.movement import start_of, stride
from battleboardz.games.commander.numbers import SLACK
from battleboardz.games.commander.pieces import Piece
from battleboardz.games.commander.table import NOBODY, Table, first_met

MOST_LEGS: Final = 60  # tried before the search round corners gives way to the one on a grid
MOST_NODES: Final = 900  # tried on the grid before the goal counts as walled in
CLEARANCE: Final = 0.06
CORNER: Final = 1.0824  # an octagon's corners are this much farther out than its sides
LEAST_GAIN: Final = 0.05


class Corner(Disc):
    """A corner is a place on the mover's way: the start, or a corner of an octagon round a body."""

    def __init__(
        self, at: Point, radius: float, body: int, key: int, before: Corner | None
    ) -> None:
        self._x, self._y, self._r = at[0], at[1], radius
        self.body = body
        self.key = key
        self.before = before
        self.cost: float = 0.0 if before is None else before.cost + before._gap(self) + 2 * radius


def flanks(origin: Corner, body: Piece) -> list[Corner]:
    """Return the corners round the body that look farthest left and right from the origin."""
    reach = (body._r + origin._r + CLEARANCE) * CORNER
    ux, uy = direction(body._x - origin._x, body._y - origin._y)
    left, right, least, most = 0, 0, 3.0, -3.0
    for index in range(0, len(HEADINGS), 4):
        dx = body._x + HEADINGS[index][0] * reach - origin._x
        dy = body._y + HEADINGS[index][1] * reach - origin._y
        size = length(dx, dy)
        if size > CLEARANCE:
            aside = 1.0 - (ux * dx + uy * dy) / size  # it grows with the angle, up to a half turn
            aside = aside if ux * dy > uy * dx else -aside
            if aside < least:
                left, least = index, aside
            if aside > most:
                right, most = index, aside
    found = []
    for index in (left, right):
        x, y = body._x + HEADINGS[index][0] * reach, body._y + HEADINGS[index][1] * reach
        if on_table(x, y, origin._r):
            found.append(Corner((x, y), origin._r, body._id, body._id * 32 + index, origin))
    return found


def obstacle(table: Table, start: Disc, end: Disc, short: float, mover: int) -> Piece | None:
    dx, dy = end._x - start._x, end._y - start._y
    reach = max(length(dx, dy) - short, 0.0)
    return first_met(table.fixed, start, direction(dx, dy), reach, mover)[0]


def route(table: Table, start: Disc, goal: Disc, short: float, mover: int) -> list[Corner]:
    """Return the corners of a short way to within `short` of the goal's centre.

    It is A*, and a leg is tested for obstacles only when its end is taken from the queue.
    """
    corners = [Corner(start.pos, start._r, NOBODY, NOBODY, None)]
    waiting: list[tuple[float, int]] = [(0.0, 0)]
    reached: set[int] = set()
    rounded: set[tuple[int, int]] = set()
    for _ in range(MOST_LEGS):
        if not waiting:
            break
        corner = corners[heapq.heappop(waiting)[1]]
        if corner.key in reached:
            continue
        origin = corner.before or corner
        body = None if origin is corner else obstacle(table, origin, corner, 0.0, mover)
        if body is None:
            reached.add(corner.key)
            corner = straightened(table, corner, mover)
            origin, body = corner, obstacle(table, corner, goal, short, mover)
            if body is None:
                return way_to(corner)
        if (origin.key, body._id) not in rounded:
            rounded.add((origin.key, body._id))
            for onward in flanks(origin, body):
                rest = length(goal._x - onward._x, goal._y - onward._y)
                heapq.heappush(waiting, (onward.cost + rest, len(corners)))
                corners.append(onward)
    return detour(table, corners[0], goal, short, mover)


def detour(table: Table, start: Corner, goal: Disc, short: float, mover: int) -> list[Corner]:
    """Find a way by greedy A* on a grid of inches.

    It is slower than `route`, but gets out of nooks and dead ends.
    """
    nodes = [start]
    waiting: list[tuple[float, int]] = [(0.0, 0)]
    seen: set[int] = set()
    while waiting and len(seen) < MOST_NODES:
        node = nodes[heapq.heappop(waiting)[1]]
        before = node.before
        if before is not None:
            if node.key in seen or obstacle(table, before, node, 0.0, mover) is not None:
                continue
            seen.add(node.key)
        close = length(goal._x - node._x, goal._y - node._y) <= short + 1.5
        if close and obstacle(table, node, goal, short, mover) is None:
            way = way_to(node)
            while len(way) > 1 and obstacle(table, start, way[-1], 0.0, mover) is not None:
                way.pop()
            return way[-1:]
        for x in range(int(node._x) - 1, int(node._x) + (3 if before is None else 2)):
            for y in range(int(node._y) - 1, int(node._y) + (3 if before is None else 2)):
                key, at = x * 64 + y, (float(x), float(y))
                if key not in seen and on_table(at[0], at[1], node._r):
                    onward = Corner(at, node._r, NOBODY, key, node)
                    rest = length(goal._x - at[0], goal._y - at[1])
                    heapq.heappush(waiting, (onward.cost + 1.5 * rest, len(nodes)))
                    nodes.append(onward)
    return []


def straightened(table: Table, corner: Corner, mover: int) -> Corner:
    """Return the same corner, without those before it that a straight leg can leave out."""
    before = corner.before
    earlier = None if before is None else before.before
    if earlier is None or obstacle(table, earlier, corner, 0.0, mover) is not None:
        return corner
    return straightened(
        table, Corner(corner.pos, corner._r, corner.body, corner.key, earlier), mover
    )


def way_to(corner: Corner) -> list[Corner]:
    way = []
    while corner.before is not None:
        way.append(corner)
        corner = corner.before
    return way[::-1]


def step_toward(table: Table, piece: Piece, goal: Disc, within: float) -> Point | None:
    start, most = start_of(table, piece), stride(piece)
    if isinstance(goal, Piece):
        goal = table.find(goal._inside) or goal
    elif not goal._r:
        # A point that something stands on is reached by touching that thing.
        body = table.overlapping(goal._x, goal._y, piece._r, piece._id)
        goal = goal if body is None or within > body._r else body
    solid = goal._r > 0.0
    if start._gap(goal) <= within + SLACK if solid or within > 0.0 else start.pos == goal.pos:
        return None
    short = goal._r + start._r + max(within - 0.02, 0.03) if solid or within > 0.0 else 0.0
    dx, dy = goal._x - start._x, goal._y - start._y
    way, wanted = direction(dx, dy), length(dx, dy) - short
    if wanted <= SLACK and short:
        return None
    corners = route(table, start, goal, short, piece._id)
    if corners:
        # A move is one straight line, so it runs on past the first corner while that helps.
        first, beyond = corners[0], goal
        for corner in corners[::-1]:
            if corner.body != first.body:
                beyond = corner
        dx, dy = first._x - start._x, first._y - start._y
        way = direction(dx, dy)
        onward = (beyond._x - start._x) * way[0] + (beyond._y - start._y) * way[1]
        wanted = max(length(dx, dy), onward - (short if beyond is goal else 0.0))
    return sidestep(table, start, way, wanted, most, piece._id)


def sidestep(
    table: Table, start: Disc, way: Point, wanted: float, most: float, id: int
) -> Point | None:
    """Return the clear move that ends nearest to the point `wanted` inches along the way."""
    best: Point | None = None
    least = wanted - min(LEAST_GAIN, wanted / 2)
    x, y = start._x + way[0] * wanted, start._y + way[1] * wanted
    # A useful move is never farther from that point than its start, so what is behind is no bar.
    around = table.near(start._x, start._y, start._r + min(most, wanted) + CLEARANCE)
    crowd = [one for one in around if one._gap_at(x, y, start._r) < wanted + 2 * CLEARANCE]
    met: list[Piece] = []
    for turn in FAN:
        reach, useful = min(most, wanted * turn[0]), wanted - least
        if reach <= 0.0 or length(wanted - reach * turn[0], reach * turn[1]) >= least:
            break  # even a clear run would be no better, here or farther round
        heading = turned(way[0], way[1], turn)
        body, run = first_met(met, start, heading, reach, id)
        if body is not None and run - CLEARANCE <= useful:
            continue  # in a crowd, the same few neighbours bar most headings
        body, run = first_met(crowd, start, heading, reach, id)
        if body is not None:
            met.append(body)
            reach = run - CLEARANCE
        to = clear_run(crowd, start, heading, reach, useful, id)
        left = length(x - to[0], y - to[1])
        if left < least:
            best, least = to, left
    return best


def clear_run(
    crowd: list[Piece], start: Disc, heading: Point, reach: float, useful: float, id: int
) -> Point:
    """Return the end of a clear run, as a rounded point that a move reaches unhindered.

    It is the start, if the run is no longer than `useful`.
    """
    for _ in range(3):  # rounding the point bends the line a little, so each is tried again
        if reach <= useful:
            break
        x, y = onto_table(start._x + heading[0] * reach, start._y + heading[1] * reach, start._r)
        dx, dy = x - start._x, y - start._y
        heading = direction(dx, dy, heading)
        body, reach = first_met(crowd, start, heading, length(dx, dy), id)
        if body is None:
            return x, y
        reach -= CLEARANCE
    return start.pos
