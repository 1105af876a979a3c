"""Builders take every spot that is safe, and factories turn all the income into fighters."""

from collections.abc import Mapping

from battleboardz.games.commander import (
    Assist,
    Construct,
    Mine,
    Piece,
    Queue,
    Repair,
    Spot,
    State,
    Stats,
)
from battleboardz.rulers.commander.army import CONTACT
from battleboardz.rulers.commander.champion.moves import Ground
from battleboardz.rulers.commander.champion.odds import is_threat, likely_foe, merit
from battleboardz.rulers.commander.champion.style import Style
from battleboardz.rulers.commander.plan import Plan, is_fighter
from battleboardz.rulers.commander.works import LANE, RUN

MOST_FACTORIES = 6
MOST_FIGHTERS = 110  # more would only stand in each other's way, and take time to command
WAYS = [(1, 0), (0.7, 0.7), (0.7, -0.7), (0, 1), (0, -1), (-0.7, 0.7), (-0.7, -0.7), (-1, 0)]


def build(ground: Ground, roles: Mapping[str, Stats], builders: list[Piece]) -> int:
    """Give each builder a job. It says how many R they will want in the next turn."""
    plan, state = ground.plan, ground.state
    idle, wanted = builders.copy(), 0
    jobs = _jobs(ground, "mine" in roles)
    if "factory" in roles and idle and _needs_factory(state, roles["factory"], ground.style):
        spots = [job for job, _ in jobs if isinstance(job, Spot)]
        spare = max(idle, key=lambda one: state.distance(one, state.nearest(one, spots) or one))
        busy = any(isinstance(job, Piece) and state.distance(spare, job) < 1 for job, _ in jobs)
        first = not any(piece.stats.building and piece.stats.constructs for piece in state.mine)
        if (first or not busy) and not ground.is_exposed(spare):
            idle.remove(spare)
            wanted += _found(plan, spare, roles["factory"])
    crews = [0] * len(jobs)
    while idle and jobs:
        _, who, which = min(
            (_trouble(ground, builder, *jobs[which], crews[which]), who, which)
            for who, builder in enumerate(idle)
            for which in range(len(jobs))
        )
        crews[which] += 1
        wanted += _work(ground, idle.pop(who), jobs[which][0], roles)
    for builder in idle:
        home = state.nearest(plan.post(-6), state.spots) or builder
        ground.approach(builder, home, 3, ground.all)
    return wanted


def _jobs(ground: Ground, can_mine: bool) -> list[tuple[Piece | Spot, float]]:
    """Each with the inches by which it counts as farther than it is."""
    state, plan, mine = ground.state, ground.plan, ground.state.mine
    fighters = [piece for piece in mine if is_threat(state, piece)]
    jobs: list[tuple[Piece | Spot, float]] = []
    for piece in mine:
        if not piece.finished or (piece.damaged and not piece.stats.wall and piece.inside is None):
            jobs.append((piece, (-4 if piece.stats.building else 4) + _risk(ground, piece)))
    for spot in state.free_spots if can_mine else ():
        gun, friend = state.nearest(spot, ground.guns), state.nearest(spot, fighters)
        theirs = min(state.distance(spot, plan.away), state.distance(spot, gun or plan.away))
        ours = min(state.distance(spot, plan.home), state.distance(spot, friend or plan.home))
        jobs.append((spot, _risk(ground, spot) + max(ours - theirs, 0) * ground.style.trespass))
    return jobs


def _risk(ground: Ground, place: Piece | Spot) -> float:
    gun = ground.state.nearest(place, ground.guns)
    return 40.0 if gun and ground.state.distance(place, gun) < gun.stats.range + 2 else 0.0


def _trouble(ground: Ground, builder: Piece, job: Piece | Spot, extra: float, crew: int) -> float:
    """A second pair of hands is worth less than the first, and none at all on a repair."""
    each = 100 if isinstance(job, Piece) and job.finished else ground.style.helping
    if isinstance(job, Piece) and job.stats.constructs and not job.finished:
        extra, each = extra - ground.style.hurry, 8
    return ground.state.distance(builder, job) + extra + crew * each


def _work(ground: Ground, builder: Piece, job: Piece | Spot, roles: Mapping[str, Stats]) -> int:
    plan, state = ground.plan, ground.state
    if isinstance(job, Piece) and job.damaged and plan.give(Repair(builder, job)):
        return 0
    if not ground.is_exposed(builder) or (isinstance(job, Piece) and job.stats.constructs):
        if isinstance(job, Spot):
            order: Construct | Assist = Construct(builder, roles["mine"].kind, job.pos)
        else:
            order = Assist(builder, job)
        if plan.give(order) or plan.give(Mine(builder)):
            return builder.stats.constructs
    if isinstance(job, Spot) and state.distance(builder, job) == 0:
        plan.walk(builder, plan.home, 0)  # it stands where the mine should
        return 0
    ground.approach(builder, job, CONTACT, ground.all)
    arrived = state.distance(state.piece(builder.id) or builder, job) <= 0.5
    return builder.stats.constructs * arrived


def _needs_factory(state: State, factory: Stats, style: Style) -> bool:
    plants = [piece for piece in state.mine if piece.stats.building and piece.stats.constructs]
    if not plants:
        return True
    mines = [piece for piece in state.mine if not piece.finished and piece.stats.mines]
    income = state.incomes[state.to_move] + sum([mine.stats.mines for mine in mines])
    owed = sum([piece.stats.cost - piece.paid for piece in state.mine if not piece.finished])
    flow = income + (state.stash - owed - factory.cost) / style.horizon
    return (
        len(plants) < MOST_FACTORIES
        and flow > sum([one.stats.constructs for one in plants]) + style.spare
    )


def _found(plan: Plan, builder: Piece, factory: Stats) -> int:
    """Where the builder stands, if that leaves a lane all round."""
    state, (x, y), reach = plan.state, builder.pos, factory.radius + builder.radius + 0.3
    places = [(x + dx * reach, y + dy * reach) for dx, dy in WAYS]
    for place in sorted(places, key=lambda place: -state.distance(place, plan.away)):
        fixed = [one for one in state.near(place, factory.radius + LANE) if not one.stats.unit]
        spot = state.nearest(place, state.free_spots)
        roomy = not fixed and (spot is None or state.distance(place, spot) > factory.radius + 1)
        if roomy and plan.give(Construct(builder, factory.kind, place)):
            return builder.stats.constructs
    for place in state.sites(factory.kind, builder, 1, LANE + 0.5):
        if plan.give(Construct(builder, factory.kind, place)):
            return builder.stats.constructs
        plan.walk(builder, place, factory.radius + CONTACT) or plan.walk(builder, plan.away, 0)
    return 0


def ranking(state: State, style: Style, fighters: int) -> dict[str, float]:
    """Each kind of fighter, and its merit for its price."""
    kinds = state.kinds.values()
    foe, surcharge = likely_foe(state, kinds), (fighters / style.crowd) * (fighters / style.crowd)
    return {
        stats.kind: merit(stats, foe, style.reach)
        / (stats.cost + surcharge)
        * (1 + style.shelling * min(fighters / 30, 1) * stats.indirect)
        for stats in kinds
        if stats.unit and (stats.shots or not (stats.constructs or stats.skills))
    }


def produce(plan: Plan, style: Style, roles: Mapping[str, Stats], funds: int) -> None:
    """Factories pay before builders can, so they get only the `funds` that those will not need."""
    state, kinds = plan.state, plan.state.kinds
    fighters = len([piece for piece in state.mine if is_fighter(piece)])
    builders = len([piece for piece in state.mine if piece.stats.unit and piece.stats.constructs])
    short = min(style.builders, len(state.free_spots) + 2) - builders if "builder" in roles else 0
    merits = ranking(state, style, fighters) if fighters < MOST_FIGHTERS else {}
    for factory in sorted(state.factories, key=lambda one: state.distance(one, plan.away)):
        queue, budget = list(factory.queue[:1] if factory.paid else ()), factory.stats.constructs
        offer, budget = state.buildable(factory), min(budget, funds)
        left = budget - sum([kinds[kind].cost - factory.paid for kind in queue if kind in kinds])
        builder = roles["builder"].kind if short > 0 else ""
        if builder in offer and _is_calm(state, factory):
            short -= 1
            if builder not in queue and left > 0:
                queue, left = [*queue, builder], left - kinds[builder].cost
        if left > 0 and (kind := _product(factory, offer, kinds, merits)):
            for module in kinds[kind].needs:
                if module not in (*factory.modules, *queue):
                    queue, left = [*queue, module], left - kinds[module].cost
            queue += [kind] * -(-left // kinds[kind].cost)
        funds -= max(budget, 0) * bool(queue)
        if tuple(queue) != factory.queue:
            plan.give(Queue(factory, queue))


def _is_calm(state: State, factory: Piece) -> bool:
    return not any(one.shots and one.owner != factory.owner for one in state.near(factory, 14))


def _product(
    factory: Piece, offer: list[str], kinds: Mapping[str, Stats], merits: Mapping[str, float]
) -> str:
    """A change must pay for the modules that it needs, and for the free unit that it gives up."""
    last, run = factory.streak
    scores = {}
    for kind, score in merits.items():
        missing = [module for module in kinds[kind].needs if module not in factory.modules]
        fits = len(missing) + len(factory.modules) <= factory.stats.slots
        if kind in offer or (missing and fits and all(module in offer for module in missing)):
            bonus = 1 + run / RUN if kind == last else 1
            scores[kind] = score * bonus / (1 + sum([kinds[one].cost for one in missing]) / 40)
    return max(scores, key=lambda kind: scores[kind], default="")
