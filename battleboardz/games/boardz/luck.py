# compiled
"""The luck of a blow, with an exact mean, from two positions or so.

Asking the judge about every roll of the damage would take up to 41. So it is asked about a few, and
the wounds between lie on a straight line. The real roll is valued on the same line, which is drawn
before it. So a rough line saves a little less, but adds no bias.
"""

from __future__ import annotations

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice
from battleboardz.core.luck import LuckMeter
from battleboardz.games.boardz.actions import Action, Attack, Cast
from battleboardz.games.boardz.combat import Blow
from battleboardz.games.boardz.odds import LoadedDice, blow_of, target_of
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

GREAT_STAKE: Final = 0.2  # a blow that can move the win chance this much gets a line of its own
SLIGHT_STAKE: Final = 0.03  # one that moves it less may take the slope of a recent blow
RECENT_TURNS: Final = 12


class WatchedDice(Dice):
    """These dice pass on what the real ones roll, and note the roll for damage."""

    def __init__(self, real: Dice) -> None:
        super().__init__(0)
        self._real = real
        self.damage_roll: Small = -1

    def roll(self, low: int, high: int) -> int:
        number = self._real.roll(low, high)
        self.damage_roll = number
        return number

    def chance(self, percent: int) -> bool:
        return self._real.chance(percent)


class MissingDice(Dice):
    """These dice make a blow miss."""

    def chance(self, percent: int) -> bool:
        return False


class Values:
    """These are seat 0's win chances after a miss, a kill, and a wound of `base + slope × HP`."""

    def __init__(self, miss: float, kill: float, base: float, slope: float) -> None:
        self.miss = miss
        self.kill = kill
        self.base = base
        self.slope = slope


class BlowMeter(LuckMeter):
    """This meter knows that only blows roll, and what their odds are."""

    def __init__(self, game: Any, seed: int) -> None:
        super().__init__(game, seed)
        self._slopes: dict[int, tuple[int, float]] = {}
        """For each piece, the turn in which one of its HP was last valued, and that value."""

    def measure(self, action: Any) -> tuple[float, ...]:
        state = self.state
        assert isinstance(state, State)
        blow = blow_of(state, action) if isinstance(action, Attack | Cast) else None
        target = None if blow is None else target_of(state, action)
        if blow is None or target is None:
            self.skip(action)
            return ()

        heaviest: Small = blow.low - 1  # the highest roll that only wounds
        wounds: Small = 0  # the damage of all such rolls together
        while heaviest < blow.high and blow.damage(heaviest + 1) < target.hp:
            heaviest += 1
            wounds += blow.damage(heaviest)
        values = self._values(state, action, blow, target, heaviest)
        wounding, killing = float(heaviest - blow.low + 1), float(blow.high - heaviest)
        landed = wounding * values.base + float(wounds) * values.slope + killing * values.kill
        lands = float(blow.hit * (100 - blow.block)) / 10_000.0
        mean = (1.0 - lands) * values.miss + lands * landed / (wounding + killing)

        dice = WatchedDice(state._bbz_rules_dice())
        state._play(action, dice)
        if dice.damage_roll < 0:
            luck = values.miss - mean
        elif dice.damage_roll > heaviest:
            luck = values.kill - mean
        else:
            luck = values.base + values.slope * float(blow.damage(dice.damage_roll)) - mean
        return (luck, -luck)

    def _values(
        self, state: State, action: Action, blow: Blow, target: Piece, heaviest: Small
    ) -> Values:
        """Value what the blow may do, asking the judge more often when more is at stake."""
        can_kill, most = heaviest < blow.high, float(blow.damage(heaviest))
        if can_kill:
            self._slopes.clear()
        elif target.id in self._slopes:
            turn, slope = self._slopes[target.id]
            is_slight = abs(slope) * most < SLIGHT_STAKE and state.turn - turn <= RECENT_TURNS
            if is_slight or turn == state.turn:
                return Values(0.0, 0.0, 0.0, slope)

        hardest = _chance(state, action, LoadedDice(blow.high))
        miss = 0.0
        if blow.hit < 100 or blow.block > 0:
            miss = _chance(state, action, MissingDice(0))
            # About half of a piece's worth is in its being there at all.
            slope = (hardest - miss) / (2.0 * float(target.hp) if can_kill else max(most, 1.0))
            if not can_kill:
                self._slopes[target.id] = (state.turn, slope)
            if abs(hardest - miss) < GREAT_STAKE:
                return Values(miss, hardest, miss, slope)
        if heaviest < blow.low:
            return Values(miss, hardest, 0.0, 0.0)

        least, slope = float(blow.damage(blow.low)), 0.0
        light = _chance(state, action, LoadedDice(blow.low))
        if most > least:
            heavy = _chance(state, action, LoadedDice(heaviest)) if can_kill else hardest
            slope = (heavy - light) / (most - least)
        return Values(miss, hardest, light - slope * least, slope)


def _chance(state: State, action: Action, dice: Dice) -> float:
    """Return seat 0's win chance after the action is played with those dice."""
    after = state._bbz_twin(0)
    after._play(action, dice)
    return after._bbz_win_chances()[0]
