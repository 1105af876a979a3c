"""Battle Squares: a race with dice, saves, and battles fought with hidden cards."""

from battleboardz.games.squares.actions import (
    Action,
    Decline,
    Defend,
    DeleteSave,
    Fight,
    Leap,
    Move,
    PlantSave,
    Play,
    Roll,
    Save,
)
from battleboardz.games.squares.board import Board
from battleboardz.games.squares.cards import Card, Effect, Equipment
from battleboardz.games.squares.game import BattleSquares
from battleboardz.games.squares.racers import Racer
from battleboardz.games.squares.state import State

__all__ = [
    "Action",
    "BattleSquares",
    "Board",
    "Card",
    "Decline",
    "Defend",
    "DeleteSave",
    "Effect",
    "Equipment",
    "Fight",
    "Leap",
    "Move",
    "PlantSave",
    "Play",
    "Racer",
    "Roll",
    "Save",
    "State",
]
