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


def as_pos(value: Any, name: str) -> tuple[int, int]:
    if isinstance(value, tuple) and len(value) == 2:
        x, y = value[0], value[1]
        if type(x) is int and type(y) is int:
            return x, y
    try:
        x, y = value
        return int(operator.index(x)), int(operator.index(y))
    except (TypeError, ValueError):
        raise wrong_type(name, "an (x, y) pair of whole numbers", value) from None


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {shorten(repr(value), 80)}")
