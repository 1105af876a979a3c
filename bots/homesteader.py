"""Battlefield with one list of orders a turn."""

from battleboardz import Ruler
from battleboardz.games.battlefield import Action, Attack, Move, Produce, State


class Homesteader(Ruler):
    """Peasants win land and flee from knights. Knights go for knights, and then for castles."""

    game = "battlefield"

    def decide(self, state: State) -> Action | list[Action]:
        # An attack goes alone, and decide is called again: so no knight strikes at the dead.
        if attacks := state.legal_actions(Attack):
            return min(attacks, key=lambda attack: attack.target.strength)
        orders: list[Action] = [Produce(castle, "knight") for castle in state.castles]
        foes = state.enemy("knight")
        prey = foes or state.enemy("castle") or state.enemies
        for piece in state.ready:
            foe = state.nearest(piece, foes)
            if piece.kind == "knight":
                to = state.step_toward(piece, state.nearest(piece, prey))
            elif foe and state.distance(piece, foe) <= 2:
                to = state.step_away(piece, foes)
            else:
                to = state.step_toward(piece, state.nearest_land(piece))
            if to and state.is_legal(move := Move(piece, to)):
                state.apply(move)  # on our own copy, so that the next piece picks another square
                orders.append(move)
        return orders
