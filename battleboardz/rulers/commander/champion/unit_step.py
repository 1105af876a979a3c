"""One unit's move: of some twenty places, the one that costs least. Costs are in inches."""

import math
from typing import NamedTuple

from battleboardz.games.commander import Move, Piece, Point, Spot
from battleboardz.rulers.commander.champion.danger import Danger, Hazard
from battleboardz.rulers.commander.champion.formation import Post, apart
from battleboardz.rulers.commander.champion.weights import Style
from battleboardz.rulers.commander.orders import Plan
from battleboardz.rulers.commander.tactics import CONTACT

# Ways to step, as shares of a full move toward the goal and to the side.
AHEAD = [(1.0, 0.0), (0.92, 0.38), (0.7, 0.7), (0.38, 0.92), (0.0, 1.0), (0.55, 0.0), (0.25, 0.0)]
AROUND = [(0.35, 0.35), (0.0, 0.4), (-0.3, 0.0), (-0.6, 0.0), (-0.7, 0.7), (-1.0, 0.0)]
STEPS = list(dict.fromkeys([(a, side * b) for a, b in AHEAD + AROUND for side in (1, -1)]))
MARKS = 4  # the enemies, besides its goal, to which a unit looks for a line of sight
ELBOW = 0.8  # a friend this near is in the way
SHELLED = 8.0  # units scatter from so far beyond the range of a gun with a template
HOMESICK = 0.4  # the cost of each inch from home, to a unit that gives ground
IN_A_DOOR = 3.0


class Errand(NamedTuple):
    goal: Piece | Spot
    within: float
    hazards: list[Hazard]
    face: Piece | None = None
    post: Post | None = None
    homeward: bool = False


class Footwork:
    def __init__(self, plan: Plan, style: Style, guns: list[Piece]) -> None:
        self._plan, self._state, self._style = plan, plan.state, style
        self._guns = [gun for gun in guns if gun.inside is None]
        self._templates = [gun for gun in guns if gun.stats.area]
        buildings = [piece for piece in plan.state.mine if piece.stats.building]
        self._doors = [_door(piece) for piece in buildings if piece.stats.constructs]

    def move(self, piece: Piece, errand: Errand) -> None:
        state, goal, within = self._state, errand.goal, errand.within
        gap, danger = state.distance(piece, goal), Danger(piece, errand.hazards, piece.stats.move)
        shoots = bool(piece.shots) and within > CONTACT
        aims = shoots and not piece.stats.indirect
        ideal = within - self._style.depth * shoots
        # One that is in range and still has to move has no line of sight, and tries from nearer.
        stop = (within - 1 if gap > within else gap - 3) if aims else ideal
        step = state.step_toward(piece, goal, max(stop, CONTACT))
        splash, far = self._splash(piece), gap > within + 3 * piece.stats.move
        if step and not (danger or splash or errand.post) and (far or not piece.shots):
            self._plan.give(Move(piece, step, errand.face))
            return
        best, least, aim = piece.pos, math.inf, None
        marks = self._marks(piece, goal) if aims else []
        # The dear questions are asked only of the places that might still be the best.
        for cost, point, left in sorted(self._options(piece, errand, step, ideal, danger)):
            if cost >= least:
                break
            if point != piece.pos and state.blocker(piece, point):
                continue
            cost += self._crowding(piece, point, splash)
            mark = self._mark(piece, point, marks) if cost < least else None
            if aims and mark is None:
                cost += self._style.sight + 0.2 * min(left, within) - 0.5 * (point is step)
            if cost < least:
                best, least, aim = point, cost, mark
        self._plan.give(Move(piece, best, aim or errand.face))

    def _options(
        self, piece: Piece, errand: Errand, step: Point | None, ideal: float, danger: Danger
    ) -> list[tuple[float, Point, float]]:
        """For each place: its cost so far, the place, and the inches left to the goal."""
        goal, style, options = errand.goal, self._style, []
        after_a_move = self._state.distance(piece, goal) - piece.stats.move
        for point in self._steps(piece, goal.pos) + ([step] if step else []):
            left = apart(point, goal.pos) - piece.radius - goal.radius
            if point is step and after_a_move > errand.within:
                left = after_a_move - 0.1  # the way round an obstacle is as good as a straight one
            cost = max(left - errand.within, 0) + 0.25 * abs(left - ideal)
            cost += style.fear * danger.at(point)
            if errand.homeward:
                cost += HOMESICK * apart(point, self._plan.home)
            if errand.post:
                cost += style.flanking * errand.post.aside(point)
            options.append((cost, point, left))
        return options

    def _steps(self, piece: Piece, goal: Point) -> list[Point]:
        (x, y), edge = piece.pos, piece.radius + 0.01
        scale = (piece.stats.move - 0.01) / max(apart(piece.pos, goal), 0.01)
        dx, dy = (goal[0] - x) * scale, (goal[1] - y) * scale
        points = [(x + dx * a - dy * b, y + dy * a + dx * b) for a, b in STEPS]
        right, bottom = self._state.width - edge, self._state.height - edge
        return [piece.pos] + [(x, y) for x, y in points if edge < x < right and edge < y < bottom]

    def _splash(self, piece: Piece) -> float:
        """The radius of the largest template that may soon fall on it."""
        distance, guns = self._state.distance, self._templates
        near = [gun for gun in guns if distance(piece, gun) < gun.stats.range + SHELLED]
        return max([gun.stats.area for gun in near], default=0.0)

    def _crowding(self, piece: Piece, point: Point, splash: float) -> float:
        others = self._state.near(point, splash or piece.radius + ELBOW)
        count = len([one for one in others if one.owner == piece.owner and one.id != piece.id])
        each = self._style.scatter if splash else self._style.spacing
        return count * each + IN_A_DOOR * any(apart(point, door) < 2 for door in self._doors)

    def _marks(self, piece: Piece, goal: Piece | Spot) -> list[Piece | Spot]:
        """The few enemies that it might have in its sights after one move."""
        distance = self._state.distance
        if distance(piece, goal) > piece.stats.range + piece.stats.move:
            return []
        guns = [gun for gun in self._guns if gun is not goal]
        return [goal, *sorted(guns, key=lambda gun: distance(piece, gun))[:MARKS]]

    def _mark(self, piece: Piece, point: Point, marks: list[Piece | Spot]) -> Piece | Spot | None:
        eye, reach = piece if point == piece.pos else point, piece.stats.range + piece.radius
        for mark in marks:
            if self._state.distance(point, mark) <= reach and self._state.sees(eye, mark):
                return mark
        return None


def _door(factory: Piece) -> Point:
    (x, y), (dx, dy), reach = factory.pos, factory.facing, factory.radius + 1
    return x + dx * reach, y + dy * reach
