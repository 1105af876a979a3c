"""Battlefield's built-in rulers."""

from battleboardz.rulers.battlefield.champion import Champion
from battleboardz.rulers.battlefield.quick import Besieger, Greedy, Pack, Settler

__all__ = ["Besieger", "Champion", "Greedy", "Pack", "Settler"]
