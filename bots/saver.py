from battleboardz import Ruler
from battleboardz.games.squares import Action, Decline, Defend, Fight, Roll, Save, State


class Saver(Ruler):
    """Save once, just before the last battle square, and attack only with a save to fall on."""

    game = "squares"

    def decide(self, state: State) -> Action:
        me = state.me
        if state.phase == "defence":
            return max(state.legal_actions(Defend), key=lambda defend: defend.card.defence)
        if state.phase == "challenge":
            fight = max(state.legal_actions(Fight), key=lambda fight: fight.card.attack)
            return fight if me.fallback(me.tile) > 0 else Decline()
        last = max(state.board.battles, default=0)
        return Save() if not me.saves and me.tile < last <= max(state.landings()) else Roll()
