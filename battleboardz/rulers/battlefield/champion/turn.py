# compiled
"""A turn's orders: the blows one at a time, so as to see each roll, and then the moves."""

from __future__ import annotations

from battleboardz.games.battlefield import Action, Attack, Produce, State
from battleboardz.rulers.battlefield.champion.assignment import Campaign
from battleboardz.rulers.battlefield.champion.piece_features import ACROSS, DOWN, STAY, Field, Unit
from battleboardz.rulers.battlefield.champion.search import skirmishes
from battleboardz.rulers.battlefield.champion.unit_step import Farm
from battleboardz.rulers.battlefield.champion.weights import Weights


class Council:
    def __init__(self, weights: Weights, effort: int) -> None:
        self.weights = weights
        self.effort = effort
        self.turn = 0  # the round whose plan is being carried out
        self.rolled = False  # a knight was struck since that plan, which may call for another
        self.replanned = False
        self.strikers: set[int] = set()
        self.orders: list[Action] = []
        self.aims: dict[int, int] = {}

    def decide(self, state: State) -> Action | list[Action]:
        if state.turn != self.turn:
            self.turn, self.rolled, self.replanned = state.turn, False, False
            self.plan(state.copy())
        blow = self.next_blow(state)
        if blow is None and self.rolled and not self.replanned:
            self.replanned = True
            self.plan(state.copy())
            blow = self.next_blow(state)
        if blow is None:
            self.turn = 0
            return self.orders
        self.rolled = self.rolled or blow.target.kind == "knight"
        return blow

    def plan(self, state: State) -> None:
        field = Field(state)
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
            if (castle.produces == "knight") != knights and not state.has_acted(castle):
                self.orders.append(Produce(castle, "knight" if knights else "peasant"))

    def fight(self, field: Field) -> None:
        fights = skirmishes(field, self.weights)
        for fight in fights:
            fight.solve(self.effort // (2 * len(fights)))
            for _ in range(2):  # as in the skirmish's own trials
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
