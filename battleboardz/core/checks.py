"""Checks of the values that users give: options, settings, parameters, diagrams and files.

Each takes the name to show and the value. It returns the value in its plain Python form, or raises
an `InputError` that says what was wanted.
"""

import math
import numbers
from collections.abc import Iterable
from typing import Any

from battleboardz.core.errors import InputError, shorten, unknown


def wrong_value(name: str, wanted: str, value: object) -> InputError:
    """Return the error for a value that is not what was wanted."""
    return InputError(f"{name} must be {wanted}, not {shorten(repr(value), 80)}.")


def whole_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> int:
    """Check a whole number from `low` to `high`. It may be 3.0 or a NumPy integer, but not True."""
    if not (_is_finite(value) and low <= value <= high and value % 1 == 0):
        raise wrong_value(name, f"a whole number {range_text(low, high)}".strip(), value)
    return int(value)


def number(
    name: str,
    value: Any,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    exclusive: bool = False,
) -> float:
    """Check a finite number from `low` to `high`, or strictly between them if `exclusive`."""
    if not (_is_finite(value) and (low < value < high if exclusive else low <= value <= high)):
        raise wrong_value(name, f"a number {range_text(low, high, exclusive)}".strip(), value)
    return float(value)


def boolean(name: str, value: Any) -> bool:
    """Check a value that is True or False, and nothing that merely counts as one."""
    if not isinstance(value, bool):
        raise wrong_value(name, "true or false", value)
    return value


def one_of(name: str, value: Any, choices: Iterable[Any]) -> Any:
    """Return the choice that the value names, in any letter case and with `-`, `_` or spaces."""
    by_text = {str(choice): choice for choice in choices}
    for text in (str(value), *by_text):
        if text in by_text and _folded(text) == _folded(str(value)):
            return by_text[text]
    raise unknown(name, value, by_text)


def range_text(low: float, high: float, exclusive: bool = False) -> str:
    """Put a range into the words that follow "a number". An unbounded one needs none."""
    if exclusive:
        ends = {f"above {low:,}": low, f"below {high:,}": high}
        return " and ".join(words for words, end in ends.items() if abs(end) < math.inf)
    if low == -math.inf:
        return "" if high == math.inf else f"of at most {high:,}"
    return f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"


def _is_finite(value: Any) -> bool:
    """Whether the value is a number that a float can hold."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return False
    try:
        return math.isfinite(value)
    except OverflowError:
        return False


def _folded(text: str) -> str:
    text = text.strip().lower()
    return text[:1] + text[1:].replace("_", "-").replace(" ", "-")
