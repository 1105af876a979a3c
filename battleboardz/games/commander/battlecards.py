# compiled
"""When a battlecard may be played and what it does; the auction; and the placing that follows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.dice import Dice
from battleboardz.games.commander import cards, combat, economy, legality, words
from battleboardz.games.commander.actions import Play
from battleboardz.games.commander.cards import LANDINGS, METEORS, OUTSIDERS
from battleboardz.games.commander.geometry import Disc, Point, on_table
from battleboardz.games.commander.hands import HIDDEN, NONE
from battleboardz.games.commander.landings import Zone
from battleboardz.games.commander.numbers import SPOT_RADIUS
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.stats import Stats

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State


def is_bought(card: str) -> bool:
    return card == "reinforcement" or card == "traitors"


def lands_at_once(card: str) -> bool:
    return card in LANDINGS and card != "reptile_mercenaries" and card != "resource_discovery"


def recruits(state: State, card: str) -> list[Stats]:
    """Reinforcement offers what your factories can build now; Traitors, any unit of the enemy's."""
    seat = state.to_move
    if card == "traitors":
        return state._rules.races[1 - seat].units
    found: list[Stats] = []
    for factory in state._table.buildings(seat):
        if not factory._damaged:
            found += [one for one in legality.buildable(state, factory) if one not in found]
    return [stats for stats in found if stats.unit]


def credit(state: State, card: str) -> int:
    if card == "traitors":
        return min(cards.CREDIT - state._hands.spent, state._stashes[state.to_move])
    return cards.CREDIT if card == "reinforcement" else 0


def party(state: State, card: str, units: tuple[str, ...], renegade: bool) -> list[Stats]:
    """Return the units that the card brings. Bought units that are not on offer are left out."""
    if is_bought(card):
        offer = {stats.kind: stats for stats in recruits(state, card)}
        return [offer[kind] for kind in units if kind in offer]
    counts: dict[str, int] = cards.RENEGADES if renegade else LANDINGS[card].units
    return [OUTSIDERS[kind] for kind, count in counts.items() for _ in range(count)]


def radii(card: str, arriving: list[Stats]) -> list[float]:
    return [SPOT_RADIUS] if card == "resource_discovery" else [one.radius for one in arriving]


def nearest_landing(
    state: State, seat: int, card: str, who: list[Stats], wish: Point
) -> Point | None:
    sizes = radii(card, who)
    return Zone(state._table, seat, card).nearest(sizes, wish) if sizes else None


def default_place(state: State, seat: int, card: str) -> Point | None:
    """Return the place nearest to the seat's own base spot that the card allows."""
    who = party(state, card, (), False)
    return nearest_landing(state, seat, card, who, state._table.bases[seat])


# What is legal


def against_holding(state: State, card: str) -> str:
    held = state._hands.held[state.to_move]
    if held == HIDDEN:
        return "this view hides that seat's card: ask state.sample()"
    if not held or card != held:
        return f"you hold {held or 'no card'}"
    if state.turn < state._rules.card_round:
        return f"battlecards are played from round {state._rules.card_round}"
    return ""


def against_play(state: State, play: Play) -> str:
    card, table, seat = play.card, state._table, state.to_move
    reason = against_holding(state, card) or against_choices(state, play)
    if reason:
        return reason
    if lands_at_once(card):
        arriving = party(state, card, play.units, play.renegade)
        return Zone(table, seat, card).gather(radii(card, arriving), play.at, [])
    aimed = card in ("sabotage", "motherlode", "robot_invasion")
    places: int = METEORS[card][0] if card in METEORS else int(aimed)
    if len(play.at) != places:
        return f"it takes {places or 'no'} place{'' if places == 1 else 's'}"
    for x, y in play.at:
        if not on_table(x, y, 0.0):
            return legality.OFF_TABLE
    if card == "resource_discovery" and default_place(state, 1 - seat, card) is None:
        return "it needs a mine of yours, with room for a spot within 10 inches"
    return against_aiming(state, card, play.at[0]) if aimed else ""


def against_choices(state: State, play: Play) -> str:
    card = play.card
    if play.renegade and card != "daleks":
        return "only the Daleks can be renegades"
    cars: int = cards.MOB_CARS
    if not 0 <= play.bomb < (cars if card == "mad_mob" else 1):
        return f"bomb is the number of one of the Mad mob's cars, from 0 to {cars - 1}"
    if not is_bought(card):
        return "it takes no units" if play.units else ""
    arriving = party(state, card, play.units, False)
    if not arriving or len(arriving) < len(play.units):
        offer = ", ".join([stats.kind for stats in recruits(state, card)])
        return f"it needs units, from among: {offer}" if offer else "you can build no unit"
    price, most = sum([stats.cost for stats in arriving]), credit(state, card)
    return f"those units cost {price} R, and you may spend {most}" if price > most else ""


def against_aiming(state: State, card: str, at: Point) -> str:
    table = state._table
    if card == "sabotage":
        target = table.overlapping(at[0], at[1], 0.0)
        if target is None or target._owner != 1 - state.to_move or not target._stats.building:
            return "no building of the enemy's is there"
        return "that building is damaged already" if target._damaged else ""
    spot = table.spot_under(at[0], at[1])
    if spot is None:
        return "no resource spot is there"
    if card == "motherlode":
        return ""
    return legality.against_standing(table, spot.pos, OUTSIDERS["ufo"].radius)


def against_bid(state: State, amount: int) -> str:
    seat = state.to_move
    if not state._table.buildings(seat):
        return "a side with no building cannot bid"
    if amount <= state._hands.bid:
        return f"a bid must be more than {state._hands.bid}"
    return f"your stash is {state._stashes[seat]} R" if amount > state._stashes[seat] else ""


def against_place(state: State, at: tuple[Point, ...]) -> str:
    card = state._hands.placing
    sizes = radii(card, party(state, card, (), False))
    return Zone(state._table, state.to_move, card).gather(sizes, at, [])


# What the cards do


def play(state: State, action: Play, dice: Dice) -> None:
    card, seat, hands = action.card, state.to_move, state._hands
    if hands.player_of(card) == NONE:
        hands.played = (*hands.played, (seat, card))
    hands.held[seat] = ""
    if lands_at_once(card):
        arriving = party(state, card, action.units, action.renegade)
        landed = land(state, card, arriving, action.at)
        if card == "mad_mob":
            load_mob(state, landed, action.bomb)
        elif card == "traitors":
            pay_traitors(state, sum([stats.cost for stats in arriving]))
    elif card in METEORS:
        for aim in action.at:
            landing = combat.scatter(state, aim, dice)
            combat.blast(state, landing, METEORS[card][1], METEORS[card][2], dice)
    elif card == "thief":
        loot = min(cards.STOLEN, state._stashes[1 - seat])
        state._stashes[1 - seat] -= loot
        gain(state, loot)
    elif card == "treasure":
        gain(state, cards.TREASURE)
    elif card == "sabotage":
        sabotage(state, action.at[0], dice)
    elif card == "motherlode":
        motherlode(state, action.at[0])
    elif card == "robot_invasion":
        state._deploy(economy.new_piece(state, OUTSIDERS["ufo"], seat, action.at[0], None))
    elif card == "resource_discovery":
        ask_to_place(state, 1 - seat, card)
    else:
        hands.held[seat] = hands.draw(state._rules.deck, dice)
        if state._bbz_watched and hands.held[seat]:
            state._tell(f"Its new card is {hands.held[seat]}.", seat, drew=hands.held[seat])
        state._phase = "auction"


def gain(state: State, amount: int) -> None:
    state._stashes[state.to_move] += amount
    state._tell(f"It gains {amount} R.", gained=amount)


def land(state: State, card: str, arriving: list[Stats], at: tuple[Point, ...]) -> list[Piece]:
    seat, landed = state.to_move, []
    places: list[Disc] = []
    Zone(state._table, seat, card).gather(radii(card, arriving), at, places)
    for index, stats in enumerate(arriving):
        landed.append(state._new(stats, seat, places[index]._x, places[index]._y))
        state._deploy(landed[-1])
    return landed


def load_mob(state: State, cars: list[Piece], bomb: int) -> None:
    state._hands.mob, state._hands.bomb = tuple([car._id for car in cars]), cars[bomb]._id
    for car in cars:
        for _ in range(car._stats.load):
            civilian = state._new(OUTSIDERS["civilian"], car._owner, car._x, car._y)
            civilian._inside = car._id
            state._edit().put(civilian)
    state._tell(f"The bomb is in {cars[bomb]}.", state.to_move, bomb=cars[bomb]._id)


def detonate(state: State, driver: Piece, dice: Dice) -> None:
    """Set off the bomb. Those in the car take the full DAM, and those near it one less."""
    car = state._table.get(driver._inside)
    state._hands.mob, state._hands.bomb = (), NONE
    if state._bbz_watched:
        words.blast(state, car.pos, cards.BOMB_AREA)
    bystanders = state._table.near(car._x, car._y, cards.BOMB_AREA)
    combat.apply_hit(state, car._id, cards.BOMB_DAMAGE, combat.DESTROYED, dice)
    for body in bystanders:
        if not body._is_rock():
            combat.hit(state, body._id, cards.BOMB_DAMAGE - 1, dice)


def pay_traitors(state: State, price: int) -> None:
    """Pay for the units. The card stays in hand while its credit can buy anything more."""
    state._stashes[state.to_move] -= price
    state._hands.spent += price
    if cards.CREDIT - state._hands.spent >= min([one.cost for one in recruits(state, "traitors")]):
        state._hands.held[state.to_move] = "traitors"


def sabotage(state: State, at: Point, dice: Dice) -> None:
    target = state._table.overlapping(at[0], at[1], 0.0)
    assert target is not None
    combat.apply_hit(state, target._id, 0, combat.DAMAGED, dice)


def motherlode(state: State, at: Point) -> None:
    table = state._edit()
    spot = table.spot_under(at[0], at[1])
    assert spot is not None
    table.spots = table.spots.copy()
    table.spots[spot._id] = Spot(spot._id, spot._x, spot._y, spot._bonus + cards.MOTHERLODE)


# The decisions that interrupt a turn


def bid(state: State, amount: int) -> None:
    state._hands.bid = amount
    state.to_move = 1 - state.to_move


def pass_in_auction(state: State) -> None:
    hands, other = state._hands, 1 - state.to_move
    if not hands.bid and not hands.passed:
        hands.passed, state.to_move = True, other
        return
    price, hands.bid, hands.passed = hands.bid, 0, False
    if price and ask_to_place(state, other, "reptile_mercenaries"):
        state._stashes[other] -= price
        state._tell(f"Seat {other} hires the mercenaries for {price} R.", buyer=other, price=price)
    else:
        state._tell("The mercenaries leave.")
        resume(state)


def ask_to_place(state: State, seat: int, card: str) -> bool:
    """Ask the seat to place for the card, and return True; or return False if there is no room."""
    if default_place(state, seat, card) is None:
        return False
    state._phase, state.to_move, state._hands.placing = "placing", seat, card
    return True


def place(state: State, at: tuple[Point, ...]) -> None:
    card = state._hands.placing
    if not at:
        usual = default_place(state, state.to_move, card)
        assert usual is not None
        at = (usual,)
    if card == "resource_discovery":
        table = state._edit()
        table.spots = [*table.spots, Spot(len(table.spots), at[0][0], at[0][1])]
        if state._bbz_watched:
            words.spot(state, at[0])
    else:
        land(state, card, party(state, card, (), False), at)
    resume(state)


def resume(state: State) -> None:
    state._phase, state.to_move, state._hands.placing = "orders", state._active, ""
