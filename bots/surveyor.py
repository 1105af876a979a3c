"""Battlefield with NumPy grids."""

from battleboardz import Ruler
from battleboardz.games.battlefield import Action, Attack, Move, State


class Surveyor(Ruler):
    """Every subject walks downhill on a map: peasants to safe new land, knights to the enemy."""

    game = "battlefield"

    def decide(self, state: State) -> Action | list[Action]:
        if attacks := state.legal_actions(Attack):
            return min(attacks, key=lambda attack: attack.target.strength)
        danger = state.distances(state.enemy("knight")) <= 2
        wanted = (state.land != self.seat) & ~state.occupied & ~danger
        maps = {
            "peasant": state.distances(wanted) + 100 * danger,
            "knight": state.distances(state.enemies),
        }
        orders: list[Action] = []
        for piece in state.knights + state.peasants:
            squares = state.neighbours(piece, empty=True)
            if squares and not state.over and not state.has_acted(piece):
                orders.append(Move(piece, min(squares, key=maps[piece.kind].__getitem__)))
                state.apply(orders[-1])
        return orders
