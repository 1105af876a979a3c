# compiled
"""The finite menu that `legal_actions` offers, and random actions.

Both propose actions and keep those that `turns.objection` allows.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from battleboardz.core.actions import END_TURN
from battleboardz.core.dice import Dice
from battleboardz.games.commander import battlecards, legality, movement, setups, sight, turns
from battleboardz.games.commander.actions import (
    Assist,
    Bid,
    Buy,
    Construct,
    Convert,
    Deed,
    Demolish,
    Detonate,
    Infiltrate,
    Load,
    Mine,
    Move,
    Place,
    Play,
    Queue,
    Ram,
    Repair,
    Sabotage,
    Shoot,
    Unload,
)
from battleboardz.games.commander.cards import METEORS, MOB_CARS
from battleboardz.games.commander.geometry import HEADINGS, Disc, Point
from battleboardz.games.commander.numbers import CONTACT, FREE_AFTER, HEIGHT, SLACK, WIDTH
from battleboardz.games.commander.pieces import OUTSIDE, Piece
from battleboardz.games.commander.stats import Stats

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

MOST_BIDS: Final = 20
BUYING_RINGS: Final = (3.5, 7.0)
ON_A_WRECK: Final[list[type[Deed]]] = [Infiltrate, Sabotage, Demolish, Repair]


def ring(centre: Disc, reach: float, count: int) -> list[Point]:
    ways = HEADINGS[:: len(HEADINGS) // count]
    return [(centre._x + ux * reach, centre._y + uy * reach) for ux, uy in ways]


def listed(state: State, kind: Any, only: Piece | None) -> list[object]:
    """Return the menu's actions of the class `kind`, for all pieces or `only` one."""
    proposed: list[object] = []
    if state._phase == "orders":
        for piece in state._table.army(state.to_move):
            if only is None or only._id == piece._id:
                propose_orders(state, piece, kind, proposed)
    if only is None:
        if state._phase == "orders" and issubclass(Play, kind):
            proposed += plays(state, landmarks(state))
        elif state._phase == "setup" and issubclass(Buy, kind):
            proposed += purchases(state)
        elif state._phase == "auction":
            proposed += [Bid(state._hands.bid + more) for more in range(1, MOST_BIDS + 1)]
        elif state._phase == "placing" and issubclass(Place, kind):
            card = state._hands.placing
            proposed += [Place(at) for at in landings(state, card, (), False, landmarks(state))]
        proposed.append(END_TURN)
    return [one for one in proposed if isinstance(one, kind) and not turns.objection(state, one)]


def propose_orders(state: State, piece: Piece, kind: Any, found: list[object]) -> None:
    table = state._table
    if piece._is_factory() and issubclass(Queue, kind):
        found += queues(state, piece)
    if not (legality.is_ready(state, piece) or piece._in_hangar):
        return
    if issubclass(Shoot, kind) and piece._shots:
        found += [Shoot(piece, target) for target in sight.targets(table, piece, False, True)]
    if not legality.against_moving(piece):
        start, stride = movement.start_of(table, piece), movement.stride(piece)
        if issubclass(Move, kind):
            found += [
                Move(piece, to) for to in ring(start, stride, 16) + ring(start, stride / 2, 16)
            ]
        if issubclass(Ram, kind):
            bodies = table.near(start._x, start._y, start._r + stride + SLACK)
            found += [Ram(piece, body) for body in bodies if movement.can_ram(piece, body)]
    if piece._inside != OUTSIDE:
        found += [Unload(piece), Detonate(piece)]
    elif piece._stats.unit:
        found += deeds(state, piece)
        if issubclass(Construct, kind) and not legality.against_building(state, piece):
            for stats in state._rules.kinds_for(piece._stats).buildings:
                found += [Construct(piece, stats.kind, at) for at in plots(state, piece, stats)]


def deeds(state: State, piece: Piece) -> list[object]:
    found: list[object] = [Mine(piece)] if piece._stats.mines else []
    for body in state._table.near(piece._x, piece._y, piece._r + CONTACT + SLACK):
        if body._damaged:
            found += [deed(piece, body) for deed in ON_A_WRECK]
        if body._begun:
            found.append(Assist(piece, body))
        if body._stats.load and piece._stats.infantry:
            found.append(Load(piece, body))
        if body._is_factory() and "convert" in piece._stats.skills:
            found.append(Convert(piece, body))
    return found


def plots(state: State, builder: Piece, stats: Stats) -> list[Point]:
    if stats.mines:
        return [spot.pos for spot in state._table.spots]
    return ring(builder, builder._r + stats.radius + CONTACT / 2, 8)


def queues(state: State, factory: Piece) -> list[Queue]:
    """Return the queues on the menu: an empty one, one of anything, and each run for a bonus."""
    found = [Queue(factory, ())]
    for stats in legality.buildable(state, factory):
        found.append(Queue(factory, [stats.kind]))
        if stats.unit:
            found.append(Queue(factory, [stats.kind] * FREE_AFTER))
    return found


def purchases(state: State) -> list[Buy]:
    x, y = state._table.bases[state.to_move]
    places = [(x, y)] + [at for reach in BUYING_RINGS for at in ring(Disc(x, y), reach, 16)]
    spots = [spot.pos for spot in state._table.spots]
    return [
        Buy(stats.kind, at)
        for stats in setups.for_sale(state)
        for at in (spots if stats.building and stats.mines else places)
    ]


def landmarks(state: State) -> list[Point]:
    """Return the places near which the menu lands a card's units."""
    return [*state._table.bases, (WIDTH / 2, HEIGHT / 2)]


def landings(
    state: State, card: str, units: tuple[str, ...], renegade: bool, wishes: list[Point]
) -> list[Point]:
    who = battlecards.party(state, card, units, renegade)
    places: list[Point] = []
    for wish in wishes:
        at = battlecards.nearest_landing(state, state.to_move, card, who, wish)
        if at is not None and at not in places:
            places.append(at)
    return places


def plays(state: State, wishes: list[Point]) -> list[Play]:
    table, card = state._table, state._hands.held[state.to_move]
    if battlecards.against_holding(state, card):
        return []
    if card in METEORS or card == "sabotage":
        count: int = METEORS[card][0] if card in METEORS else 1
        enemies = [piece for piece in table.army(1 - state.to_move) if piece._inside == OUTSIDE]
        return [Play(card, [enemy] * count) for enemy in enemies]
    if card == "motherlode" or card == "robot_invasion":
        return [Play(card, spot) for spot in table.spots]
    if not battlecards.lands_at_once(card):
        return [Play(card)]
    found: list[Play] = []
    if battlecards.is_bought(card):
        for stats in battlecards.recruits(state, card):
            units = tuple([stats.kind] * (battlecards.credit(state, card) // stats.cost))
            found += [Play(card, at, units) for at in landings(state, card, units, False, wishes)]
        return found
    for at in landings(state, card, (), False, wishes):
        bombs: int = MOB_CARS if card == "mad_mob" else 1
        found += [Play(card, at, bomb=bomb) for bomb in range(bombs)]
    if card == "daleks":
        found += [Play(card, at, renegade=True) for at in landings(state, card, (), True, wishes)]
    return found


# Random actions


def first_legal(state: State, proposed: list[Any], dice: Dice) -> object | None:
    """Return the first legal action, looking on from a random place in the list."""
    count = len(proposed)
    start = int(dice.below(count)) if count else 0
    for offset in range(count):
        action: object = proposed[(start + offset) % count]
        if not turns.objection(state, action):
            return action
    return None


def draw(state: State, dice: Dice) -> object:
    """Draw a random action. A turn ends only when no piece has found anything to do."""
    table, seat = state._table, state.to_move
    if state._phase != "orders":
        # A side that stopped buying too soon would have lost before round 1.
        stops = dice.below(16) == 0 and turns.is_in_game(state, seat)
        if stops or (state._phase == "auction" and dice.below(2) == 0):
            return END_TURN
        if state._phase == "setup":
            return first_legal(state, purchases(state), dice) or END_TURN
        return first_legal(state, listed(state, object, None), dice)
    if state._hands.held[seat] and state.turn >= state._rules.card_round and dice.below(32) == 0:
        wish = float(int(dice.below(int(WIDTH)))), float(int(dice.below(int(HEIGHT))))
        play = first_legal(state, plays(state, [wish]), dice)
        if play is not None:
            return play
    army, tick = table.armies[seat], state._tick()
    count = len(army)
    start = int(dice.below(count)) if count else 0
    for offset in range(count):
        piece = table.get(army[(start + offset) % count])
        if piece._acted != tick and not piece._stats.wall:
            order = random_order(state, piece, dice)
            if order is not None:
                return order
    return END_TURN


def random_order(state: State, piece: Piece, dice: Dice) -> object | None:
    table = state._table
    if piece._is_factory() and not piece._queue and not legality.against_queue(state, piece, ()):
        return first_legal(state, queues(state, piece), dice)
    if not (legality.is_ready(state, piece) or piece._in_hangar):
        return None
    chance = int(dice.below(4))
    order: object | None = None
    if piece._shots and chance:
        order = random_shot(state, piece, dice)
    if order is None and piece._inside != OUTSIDE and not piece._in_hangar:
        return first_legal(state, [Unload(piece), Detonate(piece)], dice) if chance else None
    if order is None and (chance == 0 or piece._stats.constructs or piece._damaged):
        order = first_legal(state, deeds(state, piece), dice)
    if order is None and chance == 0 and not legality.against_building(state, piece):
        kinds = state._rules.kinds_for(piece._stats).buildings
        if kinds and dice.below(4) == 0:
            stats = kinds[int(dice.below(len(kinds)))]
            sites = [Construct(piece, stats.kind, at) for at in plots(state, piece, stats)]
            order = first_legal(state, sites, dice)
    if order is None and piece._stats.unit:
        start, reach = movement.start_of(table, piece), movement.stride(piece)
        for _ in range(3):
            ux, uy = HEADINGS[int(dice.below(len(HEADINGS)))]
            move = Move(piece, (start._x + ux * reach, start._y + uy * reach))
            if not legality.against_order(state, move):
                return move
    return order


def random_shot(state: State, piece: Piece, dice: Dice) -> Shoot | None:
    """Draw a shot. It tries only a few enemies, so that its cost does not grow with the armies."""
    table = state._table
    enemies = table.armies[1 - piece._owner]
    if (
        not enemies
        or legality.against_acting(state, piece)
        or legality.against_shooting(state, piece)
    ):
        return None
    start = int(dice.below(len(enemies)))
    for offset in range(min(len(enemies), 24)):
        target = table.get(enemies[(start + offset) % len(enemies)])
        if target._inside == OUTSIDE and not legality.against_aim(table, piece, target):
            return Shoot(piece, target)
    return None
