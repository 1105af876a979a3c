"""The turning points of a game, found from how each seat stood after each step."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_SWINGS = 4
PARTS = 12  # swings are at least this fraction of the game apart
SLIGHT = 0.3  # of the largest swing: anything less is no turning point


class Swing(NamedTuple):
    step: int
    seat: int
    words: str


def turning_points(ahead: Sequence[Sequence[float]]) -> list[Swing]:
    """Where the last leader took the lead for good, and the steps that moved the race most."""
    seats = range(len(ahead[0]))
    leader = max(seats, key=lambda seat: ahead[-1][seat])
    rivals = [seat for seat in seats if seat != leader]
    margins = [row[leader] - max([row[seat] for seat in rivals]) for row in ahead]
    found = []
    if margins[-1] > 0 and min(margins) <= 0:
        step = 1 + max(step for step, margin in enumerate(margins) if margin <= 0)
        found.append(Swing(step, leader, "takes the lead for good"))
    changes = {step: margins[step] - margins[step - 1] for step in range(1, len(ahead))}
    least = SLIGHT * max(map(abs, changes.values()), default=0)
    for step in sorted(changes, key=lambda step: -abs(changes[step])):
        if len(found) > MOST_SWINGS or abs(changes[step]) <= least:
            break
        if all(abs(step - other.step) > len(ahead) / PARTS for other in found):
            rival = max(rivals, key=lambda seat: ahead[step][seat])
            seat = leader if changes[step] > 0 else rival
            found.append(Swing(step, seat, f"gains {round(abs(changes[step]), 2):g}"))
    return sorted(found)
