"""The turning points of a game, found from how each seat stood after each step."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

MOST_SWINGS = 4
PARTS = 12  # swings are at least this fraction of the game apart
SLIGHT = 0.4  # of the largest swing: anything less is no turning point
UNUSUAL = 1.6  # nor is anything under this many times the median swing
COMMON = 10  # nor is a size that one swing in this many reaches, such as a die's six


class Swing(NamedTuple):
    step: int
    seat: int
    words: str


def turning_points(ahead: Sequence[Sequence[float]], measure: str) -> list[Swing]:
    """Where the last leader took the lead for good, and the largest gains and losses."""
    seats = range(len(ahead[0]))
    leader = max(seats, key=lambda seat: ahead[-1][seat])
    rivals = [seat for seat in seats if seat != leader]
    margins = [row[leader] - max([row[seat] for seat in rivals]) for row in ahead]
    found = []
    if margins[-1] > 0 and (min(margins) < 0 or margins[0] == 0):
        behind = max([step for step, margin in enumerate(margins) if margin < 0], default=0)
        step = next(step for step in range(behind, len(ahead)) if margins[step] > 0)
        found.append(Swing(step, leader, "leads for good"))
    moves = [
        (abs(now[seat] - was[seat]), step, seat)
        for step, (was, now) in enumerate(pairwise(ahead), 1)
        for seat in seats
        if now[seat] != was[seat]
    ]
    moves.sort(key=lambda move: -move[0])
    sizes = [size for size, _, _ in moves] or [0]
    least = max(SLIGHT * sizes[0], UNUSUAL * median(sizes))
    common = max(sizes[max(MOST_SWINGS, len(sizes) // COMMON) :], default=0)
    for size, step, seat in moves:
        if len(found) > MOST_SWINGS or size < least or size <= common:
            break
        if all(abs(step - other.step) > len(ahead) / PARTS for other in found):
            sign = "+" if ahead[step][seat] > ahead[step - 1][seat] else "−"
            found.append(Swing(step, seat, f"{measure} {sign}{round(size, 2):g}"))
    return sorted(found)
