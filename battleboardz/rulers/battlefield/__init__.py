"""Battlefield's built-in rulers."""

from battleboardz.rulers.battlefield.quick import Besieger, Greedy, Pack, Settler

__all__ = ["Besieger", "Greedy", "Pack", "Settler"]
