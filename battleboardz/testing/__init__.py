"""For tests of your own bots and games: positions from text, decisions, and the contract suite."""

from battleboardz.testing.contract import check_game
from battleboardz.testing.positions import decision, position
from battleboardz.testing.seat_views import show_views

__all__ = ["check_game", "decision", "position", "show_views"]
