# compiled
"""Indices and observations, as docs/learning-layouts.md lays them out.

Both go by a piece's place in its army. Seat 1 sees the board after a half turn, so its places
count down from its highest id.
"""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.encoder import Encoder, refused
from battleboardz.core.row import Row
from battleboardz.games.boardz import choices
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import (
    Attack,
    Cast,
    Defend,
    Move,
    trusted_cast,
    trusted_defend,
    trusted_move,
)
from battleboardz.games.boardz.legality import against_target, places_in_row, square
from battleboardz.games.boardz.numbers import SpellStats, Stats
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

STEPS: Final = 25  # the squares round a piece, by `step_bit`
CLASS_COUNT: Final = 6
STATUS_COUNT: Final = 6
PER_PIECE: Final = 18
SHARED: Final = 9
# What the timers are divided by.
ANTI_MAGIC_TURNS: Final = 3
BOX_TURNS: Final = 20
LONGEST_DEFENCE: Final = 9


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

    def target_index(self, place_of: list[Place], caster: Piece, target: Piece | None) -> Small:
        """Return the first index of the spell at that target."""
        if target is None:
            return self.start
        number = place_of[target.id].number
        if target.owner != caster.owner:
            number += self.enemies
        return self.start + number * self.per_target


class Place:
    """This is one place in an army, with the indices of all that a piece there may do."""

    def __init__(
        self, number: int, start: int, classes: list[Stats], places: int, width: int, height: int
    ) -> None:
        attacks = start + STEPS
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
        self.place_of: Final = [places[sides[one.owner].index(one)] for one in army]
        self._last_x: Final[Small] = game._width - 1
        self._last_y: Final[Small] = game._height - 1

    def x_for(self, seat: Small, x: Small) -> Small:
        """Turn a column round for the seat, or back again."""
        return self._last_x - x if seat else x

    def y_for(self, seat: Small, y: Small) -> Small:
        return self._last_y - y if seat else y

    # From actions to indices

    def attack_index(self, piece: Piece, target: Piece) -> Small:
        return self.place_of[piece.id].attacks + self.place_of[target.id].number

    def block_of(self, caster: Piece, spell: SpellStats) -> SpellBlock:
        return self.place_of[caster.id].blocks[spell._index]

    def square_offset(self, block: SpellBlock, seat: Small, x: Small, y: Small) -> Small:
        column, row = self.x_for(seat, x) - block.margin, self.y_for(seat, y) - block.margin
        return (row * block.columns + column) * block.amounts

    def encode(self, state: State, action: Any) -> int:
        piece = state._get(action.piece.id)
        place = self.place_of[piece.id]
        if isinstance(action, Move):
            x, y = square(action.to)
            step = n.step_bit(x - piece._x, y - piece._y)
            return place.moves + (STEPS - 1 - step if piece.owner else step)
        if isinstance(action, Attack):
            return self.attack_index(piece, state._get(action.target.id))
        if isinstance(action, Defend):
            return place.defences + n.DEFEND_TURNS.index(action.turns)
        cast: Cast = action
        block = self.block_of(piece, n.SPELLS[cast.spell])
        target = None if cast.target is None else state._get(cast.target.id)
        index = block.target_index(self.place_of, piece, target)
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
            step = place.attacks - 1 - index if seat else index - place.moves
            x, y = piece._x + step % 5 - 2, piece._y + step // 5 - 2
            if 0 <= x < n.MOST_SIDE and 0 <= y < n.MOST_SIDE:
                return trusted_move(piece, n.SQUARES[y][x])
            return Move(piece, (int(x), int(y)))
        if index < place.defences:
            return Attack(piece, self._piece(state, 1 - seat, index - place.attacks, index))
        if index < place.casts:
            return trusted_defend(piece, n.DEFEND_TURNS[index - place.defences])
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
        return trusted_cast(caster, spell.name, target, to, amount)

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
        row.fill(0, shared + SHARED, 0)
        for piece in state._pieces:
            place = self.place_of[piece.id].number
            if piece.owner != seat:
                place += places
            self._put_piece(state, piece, seat, row, place * PER_PIECE)
        row.put(shared, state.to_move == seat)
        row.put(shared + 1, state.moved)
        row.put(shared + 2, state.attacks_made)
        row.put(shared + 3, state.anti_magic_turns, ANTI_MAGIC_TURNS)
        if state.black_box_turns:
            row.put(shared + 4, state.black_box_turns, BOX_TURNS)
            row.put(shared + 5, self.x_for(seat, state._box_x), self._last_x)
            row.put(shared + 6, self.y_for(seat, state._box_y), self._last_y)
        if state.countdown is not None:
            row.put(shared + 7, state.countdown, n.COUNTDOWN_TURNS)
        row.put(shared + 8, state.turn, state._max_turns)

    def _put_piece(self, state: State, piece: Piece, seat: Small, row: Row, at: Small) -> None:
        stats = piece.stats
        row.put(at + stats._index, 1)
        at += CLASS_COUNT
        row.put(at, self.x_for(seat, piece._x), self._last_x)
        row.put(at + 1, self.y_for(seat, piece._y), self._last_y)
        row.put(at + 2, piece.hp, stats.max_hp)
        if piece.mp:
            row.put(at + 3, piece.mp, stats.max_mp)
        if piece.defending:
            row.put(at + 4, piece.defending, LONGEST_DEFENCE)
        if piece.id == state._actor:
            row.put(at + 5, 1)
        bit: Small = 0
        while piece._flags >> bit and bit < STATUS_COUNT:
            row.put(at + 6 + bit, piece._flags >> bit & 1)
            bit += 1


@mypyc_attr(acyclic=True, free_list_len=1)
class Mask(choices.Collector):
    """This collector marks the actions' indices."""

    def __init__(self, encoder: BoardzEncoder, row: Row) -> None:
        self._encoder: Final = encoder
        self._row: Final = row

    def add_moves(self, piece: Piece, steps: Small) -> None:
        place = self._encoder.place_of[piece.id]
        if piece.owner:
            self._row.mark_each(place.attacks - 1, 1, steps, -1)
        else:
            self._row.mark_each(place.moves, 1, steps, 1)

    def add_attack(self, piece: Piece, target: Piece) -> None:
        self._row.mark(self._encoder.attack_index(piece, target))

    def add_defences(self, piece: Piece, count: Small) -> None:
        self._row.mark(self._encoder.place_of[piece.id].defences, count)

    def add_casts(self, state: State, caster: Piece, spell: SpellStats, span: choices.Span) -> None:
        block, place_of = self._encoder.block_of(caster, spell), self._encoder.place_of
        if spell._aim == n.NOBODY:
            self._mark_casts(state, block, block.start, caster, caster)
        for index in range(span[0], span[1]):
            target = state._pieces[index]
            if not against_target(state, caster, spell, target):
                first = block.target_index(place_of, caster, target)
                self._mark_casts(state, block, first, caster, target)

    def _mark_casts(
        self, state: State, block: SpellBlock, first: Small, caster: Piece, subject: Piece
    ) -> None:
        most = choices.amount_count(caster, block.spell, subject)
        if not block.spell._placed:
            self._row.mark(first, most)
            return
        stride = -block.amounts if caster.owner else block.amounts
        for y in range(state.height):
            left = first + self._encoder.square_offset(block, caster.owner, 0, y)
            self._row.mark_each(left, most, places_in_row(state, block.spell, subject, y), stride)
