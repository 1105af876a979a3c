# compiled
"""Which actions each phase allows, carrying them out, passing the turn, and the end of the game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.core.actions import EndTurn
from battleboardz.core.dice import Dice
from battleboardz.games.commander import (
    battlecards,
    combat,
    economy,
    legality,
    movement,
    setups,
    words,
)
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
    Move,
    Order,
    Place,
    Play,
    Queue,
    Ram,
    Sabotage,
    Shoot,
    Unload,
)
from battleboardz.games.commander.hands import NONE
from battleboardz.games.commander.numbers import CONVERT_DAMAGE, SABOTAGE_DAMAGE
from battleboardz.games.commander.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

WRONG_PHASE: Final = {
    "setup": "the phase is setup, which takes Buy and EndTurn",
    "orders": "the phase is orders, which takes no Buy, Bid or Place",
    "auction": "the phase is auction, which takes Bid, or EndTurn to pass",
    "placing": "the phase is placing, which takes Place, or EndTurn to leave it to the referee",
}


def objection(state: State, action: object) -> str:
    phase = state._phase
    if isinstance(action, Order):
        if phase == "orders":
            return legality.against_order(state, action)
    elif isinstance(action, Play):
        if phase == "orders":
            return battlecards.against_play(state, action)
    elif isinstance(action, Buy):
        if phase == "setup":
            return setups.against_buy(state, action.kind, action.at)
    elif isinstance(action, Bid):
        if phase == "auction":
            return battlecards.against_bid(state, action.amount)
    elif isinstance(action, Place):
        if phase == "placing":
            return battlecards.against_place(state, action.at)
    else:
        return "" if isinstance(action, EndTurn) else "it is no action of Battle Commander"
    return WRONG_PHASE[phase]


def is_spoiled(before: State, now: State, action: object) -> bool:
    """Whether only the dice rolled since `before` can have made the action illegal."""
    if before._hit_count == now._hit_count or now._phase != "orders":
        return False
    if isinstance(action, Play):
        unused = before._hands.held == now._hands.held and before._hands.spent == now._hands.spent
        return unused and not objection(before, action)
    reason = objection(now, action)
    return isinstance(action, Order) and legality.is_by_chance(before, now, action, reason)


def play(state: State, action: object, dice: Dice) -> None:
    if state._bbz_watched:
        words.action(state, action)
    hit_count = state._hit_count
    if isinstance(action, Move):
        movement.move(state, action.piece._id, action.to, action.face, dice)
    elif isinstance(action, Queue):
        economy.set_queue(state, state._table.get(action.piece._id), action.kinds)
    elif isinstance(action, Order):
        piece = state._table.get(action.piece._id)._copy()
        piece._acted = state._tick()
        state._edit().put(piece)
        play_order(state, action, piece, dice)
    elif isinstance(action, Play):
        battlecards.play(state, action, dice)
    elif isinstance(action, Buy):
        stats = state._rules.races[state.to_move].kinds[action.kind]
        setups.buy(state, stats, action.at, action.face)
    elif isinstance(action, Bid):
        battlecards.bid(state, action.amount)
    elif isinstance(action, Place):
        battlecards.place(state, action.at)
    elif state._phase == "orders":
        end_turn(state)
    elif state._phase == "setup":
        end_setup(state)
    elif state._phase == "auction":
        battlecards.pass_in_auction(state)
    else:
        battlecards.place(state, ())
    if state._hit_count != hit_count:
        end_if_conquered(state)


def play_order(state: State, order: Order, piece: Piece, dice: Dice) -> None:
    table = state._table
    if isinstance(order, Shoot):
        targets = [table.get(target._id) for target in order._aims(piece)]
        combat.shoot(state, piece, targets, dice)
    elif isinstance(order, Deed):
        play_deed(state, order, piece, table.get(order.target._id), dice)
    elif isinstance(order, Construct):
        stats = state._rules.kinds_for(piece._stats).kinds[order.kind]
        economy.construct(state, piece, stats, order.at, order.face)
    elif isinstance(order, Unload):
        to = order.to or table.beside(table.get(piece._inside), piece._r, 1)
        assert to is not None
        passenger = piece._copy()
        passenger._face(to)
        movement.relocate(table, passenger, to)
    elif isinstance(order, Detonate):
        battlecards.detonate(state, piece, dice)
    else:
        economy.mine(state, piece)


def play_deed(state: State, deed: Deed, piece: Piece, target: Piece, dice: Dice) -> None:
    if isinstance(deed, Ram):
        movement.ram(state, piece, target, dice)
    elif isinstance(deed, Assist):
        economy.work_on(state, piece, target._copy())
    elif isinstance(deed, Load):
        movement.relocate(state._table, piece._copy(), target.pos, target._id)
    elif isinstance(deed, Sabotage):
        combat.hit(state, target._id, SABOTAGE_DAMAGE, dice)
    elif isinstance(deed, Demolish):
        combat.apply_hit(state, target._id, SABOTAGE_DAMAGE, combat.DESTROYED, dice)
    elif isinstance(deed, Infiltrate):
        take_over(state, target._id, piece._owner)
    elif isinstance(deed, Convert):
        combat.hit(state, target._id, CONVERT_DAMAGE, dice)
        combat.breed(state, piece, piece)
    else:
        mended = target._copy()
        mended._damaged = False
        state._table.put(mended)


def take_over(state: State, id: int, seat: int) -> None:
    """Give a piece to the seat, still damaged. It loses its passengers and its queue."""
    combat.evacuate(state, id)
    prize = state._table.get(id)._copy()
    prize._owner, prize._queue, prize._paid = seat, (), 0
    state._table.put(prize)
    state._hit_count += 1


def end_setup(state: State) -> None:
    if state._rules.setup == "standard":
        setups.complete(state)
    if state.to_move == 0:
        state.to_move = state._active = 1
        return
    state._phase = "orders"
    end_if_conquered(state)
    if state.outcome is None:
        begin_turn(state, 0)


def end_turn(state: State) -> None:
    seat = state._active
    for piece in state._table.army(seat):
        if piece._stats.building and piece._cargo:
            movement.roll_out(state, piece)
    if seat == 1:
        if state.turn >= state._rules.max_rounds:
            state._end("rounds")
            return
        state.turn += 1
    begin_turn(state, 1 - seat)


def begin_turn(state: State, seat: int) -> None:
    state.to_move = state._active = seat
    economy.open_turn(state, seat)
    if state._hands.avenger == seat:
        state._hands.avenger = NONE
        if not battlecards.ask_to_place(state, seat, "avenger_monster"):
            end_if_conquered(state)


def is_in_game(state: State, seat: int) -> bool:
    """Whether the side has a unit, a monster on its way, or a finished building that is no wall."""
    for id in state._table.armies[seat]:
        piece = state._table.get(id)
        if not piece._begun and not piece._stats.wall:
            return True
    return state._hands.avenger == seat


def end_if_conquered(state: State) -> None:
    standing = [is_in_game(state, 0), is_in_game(state, 1)]
    if not (standing[0] and standing[1]):
        state._end("conquest", standing)
