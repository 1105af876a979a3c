"""Battle Commander: two sides mine, build and fight, in inches on an open table."""

from battleboardz.core.actions import EndTurn
from battleboardz.games.commander.actions import (
    Action,
    Assist,
    Bid,
    Buy,
    Construct,
    Convert,
    Demolish,
    Detonate,
    Infiltrate,
    Load,
    Mine,
    Move,
    Place,
    Play,
    Queue,
    Ram,
    Repair,
    Sabotage,
    Shoot,
    Unload,
)
from battleboardz.games.commander.cards import CARDS, Card
from battleboardz.games.commander.game import BattleCommander
from battleboardz.games.commander.geometry import Point
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.state import State, penetration_chance
from battleboardz.games.commander.stats import Stats

__all__ = [
    "CARDS",
    "Action",
    "Assist",
    "BattleCommander",
    "Bid",
    "Buy",
    "Card",
    "Construct",
    "Convert",
    "Demolish",
    "Detonate",
    "EndTurn",
    "Infiltrate",
    "Load",
    "Mine",
    "Move",
    "Piece",
    "Place",
    "Play",
    "Point",
    "Queue",
    "Ram",
    "Repair",
    "Sabotage",
    "Shoot",
    "Spot",
    "State",
    "Stats",
    "Unload",
    "penetration_chance",
]
