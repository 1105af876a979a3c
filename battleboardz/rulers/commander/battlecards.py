"""How the built-in rulers play their battlecards."""

from battleboardz.games.commander import Action, Bid, EndTurn, Piece, Place, Play, Point, State
from battleboardz.rulers.commander.piece_features import value

TOP_BID = 18
METEORS = {"meteor_strike": (1, 5, 3.0), "meteor_shower": (3, 3, 2.0)}  # number, DAM, radius


def answer(state: State, home: Point, front: Point) -> Action:
    """Return what to do when a card asks for a bid or a place."""
    if state.phase == "auction":
        bid = Bid(state.bid + 1)
        return bid if bid.amount <= TOP_BID and state.is_legal(bid) else EndTurn()
    at = state.landing(home if state.placing == "resource_discovery" else front)
    return EndTurn() if at is None else Place(at)


def choose(state: State, home: Point, front: Point) -> Play | None:
    """Return a play of the card, as soon as it can do some good."""
    card = state.card
    if card is None or state.turn < state.game.card_round:
        return None
    if card in METEORS:
        count, _, area = METEORS[card]
        aim = max(state.enemies, key=lambda enemy: _meteor_harm(state, enemy, area), default=None)
        play = Play(card, [aim] * count) if aim and _meteor_harm(state, aim, area) > 0 else None
    elif card in ("sabotage", "motherlode", "robot_invasion"):
        plays = state.legal_actions(Play)
        play = max(plays, key=lambda one: _play_value(state, one, home), default=None)
    elif card in ("reinforcement", "traitors"):
        units = _units_to_buy(state)
        at = state.landing(front, units)
        play = None if at is None else Play(card, at, units)
    else:
        play = Play(card, state.landing(front) or ())
    return play if play is not None and state.is_legal(play) else None


def _meteor_harm(state: State, aim: Piece, area: float) -> float:
    sides = {aim.owner: 1, 1 - aim.owner: -2}
    bodies = [body for body in state.near(aim.pos, area) if body.owner >= 0]
    return sum(sides[body.owner] * value(body) / body.defence for body in bodies)


def _play_value(state: State, play: Play, home: Point) -> float:
    there = state.at(play.at[0])
    if play.card == "sabotage" and there is not None:
        return value(there) * (2 if there.stats.slots or there.shots else 1)
    own = there is not None and there.owner == state.to_move and there.stats.mines > 0
    return 100 * own - state.distance(play.at[0], home)


def _units_to_buy(state: State) -> list[str]:
    """Return as many of the dearest armed unit as the credit buys, which may be none yet."""
    kinds, offer = state.kinds, state.for_sale
    armed = [kinds[kind] for kind in offer if kind in kinds and kinds[kind].shots]
    if not armed:
        return offer[:1]
    best = max(armed, key=lambda stats: stats.cost)
    return [best.kind] * (state.credit // best.cost)
