"""Battle Commander's built-in rulers."""

from battleboardz.rulers.commander.champion import Champion
from battleboardz.rulers.commander.strategies import Greedy, Rusher, Turtle, Tycoon

__all__ = ["Champion", "Greedy", "Rusher", "Turtle", "Tycoon"]
