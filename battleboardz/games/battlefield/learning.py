# compiled
"""Indices and observations, as docs/learning-layouts.md lays them out.

Pieces are born and fall, so both go by squares, in planes. The seed turns the ring of castles, so
the board looks alike from every seat, and only the seats are counted from the one that sees them.
"""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.actions import END_TURN
from battleboardz.core.build import Small
from battleboardz.core.encoder import Encoder, Row, refused
from battleboardz.games.battlefield import choices
from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.battlefield.board import STEPS
from battleboardz.games.battlefield.pieces import CASTLE, KNIGHT, SUBJECTS, Piece, Subject
from battleboardz.games.battlefield.state import State

# The planes of indices.
MOVES: Final = 0
ATTACKS: Final = 8
PRODUCTS: Final = 16
ORDERS: Final = 18
STEP_AT: Final = [
    STEPS.index((dx, dy)) if dx or dy else -1 for dy in (-1, 0, 1) for dx in (-1, 0, 1)
]

# The planes of an observation: each seat's, which begin with the three kinds, and then the shared.
LAND: Final = 3
SCORE: Final = 4
PER_SEAT: Final = 5
STRENGTH: Final = 0
ACTED: Final = 1
MAKES_KNIGHTS: Final = 2
BIRTH: Final = 3
ROUND: Final = 4
SHARED: Final = 5


class BattlefieldEncoder(Encoder):
    """This is the encoder of Battlefield."""

    def __init__(self, game: Any) -> None:
        super().__init__(ORDERS * game.width * game.height + 1)
        self._width: Final[Small] = game.width
        self._height: Final[Small] = game.height
        self._squares: Final[Small] = game.width * game.height
        self._players: Final[Small] = game.players

    def index(self, plane: Small, piece: Piece) -> Small:
        """Return where the piece's square is in that plane."""
        return plane * self._squares + self._height * piece._x + piece._y

    def step_index(self, planes: Small, piece: Piece, x: int, y: int) -> Small:
        step: Small = STEP_AT[3 * (y - piece._y + 1) + x - piece._x + 1]
        return self.index(planes + step, piece)

    def product_index(self, castle: Piece, kind: Subject) -> Small:
        return self.index(PRODUCTS + SUBJECTS.index(kind), castle)

    def encode(self, state: State, action: Any) -> int:
        board = state._board
        if isinstance(action, Move):
            return self.step_index(MOVES, board.get(action.piece.id), action.to[0], action.to[1])
        if isinstance(action, Attack):
            target = board.get(action.target.id)
            return self.step_index(ATTACKS, board.get(action.piece.id), target._x, target._y)
        if isinstance(action, Produce):
            return self.product_index(board.get(action.castle.id), action.kind)
        return self.count - 1

    def mark(self, state: State, row: Row) -> None:
        choices.collect(state, state._board.armies[state.to_move], None, Mask(self, row))
        row.mark(self.count - 1)

    def decode(self, state: State, index: Small) -> object:
        plane, square = index // self._squares, index % self._squares
        if plane == ORDERS:
            return END_TURN
        piece = piece_at(state, square // self._height, square % self._height, index)
        if plane >= PRODUCTS:
            return Produce(piece, SUBJECTS[plane - PRODUCTS])
        dx, dy = STEPS[plane % len(STEPS)]
        x, y = piece._x + dx, piece._y + dy
        if plane >= ATTACKS:
            return Attack(piece, piece_at(state, x, y, index))
        return Move(piece, (x, y))

    def shape(self) -> tuple[int, ...]:
        return int(self._players * PER_SEAT + SHARED), int(self._width), int(self._height)

    def observe(self, state: State, seat: Small, row: Row) -> None:
        board, squares, shared = state._board, self._squares, self._players * PER_SEAT
        scores = state.scores
        total = float(sum(scores) or 1)
        row.fill(shared * squares, ROUND * squares, 0.0)
        row.fill((shared + ROUND) * squares, squares, state.turn / state._numbers.rounds)
        for owner in range(self._players):
            first = (owner - seat) % self._players * PER_SEAT
            row.fill(first * squares, LAND * squares, 0.0)
            row.put_matches((first + LAND) * squares, board.land, owner)
            row.fill((first + SCORE) * squares, squares, float(scores[owner]) / total)
            for id in board.armies[owner]:
                piece = board.get(id)
                row.put(self.index(first + piece._code, piece), 1.0)
                self._put_details(state, piece, row, shared)

    def _put_details(self, state: State, piece: Piece, row: Row, first: Small) -> None:
        strength, usual = float(piece.strength), float(state._numbers.strength[KNIGHT] or 1)
        row.put(self.index(first + STRENGTH, piece), strength / (strength + usual))
        row.put(self.index(first + ACTED, piece), float(piece._acted_in == state.turn))
        if piece._code == CASTLE:
            row.put(self.index(first + MAKES_KNIGHTS, piece), float(piece._makes == KNIGHT))
            birth = state.next_birth(piece)
            if birth is not None:
                row.put(self.index(first + BIRTH, piece), 1.0 / float(birth - state.turn))


def piece_at(state: State, x: int, y: int, index: int) -> Piece:
    piece = state._board.at(x, y)
    if piece is None:
        raise refused(index, f"there is no piece at ({x}, {y})")
    return piece


@mypyc_attr(acyclic=True)
class Mask(choices.Collector):
    """This collector marks the orders' indices."""

    def __init__(self, encoder: BattlefieldEncoder, row: Row) -> None:
        self._encoder: Final = encoder
        self._row: Final = row

    def add_move(self, piece: Piece, x: int, y: int) -> None:
        self._row.mark(self._encoder.step_index(MOVES, piece, x, y))

    def add_attack(self, piece: Piece, target: Piece) -> None:
        self._row.mark(self._encoder.step_index(ATTACKS, piece, target._x, target._y))

    def add_product(self, castle: Piece, kind: Subject) -> None:
        self._row.mark(self._encoder.product_index(castle, kind))
