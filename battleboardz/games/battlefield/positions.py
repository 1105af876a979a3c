"""Positions for tests, from a diagram of the board."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from battleboardz.core.checks import whole_number
from battleboardz.core.convert import as_pos
from battleboardz.core.errors import InputError, unknown
from battleboardz.games.battlefield import layouts, turns
from battleboardz.games.battlefield.numbers import MOST
from battleboardz.games.battlefield.paths import Pos
from battleboardz.games.battlefield.pieces import SUBJECTS, Piece
from battleboardz.games.battlefield.state import State

if TYPE_CHECKING:
    from battleboardz.games.battlefield.game import Battlefield


def from_diagram(
    cls: type[Battlefield],
    /,
    diagram: str,
    *,
    seed: int = 0,
    to_move: int | None = None,
    turn: int = 1,
    scores: Sequence[int] = (),
    strength: Mapping[Pos, int] | None = None,
    produces: Mapping[Pos, str] | None = None,
    land: Mapping[Pos, int] | None = None,
    acted: Iterable[Pos] = (),
    **options: Any,
) -> State:
    options.setdefault("players", max(2, layouts.read(diagram).seats))
    game = cls(layout="/".join(map(" ".join, layouts.rows_of(diagram))), **options)
    state, last_seat = game.new(seed), game.players - 1
    board = state._edit()
    state.turn = whole_number("turn", turn, 1, game.rounds)
    if to_move is not None:
        state.to_move = whole_number("to_move", to_move, 0, last_seat)
        if not turns.takes_turns(state, state.to_move):
            raise InputError(f"Seat {to_move} cannot be to_move: it has no piece.")
    if isinstance(scores, Mapping) or len(scores) not in (0, game.players):
        raise InputError(f"scores must be a list of {game.players} numbers, one for each seat.")
    for seat, score in enumerate(scores):
        board.points[seat] = whole_number("A score", score, 0, MOST)
    for pos, owner in (land or {}).items():
        x, y = as_pos(pos, "each key of land")
        if not board.holds(x, y):
            raise InputError(f"The land at {pos} is off the diagram.")
        board.claim(x, y, whole_number(f"The land at {pos}", owner, 0, last_seat))
    for pos, value in (strength or {}).items():
        piece = _at(state, pos)
        board.put(
            piece._changed(whole_number(f"strength at {pos}", value, 0, MOST) - piece.strength)
        )
    for pos, kind in (produces or {}).items():
        if kind not in SUBJECTS:
            raise unknown("kind of subject", kind, SUBJECTS)
        if _at(state, pos).kind != "castle":
            raise InputError(f"The diagram has no castle at {pos}.")
        board.put(_at(state, pos)._changed(makes=SUBJECTS.index(kind)))
    for pos in acted:
        board.put(_at(state, pos)._changed(acted_in=state.turn))
    return state


def _at(state: State, pos: Pos) -> Piece:
    piece = state.at(pos)
    if piece is None:
        raise InputError(f"The diagram has no piece at {pos}.")
    return piece
