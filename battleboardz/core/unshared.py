"""Copies of a game's tables for one seat, so that what a bot edits is only its own."""

import copy
from collections import deque
from types import MappingProxyType
from typing import Any

from battleboardz.core.build import FROZEN

ATOMS = frozenset([type(None), bool, int, float, complex, str, bytes, range, frozenset])


def unshared(table: Any, game: object) -> Any:
    """Return a copy of one of the game's attributes, or the attribute itself if it cannot change.

    It differs from `copy.deepcopy` in being quick on long lists of numbers, and in keeping the
    objects inside a table that have no `==`: a copy of one would no longer match the original.
    """
    if table is game or callable(table) or not compares_by_identity(table):
        return _copied(table, {})
    fields = getattr(table, "__dict__", {})
    own = {name: _copied(value, {}) for name, value in fields.items()}
    if all(own[name] is fields[name] for name in own):
        return table
    twin = _unless_refused(copy.copy, table)
    if twin is not table:
        vars(twin).update(own)
    return twin


def compares_by_identity(value: object) -> bool:
    """Whether the value's class has no `==` of its own."""
    return type(value).__eq__ is object.__eq__ and value is not None


def _copied(value: Any, done: dict[int, Any]) -> Any:
    """Copy what can change. `done` holds the copies so far by id, since a table may hold itself."""
    kind = type(value)
    if kind in ATOMS or compares_by_identity(value) or callable(value) or _is_read_only(value):
        return value
    if id(value) in done:
        return done[id(value)]
    if kind is MappingProxyType:
        own = {key: _copied(item, done) for key, item in value.items()}
        return value if all(own[key] is value[key] for key in own) else MappingProxyType(own)
    if isinstance(value, tuple):
        if ATOMS.issuperset(map(type, value)):
            return value
        parts = [_copied(part, done) for part in value]
        kept = all(part is old for part, old in zip(parts, value, strict=True))
        return value if kept else tuple.__new__(kind, parts)
    if isinstance(value, list | deque | dict):
        twin = done[id(value)] = copy.copy(value)
        if not ATOMS.issuperset(map(type, value.values() if isinstance(value, dict) else value)):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                twin[key] = _copied(item, done)
        return twin
    if kind is set:
        return value.copy()
    if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        fields = [getattr(value, name, None) for name in kind.__dataclass_fields__]
        if all(_copied(field, done) is field for field in fields):
            return value
    return _unless_refused(copy.deepcopy, value)


def _is_read_only(value: Any) -> bool:
    """Whether the value is of a frozen class of the built-in games, or a read-only NumPy array."""
    return type(value) in FROZEN or getattr(getattr(value, "flags", None), "writeable", 1) is False


def _unless_refused(make_copy: Any, value: Any) -> Any:
    """Return a copy, or the value if it cannot be copied, as an open file or a lock cannot."""
    try:
        return make_copy(value)
    except Exception:
        return value
