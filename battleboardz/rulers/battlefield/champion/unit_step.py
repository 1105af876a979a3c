# compiled
"""The peasants: each takes the step that best weighs new land against the enemy's knights."""

from __future__ import annotations

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.rulers.battlefield.champion.piece_features import (
    ACROSS,
    DOWN,
    STAY,
    Field,
    Unit,
    nearest,
    span,
    steps,
)
from battleboardz.rulers.battlefield.champion.weights import Weights

NOBODY: Final = 255  # the land's -1, as a byte
DEATH: Final = 1000.0
IDLE: Final = 0.1
FAR: Final = 999.0


class Farm:
    def __init__(self, field: Field, weights: Weights) -> None:
        self.field = field
        self.weights = weights
        self.land = bytearray(field.state.land.tobytes())
        self.ways: Any = None

    def work(self) -> None:
        field = self.field
        for peasant in field.peasants:
            choice = self.best_step(peasant) if peasant.ready else STAY
            x, y = peasant.x + ACROSS[choice], peasant.y + DOWN[choice]
            if choice != STAY and field.move(peasant, x, y):
                self.land[x * field.height + y] = field.seat

    def best_step(self, peasant: Unit) -> int:
        field, weights = self.field, self.weights
        wary = weights.wary
        threats = [foe for foe in field.foes if peasant.gap(foe) <= wary]
        chaser = nearest(peasant, threats)
        refuge = None if chaser is None else nearest(peasant, field.knights)
        pull = 0.0 if chaser is None else weights.refuge / float(peasant.gap(chaser))
        stranded = self.openings(peasant.x, peasant.y) == 0
        best, most = STAY, -1e9
        for choice in range(9):
            x, y = peasant.x + ACROSS[choice], peasant.y + DOWN[choice]
            if choice != STAY and not field.is_empty(x, y):
                continue
            worth = -weights.haste * self.way_to_land(x, y) if stranded else self.harvest(x, y)
            if choice == STAY:
                worth = (worth if stranded else 0.0) - IDLE
            if threats:
                worth -= self.danger(x, y, threats)
            if refuge is not None:
                worth -= pull * span(refuge.x - x, refuge.y - y)
            if worth > most:
                best, most = choice, worth
        return best

    def harvest(self, x: Small, y: Small) -> float:
        weights, owner = self.weights, self.land[x * self.field.height + y]
        won = 0.0 if owner == self.field.seat else 1.0 if owner == NOBODY else 1.0 + weights.spite
        openings = self.openings(x, y)
        return won + (weights.outlook * openings if openings else -weights.dead_end)

    def openings(self, x: Small, y: Small) -> int:
        """How many squares a peasant could win from here."""
        field, count = self.field, 0
        for choice in range(1, 9):
            to_x, to_y = x + ACROSS[choice], y + DOWN[choice]
            if field.is_empty(to_x, to_y) and self.land[to_x * field.height + to_y] != field.seat:
                count += 1
        return count

    def way_to_land(self, x: Small, y: Small) -> float:
        """The steps to the nearest square that can be won in safety."""
        if self.ways is None:
            field, berth = self.field, self.weights.berth
            wanted = (field.state.land != field.seat) & ~field.state.occupied
            for foe in field.foes:
                left, top = max(foe.x - berth, 0), max(foe.y - berth, 0)
                wanted[left : foe.x + berth + 1, top : foe.y + berth + 1] = False
            self.ways = field.state.distances(wanted)
        way: float = self.ways.item(x, y)
        return min(way, FAR)

    def danger(self, x: Small, y: Small, threats: list[Unit]) -> float:
        """At the edge of the board, a single knight can cover every square that is left."""
        field, weights = self.field, self.weights
        total, closest = 0.0, FAR
        for foe in threats:
            if steps(foe.x - x, foe.y - y) <= 1:
                total += DEATH
            gap = span(foe.x - x, foe.y - y)
            total += weights.fear / gap
            closest = min(closest, gap)
        across, down = min(x, field.width - 1 - x), min(y, field.height - 1 - y)
        plight = weights.corner * (1.0 / float(across + 1) + 1.0 / float(down + 1))
        return total + plight / closest
