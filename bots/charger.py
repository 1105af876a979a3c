import math

from battleboardz import Ruler
from battleboardz.games.boardz import Action, Attack, Defend, Move, State


class Charger(Ruler):
    """Send the sturdiest piece at the weakest enemy, and never cast a spell."""

    game = "boardz"

    def decide(self, state: State) -> Action:
        attacks = state.legal_actions(Attack)
        if attacks:
            return max(attacks, key=state.expected_damage)
        if state.acting:  # a move does not end the turn, so the same piece must do something more
            return Defend(state.acting)
        piece = max(state.mine, key=lambda piece: (piece.kind != "king", piece.hp))
        prey = min(state.enemies, key=lambda enemy: enemy.hp).pos
        moves = state.legal_actions(Move, piece=piece)
        return min(moves, key=lambda move: math.dist(move.to, prey), default=Defend(piece))
