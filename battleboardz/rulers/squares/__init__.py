"""The built-in rulers of Battle Squares."""

from battleboardz.rulers.squares.quick import Greedy, Keeper, Raider, Sprinter

__all__ = ["Greedy", "Keeper", "Raider", "Sprinter"]
