"""Who would win a fight, and which kind of unit is worth its cost, by Lanchester's square law."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from battleboardz.games.commander import Piece, State, Stats, penetration_chance
from battleboardz.rulers.commander.piece_features import is_fighter

SPLASH = 0.6  # the further bodies that a template covers, for each inch of its radius
RAMMING = 0.5  # what a ram is worth beside a shot

kill_chance = cache(penetration_chance)


@cache
def expected_kills(shots: tuple[int, ...], defence: int) -> float:
    """Return how many things of that DEF the shots put out of action, on average."""
    return sum([kill_chance(damage, defence) for damage in shots])


def damages(piece: Piece) -> tuple[int, ...]:
    """Return the DAM of each of the piece's shots or, if it has none, that of its ram."""
    return piece.shots or (piece.defence,)


def is_threat(state: State, piece: Piece) -> bool:
    """Return whether the piece is fit to fight, and is not shut in a vehicle."""
    if piece.damaged or not piece.finished or not (piece.shots or is_fighter(piece)):
        return False
    carrier = outermost(state, piece)
    return carrier is piece or (carrier.stats.building and bool(piece.shots))


def outermost(state: State, piece: Piece) -> Piece:
    """Return the piece, or the vehicle or building that it is inside."""
    return piece if piece.inside is None else state.piece(piece.inside) or piece


class Force:
    """A force pools some fighters: their shots by DAM, and their bodies by DEF."""

    def __init__(self, state: State, pieces: Iterable[Piece] = ()) -> None:
        self._state = state
        self.shots = defaultdict[int, float](float)
        self.bodies = defaultdict[int, float](float)
        self.size = self._ranges = self._moves = 0.0
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Piece, weight: float = 1.0) -> None:
        stats = piece.stats
        for damage in damages(piece):
            self.shots[damage] += weight * (1 + SPLASH * stats.area if piece.shots else RAMMING)
        self.bodies[piece.defence] += weight
        if piece.inside is not None and not piece.in_hangar:
            fort = outermost(self._state, piece)
            self.bodies[fort.defence] += weight / len(fort.cargo)
        self.size += weight
        self._ranges += weight * stats.range
        self._moves += weight * stats.move

    @property
    def range(self) -> float:
        return self._ranges / self.size if self.size else 0.0

    @property
    def move(self) -> float:
        return self._moves / self.size if self.size else 0.0

    def shots_to_destroy(self, damage: int) -> float:
        """Return the shots of that DAM that it takes to put the whole force out of action."""
        return sum([count / kill_chance(damage, defence) for defence, count in self.bodies.items()])

    def volley_share(self, other: "Force") -> float:
        """Return the share of the other force that one volley puts out of action."""
        return sum([count / other.shots_to_destroy(damage) for damage, count in self.shots.items()])

    def odds(self, other: "Force", volleys: float = 0.0) -> float:
        """Return a ratio that is above 1 if this force should win, after taking `volleys` first."""
        if not (self.size and other.size):
            return math.inf if self.size else 0.0
        taken = other.volley_share(self)
        left = max(1 - 0.7 * volleys * taken, 0.0)  # not every gun bears on the first to come
        return self.volley_share(other) * left * left / taken


def unit_merit(stats: Stats, foe: Force) -> float:
    """Return one unit's fighting value. Values add up, so it can be set against a price."""
    fire = sum([1 / foe.shots_to_destroy(damage) for damage in stats.shots or [stats.defence]])
    fire *= 1 + SPLASH * stats.area if stats.shots else RAMMING
    harm = sum([count * kill_chance(damage, stats.defence) for damage, count in foe.shots.items()])
    return math.sqrt(fire / harm) * (stats.range + stats.move / 2)


def likely_foe(state: State, rival: Iterable[Stats]) -> Force:
    """Return the force to prepare for.

    It has the enemy's fighters, a building to knock down, and a little of each kind still to come.
    """
    foe = Force(state, [enemy for enemy in state.enemies if is_threat(state, enemy)])
    foe.bodies[5] += 0.5
    foe.shots[1] += 0.5
    for stats in rival:
        if stats.unit and stats.shots:
            foe.bodies[stats.defence] += 4 / stats.cost
            for damage in stats.shots:
                foe.shots[damage] += 4 / stats.cost
    return foe
