# compiled
"""The luck of a blow, with an exact mean, from at most four positions.

Asking the judge about every roll of the damage would take up to 41. So it is asked about a miss, a
kill, and the lightest and the heaviest wound, and the wounds between lie on a straight line.
"""

from __future__ import annotations

from typing import Any

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice
from battleboardz.core.luck import LuckMeter
from battleboardz.games.boardz.actions import Action, Attack, Cast
from battleboardz.games.boardz.odds import LoadedDice, blow_of, target_of
from battleboardz.games.boardz.state import State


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


class BlowMeter(LuckMeter):
    """This meter knows that only blows roll, and what their odds are."""

    def measure(self, action: Any) -> tuple[float, ...]:
        state = self.state
        assert isinstance(state, State)
        can_roll = isinstance(action, Attack) or isinstance(action, Cast)  # noqa: SIM101
        blow = blow_of(state, action) if can_roll else None
        target = None if blow is None else target_of(state, action)
        if blow is None or target is None:
            self.skip(action)
            return ()

        heaviest: Small = blow.low - 1  # the highest roll that only wounds
        wounds: Small = 0  # the damage of all such rolls together
        while heaviest < blow.high and blow.damage(heaviest + 1) < target.hp:
            heaviest += 1
            wounds += blow.damage(heaviest)
        wounding, killing = float(heaviest - blow.low + 1), float(blow.high - heaviest)
        least, most = float(blow.damage(blow.low)), float(blow.damage(heaviest))
        lands = float(blow.hit * (100 - blow.block)) / 10_000.0

        miss = _chance(state, action, MissingDice(0)) if lands < 1.0 else 0.0
        kill = _chance(state, action, LoadedDice(blow.high)) if killing else 0.0
        light = _chance(state, action, LoadedDice(blow.low)) if wounding else 0.0
        slope = 0.0
        if wounding and most > least:
            slope = (_chance(state, action, LoadedDice(heaviest)) - light) / (most - least)
        landed = wounding * light + slope * (float(wounds) - wounding * least) + killing * kill
        mean = (1.0 - lands) * miss + lands * landed / (wounding + killing)

        dice = WatchedDice(state._bbz_rules_dice())
        state._play(action, dice)
        if dice.damage_roll < 0:
            luck = miss - mean
        elif dice.damage_roll > heaviest:
            luck = kill - mean
        else:
            luck = light + slope * (float(blow.damage(dice.damage_roll)) - least) - mean
        return (luck, -luck)


def _chance(state: State, action: Action, dice: Dice) -> float:
    """Return seat 0's win chance after the action is played with those dice."""
    after = state._bbz_twin(0)
    after._play(action, dice)
    return after._bbz_win_chances()[0]
