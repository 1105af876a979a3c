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
            fight = max(
                state.legal_actions(Fight), key=lambda one: self._bbz_fight_gain(state, one)
            )
            return fight if self._bbz_fight_gain(state, fight) > 0 else Decline()
        if state.planted:
            return Save()
        return (
            self._bbz_effect_to_play(state) if state.me.effect_count else None
        ) or self._bbz_roll_or_save(state)

    def _bbz_fight_gain(self, state: State, fight: Fight) -> float:
        """Return a number that is above 0 if the fight is worth having."""
        return state.win_chance(fight) - 0.5

    def _bbz_effect_to_play(self, state: State) -> Action | None:
        return leap(state) or gain_on_leader(state) or delete_leader_save(state)

    def _bbz_roll_or_save(self, state: State) -> Action:
        return Roll()


class Sprinter(Greedy):
    """Never attacks. It waits for a long leap, and keeps its cards to pull rivals off the end."""

    def _bbz_fight_gain(self, state: State, fight: Fight) -> float:
        return 0

    def _bbz_effect_to_play(self, state: State) -> Action | None:
        board, rival = state.board, leader(state)
        square = board.next_battle(state.me.tile)
        far = square is not None and square > state.landings()[-1]
        return (
            (leap(state) if far else None)
            or move_racer(state, self.seat, 1)
            or (move_racer(state, rival.seat, -1) if rival.tile == board.end else None)
        )


class Keeper(Greedy):
    """Saves just before a battle square, if a battle lost there would cost over `risk` tiles."""

    def __init__(self, risk: int = 30) -> None:
        self.risk = at_least(0, risk, "risk", self)

    def _bbz_effect_to_play(self, state: State) -> Action | None:
        plants = state.legal_actions(PlantSave) if self._bbz_needs_save(state) else []
        return plants[-1] if plants else super()._bbz_effect_to_play(state)

    def _bbz_roll_or_save(self, state: State) -> Action:
        return Save() if self._bbz_needs_save(state) else Roll()

    def _bbz_needs_save(self, state: State) -> bool:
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

    def _bbz_fight_gain(self, state: State, fight: Fight) -> float:
        me, rival, chance = state.me, state.racers[fight.seat], state.win_chance(fight)
        gain = rival.tile - rival.fallback(me.tile) + self.prize
        loss = me.tile - me.fallback(me.tile) + self.prize
        return chance * gain - (1 - chance) * loss

    def _bbz_effect_to_play(self, state: State) -> Action | None:
        if not may_attack_leader(state):
            for move in state.legal_actions(Move):
                if move.seat == self.seat and may_attack_leader(state.after(move)):
                    return move
        if state.board.next_battle(state.me.tile) is None or leader(state).tile < state.me.tile:
            return super()._bbz_effect_to_play(state)
        return delete_leader_save(state)


def leader(state: State) -> Racer:
    """Return the rival who is furthest on."""
    return max(state.rivals, key=lambda rival: rival.tile)


def may_attack_leader(state: State) -> bool:
    """Return whether the next roll may end on a battle square that the leading rival has passed."""
    tile, battles = leader(state).tile, state.board.battles
    return any(square <= tile and square in battles for square in state.landings())


def leap(state: State) -> Action | None:
    leaps = state.legal_actions(Leap)
    return leaps[0] if leaps else None


def move_racer(state: State, seat: int, direction: int) -> Action | None:
    """Return a play that moves the seat forward (1) or back (-1), if there is one."""
    for move in state.legal_actions(Move):
        if move.seat == seat and move.card.steps * direction > 0:
            return move
    return None


def gain_on_leader(state: State) -> Action | None:
    """Return a play that moves us forward, or else one that moves the leading rival back."""
    if not state.legal_actions(Move):
        return None
    return move_racer(state, state.me.seat, 1) or move_racer(state, leader(state).seat, -1)


def delete_leader_save(state: State) -> Action | None:
    """Return a play that deletes the leading rival's highest save, if there is one."""
    for play in reversed(state.legal_actions(DeleteSave)):
        if play.seat == leader(state).seat:
            return play
    return None
