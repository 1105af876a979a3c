"""BattleBoardz's options, and how a game of it is set up."""

import copy
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from battleboardz.core.convert import as_int
from battleboardz.core.dice import Dice
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game, Option
from battleboardz.games.boardz import layouts, numbers, picture, spells, turns
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

Pos = tuple[int, int]


class BattleBoardz(Game):
    """Two sides of archers, mages and fighters, one piece acting each turn."""

    id = "boardz"
    state_class = State
    _picture = staticmethod(picture.draw)

    stats = MappingProxyType(numbers.CLASSES)
    """Each class's numbers, by kind."""
    spells = MappingProxyType(numbers.SPELLS)
    """Each spell's numbers, by name."""

    mode = Option("normal", "In king mode, a side loses with its King", choices=("normal", "king"))
    size = Option("small", "8x8, 10x10 or 12x12, with more pieces", choices=(*layouts.TEMPLATES,))
    shuffle = Option(False, "Shuffle the pieces by the seed, alike for both sides")
    layout = Option("", "A board as text, in place of size: 'AW../..wa'")
    max_turns = Option(500, "The game is a draw after this turn", low=1, high=1_000_000)

    def new(self, seed: int = 0) -> State:
        state: State = super().new(seed)
        return state

    def _prepare(self) -> None:
        kings = self.mode == "king"
        board = self.layout or layouts.template(self.size, kings)
        self._width, self._height, self._starts = layouts.read(board, kings)
        self._army = _pieces(self._starts)

    def _muster(self, dice: Dice) -> list[Piece]:
        """The pieces of a new game. Their ids follow reading order."""
        if not self.shuffle:
            return self._army.copy()
        starts = self._starts.copy()
        for seat, direction in enumerate((1, -1)):
            places = [i for i, start in enumerate(starts) if start.owner == seat][::direction]
            classes = [starts[place].stats for place in places]
            copy.copy(dice).shuffle(classes)
            for place, stats in zip(places, classes, strict=True):
                starts[place] = starts[place]._replace(stats=stats)
        return _pieces(starts)

    @classmethod
    def _bbz_position(
        cls,
        diagram: str,
        *,
        seed: int = 0,
        to_move: int = 0,
        hp: Mapping[Pos, int] | None = None,
        mp: Mapping[Pos, int] | None = None,
        statuses: Mapping[Pos, str | Iterable[str]] | None = None,
        defending: Mapping[Pos, int] | None = None,
        **options: Any,
    ) -> State:
        state = cls(layout="/".join(layouts.rows_of(diagram)) or ".", **options).new(seed)
        state.to_move = _within("to_move", to_move, 0, 1)
        for pos, value in (hp or {}).items():
            piece = _at(state, pos)
            wanted = _within(f"hp at {pos}", value, 1, piece.stats.max_hp)
            state._put(piece._changed(hp=wanted - piece.hp))
        for pos, value in (mp or {}).items():
            piece = _at(state, pos)
            wanted = _within(f"mp at {pos}", value, 0, piece.stats.max_mp)
            state._put(piece._changed(mp=wanted - piece.mp))
        for pos, value in (defending or {}).items():
            wanted = _within(f"defending at {pos}", value, 0, numbers.DEFEND_TURNS[-1])
            state._put(_at(state, pos)._changed(defending=wanted))
        for pos, names in (statuses or {}).items():
            for name in [names] if isinstance(names, str) else names:
                _afflict(state, _at(state, pos), name)
        turns.skip_lost_turns(state)
        return state


def _pieces(starts: list[layouts.Start]) -> list[Piece]:
    return [
        Piece(number, stats, owner, x, y, stats.max_hp, stats.max_mp)
        for number, (stats, owner, x, y) in enumerate(starts)
    ]


def _at(state: State, pos: Pos) -> Piece:
    piece = state.at(pos)
    if piece is None:
        raise InputError(f"The diagram has no piece at {pos}.")
    return piece


def _within(name: str, value: object, low: int, high: int) -> int:
    number = as_int(value, name)
    if not low <= number <= high:
        raise InputError(f"{name} must be from {low} to {high}, not {number}.")
    return number


def _afflict(state: State, piece: Piece, status: str) -> None:
    if status not in numbers.STATUSES:
        raise unknown("status", status, numbers.STATUSES)
    if status != "anti_magic":
        state._put(piece._changed(gain=1 << numbers.STATUSES.index(status)))
        return
    spells.anti_magic(state)
    state.anti_magic_turns -= 1  # as if it had been cast in the turn before
