# compiled
"""The one definition of what is legal. Each `against_` function gives the reason, or ""."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.core.actions import EndTurn
from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.battlefield.board import STEPS, Board
from battleboardz.games.battlefield.paths import steps
from battleboardz.games.battlefield.pieces import CASTLE, KNIGHT, SUBJECTS, Piece

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State

NOT_AN_ORDER: Final = "it is not a Move, Attack, Produce or EndTurn, nor a list of them"
TARGET_GONE: Final = "the target has left the board"
OWN_TARGET: Final = "the target is its own ruler's"
TAKEN: Final = "that square is occupied"
NOT_YOURS: Final = "it is another ruler's piece"


def objection(state: State, action: object) -> str:
    board = state._board
    if isinstance(action, Move):
        piece = board.find(action.piece.id)
        x, y = action.to
        if piece is not None:
            return against_acting(state, piece) or against_move(board, piece, x, y)
    elif isinstance(action, Attack):
        piece, target = board.find(action.piece.id), board.find(action.target.id)
        if piece is not None:
            return against_acting(state, piece) or against_attack(piece, target)
    elif isinstance(action, Produce):
        piece = board.find(action.castle.id)
        if piece is not None:
            return against_acting(state, piece) or against_producing(piece, action.kind)
    else:
        return "" if isinstance(action, EndTurn) else NOT_AN_ORDER
    return "it has left the board"


def against_acting(state: State, piece: Piece) -> str:
    if piece.owner != state.to_move:
        return NOT_YOURS
    return "it has had its order for this round" if piece._acted_in == state.turn else ""


def against_moving(piece: Piece) -> str:
    return "a castle never moves" if piece._code == CASTLE else ""


def against_move(board: Board, piece: Piece, x: int, y: int) -> str:
    if reason := against_moving(piece):
        return reason
    if not board.holds(x, y):
        return "that square is off the board"
    if steps(x - piece._x, y - piece._y) != 1:
        return "a subject moves to one of the eight squares beside it"
    return "" if board.is_empty(x, y) else TAKEN


def against_attack(piece: Piece, target: Piece | None) -> str:
    if piece._code != KNIGHT:
        return "only a knight attacks"
    if target is None:
        return TARGET_GONE
    if steps(target._x - piece._x, target._y - piece._y) > 1:
        return "a knight reaches only the eight squares beside it"
    return OWN_TARGET if target.owner == piece.owner else ""


def against_producing(piece: Piece, kind: str) -> str:
    if piece._code != CASTLE:
        return "only a castle produces"
    return "" if kind in SUBJECTS else "a castle makes 'peasant' or 'knight'"


def spoiled(state: State, action: object, before: State) -> bool:
    """Whether other rolls, in the attacks made since `before`, could have left the order legal."""
    reason = objection(state, action)
    if isinstance(action, Attack) and reason in (TARGET_GONE, OWN_TARGET):
        knight, target = state._board.get(action.piece.id), before._board.find(action.target.id)
        return not against_attack(knight, target)
    if isinstance(action, Move) and reason == TAKEN:
        blocker = state._board.at(action.to[0], action.to[1])
        return blocker is not None and could_have_left(state, blocker, before)
    if isinstance(action, Produce) and reason == NOT_YOURS:
        castle = state._board.get(action.castle.id)
        return not against_producing(castle, action.kind) and was_lucky(state, castle, before)
    return False


def could_have_left(state: State, blocker: Piece, before: State) -> bool:
    """Whether the subject is a lucky survivor, or waits in a line of its own side's behind one."""
    line, seen = [blocker], {blocker.id}
    while line:
        piece = line.pop()
        if piece._code == CASTLE:
            continue
        if was_lucky(state, piece, before):
            return True
        if not against_acting(state, piece):
            for dx, dy in STEPS:
                ahead = state._board.at(piece._x + dx, piece._y + dy)
                if ahead is not None and ahead.id not in seen:
                    seen.add(ahead.id)
                    line.append(ahead)
    return False


def was_lucky(state: State, survivor: Piece, before: State) -> bool:
    """Whether the knights beside it that have struck since `before` could have felled it."""
    earlier = before._board.find(survivor.id)
    if earlier is None or survivor.strength >= earlier.strength:
        return False
    blows = 0
    for dx, dy in STEPS:
        then = before._board.at(survivor._x + dx, survivor._y + dy)
        if then is not None and then._code == KNIGHT and not against_acting(before, then):
            now = state._board.get(then.id)
            if now._acted_in == state.turn and now.pos == then.pos:
                blows += 1
    return blows * state._numbers.max_damage > earlier.strength
