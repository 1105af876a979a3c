# compiled
"""Indices and observations, as docs/learning-layouts.md lays them out.

Both count seats from the one that sees them, in the order of play.
"""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.encoder import Encoder
from battleboardz.core.row import Row
from battleboardz.games.squares import choices
from battleboardz.games.squares.actions import (
    DECLINE,
    ROLL,
    SAVE,
    Action,
    Defend,
    Fight,
    Play,
    Roll,
    Save,
)
from battleboardz.games.squares.cards import EFFECTS, EQUIPMENT, Card, Effect, Equipment
from battleboardz.games.squares.racers import Racer
from battleboardz.games.squares.state import State

PLAIN: Final = [ROLL, SAVE, DECLINE]
PER_RACER: Final = 8  # and then a number for each tile
SHARED: Final = 5


class CardBlock:
    """This is the run of indices of one card: by seat and then by tile, where it takes those.

    Equipment fights a seat, and in the place of its holder's own seat it defends.
    """

    def __init__(self, card: Card, start: int, players: int, tiles: int) -> None:
        kind = card.kind if isinstance(card, Effect) else "equipment"
        seats = players if kind in ("equipment", "move", "delete_save") else 1
        spots = tiles if kind in ("delete_save", "plant_save") else 1
        self.card: Final = card
        self.start: Final[Small] = start
        self.end: Final[Small] = start + seats * spots
        self.seats: Final[Small] = seats
        self.tiles: Final[Small] = spots

    def index(self, mover: Small, seat: Small, tile: Small) -> Small:
        return self.start + (seat - mover) % self.seats * self.tiles + tile


def plain_index(action: Action) -> Small:
    return 0 if isinstance(action, Roll) else 1 if isinstance(action, Save) else 2


class SquaresEncoder(Encoder):
    """This is the encoder of Battle Squares."""

    def __init__(self, game: Any) -> None:
        cards: list[Card] = game._cards
        players: int = game.players
        tiles: int = game._track.end + 1
        blocks: list[CardBlock] = []
        start = len(PLAIN)
        for card in cards:
            blocks.append(CardBlock(card, start, players, tiles))
            start = blocks[-1].end
        super().__init__(start)
        array_size = players * (PER_RACER + tiles) + 3 * len(cards) + SHARED
        self.blocks: Final = blocks
        self.array_size: Final[Small] = array_size  # `to_array` is this much of an observation
        self._size: Final[Small] = array_size + players * tiles
        self._players: Final[Small] = players
        self._tiles: Final[Small] = tiles
        self._equipment: Final = pile_size(cards, EQUIPMENT)
        self._effects: Final = pile_size(cards, EFFECTS)

    def encode(self, state: State, action: Any) -> int:
        if not isinstance(action, Play | Fight | Defend):
            return plain_index(action)
        seat, tile = getattr(action, "seat", state.to_move), getattr(action, "tile", 0)
        return self.blocks[action.card.id].index(state.to_move, seat, tile)

    def mark(self, state: State, row: Row) -> None:
        choices.collect(state, Action, Mask(self.blocks, state.to_move, row))

    def decode(self, state: State, index: Small) -> object:
        if index < len(PLAIN):
            return PLAIN[index]
        id: Small = 0
        while index >= self.blocks[id].end:
            id += 1
        block = self.blocks[id]
        card, offset = block.card, index - block.start
        seat = (offset // block.tiles + state.to_move) % self._players
        if isinstance(card, Effect):
            return choices.play_of(card, seat, offset % block.tiles)
        assert isinstance(card, Equipment)
        return Fight(card, seat) if offset else Defend(card)

    def shape(self) -> tuple[int, ...]:
        return (int(self._size),)

    def observe(self, state: State, seat: Small, row: Row) -> None:
        row.fill(0, self._size, 0)
        for racer in state._racers:
            place = (racer.seat - seat) % self._players
            self._put_racer(state, racer, row, place * (PER_RACER + self._tiles))
            row.put(self.array_size + place * self._tiles + racer.tile, 1)
        at = self._players * (PER_RACER + self._tiles)
        kinds: Small = len(self.blocks)
        put_hand(state._racers[seat]._cards, row, at)
        for card in state._discards:
            id: Small = card.id
            row.put(at + kinds + id, card.count - state._undiscarded[id], card.count)
        attack = state.attack_card
        if attack is not None and seat == state.active:
            row.put(at + 2 * kinds + attack.id, 1, attack.count)
        at += 3 * kinds
        if state.phase != "turn":
            row.put(at if state.phase == "challenge" else at + 1, 1)
        row.put(at + 2, state.moved)
        row.put(at + 3, state.planted)
        row.put(at + 4, state.turn, state._max_rounds)

    def _put_racer(self, state: State, racer: Racer, row: Row, at: Small) -> None:
        end = self._tiles - 1
        row.put(at, racer.tile, end)
        row.put(at + 1, racer.reached, end)
        row.put(at + 2, min(racer.bonus, int(end)), end)
        row.put(at + 3, racer.equipment_count, self._equipment)
        row.put(at + 4, racer.effect_count, self._effects)
        row.put(at + 5, racer.out)
        row.put(at + 6, racer.seat == state.active)
        row.put(at + 7, racer.seat == state.to_move)
        for tile in racer.saves:
            row.put(at + PER_RACER + tile, 1)


def pile_size(cards: list[Card], pile: int) -> int:
    return sum([card.count for card in cards if card._pile == pile]) or 1


def put_hand(cards: tuple[Card, ...], row: Row, at: Small) -> None:
    """Write, for each card by its id, the share of its copies that a hand holds."""
    last: Small = -1
    copies: Small = 0
    for card in cards:
        if card.id != last:
            last, copies = card.id, 0
        copies += 1
        row.put(at + last, copies, card.count)


@mypyc_attr(acyclic=True, free_list_len=1)
class Mask(choices.Collector):
    """This collector marks the actions' indices."""

    def __init__(self, blocks: list[CardBlock], mover: Small, row: Row) -> None:
        self._blocks: Final = blocks
        self._mover: Final = mover
        self._row: Final = row

    def add_plain(self, action: Action) -> None:
        self._row.mark(plain_index(action))

    def add_play(self, card: Effect, seat: int, tile: int) -> None:
        self._row.mark(self._blocks[card.id].index(self._mover, seat, tile))

    def add_fight(self, card: Equipment, seat: int) -> None:
        self._row.mark(self._blocks[card.id].index(self._mover, seat, 0))

    def add_defence(self, card: Equipment) -> None:
        self._row.mark(self._blocks[card.id].start)
