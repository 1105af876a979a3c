# compiled
"""The search of a fight between knights: it is played out for each choice of orders.

After our orders, both sides follow one script: strike the weakest enemy in reach, or else close in.
Either may break the fight off when the rest of it would be a loss, since a knight that keeps moving
cannot be struck.
"""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.rulers.battlefield.champion.piece_features import (
    STAY,
    STEP_X,
    STEP_Y,
    PlanningBoard,
    UnitFeatures,
    chase_distance,
    nearest,
)
from battleboardz.rulers.battlefield.champion.weights import BattlefieldWeights

PULLS: Final = [0.0, 1.0, -1.0]  # towards the enemy: to march on, to charge, and to retreat


@mypyc_attr(acyclic=True)
class FightingKnight:
    """A knight's place and strength in the fight that is being played out."""

    def __init__(self, unit: UnitFeatures) -> None:
        self.unit = unit
        self.x: Small = unit.x
        self.y: Small = unit.y
        self.blows_left = unit.blows_left
        self.busy = False
        self.choice = STAY
        self.merits = [0.0] * 9  # of each choice, apart from the fight
        self.kills_victim = False  # if it stays, it kills a peasant or takes a castle


def sign(number: Small) -> Small:
    return 1 if number > 0 else -1 if number < 0 else 0


def find_fights(board: PlanningBoard, weights: BattlefieldWeights) -> list[FightSearch]:
    """Return a search for each group of knights in which each is near an enemy of the group."""
    found: list[FightSearch] = []
    seen: set[int] = set()
    for first in board.knights:
        if first.id in seen:
            continue
        seen.add(first.id)
        group = [first]
        for unit in group:
            for other in board.enemy_knights if unit.owner == board.seat else board.knights:
                if unit.distance(other) <= weights.fight_distance and other.id not in seen:
                    seen.add(other.id)
                    group.append(other)
        if len(group) > 1:
            found.append(FightSearch(board, weights, group))
    return found


class FightSearch:
    """Chooses a step for each of our knights in one fight, by hill climbing."""

    def __init__(
        self, board: PlanningBoard, weights: BattlefieldWeights, units: list[UnitFeatures]
    ) -> None:
        self.board = board
        self.weights = weights
        self.ours = [FightingKnight(unit) for unit in units if unit.owner == board.seat]
        self.theirs = [FightingKnight(unit) for unit in units if unit.owner != board.seat]
        self.everyone = self.ours + self.theirs
        self.knight_value, self.dealt_value = weights.knight_value, weights.dealt_value
        self.discount = weights.discount
        self.kill_bonus: float = board.state.game.kill_bonus / board.mean_damage
        self.work = 0

    def solve(self, effort: int) -> None:
        """Start from the best of a few plans for all, and improve it knight by knight."""
        free = [fighter for fighter in self.ours if fighter.unit.ready]
        enemies = [fighter.unit for fighter in self.theirs]
        for fighter in free:
            self.rate_choices(fighter)
        march, charge, retreat = [self.greedy_plan(free, enemies, p) for p in PULLS]
        self.adopt(free, march)
        if self.weights.depth * len(self.ours) * len(enemies) > effort:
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

    def adopt(self, free: list[FightingKnight], plan: list[int]) -> None:
        for index, fighter in enumerate(free):
            fighter.choice = plan[index]

    def improve(self, fighter: FightingKnight, most: float) -> float:
        """Give the knight its best choice, the others keeping theirs, and return the value."""
        unit, best = fighter.unit, fighter.choice
        for choice in range(9):
            x, y = unit.x + STEP_X[choice], unit.y + STEP_Y[choice]
            is_open = choice == STAY or self.board.is_empty(x, y) or self.is_vacated(x, y)
            if choice != best and is_open:
                fighter.choice = choice
                worth = self.play_out()
                if worth > most + 1e-9:
                    best, most = choice, worth
        fighter.choice = best
        return most

    def is_vacated(self, x: Small, y: Small) -> bool:
        """Return whether one of our knights is to leave that square."""
        for fighter in self.ours:
            if fighter.x == x and fighter.y == y:
                return fighter.choice != STAY
        return False

    def rate_choices(self, fighter: FightingKnight) -> None:
        """Set the knight's merits: a step's is its progress, and staying's is what it strikes."""
        board, weights, unit = self.board, self.weights, fighter.unit
        here = chase_distance(unit.goal_x - unit.x, unit.goal_y - unit.y)
        way = board.state.step_toward(unit.piece, (unit.goal_x, unit.goal_y))
        for choice in range(1, 9):
            x, y = unit.x + STEP_X[choice], unit.y + STEP_Y[choice]
            gain = here - chase_distance(unit.goal_x - x, unit.goal_y - y)
            if way is not None and way[0] == x and way[1] == y:
                gain = max(gain, 1.0)
            fighter.merits[choice] = weights.step_value * gain
        for victim in board.enemy_unarmed + board.enemy_castles:
            if unit.distance(victim) == 1:
                dies = victim.blows_left <= 1
                fighter.kills_victim = fighter.kills_victim or dies
                merit = weights.peasant_value if dies else weights.castle_blow_value
                fighter.merits[STAY] = max(fighter.merits[STAY], merit)

    def greedy_plan(
        self, free: list[FightingKnight], enemies: list[UnitFeatures], pull: float
    ) -> list[int]:
        """Return each knight's best choice, if a step towards the nearest enemy is worth `pull`."""
        plan = []
        for fighter in free:
            unit, best, most = fighter.unit, STAY, -math.inf
            enemy = nearest(unit, enemies) or unit
            stands = pull >= 0 and unit.distance(enemy) == 1
            for choice in range(1 if stands else 9):
                x, y = unit.x + STEP_X[choice], unit.y + STEP_Y[choice]
                if choice == STAY or self.board.is_empty(x, y):
                    worth = fighter.merits[choice] - pull * chase_distance(enemy.x - x, enemy.y - y)
                    if worth > most:
                        best, most = choice, worth
            plan.append(best)
            self.step(fighter, best)
        self.restore()
        return plan

    # Playing a fight out

    def play_out(self) -> float:
        """Return what our knights' choices are worth, in blows."""
        worth = dealt = 0.0
        for fighter in self.ours:
            fighter.busy = fighter.choice == STAY
            if fighter.busy and fighter.unit.ready:
                worth += fighter.merits[STAY]
                if not fighter.kills_victim:
                    dealt += self.strike(fighter, self.theirs)
        for _ in range(2):  # twice, since one may step to where another stood
            for fighter in self.ours:
                if not fighter.busy and self.step(fighter, fighter.choice):
                    fighter.busy = True
                    worth += fighter.merits[fighter.choice]
        worth += self.dealt_value * dealt - self.value_of_rest(self.weights.depth, False)
        self.restore()
        return worth

    def value_of_rest(self, turns: int, ours: bool) -> float:
        """Return what the rest of the fight is worth to the side to move, which can flee a loss."""
        side, enemies = (self.ours, self.theirs) if ours else (self.theirs, self.ours)
        worth = self.strike_all(side, enemies) * (self.dealt_value if ours else 1.0)
        if turns > 1:
            for fighter in side:
                if not fighter.busy:
                    self.close_in(fighter, enemies)
            worth -= self.discount * self.value_of_rest(turns - 1, not ours)
        if worth > 0:
            return worth
        return worth * (self.weights.own_loss_share if ours else self.weights.enemy_loss_share)

    def strike_all(self, side: list[FightingKnight], enemies: list[FightingKnight]) -> float:
        """Let each knight of the side strike if it can, and return the harm done."""
        self.work += len(side) * len(enemies)
        dealt = 0.0
        for fighter in side:
            harm = self.strike(fighter, enemies) if fighter.blows_left > 0 else 0.0
            fighter.busy = harm > 0 or fighter.blows_left <= 0
            dealt += harm
        return dealt

    def strike(self, fighter: FightingKnight, enemies: list[FightingKnight]) -> float:
        """Strike the weakest enemy in reach, and return the harm done, in blows."""
        target: FightingKnight | None = None
        for other in enemies:
            near = -1 <= other.x - fighter.x <= 1 and -1 <= other.y - fighter.y <= 1
            left = other.blows_left
            if near and left > 0 and (target is None or left < target.blows_left):
                target = other
        if target is None:
            return 0.0
        harm = min(target.blows_left, 1.0)
        target.blows_left -= 1.0
        if target.blows_left > 0:
            return harm
        self.board.set_taken(target.x, target.y, False)
        fighter.blows_left += self.kill_bonus
        return harm + self.knight_value + self.kill_bonus

    def close_in(self, fighter: FightingKnight, enemies: list[FightingKnight]) -> None:
        """Step towards the nearest enemy."""
        dx: Small = 0
        dy: Small = 0
        least: Small = 1 << 30
        for other in enemies:
            across, down = other.x - fighter.x, other.y - fighter.y
            if other.blows_left > 0 and across * across + down * down < least:
                dx, dy, least = across, down, across * across + down * down
        # Straight at the nearest enemy, or else a turn to either side.
        x, y = sign(dx), sign(dy)
        side: Small = 1 if x * dy - y * dx >= 0 else -1
        if self.shift(fighter, x, y):
            return
        if not self.shift(fighter, sign(x - side * y), sign(y + side * x)):
            self.shift(fighter, sign(x + side * y), sign(y - side * x))

    def step(self, fighter: FightingKnight, choice: int) -> bool:
        return self.shift(fighter, STEP_X[choice], STEP_Y[choice])

    def shift(self, fighter: FightingKnight, dx: Small, dy: Small) -> bool:
        x, y = fighter.x + dx, fighter.y + dy
        if not self.board.is_empty(x, y):
            return False
        self.board.set_taken(fighter.x, fighter.y, False)
        self.board.set_taken(x, y, True)
        fighter.x, fighter.y = x, y
        return True

    def restore(self) -> None:
        """Put every knight back as it was before the fight was played out."""
        for fighter in self.everyone:
            self.board.set_taken(fighter.x, fighter.y, False)
        for fighter in self.everyone:
            unit = fighter.unit
            fighter.x, fighter.y, fighter.blows_left = unit.x, unit.y, unit.blows_left
            self.board.set_taken(fighter.x, fighter.y, True)
