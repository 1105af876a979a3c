"""The forms of a state that its game has not written itself: data, text and numbers."""

import ast
import dataclasses
import enum
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

LONGEST_LITERAL = 1000


def plain(value: Any) -> Any:
    """Return the value as JSON data."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return {field.name: plain(getattr(value, field.name)) for field in fields}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted((plain(item) for item in value), key=repr)
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    if hasattr(value, "__dict__"):
        return plain(vars(value))
    if str(value) == object.__repr__(value):  # its address, which differs from copy to copy
        stored = object.__getstate__(value)
        return plain(stored[1]) if isinstance(stored, tuple) else type(value).__name__
    return str(value)


def numbers(data: Any) -> Iterator[float]:
    """Yield JSON data as a flat run of numbers: None is -1, and text is its code points."""
    if isinstance(data, dict):
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from numbers(item)
    elif isinstance(data, str):
        yield from map(ord, data)
    else:
        yield -1 if data is None else data


def read_like(text: str, examples: Iterable[object]) -> Any:
    """Return the number, tuple or text whose `str` this is, if an example is of its type."""
    try:
        value = ast.literal_eval(text) if len(text) <= LONGEST_LITERAL else text
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        value = text
    kinds = set(map(type, examples))
    return next((one for one in (value, text) if type(one) in kinds and str(one) == text), None)


def same(one: Any, other: Any) -> bool:
    """Whether two values are equal, even with NumPy arrays inside, where `==` has no one answer."""
    try:
        return bool(one == other)
    except ValueError:
        return bool(plain(one) == plain(other))
