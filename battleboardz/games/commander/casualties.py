"""What a destroyed or converted piece was lost to."""

from battleboardz.core.events import Event
from battleboardz.games.commander import words
from battleboardz.games.commander.actions import Order, Play, Shoot
from battleboardz.games.commander.pieces import Piece
from battleboardz.games.commander.state import State


def pieces(state: State) -> list[Piece]:
    return [piece for piece in state._table.pieces if piece is not None and piece.owner >= 0]


def cause(piece: Piece, event: Event) -> str:
    action = event.action
    if isinstance(action, Play):
        return f"the card {words.title(action.card)}"
    if not isinstance(action, Order):
        return "something between turns"
    deed = "fire" if isinstance(action, Shoot) else words.label(action).replace("_", " ")
    whose = "its own " if action.piece.owner == piece.owner else ""
    return f"{whose}{words.title(action.piece.kind)}'s {deed}"
