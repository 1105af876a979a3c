"""What the Champion buys before round 1, and where it stands."""

from collections.abc import Mapping

from battleboardz.games.commander import Buy, Point, State, Stats
from battleboardz.rulers.commander.champion.building import MOST_FACTORIES
from battleboardz.rulers.commander.champion.production import unit_merits
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.economy import LANE_WIDTH
from battleboardz.rulers.commander.orders import CommanderOrders

ZONE_RADIUS = 8.0
# Plots for buildings, in inches ahead of the base spot and aside.
BOMBARD_PLOTS = [(9.5, 0), (7.5, 6), (7.5, -6)]
FACTORY_PLOTS = [(1, 7), (1, -7), (-5, 7), (-5, -7), (-6, 0)]
# Places for an army, from the front rank backward.
GRID = [
    (7.9 - 1.4 * rank, 1.6 * (file + rank % 2 / 2)) for rank in range(12) for file in range(-6, 6)
]
ARMY_PLACES = sorted(
    [(ahead, aside) for ahead, aside in GRID if ahead * ahead + aside * aside < 8.4 * 8.4],
    key=lambda place: (-place[0], abs(place[1])),
)
FOR_MINES = 12  # R kept back, where an army can be bought at once
FOR_A_BOMBARD = 130  # R that make a great gun worth buying
FOR_A_FACTORY = 45  # and one more factory
VARIETY = 3.0  # how fast a kind loses merit as it fills the army, since each kind has its match


def deploy(orders: CommanderOrders, weights: CommanderWeights, roles: Mapping[str, Stats]) -> None:
    """Buy and place all that the game's set-up allows."""
    state, setup = orders.state, orders.state.game.setup
    if setup != "army_clash":
        if "mine" in roles:
            _buy(orders, roles["mine"], orders.home)
        for plot in BOMBARD_PLOTS[: state.stash // FOR_A_BOMBARD if "bombard" in roles else 0]:
            _buy(orders, roles["bombard"], orders.point_ahead(*plot))
        _buy_factories(orders, weights, roles)
        if "builder" in roles:
            _buy_builders(orders, roles["builder"])
    if setup == "standard":
        _buy_defences(orders)
    elif setup in ("freeform", "army_clash"):
        kept = FOR_MINES * any(piece.stats.constructs for piece in state.mine)
        _buy_army(orders, weights._replace(crowd=weights.opening_crowd), kept)


def _buy(orders: CommanderOrders, stats: Stats, near: Point) -> bool:
    """Buy one of the kind as near to the point as it fits, and return whether it did."""
    state = orders.state
    if stats.kind not in state.for_sale:
        return False
    margin = LANE_WIDTH if stats.building and not stats.wall else 0.0
    sites = state.sites(stats.kind, near, 1, margin)
    return bool(sites) and orders.give(Buy(stats.kind, sites[0]))


def _buy_factories(
    orders: CommanderOrders, weights: CommanderWeights, roles: Mapping[str, Stats]
) -> None:
    state = orders.state
    if state.game.setup == "standard":
        wanted = [one for one in state.kinds.values() if one.building and one.constructs]
    elif "factory" in roles:
        count = max(state.stash // FOR_A_FACTORY, 1) if state.game.setup == "base" else 1
        wanted = [roles["factory"]] * min(count, MOST_FACTORIES)
    else:
        wanted = []
    plots = [(0 if state.game.setup == "freeform" else weights.factory_distance, 0), *FACTORY_PLOTS]
    for stats, plot in zip(wanted, plots, strict=False):
        _buy(orders, stats, orders.point_ahead(*plot))


def _buy_builders(orders: CommanderOrders, builder: Stats) -> None:
    """Buy builders, each at the edge of the zone and on its way to a spot."""
    state, (x, y) = orders.state, orders.home
    spots = sorted(state.free_spots, key=lambda spot: _exposure(state, orders, spot.pos))
    count = {"standard": 99, "scratch": 3 + state.stash // 30}.get(state.game.setup, 3)
    for number in range(count):
        goal = spots[number].pos if number < min(3, len(spots)) else orders.point_ahead(5, 6)
        share = min(ZONE_RADIUS / max(state.distance(goal, orders.home), 1), 0.75)
        if not _buy(orders, builder, (x + (goal[0] - x) * share, y + (goal[1] - y) * share)):
            return


def _exposure(state: State, orders: CommanderOrders, place: Point) -> float:
    """Rate how risky a place is: it is worse far from our base, and near to the enemy's."""
    return state.distance(place, orders.home) - 0.5 * state.distance(place, orders.enemy_base)


def _buy_defences(orders: CommanderOrders) -> None:
    """Buy guns for the front. Walls would block our own aim, so they go to the back."""
    for stats in orders.state.kinds.values():
        if stats.wall or (stats.building and stats.shots):
            place = orders.point_ahead(-8, 3) if stats.wall else orders.point_ahead(7, -5)
            while _buy(orders, stats, place):
                pass


def _buy_army(orders: CommanderOrders, weights: CommanderWeights, reserve: int) -> None:
    """Spend all but the reserve on units. Places are few, so a large stash buys dearer ones."""
    state, kinds = orders.state, orders.state.kinds
    budget = state.stash - reserve
    merits = unit_merits(state, weights, min(budget, len(ARMY_PLACES)) // 2)
    for number, place in enumerate(ARMY_PLACES):
        funds = state.stash - reserve
        affordable = [kind for kind in merits if kinds[kind].cost <= funds]
        if not affordable:
            return
        share = funds / (len(ARMY_PLACES) - number)
        best = max(affordable, key=lambda kind: merits[kind] * min(kinds[kind].cost / share, 1))
        if orders.give(Buy(best, orders.point_ahead(*place))):
            merits[best] /= 1 + VARIETY * kinds[best].cost / budget
