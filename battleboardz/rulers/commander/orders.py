"""A turn's list of orders, as every built-in ruler collects it."""

import math

from battleboardz.games.commander import Action, Move, Piece, Point, Spot, State

Where = Piece | Spot | Point
RANK_LENGTH, SPACING = 9, 2.4


class CommanderOrders:
    """Collects a turn's orders.

    Each is played on the ruler's own copy of the state, so that it allows for those before it.
    """

    def __init__(self, state: State, seat: int) -> None:
        self.state = state
        self.actions: list[Action] = []
        self.home, self.enemy_base = state.bases[seat], state.bases[1 - seat]

    def give(self, order: Action) -> bool:
        """Add the order if it is legal, and return whether it was."""
        if not self.state.is_legal(order):
            return False
        self.state.apply(order)
        self.actions.append(order)
        return True

    def walk(self, piece: Piece, goal: Where, within: float, face: Where | None = None) -> bool:
        """Move the piece towards a place within that many inches of the goal, if it can move."""
        to = self.state.step_toward(piece, goal, within)
        return to is not None and self.give(Move(piece, to, face))

    def point_ahead(self, ahead: float, aside: float = 0) -> Point:
        """Return the point so many inches from our base towards the enemy's, and to the side."""
        dx, dy = self.enemy_base[0] - self.home[0], self.enemy_base[1] - self.home[1]
        size = math.sqrt(dx * dx + dy * dy)
        return (
            self.home[0] + (dx * ahead - dy * aside) / size,
            self.home[1] + (dy * ahead + dx * aside) / size,
        )

    def place_in_ranks(self, ahead: float, number: int, depth: float = 2.2) -> Point:
        """Return that number's place in loose ranks, the first of them so many inches ahead."""
        rank, file = divmod(number, RANK_LENGTH)
        aside = ((file + 1) // 2 * (1 if file % 2 else -1) + rank % 2 / 2) * SPACING
        return self.point_ahead(ahead + depth * rank, aside)
