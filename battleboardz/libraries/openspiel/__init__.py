"""OpenSpiel's games, by their own names."""

from battleboardz.libraries.openspiel.game import find, names

__all__ = ["find", "names"]
