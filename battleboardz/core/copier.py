# compiled
"""A deep copy that is quick for the values that games' states are mostly made of.

It gives what `copy.deepcopy` gives, and hands that function every value that it does not know.
The two share one memo, so objects that are shared or hold themselves stay so across both.
"""

import copy
import copyreg
import enum
from types import WrapperDescriptorType
from typing import Any, Final

from mypy_extensions import i64

# Compiled code would overflow the stack where `copy.deepcopy` raises `RecursionError`.
DEEPEST: Final = 100

# The ways to copy an instance of a class.
KEEP: Final = 0
BY_ATTRIBUTES: Final = 1
AS_TUPLE: Final = 2
BY_DEEPCOPY: Final = 3

COPY_HOOKS: Final = frozenset(
    [
        "__deepcopy__", "__reduce_ex__", "__reduce__", "__getstate__", "__setstate__",
        "__getnewargs_ex__", "__getattr__", "__getattribute__",
    ]
)  # fmt: skip
MOST_CLASSES: Final = 1000
_ways: Final[dict[object, int]] = {}
_new_object: Final[Any] = object.__new__
_new_tuple: Final[Any] = tuple.__new__
_COMPILED_INIT: Final[object] = WrapperDescriptorType


def copied_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of an instance's attributes that shares nothing that can change."""
    copies = fields.copy()
    memo: dict[int, Any] = {}
    for name, value in fields.items():
        if not _is_atom(value):
            copies[name] = _copied(value, memo, 0)
    return copies


def set_fields(instance: Any, fields: dict[str, Any]) -> None:
    """Give a new instance those attributes, if possible by making that its `__dict__`.

    The one that Python gives an instance of a compiled class's subclass is several times slower
    for the subclass's code to read. It stays if an `__init__` in Python may have kept hold of it.
    """
    own: dict[str, Any] = instance.__dict__
    kind: Any = type(instance)
    if own or type(kind.__init__) is not _COMPILED_INIT:
        own.update(fields)
    else:
        object.__setattr__(instance, "__dict__", fields)


def _is_atom(value: object) -> bool:
    kind: object = type(value)
    return kind is int or kind is str or value is None or kind is bool or kind is float


def _copied(value: Any, memo: dict[int, Any], depth: i64) -> Any:
    if _is_atom(value):
        return value
    kind: object = type(value)
    key: object = id(value)
    seen: dict[Any, Any] = memo
    twin = seen.get(key)
    if twin is not None:
        return twin
    depth += 1
    if depth > DEEPEST:
        return copy.deepcopy(value, memo)
    if kind is list:
        originals: list[Any] = value
        is_flat = all(_is_atom(item) for item in originals)
        items: list[Any] = originals.copy() if is_flat else []
        seen[key] = items
        if not is_flat:
            for item in originals:
                items.append(_copied(item, memo, depth))
        return items
    if kind is dict:
        entries: dict[Any, Any] = {}
        seen[key] = entries
        _fill(entries, value, memo, depth)
        return entries
    if kind is set:
        # `set.copy` could give another order than `copy.deepcopy` does, and so another game.
        return seen.setdefault(key, set(_copied_items(list(value), memo, depth)))
    way = AS_TUPLE if kind is tuple else _way_to_copy(kind)
    if way == AS_TUPLE:
        return _copied_tuple(value, memo, depth)
    if way == BY_ATTRIBUTES:
        twin = seen[key] = _new_object(kind)
        _fill(twin.__dict__, value.__dict__, memo, depth)
        return twin
    return value if way == KEEP else copy.deepcopy(value, memo)


def _fill(twin: dict[Any, Any], original: dict[Any, Any], memo: dict[int, Any], depth: i64) -> None:
    for name, item in original.items():
        twin[_copied(name, memo, depth)] = _copied(item, memo, depth)


def _copied_items(items: list[Any], memo: dict[int, Any], depth: i64) -> list[Any]:
    return [_copied(item, memo, depth) for item in items]


def _copied_tuple(value: Any, memo: dict[int, Any], depth: i64) -> Any:
    """Return the tuple itself if nothing in it needs a copy."""
    originals: tuple[Any, ...] = value
    parts: list[Any] = []
    is_changed = False
    for item in originals:
        part = _copied(item, memo, depth)
        parts.append(part)
        is_changed = is_changed or part is not item
    # A tuple that holds itself, through a list, has been copied in the meantime.
    return memo.setdefault(id(value), _new_tuple(type(value), parts)) if is_changed else value


def _way_to_copy(kind: Any) -> int:
    way = _ways.get(kind)
    if way is None:
        if len(_ways) >= MOST_CLASSES:  # so that classes that are made on the fly can be freed
            _ways.clear()
        way = _ways[kind] = _find_way(kind)
    return way


def _find_way(kind: Any) -> int:
    """Choose a short cut only for a class that has no say in how it is copied."""
    own = [base for base in kind.__mro__ if base not in (object, tuple, enum.Enum)]
    names = {name for base in own for name in vars(base)}
    if kind in copyreg.dispatch_table or not COPY_HOOKS.isdisjoint(names):
        return BY_DEEPCOPY
    if issubclass(kind, enum.Enum):
        return KEEP
    if issubclass(kind, tuple):
        is_named_tuple = len(own) == 1 and "_fields" in names and not kind.__dictoffset__
        return AS_TUPLE if is_named_tuple else BY_DEEPCOPY
    has_slots = any(vars(base).get("__slots__") for base in own)
    is_plain = kind.__new__ is object.__new__ and kind.__basicsize__ <= _PLAIN_SIZE
    return BY_ATTRIBUTES if is_plain and kind.__dictoffset__ and not has_slots else BY_DEEPCOPY


_PLAIN_SIZE: Final[int] = type("Plain", (), {}).__basicsize__
"""An instance that is larger holds more than its `__dict__`."""
