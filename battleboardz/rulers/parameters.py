"""Checking the parameters that a user gives a built-in ruler."""

import math
import numbers

from battleboardz.core.errors import InputError
from battleboardz.core.ruler import Ruler


def at_least(least: int, value: object, name: str, ruler: Ruler) -> float:
    if not isinstance(value, numbers.Real) or not least <= float(value) < math.inf:
        raise InputError(
            f"{type(ruler).__name__} needs {name} to be a number of at least {least}, "
            f"not {value!r}."
        )
    return float(value)
