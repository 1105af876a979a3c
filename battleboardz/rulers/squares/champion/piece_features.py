# compiled
"""Racers as Champion reckons with them: on tiles that need not be whole, with cards as numbers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.squares import Effect

MEAN_ROLL: Final = 3.5
OVERSHOOT: Final = 0.47  # a distance takes this many more rolls than distance / speed

# What a card is worth while it is kept, in turns. A backward card that pulls a rival off the end
# costs it a whole turn, which is far more than the tile that it is worth anywhere else.
BACKWARD: Final = 1.25
FORWARD: Final = 0.06  # beyond its steps, since it can be saved for the best moment
DELETE: Final = 0.18
PLANT: Final = 0.05


@mypyc_attr(acyclic=True)
class Kit:
    """A hand of effect cards. For a hidden hand these are expected values."""

    def __init__(self) -> None:
        self.steps = 0.0  # forward
        self.leaps = 0.0
        self.deletes = 0.0
        self.stalls = 0.0  # the turns for which it can keep a rival from winning
        self.spare = 0.0  # any other worth, in turns

    def add(self, card: Effect, copies: float) -> None:
        if card.kind == "leap":
            self.leaps += copies
        elif card.kind == "delete_save":
            self.deletes += copies
            self.spare += copies * DELETE
        elif card.kind == "plant_save":
            self.spare += copies * PLANT
        elif card.steps > 0:
            self.steps += copies * card.steps
            self.spare += copies * FORWARD
        else:
            self.stalls += copies * BACKWARD * max(1.0, OVERSHOOT - card.steps / MEAN_ROLL)

    def times(self, factor: float) -> Kit:
        kit = Kit()
        kit.steps = factor * self.steps
        kit.leaps = factor * self.leaps
        kit.deletes = factor * self.deletes
        kit.stalls = factor * self.stalls
        kit.spare = factor * self.spare
        return kit


@mypyc_attr(acyclic=True)
class Runner:
    """A racer, now or as it is expected to be."""

    def __init__(self, kit: Kit, saves: list[int], tile: float, bonus: int, reached: float) -> None:
        self.kit: Final = kit
        self.saves: Final = saves
        self.tile: Final = tile
        self.bonus: Final = bonus
        self.speed: Final = MEAN_ROLL + bonus
        self.reached: Final = max(reached, tile)

    def at(self, tile: float) -> Runner:
        return Runner(self.kit, self.saves, tile, self.bonus, self.reached)

    def saved(self) -> Runner:
        saves = sorted([*self.saves, int(self.tile)])
        return Runner(self.kit, saves, self.tile, self.bonus, self.reached)

    def gaining(self, turns: float) -> Runner:
        kit = self.kit.times(1.0)
        kit.spare += turns
        return Runner(kit, self.saves, self.tile, self.bonus, self.reached)

    def winning(self) -> Runner:
        return Runner(self.kit, self.saves, self.tile, self.bonus + 1, self.reached)

    def beaten(self, square: int, deletes: float) -> Runner:
        """After a battle lost there, to a rival with that many chances to delete its best save."""
        best = second = 0
        for save in self.saves:
            if best < save < square:
                best, second = save, best
        kept = 1 / (1 + deletes + deletes * deletes / 2)  # about exp(-deletes)
        return self.at(second + kept * (best - second))
