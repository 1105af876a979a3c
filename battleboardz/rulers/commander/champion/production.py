"""The factories' queues: all the income goes into the fighters that best meet the enemy's."""

import math
from collections.abc import Mapping

from battleboardz.games.commander import Piece, Queue, State, Stats
from battleboardz.rulers.commander.champion.evaluation import likely_foe, unit_merit
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.economy import FREE_UNIT_RUN
from battleboardz.rulers.commander.orders import CommanderOrders
from battleboardz.rulers.commander.piece_features import is_fighter

MOST_FIGHTERS = 110  # more would only stand in each other's way, and take time to command
FULL_CROWD = 28  # the fighters behind whom an indirect gun has its full worth
MODULE_RUN = 40  # the R of units over which the price of a module is spread
LONGEST_RUN = 30  # a queue has a limit
SAFE_DISTANCE = 14.0  # a factory with no enemy gun this near has time for builders


def unit_merits(state: State, weights: CommanderWeights, fighters: int) -> dict[str, float]:
    """Return each kind of fighter's merit for its price, in an army of so many fighters."""
    kinds, crowding = state.kinds.values(), fighters / weights.crowd
    foe, bonus = likely_foe(state, kinds), weights.shelling * min(fighters / FULL_CROWD, 1)
    extra = crowding * crowding
    return {
        stats.kind: unit_merit(stats, foe) * (1 + bonus * stats.indirect) / (stats.cost + extra)
        for stats in kinds
        if stats.unit and (stats.shots or not (stats.constructs or stats.skills))
    }


def produce(
    orders: CommanderOrders, weights: CommanderWeights, roles: Mapping[str, Stats], funds: int
) -> None:
    """Fill the factories' queues.

    Factories pay before builders can, so they get only the `funds` that the builders will not need.
    """
    state, kinds = orders.state, orders.state.kinds
    fighters = len([piece for piece in state.mine if is_fighter(piece)])
    builders = len([piece for piece in state.mine if piece.stats.unit and piece.stats.constructs])
    short = min(weights.builders, len(state.free_spots) + 2) - builders if "builder" in roles else 0
    merits = unit_merits(state, weights, fighters) if fighters < MOST_FIGHTERS else {}
    for factory in sorted(state.factories, key=lambda one: state.distance(one, orders.enemy_base)):
        queue = list(factory.queue[:1] if factory.paid else ())
        offer, budget = state.buildable(factory), min(factory.stats.constructs, funds)
        left = budget - sum([kinds[kind].cost - factory.paid for kind in queue if kind in kinds])
        builder = roles["builder"].kind if short > 0 else ""
        if builder in offer and _is_safe(state, factory):
            short -= 1
            if builder not in queue and left > 0:
                queue, left = [*queue, builder], left - kinds[builder].cost
        if left > 0 and (kind := _best_product(factory, offer, kinds, merits)):
            for module in kinds[kind].needs:
                if module not in (*factory.modules, *queue):
                    queue, left = [*queue, module], left - kinds[module].cost
            queue += [kind] * min(math.ceil(left / kinds[kind].cost), LONGEST_RUN)
        funds -= max(budget, 0) * bool(queue)
        if tuple(queue) != factory.queue:
            orders.give(Queue(factory, queue))


def _is_safe(state: State, factory: Piece) -> bool:
    near = state.near(factory, SAFE_DISTANCE)
    return not any(one.shots and one.owner != factory.owner for one in near)


def _best_product(
    factory: Piece, offer: list[str], kinds: Mapping[str, Stats], merits: Mapping[str, float]
) -> str:
    """Choose the kind that the factory should make.

    A change must pay for the modules that it needs, and for the free unit that it gives up.
    """
    last, run = factory.streak
    scores = {}
    for kind, score in merits.items():
        missing = [module for module in kinds[kind].needs if module not in factory.modules]
        fits = len(missing) + len(factory.modules) <= factory.stats.slots
        if kind in offer or (missing and fits and all(module in offer for module in missing)):
            bonus = 1 + run / FREE_UNIT_RUN if kind == last else 1
            refit = sum([kinds[module].cost for module in missing])
            scores[kind] = score * bonus / (1 + refit / MODULE_RUN)
    return max(scores, key=lambda kind: scores[kind], default="")
