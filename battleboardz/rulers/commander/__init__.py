"""Battle Commander's built-in rulers."""

from battleboardz.rulers.commander.strategies import Greedy, Rusher, Turtle, Tycoon

__all__ = ["Greedy", "Rusher", "Turtle", "Tycoon"]
