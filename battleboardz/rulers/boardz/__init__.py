"""BattleBoardz's built-in rulers."""

from battleboardz.rulers.boardz.quick import Brawler, Greedy, Warlock

__all__ = ["Brawler", "Greedy", "Warlock"]
