"""The built-in rulers of Battle Squares."""

from battleboardz.rulers.squares.champion import Champion
from battleboardz.rulers.squares.quick import Greedy, Keeper, Raider, Sprinter

__all__ = ["Champion", "Greedy", "Keeper", "Raider", "Sprinter"]
