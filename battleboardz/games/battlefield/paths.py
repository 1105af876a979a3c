# compiled
"""Distances and ways across the board. A distance counts steps, and a diagonal step is one."""

from __future__ import annotations

from typing import Final

from battleboardz.games.battlefield.board import STEPS, Board

Pos = tuple[int, int]

NOWHERE: Final = (-1, -1)
FAR: Final = 1 << 60


def steps(dx: int, dy: int) -> int:
    across, down = dx if dx > 0 else -dx, dy if dy > 0 else -dy
    return across if across > down else down


def remoteness(dx: int, dy: int) -> int:
    """Return a key that orders offsets by their steps, and then by their straight length."""
    across, down = abs(dx), abs(dy)  # compiled, only a product of positive numbers is quick
    return (max(across, down) << 20) + across * across + down * down


def nearest_empty(board: Board, x: int, y: int, reach: int, not_of: int = -1) -> Pos:
    """Return the nearest other empty square within reach that is not that seat's land, or NOWHERE.

    Ties are settled by the bearing of the board's centre, so that no side of the board is favoured.
    """
    best, least = NOWHERE, FAR
    width, height, land = board.width, board.height, board.land
    for ring in range(1, min(reach, max(max(x, width - 1 - x), max(y, height - 1 - y))) + 1):
        top, bottom = y - ring, y + ring
        for to_x in range(max(x - ring, 0), min(x + ring + 1, width)):
            # The ring's two sides are whole columns. Between them, it has only their two ends.
            side = to_x in (x - ring, x + ring)
            stride = 1 if side else 2 * ring
            to_y = top if top >= 0 else 0 if side else bottom
            while to_y <= bottom and to_y < height:
                if land[to_x * height + to_y] != not_of and board.is_empty(to_x, to_y):
                    far = remoteness(to_x - x, to_y - y)
                    if far < least or (far == least and inward(board, x, y, (to_x, to_y), best)):
                        best, least = (to_x, to_y), far
                to_y += stride
        if least < FAR:
            break
    return best


def inward(board: Board, x: int, y: int, one: Pos, other: Pos) -> bool:
    """Whether, from (x, y), one square lies more towards the centre; on a tie, more to one hand."""
    across, down = board.width - 1 - 2 * x, board.height - 1 - 2 * y
    dx, dy = one[0] - other[0], one[1] - other[1]
    return (dx * across + dy * down or dx * down - dy * across) > 0


def step_toward(board: Board, x: int, y: int, goal_x: int, goal_y: int) -> Pos:
    """Return the first step of a shortest way to the goal, or to as near it as can be reached."""
    gap = steps(goal_x - x, goal_y - y)
    closest = 0
    while closest < gap and not has_room(board, goal_x, goal_y, closest):
        closest += 1
    # Most ways are open: every step can shorten the distance, and no search is needed.
    first = closer(board, x, y, goal_x, goal_y) if closest < gap else NOWHERE
    here_x, here_y = first
    for _ in range(gap - closest - 1):
        if here_x >= 0:
            here_x, here_y = closer(board, here_x, here_y, goal_x, goal_y)
    if here_x >= 0 or closest == gap:
        return first
    return search(board, x, y, goal_x, goal_y, closest)


def has_room(board: Board, x: int, y: int, ring: int) -> bool:
    """Whether a square at exactly that distance is empty."""
    for along in range(-ring, ring + 1):
        if board.is_empty(x + along, y - ring) or board.is_empty(x + along, y + ring):
            return True
        if board.is_empty(x - ring, y + along) or board.is_empty(x + ring, y + along):
            return True
    return False


def closer(board: Board, x: int, y: int, goal_x: int, goal_y: int) -> Pos:
    """Return the most direct empty neighbour that is a step nearer the goal, or NOWHERE."""
    straight_x = x + (1 if goal_x > x else -1 if goal_x < x else 0)
    straight_y = y + (1 if goal_y > y else -1 if goal_y < y else 0)
    if board.is_empty(straight_x, straight_y):
        return straight_x, straight_y
    best, least = NOWHERE, steps(goal_x - x, goal_y - y) << 20
    for dx, dy in STEPS:
        left = remoteness(goal_x - x - dx, goal_y - y - dy)
        if left < least and board.is_empty(x + dx, y + dy):
            best, least = (x + dx, y + dy), left
    return best


def search(board: Board, x: int, y: int, goal_x: int, goal_y: int, closest: int) -> Pos:
    """Find a first step by A*, with a stack for each length of detour.

    No square is nearer the goal than `closest`.
    """
    height, seen = board.height, bytearray(len(board.land))
    best, least = -1, steps(goal_x - x, goal_y - y)
    # An entry is a square's number times 16, plus the first step of the way there (8: none yet).
    # A step adds 0, 1 or 2 to the detour.
    now: list[int] = [(x * height + y) << 4 | 8]
    soon: list[int] = []
    later: list[int] = []
    while least > closest and (now or soon or later):
        if not now:
            now, soon, later = soon, later, now
            continue
        entry = now.pop()
        square, first = entry >> 4, entry & 15
        if seen[square]:
            continue
        seen[square] = 1
        here_x, here_y = square // height, square % height
        gap = steps(goal_x - here_x, goal_y - here_y)
        if gap < least:
            best, least = first, gap
        for index in range(8):
            dx, dy = STEPS[index]
            if not board.is_empty(here_x + dx, here_y + dy):
                continue
            onward = (here_x + dx) * height + here_y + dy
            if not seen[onward]:
                change = steps(goal_x - here_x - dx, goal_y - here_y - dy) - gap
                stack = now if change < 0 else soon if change == 0 else later
                stack.append(onward << 4 | (index if first == 8 else first))
    return NOWHERE if best < 0 else (x + STEPS[best][0], y + STEPS[best][1])


def step_away(board: Board, x: int, y: int, threats: list[Pos]) -> Pos:
    """Return the empty neighbour that is farthest from the nearest threat, if any is farther."""
    best, most = NOWHERE, clearance(x, y, threats)
    for dx, dy in STEPS:
        if board.is_empty(x + dx, y + dy):
            room = clearance(x + dx, y + dy, threats)
            if room > most:
                best, most = (x + dx, y + dy), room
    return best


def clearance(x: int, y: int, threats: list[Pos]) -> int:
    least = FAR
    for threat_x, threat_y in threats:
        least = min(least, remoteness(threat_x - x, threat_y - y))
    return least


def flood(board: Board, sources: list[int], through_pieces: bool) -> bytearray:
    """Return two bytes for each square: one more than its steps from the nearest source, or 0."""
    width, height = board.width, board.height
    found, seen = bytearray(2 * width * height), bytearray(width * height)
    edge = sources
    for square in edge:
        seen[square] = 1
    mark = 1
    while edge:
        beyond: list[int] = []
        for square in edge:
            found[2 * square], found[2 * square + 1] = mark & 255, mark >> 8
            if mark == 1 or through_pieces or not board.occupants[2 * square]:
                x, y = square // height, square % height
                top, bottom = max(y - 1, 0), min(y + 2, height)
                for column in range(max(x - 1, 0), min(x + 2, width)):
                    for onward in range(column * height + top, column * height + bottom):
                        if not seen[onward]:
                            seen[onward] = 1
                            beyond.append(onward)
        edge = beyond
        mark += 1
    return found
