"""Builders take every spot that is safe, and add factories as the income grows."""

from collections.abc import Mapping

from battleboardz.games.commander import Assist, Construct, Mine, Piece, Repair, Spot, State, Stats
from battleboardz.rulers.commander.champion.evaluation import is_threat
from battleboardz.rulers.commander.champion.movement import Ground
from battleboardz.rulers.commander.champion.weights import Style
from battleboardz.rulers.commander.economy import LANE
from battleboardz.rulers.commander.orders import Plan, is_fighter
from battleboardz.rulers.commander.tactics import CONTACT

MOST_FACTORIES = 6
HORIZON = 8.0  # it wants factories enough to spend its stash in so many rounds
HELPING = 18.0  # the inches that a builder walks to a job of its own, rather than help at a mine
HURRY = 12.0  # and those that it walks to help at a factory
TRESPASS = 1.5  # how much farther a spot counts, for each inch that it is nearer to the enemy
WAYS = [(1, 0), (0.7, 0.7), (0.7, -0.7), (0, 1), (0, -1), (-0.7, 0.7), (-0.7, -0.7), (-1, 0)]


def build(ground: Ground, roles: Mapping[str, Stats]) -> int:
    """Give each builder a job. It says how many R they will want in the next turn."""
    plan, state = ground.plan, ground.state
    idle = [one for one in state.ready if one.stats.constructs and not is_fighter(one)]
    wanted = 0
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
            (_trouble(state, builder, *jobs[which], crews[which]), who, which)
            for who, builder in enumerate(idle)
            for which in range(len(jobs))
        )
        crews[which] += 1
        wanted += _work(ground, idle.pop(who), jobs[which][0], roles)
    for builder in idle:
        home = state.nearest(plan.post(-6), state.spots) or builder
        ground.creep(builder, home, 3)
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
        jobs.append((spot, _risk(ground, spot) + max(ours - theirs, 0) * TRESPASS))
    return jobs


def _risk(ground: Ground, place: Piece | Spot) -> float:
    gun = ground.state.nearest(place, ground.guns)
    return 40.0 if gun and ground.state.distance(place, gun) < gun.stats.range + 2 else 0.0


def _trouble(state: State, builder: Piece, job: Piece | Spot, extra: float, crew: int) -> float:
    """A second pair of hands is worth less than the first, and none at all on a repair."""
    each = 100 if isinstance(job, Piece) and job.finished else HELPING
    if isinstance(job, Piece) and job.stats.constructs and not job.finished:
        extra, each = extra - HURRY, HELPING / 2
    return state.distance(builder, job) + extra + crew * each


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
    ground.creep(builder, job, CONTACT)
    arrived = state.distance(state.piece(builder.id) or builder, job) <= 0.5
    return builder.stats.constructs * arrived


def _needs_factory(state: State, factory: Stats, style: Style) -> bool:
    plants = [piece for piece in state.mine if piece.stats.building and piece.stats.constructs]
    if not plants:
        return True
    mines = [piece for piece in state.mine if not piece.finished and piece.stats.mines]
    income = state.incomes[state.to_move] + sum([mine.stats.mines for mine in mines])
    owed = sum([piece.stats.cost - piece.paid for piece in state.mine if not piece.finished])
    flow = income + (state.stash - owed - factory.cost) / HORIZON
    capacity = sum([plant.stats.constructs for plant in plants])
    return len(plants) < MOST_FACTORIES and flow > capacity + style.spare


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
        if not plan.walk(builder, place, factory.radius + CONTACT):
            plan.walk(builder, plan.away, 0)  # it stands where the factory should
    return 0
