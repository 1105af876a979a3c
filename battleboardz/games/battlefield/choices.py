# compiled
"""The legal orders: listing them all, and drawing one without making the list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.actions import END_TURN
from battleboardz.core.dice import Dice
from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.battlefield.board import STEPS, Board
from battleboardz.games.battlefield.legality import (
    against_acting,
    against_attack,
    against_move,
    against_producing,
)
from battleboardz.games.battlefield.pieces import CASTLE, KNIGHT, SUBJECTS, Piece

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State


def add_moves(board: Board, piece: Piece, found: list[object]) -> None:
    for dx, dy in STEPS:
        if not against_move(board, piece, piece._x + dx, piece._y + dy):
            found.append(Move(piece, (piece._x + dx, piece._y + dy)))


def add_attacks(board: Board, piece: Piece, found: list[object]) -> None:
    if piece._code == KNIGHT:
        for dx, dy in STEPS:
            target = board.at(piece._x + dx, piece._y + dy)
            if target is not None and not against_attack(piece, target):
                found.append(Attack(piece, target))


def add_products(piece: Piece, found: list[object]) -> None:
    for kind in SUBJECTS:
        if not against_producing(piece, kind):
            found.append(Produce(piece, kind))


def draw(state: State, dice: Dice) -> object:
    """Draw a random order for a random piece. The turn ends only when no piece can take one."""
    board = state._board
    army = board.armies[state.to_move]
    count = len(army)
    chance = int(dice.below(count << 3))
    for offset in range(count):
        piece = board.get(army[((chance >> 3) + offset) % count])
        if against_acting(state, piece):
            continue
        if piece._code == CASTLE:
            return Produce(piece, SUBJECTS[chance & 1])
        for turn in range(8):
            dx, dy = STEPS[(chance + turn) & 7]
            x, y = piece._x + dx, piece._y + dy
            if not against_move(board, piece, x, y):
                return Move(piece, (x, y))
            target = board.at(x, y)
            if target is not None and not against_attack(piece, target):
                return Attack(piece, target)
    return END_TURN
