"""Positions for tests, from a diagram of the board."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from battleboardz.core.checks import whole_number
from battleboardz.core.errors import InputError, unknown
from battleboardz.games.boardz import layouts, numbers, spells, turns
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

if TYPE_CHECKING:
    from battleboardz.games.boardz.game import BattleBoardz

Pos = tuple[int, int]


def from_diagram(
    cls: type[BattleBoardz],
    /,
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
    state.to_move = whole_number("to_move", to_move, 0, 1)
    for pos, value in (hp or {}).items():
        piece = _at(state, pos)
        wanted = whole_number(f"hp at {pos}", value, 1, piece.stats.max_hp)
        state._put(piece._changed(hp=wanted - piece.hp))
    for pos, value in (mp or {}).items():
        piece = _at(state, pos)
        wanted = whole_number(f"mp at {pos}", value, 0, piece.stats.max_mp)
        state._put(piece._changed(mp=wanted - piece.mp))
    for pos, value in (defending or {}).items():
        wanted = whole_number(f"defending at {pos}", value, 0, numbers.DEFEND_TURNS[-1])
        state._put(_at(state, pos)._defended(wanted))
    for pos, names in (statuses or {}).items():
        for name in [names] if isinstance(names, str) else names:
            _add_status(state, _at(state, pos), name)
    turns.skip_lost_turns(state)
    return state


def _at(state: State, pos: Pos) -> Piece:
    piece = state.at(pos)
    if piece is None:
        raise InputError(f"The diagram has no piece at {pos}.")
    return piece


def _add_status(state: State, piece: Piece, status: str) -> None:
    if status not in numbers.STATUSES:
        raise unknown("status", status, numbers.STATUSES)
    if status != "anti_magic":
        state._put(piece._changed(gain=1 << numbers.STATUSES.index(status)))
        return
    spells.anti_magic(state)
    state.anti_magic_turns -= 1  # as if it had been cast in the turn before
