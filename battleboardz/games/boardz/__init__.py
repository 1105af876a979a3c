"""BattleBoardz: a duel of archers, mages and fighters on a board of squares."""

from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.game import BattleBoardz
from battleboardz.games.boardz.numbers import Kind, Spell, Status
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

__all__ = [
    "Action",
    "Attack",
    "BattleBoardz",
    "Cast",
    "Defend",
    "Kind",
    "Move",
    "Piece",
    "Spell",
    "State",
    "Status",
]
