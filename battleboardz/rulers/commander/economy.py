"""How the built-in rulers buy, build, mine and fill their queues."""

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
from battleboardz.rulers.commander.orders import Doctrine, Plan
from battleboardz.rulers.commander.tactics import CONTACT, is_safe, mend

LANE = 1.8  # round a new building, so that a vehicle can pass
LATE = 15  # from this round, a side with no factory makes do with its basecamp
RUN = 4  # the units in a row that earn a free one
# For each role: where its first, second... building stands, in inches ahead and aside.
PLOTS = {
    "factory": [(0, 7), (0, -7), (-4, 11), (-4, -11)],
    "turret": [(5, 9), (5, -9), (9, 4), (9, -4), (0, 12)],
    "bombard": [(6, 0)],
}


def roles(state: State) -> dict[str, Stats]:
    """The kinds that a doctrine's words mean in this race."""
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


def shares(state: State, line: Mapping[str, int]) -> dict[str, int]:
    """A race that has none of the line's units makes all its armed ones instead."""
    kinds = state.kinds
    known = {kind: share for kind, share in line.items() if kind in kinds and kinds[kind].unit}
    return known or {kind: 1 for kind, stats in kinds.items() if stats.unit and stats.shots}


def scarcest(line: Mapping[str, int], counts: Counter[str]) -> str:
    return min(line, key=lambda kind: (counts[kind] + 1) / line[kind])


def set_up(plan: Plan, doctrine: Doctrine, kinds: Mapping[str, Stats]) -> None:
    """The standard base is left to the referee. Otherwise builders, buildings and then an army."""
    state, counts = plan.state, Counter[str]()

    def buy(kind: str, near: Point) -> bool:
        margin = LANE * state.kinds[kind].building
        sites = state.sites(kind, near, 1, margin) if kind in state.for_sale else []
        counts[kind] += len(sites)
        return bool(sites) and plan.give(Buy(kind, sites[0]))

    if state.game.setup == "standard":
        return
    if state.game.setup != "army_clash":
        for role in ("mine", "factory"):
            if role in kinds:
                buy(kinds[role].kind, plan.home)
        for _ in range(doctrine.builders if "builder" in kinds else 0):
            buy(kinds["builder"].kind, plan.post(-3))
        for role, number in _numbered(doctrine):
            if role in kinds and role in PLOTS and state.stash > 60 + kinds[role].cost:
                buy(kinds[role].kind, _plot(plan, role, number))
    line = shares(state, {kind: n for line in doctrine.lines for kind, n in line.items()})
    while state.stash > (0 if state.game.setup == "army_clash" else 40):
        for_sale = state.for_sale
        line = {kind: share for kind, share in line.items() if kind in for_sale}
        if not line or not buy(scarcest(line, counts), plan.rank(3, counts.total() % 45, -2.2)):
            break


def _numbered(doctrine: Doctrine) -> Iterator[tuple[str, int]]:
    seen = Counter[str]()
    for role in doctrine.projects:
        yield role, seen[role]
        seen[role] += 1


def _plot(plan: Plan, role: str, number: int) -> Point:
    return plan.post(*PLOTS[role][number % len(PLOTS[role])])


def build(plan: Plan, doctrine: Doctrine, kinds: Mapping[str, Stats], builders: list[Piece]) -> int:
    """Give each builder a job. It says how many R they will want in the next turn."""
    state, mine = plan.state, plan.state.mine
    wrecks = [piece for piece in mine if piece.damaged and not piece.stats.wall]
    idle = [builder for builder in builders if not mend(plan, builder, wrecks)]
    guns = [enemy for enemy in state.enemies if enemy.shots and not enemy.damaged]
    spots = [spot for spot in state.free_spots if is_safe(state, spot, guns)]
    spots.sort(key=lambda spot: state.distance(spot, plan.home))
    sites = [piece for piece in mine if not piece.finished]
    counts, working = Counter(piece.kind for piece in mine), 0
    for site in sites:
        crew = 1 + doctrine.haste * (site.stats.cost > 10)
        while crew and (builder := _take(state, idle, site)):
            crew, working = crew - 1, working + _assist(plan, builder, site)
    for role, number in _numbered(doctrine):
        stats = kinds.get(role)
        if not idle or stats is None or counts[stats.kind] > number:
            continue
        if role == "mine":
            places = [spots.pop(0).pos] if spots else []
        elif not _affords(state, role, number, stats):
            continue
        else:
            places = state.sites(stats.kind, _plot(plan, role, number), 12, LANE)
        if places and (builder := _take(state, idle, places[0])):
            working += _begin(plan, builder, stats, places)
    for builder in idle:
        if spot := state.nearest(builder, spots):
            spots.remove(spot)
            if not plan.give(Mine(builder)):
                plan.walk(builder, spot, CONTACT)
        elif nearest := state.nearest(builder, sites):
            working += _assist(plan, builder, nearest)
        else:
            plan.walk(builder, plan.post(-5), 2)
    return working


def _affords(state: State, role: str, number: int, stats: Stats) -> bool:
    """A further factory needs an income to feed it, and a great gun one to pay for it."""
    income = state.incomes[state.to_move]
    if role == "factory":
        return income >= stats.constructs * number + 3 * bool(number) or state.stash >= 40
    return income * 10 >= stats.cost or state.stash >= stats.cost


def _take(state: State, idle: list[Piece], job: Piece | Point) -> Piece | None:
    builder = state.nearest(job, idle)
    if builder is not None:
        idle.remove(builder)
    return builder


def _assist(plan: Plan, builder: Piece, site: Piece) -> int:
    if not plan.give(Assist(builder, site)):
        plan.walk(builder, site, CONTACT)
    return builder.stats.constructs * (plan.state.distance(builder, site) <= builder.stats.move)


def _begin(plan: Plan, builder: Piece, stats: Stats, places: list[Point]) -> int:
    gap = plan.state.distance(builder, places[0]) - stats.radius
    if not any(plan.give(Construct(builder, stats.kind, place)) for place in places):
        if gap < 0:
            plan.walk(builder, plan.home, 0)  # it stands where the building should
        else:
            plan.walk(builder, places[0], stats.radius + CONTACT)
    return builder.stats.constructs * (gap <= builder.stats.move)


def produce(plan: Plan, doctrine: Doctrine, kinds: Mapping[str, Stats], funds: int) -> None:
    """Factories pay before builders can, so they get only the `funds` that those will not need."""
    state = plan.state
    counts = Counter(piece.kind for piece in state.mine)
    builder = kinds["builder"].kind if "builder" in kinds else ""
    short = doctrine.builders - counts[builder]
    factories = state.factories
    lined = [factory for factory in factories if factory.stats.slots]
    camps = [factory for factory in factories if not factory.stats.slots]
    wishes: list[tuple[Piece, str]] = []
    for factory in camps + lined:
        if short > 0 and builder in state.buildable(factory) and (factory in camps or not camps):
            wishes.insert(0, (factory, builder))
            short -= 1
        elif factory in lined:
            line = shares(state, doctrine.lines[lined.index(factory) % len(doctrine.lines)])
            wishes.append((factory, _next_unit(state, factory, line, counts)))
    for camp in camps:
        armed = [kind for kind in state.buildable(camp) if _is_armed(state, kind)]
        if armed and (counts[armed[0]] < doctrine.infantry or (not lined and state.turn > LATE)):
            wishes += [(camp, armed[0])] * ((camp, builder) not in wishes)
    wanted = {factory.id: kind for factory, kind in wishes}
    for factory in dict.fromkeys([factory for factory, _ in wishes] + factories):
        queue = list(factory.queue[:1] if factory.paid else ())
        if funds > 0 and (kind := wanted.get(factory.id)):
            queue += _work(state, factory, kind, queue, kind == builder)
        funds -= factory.stats.constructs * bool(queue)
        if tuple(queue) != factory.queue:
            plan.give(Queue(factory, queue))


def _is_armed(state: State, kind: str) -> bool:
    return kind in state.kinds and bool(state.kinds[kind].shots)


def _next_unit(state: State, factory: Piece, line: dict[str, int], counts: Counter[str]) -> str:
    """It keeps to one kind until that has earned its free unit."""
    kinds, slots = state.kinds, factory.stats.slots
    fitting = {
        kind: share
        for kind, share in line.items()
        if len({*kinds[kind].needs, *factory.modules}) <= slots
    }
    last, run = factory.streak
    if last in fitting and 0 < run < RUN and kinds[last].shots:
        return last
    return scarcest(fitting, counts) if fitting else ""


def _work(state: State, factory: Piece, kind: str, begun: list[str], single: bool) -> list[str]:
    stats = state.kinds[kind]
    modules = [module for module in stats.needs if module not in (*factory.modules, *begun)]
    count = 1 if single or not stats.shots else 1 + factory.stats.constructs // stats.cost
    return modules + [kind] * (count - (single and kind in begun))
