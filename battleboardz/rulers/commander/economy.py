"""How the quick rulers buy, build, mine and fill their queues."""

from collections import Counter
from collections.abc import Iterator, Mapping

from battleboardz.games.commander import (
    Assist,
    Buy,
    Construct,
    Mine,
    Piece,
    Point,
    Queue,
    State,
    Stats,
)
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.settings import StrategySettings
from battleboardz.rulers.commander.tactics import CONTACT, is_safe, repair_or_capture

LANE_WIDTH = 1.8  # round a new building, so that a vehicle can pass
BASECAMP_ROUND = 15  # from this round, a side with no factory makes do with its basecamp
FREE_UNIT_RUN = 4  # the units in a row that earn a free one
# For each role: where its first, second... building stands, in inches ahead and aside.
PLOTS = {
    "factory": [(0, 7), (0, -7), (-4, 11), (-4, -11)],
    "turret": [(5, 9), (5, -9), (9, 4), (9, -4), (0, 12)],
    "bombard": [(6, 0)],
}


def roles(state: State) -> dict[str, Stats]:
    """Return the kind that fills each role, such as "factory" or "builder", in the mover's race."""
    kinds = sorted(state.kinds.values(), key=lambda stats: stats.cost)
    buildings = [stats for stats in kinds if stats.building]
    factories = [stats for stats in buildings if stats.constructs]
    choices = {
        "builder": [stats for stats in kinds if stats.unit and stats.constructs],
        "mine": [stats for stats in buildings if stats.mines],
        "factory": sorted(factories, key=lambda stats: -stats.slots),
        "turret": [stats for stats in buildings if stats.shots and not stats.indirect],
        "bombard": [stats for stats in buildings if stats.indirect],
    }
    return {role: found[0] for role, found in choices.items() if found}


def shares(state: State, mix: Mapping[str, int]) -> dict[str, int]:
    """Return the mix's units that this race has. If it has none, it makes all its armed ones."""
    kinds = state.kinds
    known = {kind: share for kind, share in mix.items() if kind in kinds and kinds[kind].unit}
    return known or {kind: 1 for kind, stats in kinds.items() if stats.unit and stats.shots}


def scarcest(mix: Mapping[str, int], counts: Counter[str]) -> str:
    """Return the kind that is furthest below its share of the mix."""
    return min(mix, key=lambda kind: (counts[kind] + 1) / mix[kind])


def set_up(orders: CommanderOrders, strategy: StrategySettings, kinds: Mapping[str, Stats]) -> None:
    """Buy builders, buildings and then an army. The standard base is left to the referee."""
    state, counts = orders.state, Counter[str]()

    def buy(kind: str, near: Point) -> bool:
        margin = LANE_WIDTH * state.kinds[kind].building
        sites = state.sites(kind, near, 1, margin) if kind in state.for_sale else []
        counts[kind] += len(sites)
        return bool(sites) and orders.give(Buy(kind, sites[0]))

    if state.game.setup == "standard":
        return
    if state.game.setup != "army_clash":
        for role in ("mine", "factory"):
            if role in kinds:
                buy(kinds[role].kind, orders.home)
        for _ in range(strategy.builders if "builder" in kinds else 0):
            buy(kinds["builder"].kind, orders.point_ahead(-3))
        for role, number in _numbered_projects(strategy):
            if role in kinds and role in PLOTS and state.stash > 60 + kinds[role].cost:
                buy(kinds[role].kind, _plot(orders, role, number))
    mix = shares(state, {kind: n for mix in strategy.product_shares for kind, n in mix.items()})
    while state.stash > (0 if state.game.setup == "army_clash" else 40):
        for_sale = state.for_sale
        mix = {kind: share for kind, share in mix.items() if kind in for_sale}
        place = orders.place_in_ranks(3, counts.total() % 45, -2.2)
        if not mix or not buy(scarcest(mix, counts), place):
            break


def _numbered_projects(strategy: StrategySettings) -> Iterator[tuple[str, int]]:
    """Yield each project's role, and how many of that role come before it."""
    seen = Counter[str]()
    for role in strategy.projects:
        yield role, seen[role]
        seen[role] += 1


def _plot(orders: CommanderOrders, role: str, number: int) -> Point:
    return orders.point_ahead(*PLOTS[role][number % len(PLOTS[role])])


def build(
    orders: CommanderOrders,
    strategy: StrategySettings,
    kinds: Mapping[str, Stats],
    builders: list[Piece],
) -> int:
    """Give each builder a job, and return how many R they will want in the next turn."""
    state, mine = orders.state, orders.state.mine
    wrecks = [piece for piece in mine if piece.damaged and not piece.stats.wall]
    idle = [builder for builder in builders if not repair_or_capture(orders, builder, wrecks)]
    guns = [enemy for enemy in state.enemies if enemy.shots and not enemy.damaged]
    spots = [spot for spot in state.free_spots if is_safe(state, spot, guns)]
    spots.sort(key=lambda spot: state.distance(spot, orders.home))
    sites = [piece for piece in mine if not piece.finished]
    counts, working = Counter(piece.kind for piece in mine), 0
    for site in sites:
        crew = 1 + strategy.extra_builders * (site.stats.cost > 10)
        while crew and (builder := _take_nearest(state, idle, site)):
            crew, working = crew - 1, working + _assist(orders, builder, site)
    for role, number in _numbered_projects(strategy):
        stats = kinds.get(role)
        if not idle or stats is None or counts[stats.kind] > number:
            continue
        if role == "mine":
            places = [spots.pop(0).pos] if spots else []
        elif not _affords(state, role, number, stats):
            continue
        else:
            places = state.sites(stats.kind, _plot(orders, role, number), 12, LANE_WIDTH)
        if places and (builder := _take_nearest(state, idle, places[0])):
            working += _begin_building(orders, builder, stats, places)
    for builder in idle:
        if spot := state.nearest(builder, spots):
            spots.remove(spot)
            if not orders.give(Mine(builder)):
                orders.walk(builder, spot, CONTACT)
        elif nearest := state.nearest(builder, sites):
            working += _assist(orders, builder, nearest)
        else:
            orders.walk(builder, orders.point_ahead(-5), 2)
    return working


def _affords(state: State, role: str, number: int, stats: Stats) -> bool:
    """Return whether the income can feed a further factory, or pay for a great gun."""
    income = state.incomes[state.to_move]
    if role == "factory":
        return income >= stats.constructs * number + 3 * bool(number) or state.stash >= 40
    return income * 10 >= stats.cost or state.stash >= stats.cost


def _take_nearest(state: State, idle: list[Piece], job: Piece | Point) -> Piece | None:
    builder = state.nearest(job, idle)
    if builder is not None:
        idle.remove(builder)
    return builder


def _assist(orders: CommanderOrders, builder: Piece, site: Piece) -> int:
    """Send the builder to help at the site, and return the R that it will want next turn."""
    if not orders.give(Assist(builder, site)):
        orders.walk(builder, site, CONTACT)
    return builder.stats.constructs * (orders.state.distance(builder, site) <= builder.stats.move)


def _begin_building(
    orders: CommanderOrders, builder: Piece, stats: Stats, places: list[Point]
) -> int:
    """Send the builder to one of the places, and return the R that it will want next turn."""
    gap = orders.state.distance(builder, places[0]) - stats.radius
    if not any(orders.give(Construct(builder, stats.kind, place)) for place in places):
        if gap < 0:
            orders.walk(builder, orders.home, 0)  # it stands where the building should
        else:
            orders.walk(builder, places[0], stats.radius + CONTACT)
    return builder.stats.constructs * (gap <= builder.stats.move)


def produce(
    orders: CommanderOrders, strategy: StrategySettings, kinds: Mapping[str, Stats], funds: int
) -> None:
    """Fill the factories' queues.

    Factories pay before builders can, so they get only the `funds` that the builders will not need.
    """
    state = orders.state
    counts = Counter(piece.kind for piece in state.mine)
    builder = kinds["builder"].kind if "builder" in kinds else ""
    short = strategy.builders - counts[builder]
    factories = state.factories
    with_slots = [factory for factory in factories if factory.stats.slots]
    camps = [factory for factory in factories if not factory.stats.slots]
    requests: list[tuple[Piece, str]] = []
    for factory in camps + with_slots:
        if short > 0 and builder in state.buildable(factory) and (factory in camps or not camps):
            requests.insert(0, (factory, builder))
            short -= 1
        elif factory in with_slots:
            mixes = strategy.product_shares
            mix = shares(state, mixes[with_slots.index(factory) % len(mixes)])
            requests.append((factory, _next_unit(state, factory, mix, counts)))
    for camp in camps:
        armed = [kind for kind in state.buildable(camp) if _is_armed(state, kind)]
        makes_do = not with_slots and state.turn > BASECAMP_ROUND
        if armed and (counts[armed[0]] < strategy.infantry or makes_do):
            requests += [(camp, armed[0])] * ((camp, builder) not in requests)
    wanted = {factory.id: kind for factory, kind in requests}
    for factory in dict.fromkeys([factory for factory, _ in requests] + factories):
        queue = list(factory.queue[:1] if factory.paid else ())
        if funds > 0 and (kind := wanted.get(factory.id)):
            queue += _queue_for(state, factory, kind, queue, kind == builder)
        funds -= factory.stats.constructs * bool(queue)
        if tuple(queue) != factory.queue:
            orders.give(Queue(factory, queue))


def _is_armed(state: State, kind: str) -> bool:
    return kind in state.kinds and bool(state.kinds[kind].shots)


def _next_unit(state: State, factory: Piece, mix: dict[str, int], counts: Counter[str]) -> str:
    """Choose a factory's next unit. It keeps to one kind until that has earned its free unit."""
    kinds, slots = state.kinds, factory.stats.slots
    fitting = {
        kind: share
        for kind, share in mix.items()
        if len({*kinds[kind].needs, *factory.modules}) <= slots
    }
    last, run = factory.streak
    if last in fitting and 0 < run < FREE_UNIT_RUN and kinds[last].shots:
        return last
    return scarcest(fitting, counts) if fitting else ""


def _queue_for(
    state: State, factory: Piece, kind: str, begun: list[str], single: bool
) -> list[str]:
    """Return what to queue in order to make the kind: its missing modules, and then the units."""
    stats = state.kinds[kind]
    modules = [module for module in stats.needs if module not in (*factory.modules, *begun)]
    count = 1 if single or not stats.shots else 1 + factory.stats.constructs // stats.cost
    return modules + [kind] * (count - (single and kind in begun))
