# compiled
"""A fight between knights that are near each other, played out for each choice of orders.

After our orders, both sides follow one script: strike the weakest enemy in reach, or else close in.
Either may break the fight off when the rest of it would be a loss, since a knight that keeps moving
cannot be struck.
"""

from __future__ import annotations

import math

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.rulers.battlefield.champion.piece_features import (
    ACROSS,
    DOWN,
    STAY,
    Field,
    Unit,
    nearest,
    span,
)
from battleboardz.rulers.battlefield.champion.weights import Weights


@mypyc_attr(acyclic=True)
class Fighter:
    """A knight, as it is in the fight that is being played out."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.x: Small = unit.x
        self.y: Small = unit.y
        self.blows = unit.blows
        self.busy = False
        self.choice = STAY
        self.merits = [0.0] * 9  # of each choice, apart from the fight
        self.loots = False  # if it stays, it strikes a peasant


def sign(number: Small) -> Small:
    return 1 if number > 0 else -1 if number < 0 else 0


def skirmishes(field: Field, weights: Weights) -> list[Skirmish]:
    """The groups of knights in which each is within reach of an enemy in the group."""
    found: list[Skirmish] = []
    seen: set[int] = set()
    for first in field.knights:
        if first.id in seen:
            continue
        seen.add(first.id)
        group = [first]
        for unit in group:
            for other in field.foes if unit.owner == field.seat else field.knights:
                if unit.gap(other) <= weights.reach and other.id not in seen:
                    seen.add(other.id)
                    group.append(other)
        if len(group) > 1:
            found.append(Skirmish(field, weights, group))
    return found


class Skirmish:
    def __init__(self, field: Field, weights: Weights, units: list[Unit]) -> None:
        self.field = field
        self.weights = weights
        self.ours = [Fighter(unit) for unit in units if unit.owner == field.seat]
        self.theirs = [Fighter(unit) for unit in units if unit.owner != field.seat]
        self.everyone = self.ours + self.theirs
        self.life, self.boldness, self.discount = weights.life, weights.boldness, weights.discount
        self.bonus: float = field.state.game.kill_bonus / field.blow
        self.work = 0

    def solve(self, effort: int) -> None:
        """Start from the best of a few plans for all, and improve it knight by knight."""
        free = [fighter for fighter in self.ours if fighter.unit.ready]
        foes = [fighter.unit for fighter in self.theirs]
        for fighter in free:
            self.appraise(fighter)
        march, charge, retreat = [self.plan(free, foes, pull) for pull in (0.0, 1.0, -1.0)]
        self.adopt(free, march)
        if self.weights.depth * len(self.ours) * len(foes) > effort:
            return
        best, most = march, -math.inf
        for plan in (march, charge, retreat, [STAY] * len(free)):
            self.adopt(free, plan)
            worth = self.play_out()
            if worth > most:
                best, most = plan, worth
        self.adopt(free, best)
        for _ in range(2):
            before = most
            for fighter in free:
                if self.work < effort:
                    most = self.improve(fighter, most)
            if most == before:
                break

    def adopt(self, free: list[Fighter], plan: list[int]) -> None:
        for index, fighter in enumerate(free):
            fighter.choice = plan[index]

    def improve(self, fighter: Fighter, most: float) -> float:
        unit, best = fighter.unit, fighter.choice
        for choice in range(9):
            x, y = unit.x + ACROSS[choice], unit.y + DOWN[choice]
            if choice != best and (choice == STAY or self.field.is_empty(x, y) or self.left(x, y)):
                fighter.choice = choice
                worth = self.play_out()
                if worth > most + 1e-9:
                    best, most = choice, worth
        fighter.choice = best
        return most

    def left(self, x: Small, y: Small) -> bool:
        """Whether one of ours is to leave that square."""
        for fighter in self.ours:
            if fighter.x == x and fighter.y == y:
                return fighter.choice != STAY
        return False

    def appraise(self, fighter: Fighter) -> None:
        """Set its merits: of a step, the way made to its goal; of staying, what it can plunder."""
        field, weights, unit = self.field, self.weights, fighter.unit
        here = span(unit.goal_x - unit.x, unit.goal_y - unit.y)
        way = field.state.step_toward(unit.piece, (unit.goal_x, unit.goal_y))
        for choice in range(1, 9):
            x, y = unit.x + ACROSS[choice], unit.y + DOWN[choice]
            gain = here - span(unit.goal_x - x, unit.goal_y - y)
            if way is not None and way[0] == x and way[1] == y:
                gain = max(gain, 1.0)
            fighter.merits[choice] = weights.stride * gain
        for victim in field.prey + field.keeps:
            if unit.gap(victim) == 1:
                fighter.loots = fighter.loots or victim.blows <= 1
                merit = weights.loot if victim.blows <= 1 else weights.ram
                fighter.merits[STAY] = max(fighter.merits[STAY], merit)

    def plan(self, free: list[Fighter], foes: list[Unit], pull: float) -> list[int]:
        """Each knight's best choice, if a step towards the nearest enemy is worth `pull`."""
        plan = []
        for fighter in free:
            unit, best, most = fighter.unit, STAY, -math.inf
            foe = nearest(unit, foes) or unit
            stands = pull >= 0 and unit.gap(foe) == 1
            for choice in range(1 if stands else 9):
                x, y = unit.x + ACROSS[choice], unit.y + DOWN[choice]
                if choice == STAY or self.field.is_empty(x, y):
                    worth = fighter.merits[choice] - pull * span(foe.x - x, foe.y - y)
                    if worth > most:
                        best, most = choice, worth
            plan.append(best)
            self.step(fighter, best)
        self.restore()
        return plan

    # Playing a fight out

    def play_out(self) -> float:
        """What our choices are worth, in blows."""
        worth = dealt = 0.0
        for fighter in self.ours:
            fighter.busy = fighter.choice == STAY
            if fighter.busy and fighter.unit.ready:
                worth += fighter.merits[STAY]
                if not fighter.loots:
                    dealt += self.strike(fighter, self.theirs)
        for _ in range(2):  # twice, since one may step to where another stood
            for fighter in self.ours:
                if not fighter.busy and self.step(fighter, fighter.choice):
                    fighter.busy = True
                    worth += fighter.merits[fighter.choice]
        worth += self.boldness * dealt - self.fight_on(self.weights.depth, False)
        self.restore()
        return worth

    def fight_on(self, turns: int, ours: bool) -> float:
        """What the rest is worth to the side that is to move. If it would lose, it mostly flees."""
        side, enemies = (self.ours, self.theirs) if ours else (self.theirs, self.ours)
        worth = self.strike_all(side, enemies) * (self.boldness if ours else 1.0)
        if turns > 1:
            for fighter in side:
                if not fighter.busy:
                    self.close_in(fighter, enemies)
            worth -= self.discount * self.fight_on(turns - 1, not ours)
        return worth if worth > 0 else worth * (self.weights.caught if ours else self.weights.catch)

    def strike_all(self, side: list[Fighter], enemies: list[Fighter]) -> float:
        self.work += len(side) * len(enemies)
        dealt = 0.0
        for fighter in side:
            harm = self.strike(fighter, enemies) if fighter.blows > 0 else 0.0
            fighter.busy = harm > 0 or fighter.blows <= 0
            dealt += harm
        return dealt

    def strike(self, fighter: Fighter, enemies: list[Fighter]) -> float:
        target: Fighter | None = None
        for other in enemies:
            near = -1 <= other.x - fighter.x <= 1 and -1 <= other.y - fighter.y <= 1
            if near and other.blows > 0 and (target is None or other.blows < target.blows):
                target = other
        if target is None:
            return 0.0
        harm = min(target.blows, 1.0)
        target.blows -= 1.0
        if target.blows > 0:
            return harm
        self.field.mark(target.x, target.y, False)
        fighter.blows += self.bonus
        return harm + self.life + self.bonus

    def close_in(self, fighter: Fighter, enemies: list[Fighter]) -> None:
        dx: Small = 0
        dy: Small = 0
        least: Small = 1 << 30
        for other in enemies:
            across, down = other.x - fighter.x, other.y - fighter.y
            if other.blows > 0 and across * across + down * down < least:
                dx, dy, least = across, down, across * across + down * down
        # Straight at the nearest enemy, or else a turn to either hand.
        x, y = sign(dx), sign(dy)
        hand: Small = 1 if x * dy - y * dx >= 0 else -1
        if self.shift(fighter, x, y):
            return
        if not self.shift(fighter, sign(x - hand * y), sign(y + hand * x)):
            self.shift(fighter, sign(x + hand * y), sign(y - hand * x))

    def step(self, fighter: Fighter, choice: int) -> bool:
        return self.shift(fighter, ACROSS[choice], DOWN[choice])

    def shift(self, fighter: Fighter, dx: Small, dy: Small) -> bool:
        x, y = fighter.x + dx, fighter.y + dy
        if not self.field.is_empty(x, y):
            return False
        self.field.mark(fighter.x, fighter.y, False)
        self.field.mark(x, y, True)
        fighter.x, fighter.y = x, y
        return True

    def restore(self) -> None:
        for fighter in self.everyone:
            self.field.mark(fighter.x, fighter.y, False)
        for fighter in self.everyone:
            fighter.x, fighter.y, fighter.blows = fighter.unit.x, fighter.unit.y, fighter.unit.blows
            self.field.mark(fighter.x, fighter.y, True)
