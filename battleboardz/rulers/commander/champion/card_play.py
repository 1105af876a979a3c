"""When and where the Champion plays its battlecard. For the simple ones it does as others do."""

from battleboardz.games.commander import Piece, Play, Point, State
from battleboardz.rulers.commander import battlecards
from battleboardz.rulers.commander.champion.attacks import kill_value, template_value
from battleboardz.rulers.commander.champion.evaluation import is_threat, kill_chance
from battleboardz.rulers.commander.champion.formation import middle
from battleboardz.rulers.commander.champion.production import unit_merits
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.orders import CommanderOrders

RAIDING_CARDS = ("predators", "dragon", "terminators", "avenger_monster", "hydralisks")
GOOD_HARM, GOOD_LOOT = 16.0, 6  # what it waits for at first
WAITING_ROUNDS = 6  # rounds, after which any gain will do
RAID_MARGIN = 5.0  # inches beyond the range of every gun


def choose(orders: CommanderOrders, weights: CommanderWeights) -> Play | None:
    """Return a play of the card if it gains enough now. The longer it waits, the less will do."""
    state, card = orders.state, orders.state.card
    if card is None or state.turn < state.game.card_round:
        return None
    share = max(1 - (state.turn - state.game.card_round) / WAITING_ROUNDS, 0.01)
    if card in battlecards.METEORS:
        aims, harm = _meteor_aims(state, *battlecards.METEORS[card])
        play = Play(card, aims) if harm >= GOOD_HARM * share else None
    elif card == "thief":
        play = Play(card) if state.stashes[1 - state.to_move] >= GOOD_LOOT * share else None
    elif card == "sabotage":
        whole = [one for one in state.enemies if one.stats.building and not one.damaged]
        aim = max(whole, key=lambda building: _sabotage_value(state, building), default=None)
        play = Play(card, aim) if aim and not aim.stats.wall else None
    elif card in ("reinforcement", "traitors"):
        play = _recruit(orders, weights)
    else:
        place = _raid_point(orders) if card in RAIDING_CARDS else rally_point(orders)
        play = battlecards.choose(state, orders.home, place)
    return play if play is not None and state.is_legal(play) else None


def rally_point(orders: CommanderOrders) -> Point:
    """Return the place of the fighter that is nearest to the middle of the army."""
    state = orders.state
    army = [piece for piece in state.mine if piece.stats.unit and is_threat(state, piece)]
    central = state.nearest(middle(army), army) if army else None
    return orders.point_ahead(4) if central is None else central.pos


def _raid_point(orders: CommanderOrders) -> Point:
    """Return the enemy's mine that is farthest from its guns, or else the rally point."""
    state, enemies = orders.state, orders.state.enemies
    guns = [enemy for enemy in enemies if enemy.shots and is_threat(state, enemy)]

    def safety(mine: Piece) -> float:
        return min([state.distance(mine, gun) - gun.stats.range for gun in guns], default=99.0)

    mines = [enemy for enemy in enemies if enemy.stats.building and enemy.stats.mines]
    mine = max(mines, key=safety, default=None)
    return mine.pos if mine and safety(mine) >= RAID_MARGIN else rally_point(orders)


def _meteor_aims(state: State, count: int, damage: int, area: float) -> tuple[list[Piece], float]:
    """Return the best aims for the meteors, and the harm to expect.

    A meteor scatters, so it is judged by a narrow template and by a wide one.
    """
    seat, harms = state.to_move, {}
    for enemy in state.enemies:
        if enemy.inside is None:
            radii = area - 1, area + 1
            around = sum([template_value(state, enemy, damage - 1, r, seat) for r in radii])
            direct = kill_chance(damage - 1, enemy.defence) * kill_value(state, enemy)
            harms[enemy] = around / 2 + direct * 0.7
    aims: list[Piece] = []
    total = 0.0
    while harms and len(aims) < count:
        aim = max(harms, key=lambda enemy: harms[enemy])
        aims.append(aim)
        total += harms[aim]
        for enemy in harms:
            harms[enemy] *= 0.5 if state.distance(enemy, aim) < area else 1
    return aims, total


def _sabotage_value(state: State, building: Piece) -> float:
    """Return the value of damaging the building.

    It stays damaged longest far from builders, and may fall to infantry that is near.
    """
    repairers = [enemy for enemy in state.enemies if "repair" in enemy.stats.skills]
    takers = [piece for piece in state.mine if "infiltrate" in piece.stats.skills]
    repairer, taker = state.nearest(building, repairers), state.nearest(building, takers)
    until_repaired = 40.0 if repairer is None else state.distance(building, repairer)
    taken = taker is not None and state.distance(building, taker) < max(until_repaired, 0.5)
    return kill_value(state, building) * (4 + until_repaired + 40 * taken)


def _recruit(orders: CommanderOrders, weights: CommanderWeights) -> Play | None:
    """Return a play that spends the card's credit on the best unit on offer."""
    state, card, kinds = orders.state, orders.state.card, orders.state.kinds
    merits = unit_merits(state, weights, 0)
    offer = [kind for kind in state.for_sale if kind in merits]
    if card is None or not offer:
        return battlecards.choose(state, orders.home, rally_point(orders))
    best = max(offer, key=lambda kind: merits[kind])
    units = [best] * (state.credit // kinds[best].cost)
    at = state.landing(_raid_point(orders) if card == "traitors" else rally_point(orders), units)
    return None if at is None else Play(card, at, units)
