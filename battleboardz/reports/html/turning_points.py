"""The turning points of a game are found from how each seat stood after each step.

A team counts as one seat here.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from battleboardz.core.outcome import Outcome

MOST_SWINGS = 4
PARTS = 12  # swings are at least this fraction of the game apart
SLIGHT = 0.4  # of the largest swing: anything less is no turning point
UNUSUAL = 1.6  # nor is anything under this many times the median swing
COMMON = 10  # nor is a size that one swing in this many reaches, such as a die's six


class TurningPoint(NamedTuple):
    """A turning point is pinned on the chart, with words that follow the name of its seat."""

    step: int
    seat: int
    words: str
    kind: Literal["turn", "mistake", "luck"] = "turn"


class GameCourse(NamedTuple):
    """This holds what the turning points are found from."""

    ahead: Sequence[Sequence[float]]
    """For each step, this says how each seat stood after it."""
    forfeits: Mapping[int, int]
    """For each seat that forfeited, this is the step in which it did."""
    outcome: Outcome
    measure: str
    opening: int = 0
    """This is the last step of a random opening, in which no bot made the game turn."""
    least_swing: float = 0
    decimals: int = 2


def turning_points(game: GameCourse, known: Sequence[TurningPoint] = ()) -> list[TurningPoint]:
    """Adds the forfeits, the winner's taking the lead for good, and the largest other swings."""
    found = [*known, *(TurningPoint(at, seat, "forfeits") for seat, at in game.forfeits.items())]
    # Until every seat has had a step, as in a set-up, a lead shows only who went first.
    steps = range(max(len(game.outcome.ranks), game.opening) + 1, len(game.ahead))
    found += _lasting_lead(game, steps)
    most = len(found) + max(1, MOST_SWINGS - len(known))
    for swing in _swings(game, steps):
        apart = all(abs(swing.step - other.step) > len(game.ahead) / PARTS for other in found)
        if apart and len(found) < most:
            found.append(swing)
    return sorted(found)


def _lasting_lead(game: GameCourse, steps: range) -> Iterator[TurningPoint]:
    """Yields the step from which the winner stayed alone in front, if it got there by play."""
    winner = game.outcome.winner_seat
    if winner is None or game.outcome.reason == "forfeit":
        return

    def leads(step: int) -> bool:
        row = game.ahead[step]
        playing = (seat for seat in range(len(row)) if step < game.forfeits.get(seat, step + 1))
        return all(row[seat] < row[winner] for seat in playing if seat != winner)

    first = len(game.ahead)
    while first and leads(first - 1):
        first -= 1
    if first in steps and first not in game.forfeits.values():
        yield TurningPoint(first, winner, "leads for good")


def _swings(game: GameCourse, steps: range) -> Iterator[TurningPoint]:
    """Yields the unusually large gains and losses of the seats in play, the largest first."""
    ahead = game.ahead
    changes = [
        (change, step, seat)
        for step in steps
        for seat in range(len(ahead[0]))
        if (change := ahead[step][seat] - ahead[step - 1][seat])
        and step < game.forfeits.get(seat, step + 1)
    ]
    changes.sort(key=lambda one: -abs(one[0]))
    sizes = [abs(change) for change, _, _ in changes] or [0]
    median = (sizes[(len(sizes) - 1) // 2] + sizes[len(sizes) // 2]) / 2
    least = max(SLIGHT * sizes[0], UNUSUAL * median, game.least_swing)
    common = max(sizes[max(MOST_SWINGS, len(sizes) // COMMON) :], default=0)
    for change, step, seat in changes:
        if abs(change) < least or abs(change) <= common:
            return
        sign, size = "+" if change > 0 else "−", round(abs(change), game.decimals)
        yield TurningPoint(step, seat, f"{game.measure} {sign}{size:g}")
