"""Four rulers that share their tactics, and differ in what they build and when they attack."""

from battleboardz.core.errors import unknown
from battleboardz.core.ruler import Ruler
from battleboardz.games.commander import Action, Piece, Repair, State
from battleboardz.rulers.commander import battlecards, economy, tactics
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.piece_features import is_fighter, strength
from battleboardz.rulers.commander.settings import StrategySettings
from battleboardz.rulers.old_names import formerly
from battleboardz.rulers.parameters import at_least

HOME_RADIUS = 14  # inches from a base spot
USUAL_UNIT = "tank"


class _QuickCommanderRuler(Ruler):
    """The base of the quick rulers, which follow their `StrategySettings`.

    It shoots one order at a time, so as to see each roll, and gives all the rest as one list.
    """

    game = "commander"
    _bbz_strategy: StrategySettings = formerly("_doctrine")

    def start(self, state: State) -> None:
        self._roles = economy.roles(state)
        self._attacking = False
        self._round = 0
        self._unfired: list[Piece] = []

    def decide(self, state: State) -> Action | list[Action]:
        has_begun = state.phase == "orders" and self._round == state.turn
        if has_begun and (shot := self._bbz_next_shot(state)):
            return shot
        orders = CommanderOrders(state, self.seat)
        front = orders.enemy_base if self._attacking else orders.point_ahead(tactics.RALLY_DISTANCE)
        if state.phase == "setup":
            economy.set_up(orders, self._bbz_strategy, self._roles)
            return orders.actions
        if state.phase != "orders":
            return battlecards.answer(state, orders.home, front)
        if self._round != state.turn:
            if play := battlecards.choose(state, orders.home, front):
                return play
            self._round, self._unfired = state.turn, [one for one in state.ready if one.shots]
            if shot := self._bbz_next_shot(state):
                return shot
        self._bbz_plan_moves(orders)
        return orders.actions

    def _bbz_next_shot(self, state: State) -> Action | None:
        while self._unfired:
            piece = state.piece(self._unfired.pop().id)
            if piece is not None and piece.damaged:
                if state.is_legal(repair := Repair(piece, piece)):
                    return repair
            elif piece is not None and (shot := tactics.best_shot(state, piece)):
                return shot
        return None

    def _bbz_plan_moves(self, orders: CommanderOrders) -> None:
        state, strategy = orders.state, self._bbz_strategy
        units = [piece for piece in state.ready if piece.stats.unit and not piece.damaged]
        builders = [piece for piece in units if piece.stats.constructs]
        wanted = 0
        if state.game.setup != "army_clash":
            wanted = economy.build(orders, strategy, self._roles, builders)
        funds = state.stash + state.incomes[self.seat] - (wanted and wanted + 2)
        economy.produce(orders, strategy, self._roles, funds)
        self._bbz_move_army(orders, [piece for piece in units if not piece.stats.constructs])

    def _bbz_move_army(self, orders: CommanderOrders, units: list[Piece]) -> None:
        state, mine = orders.state, orders.state.mine
        enemies = [enemy for enemy in state.enemies if not enemy.stats.wall]
        buildings = [piece for piece in mine if piece.stats.building and not piece.stats.wall]
        self._attacking = not buildings or self._bbz_should_attack(state.turn, mine, enemies)
        if not self._attacking:
            enemies = self._bbz_intruders(state, enemies, buildings)
        wrecks = [one for one in mine + enemies if one.damaged and not one.stats.wall]
        raids = self._attacking and self._bbz_strategy.raids
        unguarded = tactics.unguarded(state, enemies) if raids else []
        # The foremost go first, and make room for those behind.
        for piece in sorted(units, key=lambda piece: state.distance(piece, orders.enemy_base)):
            if state.over or state.piece(piece.id) is None:
                continue
            is_raider = unguarded and piece.stats.move > 5
            target = state.nearest(piece, unguarded if is_raider else enemies)
            if not is_fighter(piece):
                if not tactics.repair_or_capture(orders, piece, wrecks):
                    leader = state.nearest(piece, [one for one in units if one.shots])
                    orders.walk(piece, leader or orders.home, 2)
            elif target is None or not self._bbz_leaves_post(state, piece, target):
                self._bbz_wait_at_post(orders, piece, units.index(piece), buildings)
            else:
                tactics.advance(orders, piece, target)

    def _bbz_should_attack(self, turn: int, mine: list[Piece], enemies: list[Piece]) -> bool:
        """Return whether to attack. An attack goes on until half its first advantage has gone."""
        strategy = self._bbz_strategy
        ours = strength([piece for piece in mine if piece.stats.unit])
        theirs = strength(enemies)
        needed = max(min(strategy.attack_strength, 3 * theirs), strategy.attack_ratio * theirs)
        return turn >= strategy.attack_round or ours >= needed * (0.5 if self._attacking else 1)

    def _bbz_intruders(
        self, state: State, enemies: list[Piece], buildings: list[Piece]
    ) -> list[Piece]:
        """Return the enemy's units that threaten a building.

        An outlying mine is not worth going into range of the enemy's base.
        """
        core_buildings = [one for one in buildings if not one.stats.mines] or buildings
        found = []
        for enemy in enemies:
            at_home = state.distance(enemy, state.bases[enemy.owner]) < HOME_RADIUS
            building = state.nearest(enemy, core_buildings if at_home else buildings)
            reach = max(0 if at_home else self._bbz_strategy.guard_distance, enemy.stats.range)
            if enemy.stats.unit and building and state.distance(enemy, building) <= reach:
                found.append(enemy)
        return found

    def _bbz_leaves_post(self, state: State, piece: Piece, target: Piece) -> bool:
        return True

    def _bbz_wait_at_post(
        self, orders: CommanderOrders, piece: Piece, number: int, buildings: list[Piece]
    ) -> None:
        tactics.hold(orders, piece, number)


class Greedy(_QuickCommanderRuler):
    """Builds one factory and a few mines, and sends each new unit at the nearest enemy."""

    def __init__(self, unit: str = USUAL_UNIT) -> None:
        self._unit = unit = str(unit)
        self._bbz_strategy = StrategySettings(
            projects=["factory", *["mine"] * 3],
            product_shares=[{unit: 1}],
            builders=2,
            infantry=1000,
            attack_strength=0,
            attack_ratio=0,
            attack_round=0,
        )

    def start(self, state: State) -> None:
        """Check `unit`. One of the other seat's race will do, since a ruler sits in both seats."""
        races = state.game.race, state.game.rival_race or state.game.race
        units = [kind for race in races for kind in race["units"]]
        if self._unit not in (USUAL_UNIT, *units):
            raise unknown("unit", self._unit, units)
        super().start(state)


class Rusher(_QuickCommanderRuler):
    """Hurries out riflemen and fast vehicles, and raids as soon as they are worth `wave` R."""

    def __init__(self, wave: float = 16) -> None:
        self._bbz_strategy = StrategySettings(
            projects=["factory", *["mine"] * 4, "factory"],
            product_shares=[{"trike": 1, "quad": 1}, {"tank": 1}],
            builders=3,
            infantry=1000,
            attack_strength=at_least(0, wave, "wave", self),
            attack_ratio=0,
            attack_round=40,
            extra_builders=3,
            raids=True,
        )


class Tycoon(_QuickCommanderRuler):
    """Builds mines before any army, and attacks once it is `edge` times as strong as the enemy."""

    def __init__(self, edge: float = 1.5) -> None:
        self._bbz_strategy = StrategySettings(
            projects=[*["mine"] * 5, "factory", "factory", *["mine"] * 3, "factory"],
            product_shares=[
                {"artillery": 5, "engineer": 1},
                {"tank": 4, "apc": 1, "bazooka": 3},
                {"tank": 1},
            ],
            builders=6,
            infantry=0,
            attack_strength=120,
            attack_ratio=at_least(0, edge, "edge", self),
            attack_round=50,
            guard_distance=12,
        )


class Turtle(_QuickCommanderRuler):
    """Waits behind turrets and artillery, its infantry indoors, until round `patience`."""

    def __init__(self, patience: int = 60) -> None:
        self._bbz_strategy = StrategySettings(
            projects=["factory", "turret", "mine", "turret", "mine", "turret", "bombard"],
            product_shares=[{"artillery": 6, "bazooka": 4, "engineer": 1}],
            builders=3,
            infantry=22,
            attack_strength=100,
            attack_ratio=2,
            attack_round=int(at_least(0, patience, "patience", self)),
            guard_distance=12,
        )

    def _bbz_leaves_post(self, state: State, piece: Piece, target: Piece) -> bool:
        return self._attacking or not piece.stats.infantry

    def _bbz_wait_at_post(
        self, orders: CommanderOrders, piece: Piece, number: int, buildings: list[Piece]
    ) -> None:
        forts = [building for building in buildings if building.stats.constructs]
        if not (piece.stats.infantry and tactics.garrison(orders, piece, forts)):
            tactics.hold(orders, piece, number)
