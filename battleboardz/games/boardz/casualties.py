"""What a fallen piece fell to."""

from battleboardz.core.events import Event
from battleboardz.games.boardz.actions import Attack, Cast
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State
from battleboardz.games.boardz.words import spelled


def pieces(state: State) -> list[Piece]:
    return state._pieces.copy()


def cause(piece: Piece, event: Event) -> str:
    """Name the blow that took the piece's last HP. If none did, poison did as the turn ended."""
    action = event.action
    if not isinstance(action, Attack | Cast) or not action.target or action.target.id != piece.id:
        return "poison"
    damage = event.details.get("damage", 0)
    if isinstance(action, Attack):
        blow = f"{spelled(action.piece.kind)}'s attack"
    else:
        blow = spelled(action.spell)
        damage = action.amount if action.spell == "life_leech" else damage
    return blow if damage >= piece.hp else "poison"
