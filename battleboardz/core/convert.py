# compiled
"""Conversions at the public edge, where bots pass NumPy integers and lists for pairs."""

import operator
from typing import Any

from battleboardz.core.errors import shorten


def as_int(value: Any, name: str) -> int:
    if type(value) is int:
        return value
    try:
        return int(operator.index(value))
    except TypeError:
        raise wrong_type(name, "a whole number", value) from None


def as_list(values: Any) -> list[Any]:
    """Return the values as a list to read, which may be the very one that was given."""
    return values if type(values) is list else list(values)


def as_pos(value: Any, name: str) -> tuple[int, int]:
    if _is_pos(value):
        pos: tuple[int, int] = value
        return pos
    try:
        x, y = value
        return int(operator.index(x)), int(operator.index(y))
    except (TypeError, ValueError):
        raise wrong_type(name, "an (x, y) pair of whole numbers", value) from None


def _is_pos(value: Any) -> bool:
    if type(value) is not tuple:
        return False
    parts: tuple[object, ...] = value
    for part in parts:
        if type(part) is not int:
            return False
    return len(parts) == 2


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {shorten(repr(value), 80)}")
