# compiled
"""The course of a turn: playing an action, what ticks at the turn's end, and who has won."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz import spells
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.combat import strike
from battleboardz.games.boardz.legality import square
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.words import change, narrate

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


def play(state: State, action: Action, dice: Dice) -> None:
    index = state._index_of(action.piece.id)
    piece = state._pieces[index]
    state._actor = piece.id
    if state._bbz_watched:
        state._tell(narrate(state, action))
    if isinstance(action, Move):
        x, y = square(action.to)
        state._move(index, x, y)
        state.moved = True
        return
    if isinstance(action, Attack):
        strike(state, piece, state._get(action.target.id), None, dice)
        state.attacks_made += 1
        if state.attacks_made < piece.stats.attacks and not is_beaten(state, 1 - piece.owner):
            return
    elif isinstance(action, Defend):
        state._put_at(index, piece._defended(action.turns))
    elif isinstance(action, Cast):
        spells.resolve(state, action, dice)
    end_turn(state)
    skip_lost_turns(state)


def skip_lost_turns(state: State) -> None:
    while state.outcome is None and not has_free_piece(state):
        if state._bbz_watched:
            state._tell(f"Seat {state.to_move} has no free piece, and loses turn {state.turn}.")
        end_turn(state)


def has_free_piece(state: State) -> bool:
    seat: Small = state.to_move
    return any(piece.owner == seat and not piece.defending for piece in state._pieces)


def end_turn(state: State) -> None:
    if state.black_box_turns:
        state.black_box_turns -= 1
        if not state.black_box_turns:
            state._box_x = state._box_y = 0
    if state.anti_magic_turns:
        state.anti_magic_turns -= 1
    pieces = state._pieces
    index: Small = len(pieces)
    while index:  # backwards, so that one that falls shifts none that is still to come
        index -= 1
        piece = pieces[index]
        if piece._flags or piece.defending:
            state._put_at(index, after_turn_end(state, piece))
    state._actor = -1
    state.moved = False
    state.attacks_made = 0
    end_if_decided(state)
    if state.outcome is None:
        state.turn += 1
        state.to_move = 1 - state.to_move


def after_turn_end(state: State, piece: Piece) -> Piece:
    """Return the piece after the turn's end: the defend bonus, then poison, then expiries."""
    if piece.defending and piece.id != state._actor:
        rested = piece._rested()
        if state._bbz_watched:
            state._tell(change(piece, rested, " by defending"))
        piece = rested
    flags = piece._flags
    if not flags:
        return piece
    ending = n.JUST_POISONED
    if piece.owner != state.to_move:
        ending |= n.FOCUSED | n.PROTECTED  # they were cast in its own side's turn, the one before
    if not state.anti_magic_turns:
        ending |= n.SILENCED
    if not flags & (ending | n.POISONED):
        return piece
    after = piece._changed(
        hp=-n.POISON_BITE if flags & n.POISONED else 0,
        gain=n.POISONED if flags & n.JUST_POISONED else 0,
        lose=ending,
    )
    if state._bbz_watched:
        state._tell(change(piece, after, " to poison"))
        if flags & n.JUST_POISONED:
            state._tell(f"{piece} is poisoned.")
    return after


def is_beaten(state: State, seat: Small) -> bool:
    for piece in state._pieces:
        if piece.owner == seat and (piece.stats is n.KING or not state._king_mode):
            return False
    return True


def end_if_decided(state: State) -> None:
    first = state._maybe_beaten and is_beaten(state, 0)
    second = state._maybe_beaten and is_beaten(state, 1)
    state._maybe_beaten = first or second
    if first and second:
        state._end("both_beaten", (0, 0))
    elif first or second:
        state._end("king_fell" if state._king_mode else "elimination", (second, first))
    elif count_down(state):
        state._end("countdown", (0, 0))
    elif state.turn >= state._max_turns:
        state._end("turn_limit", (0, 0))


def count_down(state: State) -> bool:
    """Whether the duel of the last two pieces has run out."""
    if len(state._pieces) > 2:
        return False
    state.countdown = n.COUNTDOWN_TURNS if state.countdown is None else state.countdown - 1
    return state.countdown == 0
