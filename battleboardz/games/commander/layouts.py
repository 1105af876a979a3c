"""The table that a seed lays out. It is the same for both sides under a half turn."""

from battleboardz.core.dice import Dice
from battleboardz.games.commander.cards import OUTSIDERS, ROCK
from battleboardz.games.commander.geometry import HEADINGS, Disc, Point, direction, snap, turned
from battleboardz.games.commander.numbers import HEIGHT, NEUTRAL, SPOT_RADIUS, WIDTH
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.table import Table, new_table

# From the middle to seat 0's base spot. Each is 18 inches long.
AXES = [(-18.0, 0.0), (-17.28, 5.04), (-17.28, -5.04), (-14.4, 10.8), (-14.4, -10.8)]
HOME_SPOT = 6.0  # inches from the base spot, somewhere behind it
SPOT_PAIRS = 4
ROCK_PAIRS = 7
NEUTRAL_PAIRS = {"house": 2, "car": 2, "civilian": 2}
LANE = 2.0  # between any two things, so that everything can pass


def opposite(point: Point) -> Point:
    return snap(WIDTH - point[0]), snap(HEIGHT - point[1])


def lay_out(dice: Dice) -> Table:
    dx, dy = dice.choice(AXES)
    base = snap(WIDTH / 2 + dx), snap(HEIGHT / 2 + dy)
    dx, dy = turned(*direction(dx, dy), HEADINGS[dice.roll(-6, 6)])
    spots = [(snap(base[0] + dx * HOME_SPOT), snap(base[1] + dy * HOME_SPOT))]
    taken = [Disc(*base, 9.0), Disc(WIDTH / 2, HEIGHT / 2, 2.0)]
    while len(spots) < SPOT_PAIRS:
        spots.append(_claim(dice, SPOT_RADIUS + 1.5, taken))
    pairs = [point for spot in spots for point in (spot, opposite(spot))]
    table = new_table([Spot(id, *at) for id, at in enumerate(pairs)], [base, opposite(base)])
    scenery = [(ROCK, dice.roll(10, 20) / 10) for _ in range(ROCK_PAIRS)]
    for kind, count in NEUTRAL_PAIRS.items():
        scenery += [(OUTSIDERS[kind], OUTSIDERS[kind].radius)] * count
    for stats, radius in sorted(scenery, key=lambda one: -one[1]):
        at, (ux, uy) = _claim(dice, radius, taken), dice.choice(HEADINGS)
        for point, facing in ((at, (ux, uy)), (opposite(at), (0.0 - ux, 0.0 - uy))):
            piece = Piece(len(table.pieces), stats, NEUTRAL, *point)
            piece._r, piece._facing = radius, facing
            table.put(piece)
    return table


def _claim(dice: Dice, radius: float, taken: list[Disc]) -> Point:
    """Take a random place that is clear of all that is taken, and of its mirror image."""
    edge = int(radius + LANE) * 2
    while True:
        at = dice.roll(edge, int(WIDTH) * 2 - edge) / 2, dice.roll(edge, int(HEIGHT) * 2 - edge) / 2
        one, other = Disc(*at, radius), Disc(*opposite(at), radius)
        if all(disc._gap(one) >= LANE and disc._gap(other) >= LANE for disc in taken):
            taken.append(one)
            return at
