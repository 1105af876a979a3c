# compiled
"""The legal orders: listing them all, and drawing one without making the list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.actions import END_TURN
from battleboardz.core.build import Small
from battleboardz.core.dice import Dice
from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.battlefield.board import STEPS, Board
from battleboardz.games.battlefield.legality import (
    against_acting,
    against_attack,
    against_move,
    against_moving,
    against_producing,
)
from battleboardz.games.battlefield.pieces import CASTLE, KNIGHT, SUBJECTS, Piece, Subject

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State


@mypyc_attr(acyclic=True)
class Collector:
    """A collector is told of each legal order. One makes a list of them, and another a mask."""

    def add_moves(self, piece: Piece, steps: Small) -> None:
        """Add each of `STEPS` that has its bit set."""
        raise NotImplementedError

    def add_attack(self, piece: Piece, target: Piece) -> None:
        raise NotImplementedError

    def add_product(self, castle: Piece, kind: Subject) -> None:
        raise NotImplementedError


@mypyc_attr(acyclic=True)
class ActionList(Collector):
    """This collector makes the orders."""

    def __init__(self) -> None:
        self.actions: Final[list[object]] = []

    def add_moves(self, piece: Piece, steps: Small) -> None:
        for dx, dy in STEPS:
            if steps & 1:
                self.actions.append(Move(piece, (piece._x + dx, piece._y + dy)))
            steps >>= 1

    def add_attack(self, piece: Piece, target: Piece) -> None:
        self.actions.append(Attack(piece, target))

    def add_product(self, castle: Piece, kind: Subject) -> None:
        self.actions.append(Produce(castle, kind))


def collect(state: State, ids: list[int], kind: object, found: Collector) -> None:
    """Tell the collector of those pieces' legal orders: of one class, or with None of all."""
    board = state._board
    for id in ids:
        actor = board.find(id)
        if actor is None or against_acting(state, actor):
            continue
        empty = board.empty_beside(actor._x, actor._y)
        if kind is None or kind is Attack:
            add_attacks(board, actor, empty, found)
        if (kind is None or kind is Move) and not against_moving(actor):
            found.add_moves(actor, empty)
        if kind is None or kind is Produce:
            add_products(actor, found)


def add_attacks(board: Board, piece: Piece, empty: Small, found: Collector) -> None:
    """Add the piece's attacks, passing over the steps that have their bit in `empty`."""
    if piece._code == KNIGHT:
        for index in range(8):
            if not empty >> index & 1:
                dx, dy = STEPS[index]
                target = board.at(piece._x + dx, piece._y + dy)
                if target is not None and not against_attack(piece, target):
                    found.add_attack(piece, target)


def add_products(piece: Piece, found: Collector) -> None:
    for kind in SUBJECTS:
        if not against_producing(piece, kind):
            found.add_product(piece, kind)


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
