"""Battlefield: two to six rulers win land with peasants, and fight over it with knights."""

from battleboardz.core.actions import EndTurn
from battleboardz.games.battlefield.actions import Action, Attack, Move, Produce
from battleboardz.games.battlefield.game import Battlefield
from battleboardz.games.battlefield.pieces import Kind, Piece
from battleboardz.games.battlefield.state import State

__all__ = [
    "Action",
    "Attack",
    "Battlefield",
    "EndTurn",
    "Kind",
    "Move",
    "Piece",
    "Produce",
    "State",
]
