"""One unit's move: of some twenty places, the one that costs least. Costs are in inches."""

import math
from typing import NamedTuple

from battleboardz.games.commander import Move, Piece, Point, Spot
from battleboardz.rulers.commander.champion.danger import DangerCircle, DangerMap
from battleboardz.rulers.commander.champion.formation import FormationLine, point_distance
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.tactics import CONTACT

# Ways to step, as shares of a full move toward the goal and to the side.
AHEAD = [(1.0, 0.0), (0.92, 0.38), (0.7, 0.7), (0.38, 0.92), (0.0, 1.0), (0.55, 0.0), (0.25, 0.0)]
AROUND = [(0.35, 0.35), (0.0, 0.4), (-0.3, 0.0), (-0.6, 0.0), (-0.7, 0.7), (-1.0, 0.0)]
STEPS = list(dict.fromkeys([(a, side * b) for a, b in AHEAD + AROUND for side in (1, -1)]))
SIGHT_CHECKS = 4  # the enemies, besides its goal, to which a unit looks for a line of sight
CROWDING_DISTANCE = 0.8  # a friend this near is in the way
SCATTER_MARGIN = 8.0  # units scatter from so far beyond the range of a gun with a template
RETREAT_COST = 0.4  # the cost of each inch from home, to a unit that gives ground
DOORWAY_COST = 3.0


class StepGoal(NamedTuple):
    """What a unit's move is for: the goal, how near to get, and the circles to keep out of."""

    goal: Piece | Spot
    within: float
    circles: list[DangerCircle]
    face: Piece | None = None
    line: FormationLine | None = None
    retreats: bool = False


class StepChooser:
    """Chooses where each unit steps, weighing progress against danger, sight and crowding."""

    def __init__(
        self, orders: CommanderOrders, weights: CommanderWeights, guns: list[Piece]
    ) -> None:
        self._orders, self._state, self._weights = orders, orders.state, weights
        self._guns = [gun for gun in guns if gun.inside is None]
        self._templates = [gun for gun in guns if gun.stats.area]
        buildings = [piece for piece in orders.state.mine if piece.stats.building]
        self._doors = [_door(piece) for piece in buildings if piece.stats.constructs]

    def move(self, piece: Piece, step_goal: StepGoal) -> None:
        """Move the piece to the place that costs least."""
        state, goal, within = self._state, step_goal.goal, step_goal.within
        gap = state.distance(piece, goal)
        danger = DangerMap(piece, step_goal.circles, piece.stats.move)
        shoots = bool(piece.shots) and within > CONTACT
        needs_sight = shoots and not piece.stats.indirect
        ideal = within - self._weights.depth * shoots
        # One that is in range and still has to move has no line of sight, and tries from nearer.
        stop = (within - 1 if gap > within else gap - 3) if needs_sight else ideal
        step = state.step_toward(piece, goal, max(stop, CONTACT))
        template, far = self._template_radius(piece), gap > within + 3 * piece.stats.move
        if step and not (danger or template or step_goal.line) and (far or not piece.shots):
            self._orders.give(Move(piece, step, step_goal.face))
            return
        best, least, aim = piece.pos, math.inf, None
        targets = self._possible_targets(piece, goal) if needs_sight else []
        # The costly questions are asked only of the places that might still be the best.
        for cost, point, left in sorted(self._options(piece, step_goal, step, ideal, danger)):
            if cost >= least:
                break
            if point != piece.pos and state.blocker(piece, point):
                continue
            cost += self._crowding_cost(piece, point, template)
            target = self._visible_target(piece, point, targets) if cost < least else None
            if needs_sight and target is None:
                cost += self._weights.sight_value + 0.2 * min(left, within) - 0.5 * (point is step)
            if cost < least:
                best, least, aim = point, cost, target
        self._orders.give(Move(piece, best, aim or step_goal.face))

    def _options(
        self, piece: Piece, step_goal: StepGoal, step: Point | None, ideal: float, danger: DangerMap
    ) -> list[tuple[float, Point, float]]:
        """Return, for each place, its cost so far, the place, and the inches left to the goal."""
        goal, weights, options = step_goal.goal, self._weights, []
        after_a_move = self._state.distance(piece, goal) - piece.stats.move
        for point in self._places(piece, goal.pos) + ([step] if step else []):
            left = point_distance(point, goal.pos) - piece.radius - goal.radius
            if point is step and after_a_move > step_goal.within:
                left = after_a_move - 0.1  # the way round an obstacle is as good as a straight one
            cost = max(left - step_goal.within, 0) + 0.25 * abs(left - ideal)
            cost += weights.danger_cost * danger.at(point)
            if step_goal.retreats:
                cost += RETREAT_COST * point_distance(point, self._orders.home)
            if step_goal.line:
                cost += weights.formation_cost * step_goal.line.distance_from(point)
            options.append((cost, point, left))
        return options

    def _places(self, piece: Piece, goal: Point) -> list[Point]:
        """Return the piece's own place, and those on the table that `STEPS` lead to."""
        (x, y), edge = piece.pos, piece.radius + 0.01
        scale = (piece.stats.move - 0.01) / max(point_distance(piece.pos, goal), 0.01)
        dx, dy = (goal[0] - x) * scale, (goal[1] - y) * scale
        points = [(x + dx * a - dy * b, y + dy * a + dx * b) for a, b in STEPS]
        right, bottom = self._state.width - edge, self._state.height - edge
        return [piece.pos] + [(x, y) for x, y in points if edge < x < right and edge < y < bottom]

    def _template_radius(self, piece: Piece) -> float:
        """Return the radius of the largest template that may soon fall on the piece."""
        distance, guns = self._state.distance, self._templates
        near = [gun for gun in guns if distance(piece, gun) < gun.stats.range + SCATTER_MARGIN]
        return max([gun.stats.area for gun in near], default=0.0)

    def _crowding_cost(self, piece: Piece, point: Point, template: float) -> float:
        """Return the cost of standing at the point, near friends or in a factory's door."""
        others = self._state.near(point, template or piece.radius + CROWDING_DISTANCE)
        count = len([one for one in others if one.owner == piece.owner and one.id != piece.id])
        each = self._weights.template_cost if template else self._weights.neighbour_cost
        blocks_door = any(point_distance(point, door) < 2 for door in self._doors)
        return count * each + (DOORWAY_COST if blocks_door else 0.0)

    def _possible_targets(self, piece: Piece, goal: Piece | Spot) -> list[Piece | Spot]:
        """Return the few enemies that the piece might have in its sights after one move."""
        distance = self._state.distance
        if distance(piece, goal) > piece.stats.range + piece.stats.move:
            return []
        guns = [gun for gun in self._guns if gun is not goal]
        return [goal, *sorted(guns, key=lambda gun: distance(piece, gun))[:SIGHT_CHECKS]]

    def _visible_target(
        self, piece: Piece, point: Point, targets: list[Piece | Spot]
    ) -> Piece | Spot | None:
        """Return the first of the targets that is in range and in sight from the point."""
        eye, reach = piece if point == piece.pos else point, piece.stats.range + piece.radius
        for target in targets:
            if self._state.distance(point, target) <= reach and self._state.sees(eye, target):
                return target
        return None


def _door(factory: Piece) -> Point:
    """Return the point at which the factory's new units appear."""
    (x, y), (dx, dy), reach = factory.pos, factory.facing, factory.radius + 1
    return x + dx * reach, y + dy * reach
