"""Four rulers that share their tactics, and differ in what they build and when they attack."""

from battleboardz.core.errors import unknown
from battleboardz.core.ruler import Ruler
from battleboardz.games.commander import Action, Piece, Repair, State
from battleboardz.rulers.commander import battlecards, economy, tactics
from battleboardz.rulers.commander.orders import Doctrine, Plan, is_fighter, strength
from battleboardz.rulers.parameters import at_least

OWN_GROUND = 14  # inches from a base spot
USUAL_UNIT = "tank"


class _Commander(Ruler):
    """Shoots one order at a time, so as to see each roll, and gives all the rest as one list."""

    game = "commander"
    _doctrine: Doctrine

    def start(self, state: State) -> None:
        self._roles = economy.roles(state)
        self._attacking = False
        self._round = 0
        self._unfired: list[Piece] = []

    def decide(self, state: State) -> Action | list[Action]:
        if state.phase == "orders" and self._round == state.turn and (shot := self._shot(state)):
            return shot
        plan = Plan(state, self.seat)
        front = plan.away if self._attacking else plan.post(tactics.RALLY)
        if state.phase == "setup":
            economy.set_up(plan, self._doctrine, self._roles)
            return plan.orders
        if state.phase != "orders":
            return battlecards.answer(state, plan.home, front)
        if self._round != state.turn:
            if play := battlecards.choose(state, plan.home, front):
                return play
            self._round, self._unfired = state.turn, [one for one in state.ready if one.shots]
            if shot := self._shot(state):
                return shot
        self._manoeuvre(plan)
        return plan.orders

    def _shot(self, state: State) -> Action | None:
        while self._unfired:
            piece = state.piece(self._unfired.pop().id)
            if piece is not None and piece.damaged:
                if state.is_legal(repair := Repair(piece, piece)):
                    return repair
            elif piece is not None and (shot := tactics.best_shot(state, piece)):
                return shot
        return None

    def _manoeuvre(self, plan: Plan) -> None:
        state, doctrine = plan.state, self._doctrine
        units = [piece for piece in state.ready if piece.stats.unit and not piece.damaged]
        builders = [piece for piece in units if piece.stats.constructs]
        wanted = 0
        if state.game.setup != "army_clash":
            wanted = economy.build(plan, doctrine, self._roles, builders)
        funds = state.stash + state.incomes[self.seat] - (wanted and wanted + 2)
        economy.produce(plan, doctrine, self._roles, funds)
        self._fight(plan, [piece for piece in units if not piece.stats.constructs])

    def _fight(self, plan: Plan, units: list[Piece]) -> None:
        state, mine = plan.state, plan.state.mine
        enemies = [enemy for enemy in state.enemies if not enemy.stats.wall]
        buildings = [piece for piece in mine if piece.stats.building and not piece.stats.wall]
        self._attacking = not buildings or self._dares(state.turn, mine, enemies)
        if not self._attacking:
            enemies = self._intruders(state, enemies, buildings)
        wrecks = [one for one in mine + enemies if one.damaged and not one.stats.wall]
        soft = tactics.unguarded(state, enemies) if self._attacking and self._doctrine.raids else []
        # The foremost go first, and make room for those behind.
        for piece in sorted(units, key=lambda piece: state.distance(piece, plan.away)):
            if state.over or state.piece(piece.id) is None:
                continue
            prey = state.nearest(piece, soft if soft and piece.stats.move > 5 else enemies)
            if not is_fighter(piece):
                if not tactics.mend(plan, piece, wrecks):
                    leader = state.nearest(piece, [one for one in units if one.shots])
                    plan.walk(piece, leader or plan.home, 2)
            elif prey is None or not self._sallies(state, piece, prey):
                self._wait(plan, piece, units.index(piece), buildings)
            else:
                tactics.advance(plan, piece, prey)

    def _dares(self, turn: int, mine: list[Piece], enemies: list[Piece]) -> bool:
        """An attack goes on until half of the advantage that began it has gone."""
        doctrine, ours = self._doctrine, strength([piece for piece in mine if piece.stats.unit])
        theirs = strength(enemies)
        needed = max(min(doctrine.wave, 3 * theirs), doctrine.edge * theirs)
        return turn >= doctrine.patience or ours >= needed * (0.5 if self._attacking else 1)

    def _intruders(self, state: State, enemies: list[Piece], buildings: list[Piece]) -> list[Piece]:
        """An outlying mine is not worth a sally into range of the enemy's base."""
        heart = [one for one in buildings if not one.stats.mines] or buildings
        found = []
        for enemy in enemies:
            at_home = state.distance(enemy, state.bases[enemy.owner]) < OWN_GROUND
            building = state.nearest(enemy, heart if at_home else buildings)
            reach = max(self._doctrine.guard * (not at_home), enemy.stats.range)
            if enemy.stats.unit and building and state.distance(enemy, building) <= reach:
                found.append(enemy)
        return found

    def _sallies(self, state: State, piece: Piece, prey: Piece) -> bool:
        return True

    def _wait(self, plan: Plan, piece: Piece, number: int, buildings: list[Piece]) -> None:
        tactics.hold(plan, piece, number)


class Greedy(_Commander):
    """Builds one factory and a few mines, and sends each new unit at the nearest enemy."""

    def __init__(self, unit: str = USUAL_UNIT) -> None:
        self._unit = unit = str(unit)
        self._doctrine = Doctrine(
            projects=["factory", *["mine"] * 3],
            lines=[{unit: 1}],
            builders=2,
            infantry=1000,
            wave=0,
            edge=0,
            patience=0,
        )

    def start(self, state: State) -> None:
        """A unit of the other seat's race will do, since a ruler sits in both seats in turn."""
        races = state.game.race, state.game.rival_race or state.game.race
        units = [kind for race in races for kind in race["units"]]
        if self._unit not in (USUAL_UNIT, *units):
            raise unknown("unit", self._unit, units)
        super().start(state)


class Rusher(_Commander):
    """Hurries out riflemen and fast vehicles, and raids as soon as they are worth `wave` R."""

    def __init__(self, wave: float = 16) -> None:
        self._doctrine = Doctrine(
            projects=["factory", *["mine"] * 4, "factory"],
            lines=[{"trike": 1, "quad": 1}, {"tank": 1}],
            builders=3,
            infantry=1000,
            wave=at_least(0, wave, "wave", self),
            edge=0,
            patience=40,
            haste=3,
            raids=True,
        )


class Tycoon(_Commander):
    """Builds mines before any army, and attacks once it is `edge` times as strong as the enemy."""

    def __init__(self, edge: float = 1.5) -> None:
        self._doctrine = Doctrine(
            projects=[*["mine"] * 5, "factory", "factory", *["mine"] * 3, "factory"],
            lines=[
                {"artillery": 5, "engineer": 1},
                {"tank": 4, "apc": 1, "bazooka": 3},
                {"tank": 1},
            ],
            builders=6,
            infantry=0,
            wave=120,
            edge=at_least(0, edge, "edge", self),
            patience=50,
            guard=12,
        )


class Turtle(_Commander):
    """Waits behind turrets and artillery, its infantry indoors, until round `patience`."""

    def __init__(self, patience: int = 60) -> None:
        self._doctrine = Doctrine(
            projects=["factory", "turret", "mine", "turret", "mine", "turret", "bombard"],
            lines=[{"artillery": 6, "bazooka": 4, "engineer": 1}],
            builders=3,
            infantry=22,
            wave=100,
            edge=2,
            patience=int(at_least(0, patience, "patience", self)),
            guard=12,
        )

    def _sallies(self, state: State, piece: Piece, prey: Piece) -> bool:
        return self._attacking or not piece.stats.infantry

    def _wait(self, plan: Plan, piece: Piece, number: int, buildings: list[Piece]) -> None:
        forts = [building for building in buildings if building.stats.constructs]
        if not (piece.stats.infantry and tactics.garrison(plan, piece, forts)):
            tactics.hold(plan, piece, number)
