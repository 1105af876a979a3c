# compiled
"""The peasants' steps: each weighs new land against the danger from the enemy's knights."""

from __future__ import annotations

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.rulers.battlefield.champion.piece_features import (
    STAY,
    STEP_X,
    STEP_Y,
    PlanningBoard,
    UnitFeatures,
    chase_distance,
    nearest,
    steps,
)
from battleboardz.rulers.battlefield.champion.weights import BattlefieldWeights

NOBODY: Final = 255  # the land's -1, as a byte
DEATH_COST: Final = 1000.0
IDLE_COST: Final = 0.1
FAR: Final = 999.0


class PeasantSteps:
    """Moves the peasants one by one, and notes the land that each wins."""

    def __init__(self, board: PlanningBoard, weights: BattlefieldWeights) -> None:
        self.board = board
        self.weights = weights
        self.land = bytearray(board.state.land.tobytes())
        self.land_distances: Any = None

    def move_all(self) -> None:
        board = self.board
        for peasant in board.peasants:
            choice = self.best_step(peasant) if peasant.ready else STAY
            x, y = peasant.x + STEP_X[choice], peasant.y + STEP_Y[choice]
            if choice != STAY and board.move(peasant, x, y):
                self.land[x * board.height + y] = board.seat

    def best_step(self, peasant: UnitFeatures) -> int:
        """Return the peasant's best choice, as an index into `STEP_X` and `STEP_Y`."""
        board, weights = self.board, self.weights
        reach = weights.threat_distance
        threats = [enemy for enemy in board.enemy_knights if peasant.distance(enemy) <= reach]
        chaser = nearest(peasant, threats)
        refuge = None if chaser is None else nearest(peasant, board.knights)
        pull = 0.0 if chaser is None else weights.refuge_value / float(peasant.distance(chaser))
        stranded = self.squares_to_win(peasant.x, peasant.y) == 0
        best, most = STAY, -1e9
        for choice in range(9):
            x, y = peasant.x + STEP_X[choice], peasant.y + STEP_Y[choice]
            if choice != STAY and not board.is_empty(x, y):
                continue
            if stranded:
                worth = -weights.travel_value * self.steps_to_land(x, y)
            else:
                worth = self.land_value(x, y)
            if choice == STAY:
                worth = (worth if stranded else 0.0) - IDLE_COST
            if threats:
                worth -= self.danger(x, y, threats)
            if refuge is not None:
                worth -= pull * chase_distance(refuge.x - x, refuge.y - y)
            if worth > most:
                best, most = choice, worth
        return best

    def land_value(self, x: Small, y: Small) -> float:
        """Return the value of stepping on the square, and of the land that can be won after it."""
        weights, owner = self.weights, self.land[x * self.board.height + y]
        bonus = 0.0 if owner == NOBODY else weights.enemy_land_bonus
        won = 0.0 if owner == self.board.seat else 1.0 + bonus
        count = self.squares_to_win(x, y)
        return won + (weights.next_land_bonus * count if count else -weights.dead_end_cost)

    def squares_to_win(self, x: Small, y: Small) -> int:
        """Count the squares that a peasant could win in one step from this one."""
        board, count = self.board, 0
        for choice in range(1, 9):
            to_x, to_y = x + STEP_X[choice], y + STEP_Y[choice]
            if board.is_empty(to_x, to_y) and self.land[to_x * board.height + to_y] != board.seat:
                count += 1
        return count

    def steps_to_land(self, x: Small, y: Small) -> float:
        """Return the steps to the nearest square that can be won in safety."""
        if self.land_distances is None:
            board, margin = self.board, self.weights.safe_distance
            wanted = (board.state.land != board.seat) & ~board.state.occupied
            for enemy in board.enemy_knights:
                left, top = max(enemy.x - margin, 0), max(enemy.y - margin, 0)
                wanted[left : enemy.x + margin + 1, top : enemy.y + margin + 1] = False
            self.land_distances = board.state.distances(wanted)
        distance: float = self.land_distances.item(x, y)
        return min(distance, FAR)

    def danger(self, x: Small, y: Small, threats: list[UnitFeatures]) -> float:
        """Return the cost of standing on the square.

        It is higher at the edge of the board, where a single knight can cover every way out.
        """
        board, weights = self.board, self.weights
        total, closest = 0.0, FAR
        for enemy in threats:
            if steps(enemy.x - x, enemy.y - y) <= 1:
                total += DEATH_COST
            distance = chase_distance(enemy.x - x, enemy.y - y)
            total += weights.danger_cost / distance
            closest = min(closest, distance)
        across, down = min(x, board.width - 1 - x), min(y, board.height - 1 - y)
        cornered = weights.cornered_cost * (1.0 / float(across + 1) + 1.0 / float(down + 1))
        return total + cornered / closest
