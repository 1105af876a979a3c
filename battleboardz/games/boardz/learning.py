# compiled
"""Indices and observations, as docs/learning-layouts.md lays them out.

Both go by a piece's place in its army. Seat 1 sees the board after a half turn, so its places
count down from its highest id.
"""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.encoder import Encoder, Row, refused
from battleboardz.games.boardz import choices
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import Attack, Cast, Defend, Move
from battleboardz.games.boardz.encoding import LONGEST_ANTI_MAGIC, LONGEST_BOX
from battleboardz.games.boardz.legality import square
from battleboardz.games.boardz.numbers import SpellStats, Stats
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

# Each way of moving has the first few of these, since it reaches all that a slower one does.
STRIDES: Final = list(
    dict.fromkeys([(step.dx, step.dy) for steps in n.STEPS.values() for step in steps])
)
STRIDE_AT: Final = [
    STRIDES.index((dx, dy)) if dx or dy else -1 for dy in range(-2, 3) for dx in range(-2, 3)
]
CLASSES: Final = list(n.CLASSES.values())
CLASS_COUNT: Final = 6
STATUS_COUNT: Final = 6
PER_PIECE: Final = 18
SHARED: Final = 9


class SpellBlock:
    """This is the run of indices of one spell of one place: by target, then square, then amount."""

    def __init__(
        self, spell: SpellStats, start: int, places: int, width: int, height: int, mp: int
    ) -> None:
        margin = 1 if spell is n.BLACK_BOX else 0
        columns = max(width - 2 * margin, 0) if spell._placed else 1
        rows = max(height - 2 * margin, 0) if spell._placed else 1
        amounts = mp // spell.cost if spell._measured else 1
        both_sides = spell._aim == n.OTHER or spell._aim == n.ANYONE
        targets = 1 if spell._aim == n.NOBODY else 2 * places if both_sides else places
        self.spell: Final = spell
        self.start: Final[Small] = start
        self.end: Final[Small] = start + targets * rows * columns * amounts
        self.margin: Final[Small] = margin
        self.columns: Final[Small] = columns
        self.amounts: Final[Small] = amounts
        self.per_target: Final[Small] = rows * columns * amounts
        # Where the enemy's places begin among its targets.
        self.enemies: Final[Small] = places if both_sides else 0


class Place:
    """This is one place in an army, with the indices of all that a piece there may do."""

    def __init__(
        self, number: int, start: int, classes: list[Stats], places: int, width: int, height: int
    ) -> None:
        attacks = start + max([len(stats._steps) for stats in classes])
        end = attacks + places + len(n.DEFEND_TURNS)
        self.number: Final[Small] = number
        self.moves: Final[Small] = start
        self.attacks: Final[Small] = attacks
        self.defences: Final[Small] = attacks + places
        self.casts: Final[Small] = end
        blocks: list[SpellBlock] = []  # one for every spell, and empty if no class here knows it
        for spell in n.SPELLS.values():
            mp = max([stats.max_mp if spell in stats._spellbook else 0 for stats in classes])
            block = SpellBlock(spell, end if mp else -1, places, width, height, mp)
            end = block.end if mp else end
            blocks.append(block)
        self.blocks: Final = blocks
        self.end: Final[Small] = end


class BoardzEncoder(Encoder):
    """This is the encoder of BattleBoardz."""

    def __init__(self, game: Any) -> None:
        army: list[Piece] = game._army
        sides = [[one for one in army if one.owner == seat] for seat in (0, 1)]
        sides[1].reverse()
        count = max(len(sides[0]), len(sides[1]))
        places: list[Place] = []
        start = 0
        for number in range(count):
            pieces = army if game.shuffle else [one[number] for one in sides if number < len(one)]
            classes = [piece.stats for piece in pieces]
            places.append(Place(number, start, classes, count, game._width, game._height))
            start = places[-1].end
        super().__init__(start)
        self._places: Final = places
        self._ids: Final = [[piece.id for piece in side] for side in sides]
        self._place_of: Final = [places[sides[one.owner].index(one)] for one in army]
        self._last_x: Final[Small] = game._width - 1
        self._last_y: Final[Small] = game._height - 1

    def x_for(self, seat: Small, x: Small) -> Small:
        """Turn a column round for the seat, or back again."""
        return self._last_x - x if seat else x

    def y_for(self, seat: Small, y: Small) -> Small:
        return self._last_y - y if seat else y

    # From actions to indices

    def move_index(self, piece: Piece, x: Small, y: Small) -> Small:
        offset = 5 * (y - piece._y) + x - piece._x
        stride: Small = STRIDE_AT[12 - offset if piece.owner else 12 + offset]
        return self._place_of[piece.id].moves + stride

    def attack_index(self, piece: Piece, target: Piece) -> Small:
        return self._place_of[piece.id].attacks + self._place_of[target.id].number

    def defence_index(self, piece: Piece, turns: Small) -> Small:
        return self._place_of[piece.id].defences + (turns >> 1)

    def block_of(self, caster: Piece, spell: SpellStats) -> SpellBlock:
        return self._place_of[caster.id].blocks[spell._index]

    def target_index(self, block: SpellBlock, caster: Piece, target: Piece | None) -> Small:
        """Return the first index of a spell at that target."""
        if target is None:
            return block.start
        side: Small = 0 if target.owner == caster.owner else block.enemies
        return block.start + (side + self._place_of[target.id].number) * block.per_target

    def square_offset(self, block: SpellBlock, seat: Small, x: Small, y: Small) -> Small:
        column, row = self.x_for(seat, x) - block.margin, self.y_for(seat, y) - block.margin
        return (row * block.columns + column) * block.amounts

    def encode(self, state: State, action: Any) -> int:
        piece = state._get(action.piece.id)
        if isinstance(action, Move):
            x, y = square(action.to)
            return self.move_index(piece, x, y)
        if isinstance(action, Attack):
            return self.attack_index(piece, state._get(action.target.id))
        if isinstance(action, Defend):
            return self.defence_index(piece, action.turns)
        cast: Cast = action
        block = self.block_of(piece, n.SPELLS[cast.spell])
        target = None if cast.target is None else state._get(cast.target.id)
        index = self.target_index(block, piece, target)
        if cast.to is not None:
            x, y = square(cast.to)
            index += self.square_offset(block, piece.owner, x, y)
        amount: Small = cast.amount or 1
        return index + amount - 1

    def mark(self, state: State, row: Row) -> None:
        choices.collect(state, Mask(self, row))

    # From indices to actions

    def decode(self, state: State, index: Small) -> object:
        seat: Small = state.to_move
        number: Small = 0
        while index >= self._places[number].end:
            number += 1
        place, piece = self._places[number], self._piece(state, seat, number, index)
        if index < place.attacks:
            dx, dy = STRIDES[index - place.moves]
            x, y = piece.pos
            return Move(piece, (x - dx, y - dy) if seat else (x + dx, y + dy))
        if index < place.defences:
            return Attack(piece, self._piece(state, 1 - seat, index - place.attacks, index))
        if index < place.casts:
            return Defend(piece, n.DEFEND_TURNS[index - place.defences])
        spell: Small = 0
        while place.blocks[spell].start < 0 or index >= place.blocks[spell].end:
            spell += 1
        return self._cast(state, piece, place.blocks[spell], index)

    def _cast(self, state: State, caster: Piece, block: SpellBlock, index: Small) -> Cast:
        spell, seat, offset = block.spell, caster.owner, index - block.start
        target: Piece | None = None
        if spell._aim != n.NOBODY:
            number = offset // block.per_target
            if spell._aim != n.ALLY and number >= block.enemies:
                target = self._piece(state, 1 - seat, number - block.enemies, index)
            else:
                target = self._piece(state, seat, number, index)
        to: Any = None
        if spell._placed:
            spot = offset % block.per_target // block.amounts
            x = self.x_for(seat, spot % block.columns + block.margin)
            to = n.SQUARES[self.y_for(seat, spot // block.columns + block.margin)][x]
        amount: Any = n.AMOUNTS[offset % block.amounts] if spell._measured else None
        return Cast(caster, spell.name, target, to, amount)

    def _piece(self, state: State, seat: Small, place: Small, index: Small) -> Piece:
        ids = self._ids[seat]
        piece = state._find(ids[place]) if place < len(ids) else None
        if piece is None:
            raise refused(index, f"seat {seat} has no piece in place {place}")
        return piece

    # Observations

    def shape(self) -> tuple[int, ...]:
        return (2 * len(self._places) * PER_PIECE + SHARED,)

    def observe(self, state: State, seat: Small, row: Row) -> None:
        places: Small = len(self._places)
        shared = 2 * places * PER_PIECE
        row.fill(0, shared + SHARED, 0.0)
        for piece in state._pieces:
            place = self._place_of[piece.id].number + (0 if piece.owner == seat else places)
            self._put_piece(state, piece, seat, row, place * PER_PIECE)
        row.put(shared, float(state.to_move == seat))
        row.put(shared + 1, float(state.moved))
        row.put(shared + 2, float(state.attacks_made))
        row.put(shared + 3, float(state.anti_magic_turns) / LONGEST_ANTI_MAGIC)
        if state.black_box_turns:
            row.put(shared + 4, float(state.black_box_turns) / LONGEST_BOX)
            self._put_square(state._box_x, state._box_y, seat, row, shared + 5)
        row.put(shared + 7, float(state.countdown or 0) / n.COUNTDOWN_TURNS)
        row.put(shared + 8, float(state.turn) / float(state._max_turns))

    def _put_piece(self, state: State, piece: Piece, seat: Small, row: Row, at: Small) -> None:
        stats = piece.stats
        kind: Small = 0
        while CLASSES[kind] is not stats:
            kind += 1
        row.put(at + kind, 1.0)
        at += CLASS_COUNT
        self._put_square(piece._x, piece._y, seat, row, at)
        row.put(at + 2, float(piece.hp) / float(stats.max_hp))
        row.put(at + 3, float(piece.mp) / float(stats.max_mp or 1))
        row.put(at + 4, float(piece.defending) / float(n.DEFEND_TURNS[-1]))
        row.put(at + 5, float(piece.id == state._actor))
        bit: Small = 0
        while bit < STATUS_COUNT and piece._flags >> bit:
            row.put(at + 6 + bit, float(piece._flags >> bit & 1))
            bit += 1

    def _put_square(self, x: Small, y: Small, seat: Small, row: Row, at: Small) -> None:
        row.put(at, float(self.x_for(seat, x)) / float(self._last_x or 1))
        row.put(at + 1, float(self.y_for(seat, y)) / float(self._last_y or 1))


@mypyc_attr(acyclic=True, free_list_len=1)
class Mask(choices.Collector):
    """This collector marks the actions' indices."""

    def __init__(self, encoder: BoardzEncoder, row: Row) -> None:
        self._encoder: Final = encoder
        self._row: Final = row

    def add_move(self, piece: Piece, x: Small, y: Small) -> None:
        self._row.mark(self._encoder.move_index(piece, x, y))

    def add_attack(self, piece: Piece, target: Piece) -> None:
        self._row.mark(self._encoder.attack_index(piece, target))

    def add_defence(self, piece: Piece, turns: Small) -> None:
        self._row.mark(self._encoder.defence_index(piece, turns))

    def add_cast(self, caster: Piece, spell: SpellStats, target: Piece | None, most: Small) -> None:
        encoder = self._encoder
        self._row.mark(encoder.target_index(encoder.block_of(caster, spell), caster, target), most)

    def add_casts_in_row(
        self,
        caster: Piece,
        spell: SpellStats,
        target: Piece | None,
        most: Small,
        row: choices.Squares,
    ) -> None:
        encoder, mask = self._encoder, self._row
        block = encoder.block_of(caster, spell)
        first = encoder.target_index(block, caster, target)
        for x in range(row.width):
            if row.bits >> x & 1:
                mask.mark(first + encoder.square_offset(block, caster.owner, x, row.y), most)
