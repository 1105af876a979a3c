"""The built-in rulers. Those for any game are here; a game's own are in the module of its id."""

from battleboardz.rulers.mcts import MCTS
from battleboardz.rulers.simple import Random

__all__ = ["MCTS", "Random"]
