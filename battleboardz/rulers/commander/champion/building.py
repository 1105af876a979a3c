"""The builders' jobs: they take every spot that is safe, and add factories as income grows."""

from collections.abc import Mapping

from battleboardz.games.commander import Assist, Construct, Mine, Piece, Repair, Spot, State, Stats
from battleboardz.rulers.commander.champion.evaluation import is_threat
from battleboardz.rulers.commander.champion.movement import Movement
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.economy import LANE_WIDTH
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.piece_features import is_fighter
from battleboardz.rulers.commander.tactics import CONTACT

MOST_FACTORIES = 6
SPENDING_ROUNDS = 8.0  # it wants factories enough to spend its stash in so many rounds
MINE_HELP_DISTANCE = 18.0  # a builder walks so far to its own job, rather than help at a mine
FACTORY_HELP_DISTANCE = 12.0  # and so far to help at a factory
ENEMY_SIDE_COST = 1.5  # how much farther a spot counts, for each inch nearer to the enemy
DIRECTIONS = [(1, 0), (0.7, 0.7), (0.7, -0.7), (0, 1), (0, -1), (-0.7, 0.7), (-0.7, -0.7), (-1, 0)]


def build(movement: Movement, roles: Mapping[str, Stats]) -> int:
    """Give each builder a job, and return how many R they will want in the next turn."""
    orders, state = movement.orders, movement.state
    idle = [one for one in state.ready if one.stats.constructs and not is_fighter(one)]
    wanted = 0
    jobs = _jobs(movement, "mine" in roles)
    if "factory" in roles and idle and _needs_factory(state, roles["factory"], movement.weights):
        spots = [job for job, _ in jobs if isinstance(job, Spot)]
        spare = max(idle, key=lambda one: state.distance(one, state.nearest(one, spots) or one))
        busy = any(isinstance(job, Piece) and state.distance(spare, job) < 1 for job, _ in jobs)
        first = not any(piece.stats.building and piece.stats.constructs for piece in state.mine)
        if (first or not busy) and not movement.is_exposed(spare):
            idle.remove(spare)
            wanted += _begin_factory(orders, spare, roles["factory"])
    crews = [0] * len(jobs)
    while idle and jobs:
        _, who, which = min(
            (_job_cost(state, builder, *jobs[which], crews[which]), who, which)
            for who, builder in enumerate(idle)
            for which in range(len(jobs))
        )
        crews[which] += 1
        wanted += _do_job(movement, idle.pop(who), jobs[which][0], roles)
    for builder in idle:
        home = state.nearest(orders.point_ahead(-6), state.spots) or builder
        movement.move_safely(builder, home, 3)
    return wanted


def _jobs(movement: Movement, can_mine: bool) -> list[tuple[Piece | Spot, float]]:
    """Return each site, wreck and free spot, with the inches by which it counts as farther away."""
    state, orders, mine = movement.state, movement.orders, movement.state.mine
    fighters = [piece for piece in mine if is_threat(state, piece)]
    enemy_base = orders.enemy_base
    jobs: list[tuple[Piece | Spot, float]] = []
    for piece in mine:
        if not piece.finished or (piece.damaged and not piece.stats.wall and piece.inside is None):
            jobs.append((piece, (-4 if piece.stats.building else 4) + _risk(movement, piece)))
    for spot in state.free_spots if can_mine else ():
        gun, friend = state.nearest(spot, movement.guns), state.nearest(spot, fighters)
        theirs = min(state.distance(spot, enemy_base), state.distance(spot, gun or enemy_base))
        ours = min(state.distance(spot, orders.home), state.distance(spot, friend or orders.home))
        jobs.append((spot, _risk(movement, spot) + max(ours - theirs, 0) * ENEMY_SIDE_COST))
    return jobs


def _risk(movement: Movement, place: Piece | Spot) -> float:
    """Return the extra inches that a place counts for if a gun covers it."""
    gun = movement.state.nearest(place, movement.guns)
    return 40.0 if gun and movement.state.distance(place, gun) < gun.stats.range + 2 else 0.0


def _job_cost(state: State, builder: Piece, job: Piece | Spot, extra: float, crew: int) -> float:
    """Return a job's cost in inches. A second builder adds little, and nothing to a repair."""
    each = 100 if isinstance(job, Piece) and job.finished else MINE_HELP_DISTANCE
    if isinstance(job, Piece) and job.stats.constructs and not job.finished:
        extra, each = extra - FACTORY_HELP_DISTANCE, MINE_HELP_DISTANCE / 2
    return state.distance(builder, job) + extra + crew * each


def _do_job(
    movement: Movement, builder: Piece, job: Piece | Spot, roles: Mapping[str, Stats]
) -> int:
    """Let the builder work or walk to its job, and return the R that it will want next turn."""
    orders, state = movement.orders, movement.state
    if isinstance(job, Piece) and job.damaged and orders.give(Repair(builder, job)):
        return 0
    if not movement.is_exposed(builder) or (isinstance(job, Piece) and job.stats.constructs):
        if isinstance(job, Spot):
            order: Construct | Assist = Construct(builder, roles["mine"].kind, job.pos)
        else:
            order = Assist(builder, job)
        if orders.give(order) or orders.give(Mine(builder)):
            return builder.stats.constructs
    if isinstance(job, Spot) and state.distance(builder, job) == 0:
        orders.walk(builder, orders.home, 0)  # it stands where the mine should
        return 0
    movement.move_safely(builder, job, CONTACT)
    arrived = state.distance(state.piece(builder.id) or builder, job) <= 0.5
    return builder.stats.constructs * arrived


def _needs_factory(state: State, factory: Stats, weights: CommanderWeights) -> bool:
    """Return whether more R are coming in than the factories can spend."""
    factories = [piece for piece in state.mine if piece.stats.building and piece.stats.constructs]
    if not factories:
        return True
    mines = [piece for piece in state.mine if not piece.finished and piece.stats.mines]
    income = state.incomes[state.to_move] + sum([mine.stats.mines for mine in mines])
    owed = sum([piece.stats.cost - piece.paid for piece in state.mine if not piece.finished])
    flow = income + (state.stash - owed - factory.cost) / SPENDING_ROUNDS
    capacity = sum([one.stats.constructs for one in factories])
    return len(factories) < MOST_FACTORIES and flow > capacity + weights.spare_income


def _begin_factory(orders: CommanderOrders, builder: Piece, factory: Stats) -> int:
    """Begin a factory where the builder stands, if that leaves a lane all round, or else nearby."""
    state, (x, y), reach = orders.state, builder.pos, factory.radius + builder.radius + 0.3
    places = [(x + dx * reach, y + dy * reach) for dx, dy in DIRECTIONS]
    for place in sorted(places, key=lambda place: -state.distance(place, orders.enemy_base)):
        neighbours = state.near(place, factory.radius + LANE_WIDTH)
        fixed = [one for one in neighbours if not one.stats.unit]
        spot = state.nearest(place, state.free_spots)
        roomy = not fixed and (spot is None or state.distance(place, spot) > factory.radius + 1)
        if roomy and orders.give(Construct(builder, factory.kind, place)):
            return builder.stats.constructs
    for place in state.sites(factory.kind, builder, 1, LANE_WIDTH + 0.5):
        if orders.give(Construct(builder, factory.kind, place)):
            return builder.stats.constructs
        if not orders.walk(builder, place, factory.radius + CONTACT):
            orders.walk(builder, orders.enemy_base, 0)  # it stands where the factory should
    return 0
