"""The game in words: the board as text, refusals and narration."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from battleboardz.core.errors import shorten
from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.battlefield.encoding import land_rows
from battleboardz.games.battlefield.pieces import CASTLE, KINDS, LETTERS, Piece

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State


def title(state: State, snapshot: Piece) -> str:
    piece = state.piece(snapshot.id)
    return piece._title() if piece else f"the {snapshot.kind} {snapshot}"


def verb_and_rest(state: State, order: Move | Attack | Produce) -> tuple[str, str]:
    """Return the verb of an order, and the words that follow it."""
    if isinstance(order, Move):
        return "move", f"to {order.to}"
    if isinstance(order, Attack):
        return "attack", title(state, order.target)
    return "produce", f"{order.kind}s" if order.kind in KINDS else shorten(repr(order.kind), 40)


def refusal(state: State, order: Move | Attack | Produce, objection: str) -> str:
    verb, rest = verb_and_rest(state, order)
    return f"{title(state, order.piece)} cannot {verb} {rest}: {objection}"


def narrate(state: State, action: object) -> str:
    if not isinstance(action, Move | Attack | Produce):
        return "The turn ends."
    verb, rest = verb_and_rest(state, action)
    return f"T{title(state, action.piece)[1:]} {verb}s {rest}."


def blow(target: Piece, damage: int) -> str:
    left = target.strength - damage
    fate = "is captured" if target._code == CASTLE else "falls"
    return f"It does {damage} damage: the {target.kind} {fate if left < 0 else f'has {left} left'}."


def births(born: list[Piece]) -> str:
    return " ".join(f"Seat {subject.owner} gains {subject._title()}." for subject in born)


def label(action: object) -> str:
    if isinstance(action, Move):
        return f"move {action.piece.kind}"
    if isinstance(action, Attack):
        return f"attack {action.target.kind}"
    return f"produce {action.kind}" if isinstance(action, Produce) else "end turn"


def board(state: State) -> str:
    """Return the grid, as a diagram draws it, and under it what each ruler has."""
    cells = [list(row) for row in land_rows(state)]
    for piece in state.pieces:
        cells[piece._y][piece._x] = f"{LETTERS[piece._code]}{piece.owner}"
    lines = [state._bbz_headline().replace("Turn", "Round", 1)]
    for heading, row in [("", range(state.width)), *enumerate(cells)]:
        lines.append(f"{heading:>3} " + "".join(f"{cell:>3}" for cell in row))
    for seat in range(state.players):
        lines += summary(state, seat)
    return "\n".join(lines)


def summary(state: State, seat: int) -> list[str]:
    army = state._board.army(seat)
    counts = [(state.scores[seat], "point"), (state.squares[seat], "square")]
    counts += [(sum(piece.kind == kind for piece in army), kind) for kind in KINDS]
    totals = ", ".join(f"{count} {noun}{'' if count == 1 else 's'}" for count, noun in counts)
    # An underscore keeps one piece's words on one line.
    entries = "  ".join(entry(state, piece).replace(" ", "_") for piece in army)
    lines = textwrap.wrap(entries, 100, initial_indent="  ", subsequent_indent="  ")
    heading = f"Seat {seat}{' (forfeited)' if seat in state.forfeited else ''}: {totals}"
    return [heading, *(line.replace("_", " ") for line in lines)]


def entry(state: State, piece: Piece) -> str:
    """Describe a piece for the list under the board. A star means that it has had its order."""
    notes = [str(piece.strength)] if piece.strength else []
    if piece.produces:
        birth = state.next_birth(piece)
        notes.append(f"a {piece.produces} in round {birth}" if birth else f"{piece.produces}s")
    name = f"{piece}{'*' if state.has_acted(piece) else ''} {piece._x},{piece._y}"
    return f"{name} ({', '.join(notes)})" if notes else name
