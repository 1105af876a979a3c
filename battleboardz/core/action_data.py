"""Actions as plain data, for games in which an action's text may not parse back.

An action that a menu does not list is one such. Unlike a pickle, this data can name only the
game's own value classes, and reading it runs none of their code but for hashing.
"""

import dataclasses
import enum
import functools
from typing import Any

from battleboardz.core.actions import BaseAction
from battleboardz.core.errors import IllegalAction
from battleboardz.core.game import Game
from battleboardz.core.state import State

COLLECTIONS = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}


def to_data(action: object) -> Any:
    """Return the action as data, or None if it has no such form and its text must do."""
    if isinstance(action, BaseAction):
        return None
    try:
        return _encode(action)
    except Exception:
        return None


def from_data(data: Any, state: State) -> Any:
    """Return the action that the data stands for, or None. The data may come from anyone."""
    try:
        return _decode(data, state)
    except Exception:
        return None


def read_action(state: State, text: str, data: Any) -> Any:
    """Return a stored action: from its text if that parses, and otherwise from its data."""
    try:
        return state.parse_action(text)
    except IllegalAction:
        action = from_data(data, state)
        if action is None:
            raise
        return action


def is_offered(answer: object, state: State) -> bool:
    """Whether the game lists this answer, or, if it has a menu, lists one of the same form."""
    listed = state.legal_actions()
    if isinstance(answer, str | BaseAction):
        return str(answer) in map(str, listed)
    data, offers = to_data(answer), [to_data(action) for action in listed]
    if data is None:
        return False
    return _form(data) in map(_form, offers) if state.game._menu else data in offers


def _form(data: Any) -> object:
    return [data[0], *map(_form, data[1:])] if isinstance(data, list) else type(data)


def _encode(value: Any) -> Any:
    """Leave a scalar as it is, and make anything else a list of its class's name and its parts."""
    kind = type(value)
    if value is None or kind in (bool, float) or (kind is int and abs(value) < 2**63):
        return value
    if kind is str:
        return value.encode().decode()  # a lone surrogate raises
    if getattr(value, "shape", None) == ():  # a NumPy number
        return _encode(value.item())
    if isinstance(value, enum.Enum):
        return [kind.__name__, value.name]
    if isinstance(value, tuple) or kind in COLLECTIONS.values():
        return [kind.__name__, *map(_encode, value)]
    if not _compares_by_value(kind):
        raise TypeError(f"a copy of a {kind.__name__} would not equal it")
    is_dataclass = dataclasses.is_dataclass(kind)
    names = [field.name for field in dataclasses.fields(kind)] if is_dataclass else vars(value)
    return [kind.__name__, *([name, _encode(getattr(value, name))] for name in names)]


def _decode(data: Any, state: State) -> Any:
    if not isinstance(data, list):
        return data
    name, *parts = data
    if name in COLLECTIONS:
        return COLLECTIONS[name](_decode(part, state) for part in parts)
    state_class: type = type(state)
    kind: Any = _value_classes(state_class).get(name) or next(
        type(action) for action in state.legal_actions() if type(action).__name__ == name
    )
    if issubclass(kind, enum.Enum):
        return kind[parts[0]]
    if issubclass(kind, tuple):
        return kind._make(_decode(part, state) for part in parts)
    value = object.__new__(kind)
    for field, part in parts:
        if not field.startswith("__"):
            object.__setattr__(value, field, _decode(part, state))
    return value


def _compares_by_value(kind: type) -> bool:
    return kind.__eq__ is not object.__eq__ and not issubclass(kind, State | Game)  # type: ignore[comparison-overlap]


@functools.lru_cache(maxsize=16)
def _value_classes(state_class: type) -> dict[str, type]:
    """Find the enums, named tuples, dataclasses and own value classes that the rules can name."""
    found = {}
    for base in state_class.__mro__[: state_class.__mro__.index(State)]:
        for method in vars(base).values():
            for kind in getattr(method, "__globals__", {}).values():
                if isinstance(kind, type) and (
                    issubclass(kind, enum.Enum | tuple)
                    or dataclasses.is_dataclass(kind)
                    or (kind.__module__ == base.__module__ and _compares_by_value(kind))
                ):
                    found[kind.__name__] = kind
    return found
