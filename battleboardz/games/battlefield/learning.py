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
from battleboardz.core.encoder import Encoder, refused
from battleboardz.core.row import Row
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
        self.squares: Final[Small] = game.width * game.height
        self._players: Final[Small] = game.players

    def index(self, plane: Small, piece: Piece) -> Small:
        """Return where the piece's square is in that plane."""
        return plane * self.squares + self._height * piece._x + piece._y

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
        plane, square = index // self.squares, index % self.squares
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
        board, squares, shared = state._board, self.squares, self._players * PER_SEAT
        scores = state.scores
        total: int = sum(scores) or 1
        row.fill(shared * squares, ROUND * squares, 0)
        row.fill((shared + ROUND) * squares, squares, state.turn, state._numbers.rounds)
        for owner in range(self._players):
            first = (owner - seat) % self._players * PER_SEAT
            row.fill(first * squares, LAND * squares, 0)
            row.put_matches((first + LAND) * squares, board.land, owner)
            row.fill((first + SCORE) * squares, squares, scores[owner], total)
            self._put_army(state, owner, row, first, shared)

    def _put_army(self, state: State, owner: Small, row: Row, first: Small, shared: Small) -> None:
        board, squares = state._board, self.squares
        usual = state._numbers.strength[KNIGHT] or 1
        for id in board.armies[owner]:
            piece = board.get(id)
            at = self.index(shared, piece)
            row.put(at + (first + piece._code - shared) * squares, 1)
            if piece.strength:
                row.put(at + STRENGTH * squares, piece.strength, piece.strength + usual)
            if piece._acted_in == state.turn:
                row.put(at + ACTED * squares, 1)
            if piece._code == CASTLE:
                row.put(at + MAKES_KNIGHTS * squares, piece._makes == KNIGHT)
                birth = state.next_birth(piece)
                if birth is not None:
                    row.put(at + BIRTH * squares, 1, birth - state.turn)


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

    def add_moves(self, piece: Piece, steps: Small) -> None:
        encoder = self._encoder
        self._row.mark_each(encoder.index(MOVES, piece), 1, steps, encoder.squares)

    def add_attack(self, piece: Piece, target: Piece) -> None:
        self._row.mark(self._encoder.step_index(ATTACKS, piece, target._x, target._y))

    def add_product(self, castle: Piece, kind: Subject) -> None:
        self._row.mark(self._encoder.product_index(castle, kind))
