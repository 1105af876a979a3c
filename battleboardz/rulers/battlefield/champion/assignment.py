# compiled
"""Where each knight is needed: at a castle in danger, at a siege, or on the hunt."""

from __future__ import annotations

from typing import Final

from battleboardz.rulers.battlefield.champion.piece_features import (
    PlanningBoard,
    UnitFeatures,
    by_distance,
    force_near,
    force_of,
    nearest,
)
from battleboardz.rulers.battlefield.champion.weights import BattlefieldWeights

MOST_BESIEGERS: Final = 8  # the knights that can strike at one castle
UNLIMITED: Final = 1 << 20
SORTIE_DISTANCE: Final = 4  # guards go for an enemy this near to their castle


class KnightAssignment:
    """Gives each knight a goal for this turn.

    `targets` holds the id of each knight's last target, so that it does not dither between two.
    """

    def __init__(
        self, board: PlanningBoard, weights: BattlefieldWeights, targets: dict[int, int]
    ) -> None:
        self.board = board
        self.weights = weights
        self.last_targets = targets
        self.targets: dict[int, int] = {}
        self.free = board.knights.copy()
        seats = range(board.state.players)
        self.armies = [[one for one in board.enemy_knights if one.owner == seat] for seat in seats]

    def plan(self) -> None:
        self.defend(self.weights.alarm_distance)
        self.besiege()
        self.defend(UNLIMITED)
        self.hunt()
        self.fall_back()

    def wants_knights(self) -> bool:
        """Return whether the castles should make knights, and not peasants."""
        board, weights = self.board, self.weights
        if len(board.peasants) < weights.fewest_peasants:
            return False
        if not board.state.game.worth["square"] and len(board.peasants) >= weights.most_peasants:
            return True
        rival = max([force_of(army) for army in self.armies])
        return force_of(board.knights) < weights.army_ratio * rival or len(board.knights) < 2

    def send(self, knight: UnitFeatures, target: UnitFeatures) -> None:
        knight.head_for(target.x, target.y)
        self.targets[knight.id] = target.id
        self.free = [other for other in self.free if other is not knight]

    def defend(self, horizon: int) -> None:
        """Match each enemy within `horizon` with guards, and recall those that it could outrun."""
        board, weights = self.board, self.weights
        for castle in board.castles:
            posted = [k for k in board.knights if self.targets.get(k.id) in (None, castle.id)]
            guards = by_distance(castle, posted)
            for army in self.armies:
                enemies = by_distance(castle, army)
                shortfall, index = 0.0, 0
                for enemy in enemies:
                    if castle.distance(enemy) > horizon:
                        break
                    shortfall += enemy.force * weights.guard_ratio
                    while shortfall > 0 and index < len(guards):
                        guard = guards[index]
                        shortfall, index = shortfall - guard.force, index + 1
                        is_urgent = castle.distance(enemy) <= weights.alarm_distance
                        delay = castle.distance(guard) - castle.distance(enemy)
                        if is_urgent or delay >= weights.guard_delay:
                            self.place_guard(guard, castle, enemies[0])

    def place_guard(self, guard: UnitFeatures, castle: UnitFeatures, enemy: UnitFeatures) -> None:
        """Send the guard to a square between the castle and the enemy."""
        if guard.id not in self.targets:
            self.send(guard, castle)
            distance = castle.distance(enemy)
            share = 1.0 if distance <= SORTIE_DISTANCE else 2.0 / float(distance)
            x, y = float(enemy.x - castle.x) * share, float(enemy.y - castle.y) * share
            guard.head_for(castle.x + round(x), castle.y + round(y))

    def besiege(self) -> None:
        """Storm each castle for which there is force enough, the soonest taken first."""
        enemy_castles = self.board.enemy_castles.copy()
        while self.free and enemy_castles:
            chosen, party, soonest = enemy_castles[0], self.free[:0], float(UNLIMITED)
            for castle in enemy_castles:
                knights, turns = self.siege_party(castle)
                if knights and turns < soonest:
                    chosen, party, soonest = castle, knights, turns
            if not party:
                return
            for knight in party:
                self.send(knight, chosen)
            enemy_castles = [castle for castle in enemy_castles if castle is not chosen]

    def siege_party(self, castle: UnitFeatures) -> tuple[list[UnitFeatures], float]:
        """Return the knights and the turns that a siege needs, or no knights if too few."""
        board, weights = self.board, self.weights
        knights = by_distance(castle, self.free)
        begun = self.last_targets.get(knights[0].id) == castle.id
        margin = weights.siege_ratio * (weights.siege_keep_share if begun else 1.0)
        rounds_left: int = board.state.game.rounds - board.state.turn
        garrison = self.armies[castle.owner]
        third_parties = force_near(castle, SORTIE_DISTANCE, board.enemy_knights)
        third_parties -= force_near(castle, SORTIE_DISTANCE, garrison)
        force, march, count, turns = 0.0, 0.0, 0, 0.0
        for index, knight in enumerate(knights):
            force += knight.force
            march += float(castle.distance(knight))
            arrival = march / (index + 1)
            siege = castle.blows_left / min(index + 1, MOST_BESIEGERS)
            defence = third_parties + force_near(castle, int(arrival), garrison)
            if force >= margin * defence and arrival + siege <= rounds_left + 1:
                count, turns = index + 1, arrival + siege
                if count >= MOST_BESIEGERS and force >= weights.siege_surplus * margin * defence:
                    break
        return knights[:count], turns

    def hunt(self) -> None:
        """Send each free knight after the cheapest victim. It takes two to hunt a knight."""
        board, weights = self.board, self.weights
        if not self.free:
            return
        victims = board.enemy_unarmed + board.enemy_knights or board.enemy_castles
        mean_force = force_of(board.knights) / len(board.knights)
        costs = [self.hunting_cost(victim, mean_force) for victim in victims]
        for knight in self.free:
            best, least = -1, float(UNLIMITED)
            last_target = self.last_targets.get(knight.id, -1)
            for index, victim in enumerate(victims):
                cost = float(knight.distance(victim)) + costs[index]
                if victim.armed:
                    cost += weights.weakness_cost * (victim.force - knight.force)
                cost += weights.hunter_cost * max(victim.hunters - int(victim.armed), 0)
                if victim.id == last_target:
                    cost -= weights.same_target_bonus
                if cost < least:
                    best, least = index, cost
            if best >= 0:
                victims[best].hunters += 1
                self.send(knight, victims[best])

    def hunting_cost(self, victim: UnitFeatures, mean_force: float) -> float:
        """Return what it takes to catch the victim, in steps, beyond the way to it."""
        board, weights = self.board, self.weights
        own_force = victim.force if victim.armed else 0.0
        escort = force_near(victim, 3, board.enemy_knights) - own_force
        x, y = victim.x, victim.y
        edge_distance = min(min(x, board.width - 1 - x), min(y, board.height - 1 - y))
        cost = weights.escort_cost * escort / mean_force + weights.edge_cost * float(edge_distance)
        if victim.armed:
            rescue = weights.rescue_bonus if force_near(victim, 4, board.peasants) else 0.0
            cost -= weights.knight_bonus + rescue
        return cost

    def fall_back(self) -> None:
        """Send each knight that is outnumbered where it stands towards the rest of the army."""
        board, weights = self.board, self.weights
        reach = weights.fight_distance
        for knight in board.knights:
            threat = force_near(knight, reach, board.enemy_knights)
            if threat and threat > weights.retreat_ratio * force_near(knight, reach, board.knights):
                friends = [other for other in board.knights if knight.distance(other) > reach]
                friend = nearest(knight, friends)
                if friend is not None:
                    knight.head_for(friend.x, friend.y)
