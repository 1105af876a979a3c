"""Reading an action from its text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from battleboardz.core.actions import END_TURN
from battleboardz.core.errors import IllegalAction, shorten
from battleboardz.games.commander.actions import (
    DEEDS,
    Action,
    Bid,
    Buy,
    Construct,
    Detonate,
    Mine,
    Move,
    Order,
    Place,
    Play,
    Queue,
    Shoot,
    Unload,
)
from battleboardz.games.commander.geometry import FARTHEST, Point
from battleboardz.games.commander.numbers import NEUTRAL
from battleboardz.games.commander.pieces import Piece
from battleboardz.games.commander.stats import Stats

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

NUMBER = r"-?\d{1,4}(?:\.\d{0,20})?"
POINT = re.compile(rf"\(?({NUMBER}),({NUMBER})\)?", re.ASCII)
PIECE = re.compile(r"(?:(\w{0,40})#)?([0-9]{1,9})")
WHOLE = re.compile(r"-?[0-9]{1,9}")
BY_VERB = {deed.__name__.lower(): deed for deed in DEEDS}
EXAMPLES = (
    "'tank#40 move 20,24.5', '#40 shoot #52', '#33 construct factory 14,30', "
    "'#27 queue rifleman rifleman', 'buy tank 18,24', 'play dragon 1,20', 'end turn'"
)


class _UnreadableError(Exception):
    """The text does not have the form of any action."""


def parse(state: State, text: str) -> Action:
    words = re.sub(r" ?, ?", ",", " ".join(text.lower().split())).split()
    try:
        match words:
            case ["end", "turn"] | ["end"] | ["pass"]:
                return END_TURN
            case ["buy", kind, at, *face]:
                return Buy(kind, _place(state, at), _face(state, face))
            case ["play", card, *rest]:
                return _play(state, card, rest)
            case ["bid", amount] if WHOLE.fullmatch(amount):
                return Bid(int(amount))
            case ["place", *places]:
                return Place([_place(state, place) for place in places])
            case [name, verb, *rest]:
                return _order(state, _piece(state, name), verb, rest)
        raise _UnreadableError
    except _UnreadableError:
        message = f"{shorten(text, 80)!r} is not an order. Write one like {EXAMPLES}"
        raise IllegalAction(message) from None


def _order(state: State, piece: Piece, verb: str, rest: list[str]) -> Order:
    match verb, rest:
        case "move", [to, *face]:
            return Move(piece, _place(state, to), _face(state, face))
        case "shoot", [target]:
            return Shoot(piece, _piece(state, target))
        case "shoot", [target, "once"]:
            return Shoot(piece, [_piece(state, target)])
        case "shoot", [_, *_]:
            return Shoot(piece, [_piece(state, target) for target in rest])
        case "construct", [kind, at, *face]:
            return Construct(piece, kind, _place(state, at), _face(state, face))
        case "queue", _:
            return Queue(piece, [kind for word in rest for kind in word.split(",") if kind])
        case "unload", [] | [_]:
            return Unload(piece, _place(state, rest[0]) if rest else None)
        case "mine", []:
            return Mine(piece)
        case "detonate", []:
            return Detonate(piece)
        case _, [target] if verb in BY_VERB:
            return BY_VERB[verb](piece, _piece(state, target))
    raise _UnreadableError


def _play(state: State, card: str, words: list[str]) -> Play:
    cut = words.index("with") if "with" in words else len(words)
    words, units, bomb = words[:cut], words[cut + 1 :], 0
    if words[-2:-1] == ["bomb"] and WHOLE.fullmatch(words[-1]):
        words, bomb = words[:-2], int(words[-1])
    places = [_place(state, word) for word in words if word != "renegade"]
    return Play(card, places, units, "renegade" in words, bomb)


def _face(state: State, words: list[str]) -> Point | None:
    if words and (len(words) != 2 or words[0] != "face"):
        raise _UnreadableError
    return _place(state, words[1]) if words else None


def _place(state: State, word: str) -> Point:
    if point := POINT.fullmatch(word):
        x, y = float(point[1]), float(point[2])
        if max(abs(x), abs(y)) > FARTHEST:
            raise _UnreadableError
        return x, y
    piece = _piece(state, word)
    if "#" not in word or state.piece(piece.id) is None:
        raise _UnreadableError
    return piece.pos


def _piece(state: State, word: str) -> Piece:
    """Return the piece of that name.

    One that has left the table gets a stand-in, so that the rules can refuse the order.
    """
    named = PIECE.fullmatch(word)
    if named is None:
        raise _UnreadableError
    kind, id = named[1], int(named[2])
    piece = state.piece(id)
    if piece is not None and kind and kind != piece.kind:
        raise IllegalAction(f"there is no {word}: piece {id} is {piece}")
    return piece or Piece(id, Stats("", kind or "", "units", {}), NEUTRAL, -1.0, -1.0)
