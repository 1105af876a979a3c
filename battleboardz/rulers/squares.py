"""The built-in rulers of Battle Squares."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.squares import (
    Action,
    Decline,
    Defend,
    DeleteSave,
    Fight,
    Leap,
    Move,
    Roll,
    State,
)

__all__ = ["Greedy"]


class Greedy(Ruler):
    """Always rolls, spends its effect cards at once, and fights when the odds favour it."""

    game = "squares"

    def decide(self, state: State) -> Action:
        if state.phase == "defence":
            return max(state.legal_actions(Defend), key=state.win_chance)
        if state.phase == "challenge":
            fight = max(state.legal_actions(Fight), key=state.win_chance)
            return fight if state.win_chance(fight) > 0.5 else Decline()
        if state.me.effect_count:
            leader = max(state.rivals, key=lambda rival: rival.tile).seat
            for leap in state.legal_actions(Leap):
                return leap
            for move in state.legal_actions(Move):
                if move.seat == (self.seat if move.card.steps > 0 else leader):
                    return move
            for delete in reversed(state.legal_actions(DeleteSave)):
                if delete.seat == leader:
                    return delete
        return Roll()
