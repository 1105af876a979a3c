from battleboardz import Ruler
from battleboardz.games.boardz import Action, Attack, State


class Finisher(Ruler):
    """Hit the weakest enemy in reach."""

    game = "boardz"

    def decide(self, state: State) -> Action:
        attacks = state.legal_actions(Attack)
        if attacks:
            return min(attacks, key=lambda attack: attack.target.hp)
        return state.random_action()
