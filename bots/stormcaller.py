from battleboardz import Ruler
from battleboardz.games.boardz import Action, Attack, Cast, Defend, State


class Stormcaller(Ruler):
    """Aim every spell at one enemy, magic-users first. Try `Stormcaller:rest=5`."""

    game = "boardz"

    def __init__(self, rest: int = 9) -> None:
        self.rest = rest

    def decide(self, state: State) -> Action:
        prey = min(state.enemies, key=lambda e: (e.kind != "king", not e.stats.max_mp, e.hp))
        ideas: list[Action] = [*state.legal_actions(Attack)]
        for piece in state.mine:
            if piece.kind == "dark_mage":
                ideas.append(Cast(piece, "life_leech", prey, amount=min(piece.mp // 2, prey.hp)))
            elif piece.mp:
                spell = Cast(piece, "lightning" if piece.kind == "mage" else "magic_arrow", prey)
                ideas.append(spell)
        blows = [idea for idea in ideas if state.is_legal(idea)]
        if blows:
            return max(blows, key=state.expected_damage)
        for piece in state.mine:  # defending brings MP back
            if piece.mp < piece.stats.max_mp and state.is_legal(Defend(piece, self.rest)):
                return Defend(piece, self.rest)
        return state.random_action()
