from battleboardz import Ruler
from battleboardz.games.squares import Action, Decline, Defend, Fight, Move, Roll, State


class Gambler(Ruler):
    """Count cards, attack whoever is ahead at `odds` or better, and pull rivals off the end."""

    game = "squares"

    def __init__(self, odds: float = 0.4) -> None:
        self.odds = odds

    def decide(self, state: State) -> Action:
        if state.phase == "defence":
            return max(state.legal_actions(Defend), key=state.win_chance)
        leader = max(state.rivals, key=lambda rival: rival.tile)
        if state.phase == "challenge":
            fights = [fight for fight in state.legal_actions(Fight) if fight.seat == leader.seat]
            good = [fight for fight in fights if state.win_chance(fight) >= self.odds]
            if good and leader.tile > state.me.tile:
                return max(good, key=state.win_chance)
            return Decline()
        if leader.tile == state.board.end:
            for move in state.legal_actions(Move):
                if move.seat == leader.seat:  # from the end, the only way is back
                    return move
        return Roll()
