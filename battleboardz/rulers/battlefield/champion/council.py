# compiled
"""A turn's orders: the blows one at a time, so as to see each roll, and then the moves."""

from __future__ import annotations

from battleboardz.games.battlefield import Action, Attack, Produce, State

from .campaign import Campaign
from .farming import Farm
from .field import ACROSS, DOWN, STAY, Field, Unit, nearest, steps
from .skirmish import skirmishes
from .weights import Weights


class Council:
    def __init__(self, weights: Weights, effort: int) -> None:
        self.weights = weights
        self.effort = effort
        self.turn = 0
        self.rolled = False  # blows were struck since the first plan of this turn
        self.replanned = False
        self.strikers: set[int] = set()
        self.orders: list[Action] = []
        self.aims: dict[int, int] = {}
        self.seen: dict[int, tuple[int, int]] = {}  # where the enemy's knights stood a round ago
        self.eager: set[int] = set()

    def decide(self, state: State) -> Action | list[Action]:
        if state.turn != self.turn:
            self.turn, self.rolled, self.replanned = state.turn, False, False
            self.plan(state.copy(), True)
        blow = self.next_blow(state)
        if blow is None and self.rolled and not self.replanned:
            self.replanned = True
            self.plan(state.copy(), False)
            blow = self.next_blow(state)
        if blow is None:
            return self.orders
        self.rolled = self.rolled or blow.target.kind == "knight"
        return blow

    def plan(self, state: State, first: bool) -> None:
        field = Field(state)
        if first:
            self.watch(field)
        for foe in field.foes:
            foe.eager = foe.id in self.eager
        campaign = Campaign(field, self.weights, self.aims)
        campaign.plan()
        self.aims = campaign.aims
        Farm(field, self.weights).work()
        self.fight(field)
        self.march(field)
        self.strikers = {knight.id for knight in field.knights if not state.has_acted(knight.piece)}
        self.orders = list(field.moves)
        knights = campaign.wants_knights()
        for castle in state.castles:
            if (castle.produces == "knight") != knights:
                self.orders.append(Produce(castle, "knight" if knights else "peasant"))

    def watch(self, field: Field) -> None:
        """Note which of the enemy's knights have just come nearer to ours."""
        self.eager = set()
        for foe in field.foes:
            knight = nearest(foe, field.knights)
            if knight is not None and foe.id in self.seen:
                x, y = self.seen[foe.id]
                if knight.gap(foe) < steps(knight.x - x, knight.y - y):
                    self.eager.add(foe.id)
        self.seen = {foe.id: foe.piece.pos for foe in field.foes}

    def fight(self, field: Field) -> None:
        fights = skirmishes(field, self.weights)
        for fight in fights:
            fight.solve(self.effort // (2 * len(fights)))
            for _ in range(2):
                for fighter in fight.ours:
                    unit, choice = fighter.unit, fighter.choice
                    if unit.ready and choice != STAY:
                        field.move(unit, unit.x + ACROSS[choice], unit.y + DOWN[choice])
            for fighter in fight.ours:
                fighter.unit.ready = False

    def march(self, field: Field) -> None:
        """The knights that are in no fight. One that has a peasant in reach stays to strike."""
        doomed: list[Unit] = []
        for knight in field.knights:
            if not knight.ready:
                continue
            victims = [p for p in field.prey if knight.gap(p) == 1 and p not in doomed]
            if victims:
                doomed += [victim for victim in victims[:1] if victim.blows <= 1]
                continue
            to = field.state.step_toward(knight.piece, (knight.goal_x, knight.goal_y))
            if to is not None:
                field.move(knight, to[0], to[1])

    def next_blow(self, state: State) -> Attack | None:
        """At a target that can be felled, the weakest first, by the knight with fewest others."""
        attacks = [a for a in state.legal_actions(Attack) if a.piece.id in self.strikers]
        if not attacks:
            return None
        blow: float = (state.game.min_damage + state.game.max_damage) / 2
        ids = [attack.piece.id for attack in attacks] + [attack.target.id for attack in attacks]
        best, least = attacks[0], (True, 1 << 60, 0)
        for attack in attacks:
            strength = attack.target.strength
            stands = strength >= blow * ids.count(attack.target.id)
            key = (stands, strength, ids.count(attack.piece.id))
            if key < least:
                best, least = attack, key
        return best
