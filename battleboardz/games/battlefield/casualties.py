"""What a fallen or captured piece was lost to. Only knights attack, so it compares strengths."""

from battleboardz.core.events import Event
from battleboardz.games.battlefield.pieces import Piece
from battleboardz.games.battlefield.state import State


def pieces(state: State) -> list[Piece]:
    return state.pieces


def cause(piece: Piece, event: Event) -> str:
    is_stronger = event.action.piece.strength > piece.strength
    return "a stronger knight" if is_stronger else "a knight that was no stronger"
