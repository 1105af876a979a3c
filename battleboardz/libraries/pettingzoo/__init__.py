"""PettingZoo's environments, by their registered ids or their modules' names."""

from battleboardz.libraries.pettingzoo.game import find, names

__all__ = ["find", "names"]
