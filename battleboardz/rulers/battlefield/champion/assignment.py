# compiled
"""Where each knight is needed: at a castle in danger, at a siege, or on the hunt."""

from __future__ import annotations

from typing import Final

from battleboardz.rulers.battlefield.champion.piece_features import (
    Field,
    Unit,
    by_gap,
    force_near,
    force_of,
    nearest,
)
from battleboardz.rulers.battlefield.champion.weights import Weights

SIDES: Final = 8  # the knights that can strike at one castle
EVERYWHERE: Final = 1 << 20
SALLY: Final = 4  # guards go for an enemy this near to their castle


class Campaign:
    """`aims` holds the id of each knight's last target, so that it does not dither between two."""

    def __init__(self, field: Field, weights: Weights, aims: dict[int, int]) -> None:
        self.field = field
        self.weights = weights
        self.last_aims = aims
        self.aims: dict[int, int] = {}
        self.free = field.knights.copy()
        seats = range(field.state.players)
        self.armies = [[foe for foe in field.foes if foe.owner == seat] for seat in seats]

    def plan(self) -> None:
        self.defend(self.weights.alarm)
        self.besiege()
        self.defend(EVERYWHERE)
        self.hunt()
        self.fall_back()

    def wants_knights(self) -> bool:
        field, weights = self.field, self.weights
        if len(field.peasants) < weights.few:
            return False
        if not field.state.game.worth["square"] and len(field.peasants) >= weights.enough:
            return True
        rival = max([force_of(army) for army in self.armies])
        return force_of(field.knights) < weights.army * rival or len(field.knights) < 2

    def send(self, knight: Unit, target: Unit) -> None:
        knight.head_for(target.x, target.y)
        self.aims[knight.id] = target.id
        self.free = [other for other in self.free if other is not knight]

    def defend(self, horizon: int) -> None:
        """Match each enemy with guards, and call home those that it could otherwise outrun."""
        field, weights = self.field, self.weights
        for castle in field.castles:
            posted = [k for k in field.knights if self.aims.get(k.id) in (None, castle.id)]
            guards = by_gap(castle, posted)
            for army in self.armies:
                foes = by_gap(castle, army)
                lack, index = 0.0, 0
                for foe in foes:
                    if castle.gap(foe) > horizon:
                        break
                    lack += foe.force * weights.guard
                    while lack > 0 and index < len(guards):
                        guard = guards[index]
                        lack, index = lack - guard.force, index + 1
                        pressed = castle.gap(foe) <= weights.alarm
                        if pressed or castle.gap(guard) >= castle.gap(foe) + weights.slack:
                            self.post(guard, castle, foes[0])

    def post(self, guard: Unit, castle: Unit, foe: Unit) -> None:
        """Between the castle and the enemy."""
        if guard.id not in self.aims:
            self.send(guard, castle)
            gap = castle.gap(foe)
            share = 1.0 if gap <= SALLY else 2.0 / float(gap)
            x, y = float(foe.x - castle.x) * share, float(foe.y - castle.y) * share
            guard.head_for(castle.x + round(x), castle.y + round(y))

    def besiege(self) -> None:
        """Storm each castle for which there is force enough, the soonest taken first."""
        keeps = self.field.keeps.copy()
        while self.free and keeps:
            chosen, party, soonest = keeps[0], self.free[:0], float(EVERYWHERE)
            for keep in keeps:
                knights, turns = self.muster(keep)
                if knights and turns < soonest:
                    chosen, party, soonest = keep, knights, turns
            if not party:
                return
            for knight in party:
                self.send(knight, chosen)
            keeps = [keep for keep in keeps if keep is not chosen]

    def muster(self, keep: Unit) -> tuple[list[Unit], float]:
        """The knights that it takes, or none if there are too few; and the turns that it takes."""
        field, weights = self.field, self.weights
        knights = by_gap(keep, self.free)
        begun = self.last_aims.get(knights[0].id) == keep.id
        margin = weights.margin * (weights.resolve if begun else 1.0)
        rounds_left: int = field.state.game.rounds - field.state.turn
        garrison = self.armies[keep.owner]
        onlookers = force_near(keep, SALLY, field.foes) - force_near(keep, SALLY, garrison)
        force, march, count, turns = 0.0, 0.0, 0, 0.0
        for index, knight in enumerate(knights):
            force += knight.force
            march += float(keep.gap(knight))
            arrival, siege = march / (index + 1), keep.blows / min(index + 1, SIDES)
            defence = onlookers + force_near(keep, int(arrival), garrison)
            if force >= margin * defence and arrival + siege <= rounds_left + 1:
                count, turns = index + 1, arrival + siege
                if count >= SIDES and force >= weights.ample * margin * defence:
                    break
        return knights[:count], turns

    def hunt(self) -> None:
        """Each knight takes the prey that is least trouble. It takes two to hunt a knight."""
        field, weights = self.field, self.weights
        if not self.free:
            return
        quarry = field.prey + field.foes or field.keeps
        usual = force_of(field.knights) / len(field.knights)
        costs = [self.trouble(prey, usual) for prey in quarry]
        for knight in self.free:
            best, least = -1, float(EVERYWHERE)
            habit = self.last_aims.get(knight.id, -1)
            for index, prey in enumerate(quarry):
                cost = float(knight.gap(prey)) + costs[index]
                if prey.armed:
                    cost += weights.frail * (prey.force - knight.force)
                cost += weights.crowd * max(prey.hunters - int(prey.armed), 0)
                if prey.id == habit:
                    cost -= weights.habit
                if cost < least:
                    best, least = index, cost
            if best >= 0:
                quarry[best].hunters += 1
                self.send(knight, quarry[best])

    def trouble(self, prey: Unit, usual: float) -> float:
        """What it takes to catch the prey, in steps, beyond the way to it."""
        field, weights = self.field, self.weights
        escort = force_near(prey, 3, field.foes) - (prey.force if prey.armed else 0.0)
        room = min(min(prey.x, field.width - 1 - prey.x), min(prey.y, field.height - 1 - prey.y))
        cost = weights.shy * escort / usual + weights.room * float(room)
        if prey.armed:
            cost -= weights.duel + (weights.rescue if force_near(prey, 4, field.peasants) else 0.0)
        return cost

    def fall_back(self) -> None:
        """A knight that is outnumbered where it stands makes for the rest of the army."""
        field, weights = self.field, self.weights
        reach = weights.reach
        for knight in field.knights:
            threat = force_near(knight, reach, field.foes)
            if threat and threat > weights.nerve * force_near(knight, reach, field.knights):
                friends = [other for other in field.knights if knight.gap(other) > reach]
                friend = nearest(knight, friends)
                if friend is not None:
                    knight.head_for(friend.x, friend.y)
