"""What each unit makes for, and which guns it keeps away from."""

from battleboardz.games.commander import Load, Piece, Spot, Unload
from battleboardz.rulers.commander.champion.assignment import EnemyGroup, assign
from battleboardz.rulers.commander.champion.danger import DangerCircle, DangerMap, danger_circle
from battleboardz.rulers.commander.champion.evaluation import is_threat
from battleboardz.rulers.commander.champion.formation import FormationLine, formation_lines
from battleboardz.rulers.commander.champion.unit_step import StepChooser, StepGoal
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.tactics import CONTACT

SPREAD_DISTANCE = 16.0  # inches beyond the enemy's range, at which a squad begins to spread
FACING_DISTANCE = 12.0  # a unit faces a gun this near, whatever it is making for
SHELTER_DISTANCE = 5.0  # how far infantry goes to get indoors


class Movement:
    """Gives one turn's moves, knowing the enemy's groups and the ground that their guns cover."""

    def __init__(
        self, orders: CommanderOrders, groups: list[EnemyGroup], weights: CommanderWeights
    ) -> None:
        self.orders, self.state, self.weights = orders, orders.state, weights
        self.guns = [gun for group in groups for gun in group.guns]
        self._groups = groups
        self._circles = [danger_circle(self.state, gun, 1.0) for gun in self.guns]
        self._step_chooser = StepChooser(orders, weights, self.guns)
        self._forts = [one.id for one in self.state.mine if one.stats.building and one.stats.load]

    def is_exposed(self, piece: Piece) -> bool:
        """Return whether an enemy's gun covers the piece where it stands."""
        return bool(DangerMap(piece, self._circles, 0))

    def move_safely(self, piece: Piece, goal: Piece | Spot, within: float) -> None:
        """Move the piece towards the goal, keeping out of the range of guns."""
        self._step_chooser.move(piece, StepGoal(goal, within, self._circles))

    def move_fighters(self) -> None:
        """Move each fighter that has not yet acted."""
        state, moves = self.state, []
        units = [piece for piece in state.mine if piece.stats.unit and not piece.damaged]
        fighters = [piece for piece in units if piece.shots or is_threat(state, piece)]
        ready = {piece.id for piece in state.ready}
        for group, squad in assign(state, self._groups, fighters, self.weights).items():
            circles, radius = self._circles_to_avoid(group), max(group.waiting_distance, 8.0)
            spreading = radius + SPREAD_DISTANCE
            near = [one for one in squad if one.shots and group.distance_to(state, one) < spreading]
            lines = formation_lines(near, group.targets, radius + 2, self.weights.width)
            for piece in squad:
                if piece.id in ready:
                    step_goal = self._step_goal(piece, group, circles, lines.get(piece.id))
                    moves.append((group.distance_to(state, piece), piece, group, step_goal))
        # The foremost go first, and make room for those behind.
        for gap, piece, group, step_goal in sorted(moves, key=lambda entry: entry[0]):
            if piece == state.bomb and piece.cargo:
                self.orders.walk(piece, step_goal.goal, CONTACT)
            elif not self._takes_shelter(piece, group, gap):
                self._step_chooser.move(piece, step_goal)

    def _circles_to_avoid(self, group: EnemyGroup) -> list[DangerCircle]:
        """Return the circles of the guns that units going to this group keep away from."""
        return [
            danger_circle(self.state, gun, 0.1, group.stance == other.stance == "yield")
            for other in self._groups
            if other.stance != "charge"
            for gun in other.guns
            if not (group.stance == "charge" and gun.id in group.faced_guns)
        ]

    def _step_goal(
        self,
        piece: Piece,
        group: EnemyGroup,
        circles: list[DangerCircle],
        line: FormationLine | None,
    ) -> StepGoal:
        """Choose the piece's target in the group, how near to go, and which way to face."""
        state = self.state
        target = state.nearest(piece, group.targets) or group.members[0]
        gap = state.distance(piece, target)
        template_gun = state.nearest(piece, [gun for gun in group.guns if gun.stats.area])
        detour = self.weights.template_detour
        if template_gun and state.distance(piece, template_gun) < gap + detour:
            target, gap = template_gun, state.distance(piece, template_gun)
        captures = target.damaged and "infiltrate" in piece.stats.skills
        within = CONTACT if captures else max(piece.stats.range - 0.3, CONTACT)
        gun = state.nearest(piece, self.guns)
        face = gun if gun and state.distance(piece, gun) < max(gap, FACING_DISTANCE) else target
        return StepGoal(target, within, circles, face, line, retreats=group.stance == "yield")

    def _takes_shelter(self, piece: Piece, group: EnemyGroup, gap: float) -> bool:
        """Take infantry indoors or out again, and return whether that was its move.

        Infantry that is not to charge waits indoors while the enemy is coming into its range.
        """
        state, orders, foe, reach = self.state, self.orders, group.force, piece.stats.range + 4
        coming = group.stance != "charge" and foe.move > 1 and gap < foe.range + 6
        if piece.inside is not None:
            if not (coming and gap < reach):
                orders.give(Unload(piece))
            return True
        if not (coming and piece.stats.infantry and foe.range <= piece.stats.range + 0.5):
            return False
        forts = [one for id in self._forts if (one := state.piece(id)) and one.finished]
        roomy = [one for one in forts if not one.damaged and len(one.cargo) < one.stats.load]
        fort = state.nearest(piece, roomy)
        if fort is None or state.distance(piece, fort) > SHELTER_DISTANCE:
            return False
        if group.distance_to(state, fort) >= reach:
            return False
        return orders.give(Load(piece, fort)) or orders.walk(piece, fort, CONTACT, group.targets[0])
