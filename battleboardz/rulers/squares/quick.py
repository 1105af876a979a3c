"""Four rulers that follow rules of thumb, each with a strategy of its own."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.squares import (
    Action,
    Decline,
    Defend,
    DeleteSave,
    Fight,
    Leap,
    Move,
    PlantSave,
    Racer,
    Roll,
    Save,
    State,
)
from battleboardz.rulers.parameters import at_least


class Greedy(Ruler):
    """Always rolls, spends its effect cards at once, and fights when the odds favour it."""

    game = "squares"

    def decide(self, state: State) -> Action:
        if state.phase == "defence":
            return max(state.legal_actions(Defend), key=state.win_chance)
        if state.phase == "challenge":
            fight = max(state.legal_actions(Fight), key=lambda one: self._appeal(state, one))
            return fight if self._appeal(state, fight) > 0 else Decline()
        if state.planted:
            return Save()
        return (self._play(state) if state.me.effect_count else None) or self._go(state)

    def _appeal(self, state: State, fight: Fight) -> float:
        """Above 0 for a fight that is worth having."""
        return state.win_chance(fight) - 0.5

    def _play(self, state: State) -> Action | None:
        return leap(state) or shove(state) or delete(state)

    def _go(self, state: State) -> Action:
        return Roll()


class Sprinter(Greedy):
    """Never attacks. It waits for a long leap, and keeps its cards to pull rivals off the end."""

    def _appeal(self, state: State, fight: Fight) -> float:
        return 0

    def _play(self, state: State) -> Action | None:
        board, rival = state.board, leader(state)
        square = board.next_battle(state.me.tile)
        far = square is not None and square > state.landings()[-1]
        return (
            (leap(state) if far else None)
            or push(state, self.seat, 1)
            or (push(state, rival.seat, -1) if rival.tile == board.end else None)
        )


class Keeper(Greedy):
    """Saves just before a battle square, if a battle lost there would cost over `risk` tiles."""

    def __init__(self, risk: int = 30) -> None:
        self.risk = at_least(0, risk, "risk", self)

    def _play(self, state: State) -> Action | None:
        plants = state.legal_actions(PlantSave) if self._exposed(state) else []
        return plants[-1] if plants else super()._play(state)

    def _go(self, state: State) -> Action:
        return Save() if self._exposed(state) else Roll()

    def _exposed(self, state: State) -> bool:
        me = state.me
        square = state.board.next_battle(me.tile)
        if square is None or square > state.landings()[-1]:
            return False
        return me.tile - me.fallback(square) > self.risk


class Raider(Greedy):
    """Weighs what both sides stand to lose, so it attacks a leader even against the odds.

    It reckons a point of bonus at `prize` tiles, and moves so as to have a battle square in reach.
    """

    def __init__(self, prize: float = 10) -> None:
        self.prize = at_least(0, prize, "prize", self)

    def _appeal(self, state: State, fight: Fight) -> float:
        me, rival, chance = state.me, state.racers[fight.seat], state.win_chance(fight)
        gain = rival.tile - rival.fallback(me.tile) + self.prize
        loss = me.tile - me.fallback(me.tile) + self.prize
        return chance * gain - (1 - chance) * loss

    def _play(self, state: State) -> Action | None:
        if not hunting(state):
            for move in state.legal_actions(Move):
                if move.seat == self.seat and hunting(state.after(move)):
                    return move
        if state.board.next_battle(state.me.tile) is None or leader(state).tile < state.me.tile:
            return super()._play(state)
        return delete(state)


def leader(state: State) -> Racer:
    """The rival who is furthest on."""
    return max(state.rivals, key=lambda rival: rival.tile)


def hunting(state: State) -> bool:
    """Whether the next roll may end on a battle square that the leading rival has passed."""
    tile, battles = leader(state).tile, state.board.battles
    return any(square <= tile and square in battles for square in state.landings())


def leap(state: State) -> Action | None:
    leaps = state.legal_actions(Leap)
    return leaps[0] if leaps else None


def push(state: State, seat: int, direction: int) -> Action | None:
    for move in state.legal_actions(Move):
        if move.seat == seat and move.card.steps * direction > 0:
            return move
    return None


def shove(state: State) -> Action | None:
    """Ourselves forward, or else the leading rival back."""
    if not state.legal_actions(Move):
        return None
    return push(state, state.me.seat, 1) or push(state, leader(state).seat, -1)


def delete(state: State) -> Action | None:
    """The highest save of the leading rival."""
    for play in reversed(state.legal_actions(DeleteSave)):
        if play.seat == leader(state).seat:
            return play
    return None
