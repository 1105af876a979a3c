"""Reading an action from its text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from battleboardz.core.errors import IllegalAction, shorten
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.numbers import CLASSES
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State

BY_LETTER = {stats._letter: stats for stats in CLASSES.values()}
NOTATION = re.compile(
    r"""(?P<piece>[amdwnk]\d{1,4}) \s+ (?P<verb>[a-z_]+)
    (?: \s+ (?P<target>[amdwnk]\d{1,4}) )?
    (?: \s+ \(? (?P<x>-?\d{1,30}) \s*,\s* (?P<y>-?\d{1,30}) \)? )?
    (?: \s+ (?P<amount>-?\d{1,30}) )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
EXAMPLES = "'W4 move 2,1', 'W4 attack a7', 'W4 defend 3', 'D2 life_leech a7 20'"


def parse(state: State, text: str) -> Action:
    found = NOTATION.fullmatch(text.strip())
    if found is not None:
        piece, verb = named_piece(state, found["piece"]), found["verb"].lower()
        target = named_piece(state, found["target"]) if found["target"] else None
        to = (int(found["x"]), int(found["y"])) if found["x"] else None
        amount = int(found["amount"]) if found["amount"] else None
        if verb == "move" and to is not None and target is None and amount is None:
            return Move(piece, to)
        if verb == "attack" and target is not None and to is None and amount is None:
            return Attack(piece, target)
        if verb == "defend" and target is None and to is None:
            return Defend(piece, 1 if amount is None else amount)
        if verb not in ("move", "attack", "defend"):
            return Cast(piece, verb, target, to, amount)  # type: ignore[arg-type]
    raise IllegalAction(f"{shorten(text, 80)!r} is not an action. Write one like {EXAMPLES}")


def named_piece(state: State, name: str) -> Piece:
    """Return the piece of that name.

    One that has left the board gets a stand-in, so that the rules can refuse the action.
    """
    number, stats = int(name[1:]), BY_LETTER[name[0].upper()]
    piece = state._find(number)
    if number >= len(state.game._starts):
        raise IllegalAction(f"there is no {name}")
    if piece is not None and piece.stats is not stats:
        raise IllegalAction(f"there is no {name}: piece {number} is {piece}")
    return piece or Piece(number, stats, int(name.islower()), -1, -1, 0, 0)
