"""What each unit makes for, and which guns it keeps away from."""

from battleboardz.games.commander import Load, Piece, Spot, Unload
from battleboardz.rulers.commander.champion.assignment import Front, assign
from battleboardz.rulers.commander.champion.danger import Danger, Hazard, hazard
from battleboardz.rulers.commander.champion.evaluation import is_threat
from battleboardz.rulers.commander.champion.formation import posts
from battleboardz.rulers.commander.champion.unit_step import Errand, Footwork
from battleboardz.rulers.commander.champion.weights import Style
from battleboardz.rulers.commander.orders import Plan
from battleboardz.rulers.commander.tactics import CONTACT

NEAR = 16.0  # inches beyond the enemy's range, at which a squad begins to spread
WATCH = 12.0  # a unit faces a gun this near, whatever it is making for
SHELTER = 5.0  # how far infantry goes to get indoors


class Ground:
    """The table as this turn's moves see it."""

    def __init__(self, plan: Plan, fronts: list[Front], style: Style) -> None:
        self.plan, self.state, self.style = plan, plan.state, style
        self.guns = [gun for front in fronts for gun in front.guns]
        self._fronts = fronts
        self._hazards = [hazard(self.state, gun, 1.0) for gun in self.guns]
        self._footwork = Footwork(plan, style, self.guns)
        self._forts = [one.id for one in self.state.mine if one.stats.building and one.stats.load]

    def is_exposed(self, piece: Piece) -> bool:
        return bool(Danger(piece, self._hazards, 0))

    def creep(self, piece: Piece, goal: Piece | Spot, within: float) -> None:
        """Toward the goal, but into the range of no gun."""
        self._footwork.move(piece, Errand(goal, within, self._hazards))

    def march(self) -> None:
        """Move each fighter that has not yet acted."""
        state, errands = self.state, []
        units = [piece for piece in state.mine if piece.stats.unit and not piece.damaged]
        fighters = [piece for piece in units if piece.shots or is_threat(state, piece)]
        ready = {piece.id for piece in state.ready}
        for front, squad in assign(state, self._fronts, fighters, self.style).items():
            hazards, ring = self._feared(front), max(front.ring, 8.0)
            near = [one for one in squad if one.shots and front.gap(state, one) < ring + NEAR]
            crescent = posts(near, front.aims, ring + 2, self.style.width)
            for piece in squad:
                if piece.id in ready:
                    errand = self._errand(piece, front, hazards)._replace(
                        post=crescent.get(piece.id)
                    )
                    errands.append((front.gap(state, piece), piece, front, errand))
        # The foremost go first, and make room for those behind.
        for gap, piece, front, errand in sorted(errands, key=lambda entry: entry[0]):
            if piece == state.bomb and piece.cargo:
                self.plan.walk(piece, errand.goal, CONTACT)
            elif not self._shelters(piece, front, gap):
                self._footwork.move(piece, errand)

    def _feared(self, front: Front) -> list[Hazard]:
        """The guns that those who go to this front keep away from."""
        return [
            hazard(self.state, gun, 0.1, front.stance == other.stance == "yield")
            for other in self._fronts
            if other.stance != "charge"
            for gun in other.guns
            if not (front.stance == "charge" and gun.id in front.counted)
        ]

    def _errand(self, piece: Piece, front: Front, hazards: list[Hazard]) -> Errand:
        state = self.state
        prey = state.nearest(piece, front.aims) or front.members[0]
        gap = state.distance(piece, prey)
        battery = state.nearest(piece, [gun for gun in front.guns if gun.stats.area])
        if battery and state.distance(piece, battery) < gap + self.style.hunting:
            prey, gap = battery, state.distance(piece, battery)
        takes = prey.damaged and "infiltrate" in piece.stats.skills
        within = CONTACT if takes else max(piece.stats.range - 0.3, CONTACT)
        gun = state.nearest(piece, self.guns)
        face = gun if gun and state.distance(piece, gun) < max(gap, WATCH) else prey
        return Errand(prey, within, hazards, face, homeward=front.stance == "yield")

    def _shelters(self, piece: Piece, front: Front, gap: float) -> bool:
        """Infantry that is not to charge waits indoors, if the enemy is coming into its range."""
        state, plan, foe, reach = self.state, self.plan, front.force, piece.stats.range + 4
        coming = front.stance != "charge" and foe.move > 1 and gap < foe.range + 6
        if piece.inside is not None:
            if not (coming and gap < reach):
                plan.give(Unload(piece))
            return True
        if not (coming and piece.stats.infantry and foe.range <= piece.stats.range + 0.5):
            return False
        forts = [one for id in self._forts if (one := state.piece(id)) and one.finished]
        roomy = [one for one in forts if not one.damaged and len(one.cargo) < one.stats.load]
        fort = state.nearest(piece, roomy)
        if fort is None or state.distance(piece, fort) > SHELTER or front.gap(state, fort) >= reach:
            return False
        return plan.give(Load(piece, fort)) or plan.walk(piece, fort, CONTACT, front.aims[0])
