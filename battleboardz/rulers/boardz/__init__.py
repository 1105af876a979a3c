"""BattleBoardz's built-in rulers."""

from battleboardz.rulers.boardz.champion import Champion
from battleboardz.rulers.boardz.quick import Brawler, Greedy, Warlock

__all__ = ["Brawler", "Champion", "Greedy", "Warlock"]
