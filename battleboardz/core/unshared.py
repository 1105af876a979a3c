"""Copies of a game's tables for one seat, so that what a bot edits is only its own."""

import copy
import operator
from collections import deque
from types import MappingProxyType
from typing import Any

from battleboardz.core.build import FROZEN

ATOMS = frozenset([type(None), bool, int, float, complex, str, bytes, range, frozenset])


def unshared(table: Any, flat: set[int] | None = None) -> Any:
    """Return a copy of one of a game's attributes, or the attribute itself if it cannot change.

    Unlike `copy.deepcopy`, it keeps the objects inside a table that have no `==`, since a copy of
    one would no longer match the original.

    `flat` gathers the ids of the containers that hold nothing to copy. For a table that is never
    edited, pass the same set each time: later copies then do not look through those containers.
    """
    copier = _Copier(set() if flat is None else flat)
    if callable(table) or not compares_by_identity(table):
        return copier.copy(table)
    fields = getattr(table, "__dict__", {})
    own = {name: copier.copy(value) for name, value in fields.items()}
    if all(own[name] is fields[name] for name in own):
        return table
    twin = _unless_refused(copy.copy, table)
    if twin is not table:
        vars(twin).update(own)
    return twin


def compares_by_identity(value: object) -> bool:
    """Whether the value's class has no `==` of its own."""
    return type(value).__eq__ is object.__eq__ and value is not None


class _Copier:
    """This makes one copy of one table."""

    def __init__(self, flat: set[int]) -> None:
        self._flat = flat
        self._copies: dict[int, Any] = {}  # by the original's id, since a table may hold itself

    def copy(self, value: Any) -> Any:
        kind = type(value)
        if kind in ATOMS or kind in FROZEN:
            return value
        if isinstance(value, list | deque | dict):
            return self._container(value)
        if isinstance(value, tuple):
            parts = [self.copy(part) for part in value]
            return value if all(map(operator.is_, parts, value)) else tuple.__new__(kind, parts)
        if kind is set:
            return value.copy()
        if kind is MappingProxyType:
            own = {key: self.copy(item) for key, item in value.items()}
            return value if all(own[key] is value[key] for key in own) else MappingProxyType(own)
        if compares_by_identity(value) or callable(value) or self._is_read_only(value):
            return value
        return _unless_refused(copy.deepcopy, value)

    def _container(self, value: Any) -> Any:
        if id(value) not in self._copies:
            twin = self._copies[id(value)] = copy.copy(value)
            if id(value) not in self._flat:
                items = value.items() if isinstance(value, dict) else enumerate(value)
                changed = {key: own for key, item in items if (own := self.copy(item)) is not item}
                for key, own in changed.items():
                    twin[key] = own
                if not changed:
                    self._flat.add(id(value))
        return self._copies[id(value)]

    def _is_read_only(self, value: Any) -> bool:
        """Whether it is a read-only NumPy array, or a frozen dataclass with nothing to copy."""
        if getattr(getattr(value, "__dataclass_params__", None), "frozen", False):
            fields = [getattr(value, name, None) for name in value.__dataclass_fields__]
            return all(self.copy(field) is field for field in fields)
        return getattr(getattr(value, "flags", None), "writeable", True) is False


def _unless_refused(make_copy: Any, value: Any) -> Any:
    """Return a copy, or the value if it cannot be copied, as an open file or a lock cannot."""
    try:
        return make_copy(value)
    except Exception:
        return value
