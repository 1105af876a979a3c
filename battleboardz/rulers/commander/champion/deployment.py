"""What to buy before round 1, and where it stands."""

from collections.abc import Mapping

from battleboardz.games.commander import Buy, Point, State, Stats
from battleboardz.rulers.commander.champion.building import MOST_FACTORIES
from battleboardz.rulers.commander.champion.production import ranking
from battleboardz.rulers.commander.champion.weights import Style
from battleboardz.rulers.commander.economy import LANE
from battleboardz.rulers.commander.orders import Plan

ZONE = 8.0
# Plots for buildings, in inches ahead of the base spot and aside.
BATTERY = [(9.5, 0), (7.5, 6), (7.5, -6)]
PLOTS = [(1, 7), (1, -7), (-5, 7), (-5, -7), (-6, 0)]
# Places for an army, from the front rank backward.
RANKS = [
    (7.9 - 1.4 * rank, 1.6 * (file + rank % 2 / 2)) for rank in range(12) for file in range(-6, 6)
]
FILES = sorted(
    [(ahead, aside) for ahead, aside in RANKS if ahead * ahead + aside * aside < 8.4 * 8.4],
    key=lambda place: (-place[0], abs(place[1])),
)
FOR_MINES = 12  # R kept back, where an army can be bought at once
FOR_A_BOMBARD = 130  # R that make a great gun worth buying
FOR_A_FACTORY = 45  # and one more factory
MIX = 3.0  # how fast a kind loses merit as it fills the army, since each kind has its match


def deploy(plan: Plan, style: Style, roles: Mapping[str, Stats]) -> None:
    state, setup = plan.state, plan.state.game.setup
    if setup != "army_clash":
        if "mine" in roles:
            _buy(plan, roles["mine"], plan.home)
        for plot in BATTERY[: state.stash // FOR_A_BOMBARD if "bombard" in roles else 0]:
            _buy(plan, roles["bombard"], plan.post(*plot))
        _factories(plan, style, roles)
        if "builder" in roles:
            _builders(plan, roles["builder"])
    if setup == "standard":
        _defences(plan)
    elif setup in ("freeform", "army_clash"):
        kept = FOR_MINES * any(piece.stats.constructs for piece in state.mine)
        _army(plan, style._replace(crowd=style.muster), kept)


def _buy(plan: Plan, stats: Stats, near: Point) -> bool:
    state = plan.state
    if stats.kind not in state.for_sale:
        return False
    margin = LANE if stats.building and not stats.wall else 0.0
    sites = state.sites(stats.kind, near, 1, margin)
    return bool(sites) and plan.give(Buy(stats.kind, sites[0]))


def _factories(plan: Plan, style: Style, roles: Mapping[str, Stats]) -> None:
    state = plan.state
    if state.game.setup == "standard":
        wanted = [one for one in state.kinds.values() if one.building and one.constructs]
    elif "factory" in roles:
        count = max(state.stash // FOR_A_FACTORY, 1) if state.game.setup == "base" else 1
        wanted = [roles["factory"]] * min(count, MOST_FACTORIES)
    else:
        wanted = []
    plots = [(0 if state.game.setup == "freeform" else style.forward, 0), *PLOTS]
    for stats, plot in zip(wanted, plots, strict=False):
        _buy(plan, stats, plan.post(*plot))


def _builders(plan: Plan, builder: Stats) -> None:
    """Each at the edge of the zone, on its way to a spot."""
    state, (x, y) = plan.state, plan.home
    spots = sorted(state.free_spots, key=lambda spot: _exposure(state, plan, spot.pos))
    count = {"standard": 99, "scratch": 3 + state.stash // 30}.get(state.game.setup, 3)
    for number in range(count):
        goal = spots[number].pos if number < min(3, len(spots)) else plan.post(5, 6)
        share = min(ZONE / max(state.distance(goal, plan.home), 1), 0.75)
        if not _buy(plan, builder, (x + (goal[0] - x) * share, y + (goal[1] - y) * share)):
            return


def _exposure(state: State, plan: Plan, place: Point) -> float:
    return state.distance(place, plan.home) - 0.5 * state.distance(place, plan.away)


def _defences(plan: Plan) -> None:
    """Guns at the front. Walls would block their own side's aim, so they go to the back."""
    for stats in plan.state.kinds.values():
        if stats.wall or (stats.building and stats.shots):
            while _buy(plan, stats, plan.post(-8, 3) if stats.wall else plan.post(7, -5)):
                pass


def _army(plan: Plan, style: Style, reserve: int) -> None:
    """The zone has only so many places, so a large stash buys dearer units."""
    state, kinds = plan.state, plan.state.kinds
    budget = state.stash - reserve
    merits = ranking(state, style, min(budget, len(FILES)) // 2)
    for number, place in enumerate(FILES):
        funds = state.stash - reserve
        affordable = [kind for kind in merits if kinds[kind].cost <= funds]
        if not affordable:
            return
        share = funds / (len(FILES) - number)
        best = max(affordable, key=lambda kind: merits[kind] * min(kinds[kind].cost / share, 1))
        if plan.give(Buy(best, plan.post(*place))):
            merits[best] /= 1 + MIX * kinds[best].cost / budget
