"""Checking the parameters that a user gives a built-in ruler."""

from battleboardz.core.checks import number
from battleboardz.core.ruler import Ruler


def at_least(least: int, value: object, name: str, ruler: Ruler) -> float:
    """Check that the ruler's parameter is a finite number, not below `least`. True counts as 1."""
    value = int(value) if isinstance(value, bool) else value
    return number(f"{type(ruler).__name__}'s {name}", value, low=least)
