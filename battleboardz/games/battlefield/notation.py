"""Reading an action from its text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from battleboardz.core.actions import END_TURN
from battleboardz.core.errors import IllegalAction, shorten
from battleboardz.games.battlefield.actions import Action, Attack, Move, Produce
from battleboardz.games.battlefield.pieces import LETTERS, Piece

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State

SQUARE = r"\(?-?\d{1,30}\s*,\s*-?\d{1,30}\)?"
PIECE = rf"[pkc]#?\d{{1,9}}|{SQUARE}"
NOTATION = re.compile(
    rf"({PIECE})\s+(?:move\s+({SQUARE})|attack\s+({PIECE})|produce\s+([a-z]{{1,30}}))", re.ASCII
)
EXAMPLES = "'P#7 move 2,1', 'K#4 attack C#1', 'C#0 produce knight', 'end turn'"


def parse(state: State, text: str) -> Action:
    tidy = text.strip().lower()
    found = NOTATION.fullmatch(tidy)
    if found is None:
        if tidy.split() in (["end", "turn"], ["end"]):
            return END_TURN
        raise IllegalAction(f"{shorten(text, 80)!r} is not an order. Write one like {EXAMPLES}")
    name, to, target, kind = found.groups()
    piece = named_piece(state, name)
    if to:
        return Move(piece, named_square(to))
    if target:
        return Attack(piece, named_piece(state, target))
    return Produce(piece, kind)  # type: ignore[arg-type]


def named_square(name: str) -> tuple[int, int]:
    x, y = name.strip("()").split(",")
    return int(x), int(y)


def named_piece(state: State, name: str) -> Piece:
    """Return the piece of that name.

    One that has left the board gets a stand-in, so that the rules can refuse the order.
    """
    if "," in name:
        standing = state.at(named_square(name))
        if standing is None:
            raise IllegalAction(f"there is no piece at {named_square(name)}")
        return standing
    id, code = int(name[1:].lstrip("#")), LETTERS.index(name[0].upper())
    piece = state.piece(id)
    if id >= state._board.next_id:
        raise IllegalAction(f"there is no {name.upper()}")
    if piece is not None and piece._code != code:
        raise IllegalAction(f"there is no {name.upper()}: piece {id} is {piece}")
    return piece or Piece(id, code, -1, -1, -1, 0)
