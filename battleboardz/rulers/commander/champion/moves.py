"""Where a unit should stand: in range and in sight of its prey, and out of the guns it fears."""

import math

from battleboardz.games.commander import Load, Move, Piece, Point, Spot, Unload
from battleboardz.rulers.commander.army import CONTACT
from battleboardz.rulers.commander.champion.crescent import apart, bearings, middle
from battleboardz.rulers.commander.champion.fronts import Front
from battleboardz.rulers.commander.champion.odds import blows, body, hits
from battleboardz.rulers.commander.champion.style import Style
from battleboardz.rulers.commander.plan import Plan

# Ways to step, as shares of a full move toward the goal and to the side.
AHEAD = [(1.0, 0.0), (0.92, 0.38), (0.7, 0.7), (0.38, 0.92), (0.0, 1.0), (0.55, 0.0), (0.25, 0.0)]
AROUND = [(0.35, 0.35), (0.0, 0.4), (-0.3, 0.0), (-0.6, 0.0), (-0.7, 0.7), (-1.0, 0.0)]
STEPS = list(dict.fromkeys([(a, side * b) for a, b in AHEAD + AROUND for side in (1, -1)]))
MARKS = 4
NEAR = 16.0  # inches beyond the enemy's range, at which a squad begins to spread
FEARED = 10  # only so many of the nearest guns count

Hazard = tuple[float, float, float, Piece]  # a gun's place, and the radius to keep out of


class Ground:
    """The table as this turn's moves see it."""

    def __init__(self, plan: Plan, fronts: list[Front], style: Style) -> None:
        self.plan, self.state, self.style = plan, plan.state, style
        self.guns = [gun for front in fronts for gun in front.guns]
        self.feared = {id(front): self._fears(front, fronts) for front in fronts}
        self.all = [self._hazard(gun, False, 1.0) for gun in self.guns]
        self.posts: dict[int, tuple[float, float, float, float]] = {}  # a centre and a bearing
        self.templates = [gun for gun in self.guns if gun.stats.area]
        buildings = [piece for piece in self.state.mine if piece.stats.building]
        self.forts = [piece for piece in buildings if piece.stats.load and piece.finished]
        self.doors = [_door(piece) for piece in buildings if piece.stats.constructs]

    def _fears(self, front: Front, fronts: list[Front]) -> list[Hazard]:
        """The guns that those who go to this front keep away from."""
        return [
            self._hazard(gun, front.stance == "yield" and other.stance == "yield")
            for other in fronts
            if other.stance != "charge"
            for gun in other.guns
            if not (front.stance == "charge" and gun.id in front.counted)
        ]

    def _hazard(self, gun: Piece, after_a_move: bool, margin: float = 0.1) -> Hazard:
        stats, holder = gun.stats, body(self.state, gun)
        mobile = after_a_move and (gun.in_hangar or holder is gun)
        reach = stats.range + stats.move * mobile if gun.shots else 0.0
        return *holder.pos, holder.radius + reach + margin, gun

    def form(self, front: Front, squad: list[Piece]) -> None:
        """Give a post in the crescent to each unit that is near enough to take one."""
        state, ring = self.state, max(front.ring, 8.0)
        squad = [piece for piece in squad if piece.shots and front.gap(state, piece) < ring + NEAR]
        if len(squad) < 4:
            return
        x, y = centre = middle(front.aims)
        for id, (dx, dy) in bearings(squad, centre, ring + 2, self.style.width).items():
            self.posts[id] = x, y, dx, dy

    def fight(self, piece: Piece, front: Front) -> None:
        state = self.state
        prey = state.nearest(piece, front.aims) or front.members[0]
        gap = state.distance(piece, prey)
        if self._shelters(piece, front, gap):
            return
        within = max(piece.stats.range - 0.3, CONTACT)
        if prey.damaged and "infiltrate" in piece.stats.skills:
            within = CONTACT
        gun = state.nearest(piece, self.guns)
        face = gun if gun and state.distance(piece, gun) < max(gap, 12) else prey
        if piece == state.bomb and piece.cargo:
            self.plan.walk(piece, prey, CONTACT)
        else:
            self.approach(
                piece, prey, within, self.feared[id(front)], face, front.stance == "yield"
            )

    def _shelters(self, piece: Piece, front: Front, gap: float) -> bool:
        """Infantry that is not to charge waits indoors, if the enemy is coming."""
        state, plan = self.state, self.plan
        coming = front.stance != "charge" and front.force.move > 1 and gap < front.force.range + 6
        if piece.inside is not None:
            if piece.shots and not (coming and gap < piece.stats.range + 4):
                plan.give(Unload(piece))
            return True
        if not (coming and piece.stats.infantry and front.force.range <= piece.stats.range + 0.5):
            return False
        forts = [now for fort in self.forts if (now := state.piece(fort.id)) and not now.damaged]
        fort = state.nearest(piece, [one for one in forts if len(one.cargo) < one.stats.load])
        if fort is None or state.distance(piece, fort) > self.style.shelter:
            return False
        if front.gap(state, fort) >= piece.stats.range + 4:
            return False
        return plan.give(Load(piece, fort)) or plan.walk(piece, fort, CONTACT, front.aims[0])

    def is_exposed(self, piece: Piece) -> bool:
        return _danger(piece.pos, _bearing_on(piece, self.all, 0)) > 0

    def approach(
        self,
        piece: Piece,
        goal: Piece | Spot,
        within: float,
        hazards: list[Hazard],
        face: Piece | None = None,
        homeward: bool = False,
    ) -> None:
        state, move = self.state, piece.stats.move
        gap, near = state.distance(piece, goal), _bearing_on(piece, hazards, move)
        aims = bool(piece.shots) and not piece.stats.indirect and within > CONTACT
        ideal = within - self.style.depth if piece.shots and within > CONTACT else within
        stop = within - 1 if gap > within else gap - 3
        step = state.step_toward(piece, goal, max(stop if aims else ideal, CONTACT))
        splash = max([gun.stats.area for gun in self._shelling(piece)], default=0.0)
        post = self.posts.get(piece.id)
        if step and not (near or splash or post) and (gap > within + 3 * move or not piece.shots):
            self.plan.give(Move(piece, step, face))
            return
        bodies, options = piece.radius + goal.radius, []
        for point in self._steps(piece, goal.pos) + ([step] if step else []):
            left = apart(point, goal.pos) - bodies
            if point is step and gap > within + move:
                left = gap - move - 0.1  # the way round an obstacle is as good as a straight one
            cost = max(left - within, 0) + 0.25 * abs(left - ideal)
            cost += self.style.fear * _danger(point, near) + 0.4 * homeward * apart(
                point, self.plan.home
            )
            if post:
                aside = (point[0] - post[0]) * post[3] - (point[1] - post[1]) * post[2]
                cost += self.style.flanking * abs(aside)
            options.append((cost, point, left))
        # The dear questions are asked only of the places that might still be the best.
        best, least, aim = piece.pos, math.inf, None
        marks = self._marks(piece, goal) if aims else []
        for cost, point, left in sorted(options):
            if cost >= least:
                break
            if point != piece.pos and state.blocker(piece, point):
                continue
            cost += self._crowding(piece, point, splash)
            mark = self._mark(piece, point, marks) if cost < least else None
            if aims and mark is None:
                cost += self.style.sight + 0.2 * min(left, within) - 0.5 * (point is step)
            if cost < least:
                best, least, aim = point, cost, mark
        self.plan.give(Move(piece, best, aim or face))

    def _shelling(self, piece: Piece) -> list[Piece]:
        distance = self.state.distance
        return [gun for gun in self.templates if distance(piece, gun) < gun.stats.range + 8]

    def _steps(self, piece: Piece, goal: Point) -> list[Point]:
        (x, y), edge = piece.pos, piece.radius + 0.01
        scale = (piece.stats.move - 0.01) / max(apart(piece.pos, goal), 0.01)
        dx, dy = (goal[0] - x) * scale, (goal[1] - y) * scale
        points = [(x + dx * a - dy * b, y + dy * a + dx * b) for a, b in STEPS]
        right, bottom = self.state.width - edge, self.state.height - edge
        return [piece.pos] + [(x, y) for x, y in points if edge < x < right and edge < y < bottom]

    def _crowding(self, piece: Piece, point: Point, splash: float) -> float:
        others = self.state.near(point, splash or piece.radius + 0.8)
        count = len([one for one in others if one.owner == piece.owner and one.id != piece.id])
        in_a_door = any(apart(point, door) < 2 for door in self.doors)
        return count * self.style.spacing * (2 if splash else 1) + 3 * in_a_door

    def _marks(self, piece: Piece, goal: Piece | Spot) -> list[Piece | Spot]:
        """The few enemies that it might have in its sights after one move."""
        reach, distance = piece.stats.range + piece.stats.move, self.state.distance
        if distance(piece, goal) > reach:
            return []
        guns = [gun for gun in self.guns if gun.inside is None and gun is not goal]
        return [goal, *sorted(guns, key=lambda gun: distance(piece, gun))[:MARKS]]

    def _mark(self, piece: Piece, point: Point, marks: list[Piece | Spot]) -> Piece | Spot | None:
        eye, reach = piece if point == piece.pos else point, piece.stats.range + piece.radius
        for mark in marks:
            if self.state.distance(point, mark) <= reach and self.state.sees(eye, mark):
                return mark
        return None


def _door(factory: Piece) -> Point:
    (x, y), (dx, dy), reach = factory.pos, factory.facing, factory.radius + 1
    return x + dx * reach, y + dy * reach


def _bearing_on(piece: Piece, hazards: list[Hazard], move: float) -> list[tuple[float, ...]]:
    """The guns that cover some place within the move: where, how far, and how deadly."""
    (px, py), radius, found = piece.pos, piece.radius, []
    for x, y, reach, gun in hazards:
        margin = math.sqrt((x - px) * (x - px) + (y - py) * (y - py)) - reach - radius
        if margin < move:
            found.append((margin, x, y, reach + radius, hits(blows(gun), piece.defence)))
    return [one[1:] for one in sorted(found)[:FEARED]]


def _danger(point: Point, guns: list[tuple[float, ...]]) -> float:
    """It grows with the depth inside a gun's reach, so that the way out is downhill."""
    (px, py), total = point, 0.0
    for x, y, reach, deadly in guns:
        square = (x - px) * (x - px) + (y - py) * (y - py)
        if square < reach * reach:
            total += deadly * (1 + 0.3 * (reach - math.sqrt(square)))
    return total
