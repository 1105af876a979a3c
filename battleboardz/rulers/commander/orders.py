"""A strategy's numbers, and one turn's list of orders."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from battleboardz.games.commander import Action, Move, Piece, Point, Spot, State

FILES, SPACING = 9, 2.4


class Doctrine(NamedTuple):
    projects: Sequence[str]
    """What to construct, in order, counting what stands: mine, factory, turret or bombard."""
    lines: Sequence[Mapping[str, int]]
    """For each factory with slots in turn: the units that it makes, and their shares."""
    builders: int
    infantry: int
    """The most units that a factory without slots adds to the army."""
    wave: float
    """The strength of army at which it attacks..."""
    edge: float
    """...if that is also this many times the enemy's."""
    patience: int
    """The round from which it attacks whatever the odds."""
    haste: int = 1
    """The further builders that it sends to a large site."""
    raids: bool = False
    """Whether its fast units go first for mines and builders that no gun covers."""
    guard: float = 16
    """While it waits, it fights enemies that come this near to its buildings."""


class Plan:
    """Orders are tried on the ruler's own copy of the state, so each allows for those before it."""

    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.orders: list[Action] = []
        self.home, self.away = state.bases[seat], state.bases[1 - seat]

    def give(self, order: Action) -> bool:
        if not self.state.is_legal(order):
            return False
        self.state.apply(order)
        self.orders.append(order)
        return True

    def walk(
        self, piece: Piece, goal: Piece | Spot | Point, within: float, face: Piece | None = None
    ) -> bool:
        to = self.state.step_toward(piece, goal, within)
        return to is not None and self.give(Move(piece, to, face))

    def post(self, ahead: float, aside: float = 0) -> Point:
        """A point so many inches from the base spot toward the enemy's, and to the side."""
        dx, dy = self.away[0] - self.home[0], self.away[1] - self.home[1]
        size = math.sqrt(dx * dx + dy * dy)
        return (
            self.home[0] + (dx * ahead - dy * aside) / size,
            self.home[1] + (dy * ahead + dx * aside) / size,
        )

    def rank(self, ahead: float, number: int, depth: float = 2.2) -> Point:
        """The place of that number in loose ranks, the first of them so many inches ahead."""
        rank, file = divmod(number, FILES)
        aside = ((file + 1) // 2 * (1 if file % 2 else -1) + rank % 2 / 2) * SPACING
        return self.post(ahead + depth * rank, aside)


def value(piece: Piece) -> float:
    """Its cost; or, for a battlecard's unit, about what it would cost."""
    return piece.stats.cost or piece.defence + sum(piece.shots)


def is_fighter(piece: Piece) -> bool:
    """A unit that is armed, or good for nothing but ramming."""
    stats = piece.stats
    return stats.unit and bool(piece.shots or not (stats.constructs or "repair" in stats.skills))


def strength(pieces: list[Piece]) -> float:
    return sum(value(piece) for piece in pieces if piece.shots and not piece.damaged)
