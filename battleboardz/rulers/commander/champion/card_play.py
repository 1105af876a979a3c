"""When and where to play the battlecard. Where the other rulers choose well, it does as they do."""

from battleboardz.games.commander import Piece, Play, Point, State
from battleboardz.rulers.commander import battlecards
from battleboardz.rulers.commander.champion.attacks import blast, prize
from battleboardz.rulers.commander.champion.evaluation import chance, is_threat
from battleboardz.rulers.commander.champion.formation import middle
from battleboardz.rulers.commander.champion.production import ranking
from battleboardz.rulers.commander.champion.weights import Style
from battleboardz.rulers.commander.orders import Plan

RAIDERS = ("predators", "dragon", "terminators", "avenger_monster", "hydralisks")
GOOD_HARM, GOOD_LOOT = 16.0, 6  # what it waits for at first
PATIENCE = 6  # rounds, after which any gain will do
QUIET = 5.0  # inches beyond the range of every gun


def choose(plan: Plan, style: Style) -> Play | None:
    state, card = plan.state, plan.state.card
    if card is None or state.turn < state.game.card_round:
        return None
    share = max(1 - (state.turn - state.game.card_round) / PATIENCE, 0.01)
    if card in battlecards.METEORS:
        aims, harm = _bombard(state, *battlecards.METEORS[card])
        play = Play(card, aims) if harm >= GOOD_HARM * share else None
    elif card == "thief":
        play = Play(card) if state.stashes[1 - state.to_move] >= GOOD_LOOT * share else None
    elif card == "sabotage":
        whole = [one for one in state.enemies if one.stats.building and not one.damaged]
        aim = max(whole, key=lambda building: _spoils(state, building), default=None)
        play = Play(card, aim) if aim and not aim.stats.wall else None
    elif card in ("reinforcement", "traitors"):
        play = _recruit(plan, style)
    else:
        play = battlecards.choose(state, plan.home, _raid(plan) if card in RAIDERS else rally(plan))
    return play if play is not None and state.is_legal(play) else None


def rally(plan: Plan) -> Point:
    """The place of the fighter that is nearest to the middle of the army."""
    state = plan.state
    army = [piece for piece in state.mine if piece.stats.unit and is_threat(state, piece)]
    heart = state.nearest(middle(army), army) if army else None
    return plan.post(4) if heart is None else heart.pos


def _raid(plan: Plan) -> Point:
    """The mine of the enemy's that is farthest from its guns, if that is far enough."""
    state, enemies = plan.state, plan.state.enemies
    guns = [enemy for enemy in enemies if enemy.shots and is_threat(state, enemy)]

    def peace(mine: Piece) -> float:
        return min([state.distance(mine, gun) - gun.stats.range for gun in guns], default=99.0)

    mines = [enemy for enemy in enemies if enemy.stats.building and enemy.stats.mines]
    mine = max(mines, key=peace, default=None)
    return mine.pos if mine and peace(mine) >= QUIET else rally(plan)


def _bombard(state: State, count: int, damage: int, area: float) -> tuple[list[Piece], float]:
    """A meteor scatters, so it is judged by a narrow template and by a wide one."""
    seat, harms = state.to_move, {}
    for enemy in state.enemies:
        if enemy.inside is None:
            around = sum([blast(state, enemy, damage - 1, r, seat) for r in (area - 1, area + 1)])
            harms[enemy] = (
                around / 2 + chance(damage - 1, enemy.defence) * prize(state, enemy) * 0.7
            )
    aims: list[Piece] = []
    total = 0.0
    while harms and len(aims) < count:
        aim = max(harms, key=lambda enemy: harms[enemy])
        aims.append(aim)
        total += harms[aim]
        for enemy in harms:
            harms[enemy] *= 0.5 if state.distance(enemy, aim) < area else 1
    return aims, total


def _spoils(state: State, building: Piece) -> float:
    """A damaged building lasts longest far from builders, and falls to infantry that is near."""
    menders = [enemy for enemy in state.enemies if "repair" in enemy.stats.skills]
    takers = [piece for piece in state.mine if "infiltrate" in piece.stats.skills]
    mender, taker = state.nearest(building, menders), state.nearest(building, takers)
    until_mended = 40.0 if mender is None else state.distance(building, mender)
    taken = taker is not None and state.distance(building, taker) < max(until_mended, 0.5)
    return prize(state, building) * (4 + until_mended + 40 * taken)


def _recruit(plan: Plan, style: Style) -> Play | None:
    state, card, kinds = plan.state, plan.state.card, plan.state.kinds
    merits = ranking(state, style, 0)
    offer = [kind for kind in state.for_sale if kind in merits]
    if card is None or not offer:
        return battlecards.choose(state, plan.home, rally(plan))
    best = max(offer, key=lambda kind: merits[kind])
    units = [best] * (state.credit // kinds[best].cost)
    at = state.landing(_raid(plan) if card == "traitors" else rally(plan), units)
    return None if at is None else Play(card, at, units)
