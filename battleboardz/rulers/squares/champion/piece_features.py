# compiled
"""Racers as the Champion reckons with them: on fractional tiles, with their cards as numbers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.squares import Effect
from battleboardz.rulers.squares.champion.weights import (
    BACKWARD_VALUE,
    DELETE_VALUE,
    FORWARD_VALUE,
    PLANT_VALUE,
)

MEAN_ROLL: Final = 3.5
EXTRA_ROLLS: Final = 0.47  # a distance takes this many more rolls than distance / speed


@mypyc_attr(acyclic=True)
class EffectFeatures:
    """A hand of effect cards, as numbers. For a hidden hand these are expected values."""

    def __init__(self) -> None:
        self.steps = 0.0  # forward
        self.leaps = 0.0
        self.deletes = 0.0
        self.stalls = 0.0  # the turns for which it can keep a rival from winning
        self.other_value = 0.0  # any other worth, in turns

    def add(self, card: Effect, copies: float) -> None:
        if card.kind == "leap":
            self.leaps += copies
        elif card.kind == "delete_save":
            self.deletes += copies
            self.other_value += copies * DELETE_VALUE
        elif card.kind == "plant_save":
            self.other_value += copies * PLANT_VALUE
        elif card.steps > 0:
            self.steps += copies * card.steps
            self.other_value += copies * FORWARD_VALUE
        else:
            self.stalls += copies * BACKWARD_VALUE * max(1.0, EXTRA_ROLLS - card.steps / MEAN_ROLL)

    def times(self, factor: float) -> EffectFeatures:
        effects = EffectFeatures()
        effects.steps = factor * self.steps
        effects.leaps = factor * self.leaps
        effects.deletes = factor * self.deletes
        effects.stalls = factor * self.stalls
        effects.other_value = factor * self.other_value
        return effects


@mypyc_attr(acyclic=True)
class RacerFeatures:
    """A racer as it is now, or as it is expected to be. Each method returns a changed copy."""

    def __init__(
        self, effects: EffectFeatures, saves: list[int], tile: float, bonus: int, reached: float
    ) -> None:
        self.effects: Final = effects
        self.saves: Final = saves
        self.tile: Final = tile
        self.bonus: Final = bonus
        self.speed: Final = MEAN_ROLL + bonus
        self.reached: Final = max(reached, tile)

    def at(self, tile: float) -> RacerFeatures:
        return RacerFeatures(self.effects, self.saves, tile, self.bonus, self.reached)

    def after_save(self) -> RacerFeatures:
        saves = sorted([*self.saves, int(self.tile)])
        return RacerFeatures(self.effects, saves, self.tile, self.bonus, self.reached)

    def ahead_by(self, turns: float) -> RacerFeatures:
        effects = self.effects.times(1.0)
        effects.other_value += turns
        return RacerFeatures(effects, self.saves, self.tile, self.bonus, self.reached)

    def after_win(self) -> RacerFeatures:
        return RacerFeatures(self.effects, self.saves, self.tile, self.bonus + 1, self.reached)

    def after_loss(self, square: int, deletes: float) -> RacerFeatures:
        """Return the racer after a battle that it lost on that square.

        The winner has `deletes` chances to delete its best save.
        """
        best = second = 0
        for save in self.saves:
            if best < save < square:
                best, second = save, best
        kept = 1 / (1 + deletes + deletes * deletes / 2)  # about exp(-deletes)
        return self.at(second + kept * (best - second))
