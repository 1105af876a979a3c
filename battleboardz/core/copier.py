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

from mypy_extensions import i64, mypyc_attr

# Compiled code would overflow the stack where `copy.deepcopy` raises `RecursionError`.
DEEPEST: Final = 100
FEW: Final = 24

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


@mypyc_attr(free_list_len=1)
class Memo:
    """A memo holds the copy of each object that has been met.

    The first few go in a list, which is quicker to search than a dictionary is to fill.
    """

    def __init__(self) -> None:
        self._few: Final[list[Any]] = []  # each original, and then its copy
        self._by_id: dict[int, Any] | None = None

    def find(self, original: object) -> Any:
        """Return its copy, or None."""
        if self._by_id is not None:
            return self._by_id.get(id(original))
        place: i64 = len(self._few)
        while place:
            place -= 2
            if self._few[place] is original:
                return self._few[place + 1]
        return None

    def keep(self, original: object, twin: Any) -> Any:
        """Note its copy, and return that."""
        if self._by_id is None and len(self._few) < 2 * FEW:
            self._few.append(original)
            self._few.append(twin)
        else:
            self.by_id()[id(original)] = twin
        return twin

    def by_id(self) -> dict[int, Any]:
        """Return the memo in the form that `copy.deepcopy` takes, which it has from now on."""
        if self._by_id is None:
            few = self._few
            self._by_id = {id(few[place]): few[place + 1] for place in range(0, len(few), 2)}
        return self._by_id


def copied_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of an instance's attributes that shares nothing that can change."""
    copies = fields.copy()
    memo = Memo()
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


def _copied(value: Any, memo: Memo, depth: i64) -> Any:
    if _is_atom(value):
        return value
    kind: object = type(value)
    twin = memo.find(value)
    if twin is not None:
        return twin
    depth += 1
    if depth > DEEPEST:
        return copy.deepcopy(value, memo.by_id())
    if kind is list:
        originals: list[Any] = value
        if all(_is_atom(item) for item in originals):
            return memo.keep(value, originals.copy())
        items: list[Any] = memo.keep(value, [])
        for item in originals:
            items.append(_copied(item, memo, depth))
        return items
    if kind is dict:
        entries: dict[Any, Any] = memo.keep(value, {})
        _fill(entries, value, memo, depth)
        return entries
    if kind is set:
        # `set.copy` could give another order than `copy.deepcopy` does, and so another game.
        return _kept_once(value, set(_copied_items(list(value), memo, depth)), memo)
    way = AS_TUPLE if kind is tuple else _way_to_copy(kind)
    if way == AS_TUPLE:
        return _copied_tuple(value, memo, depth)
    if way == BY_ATTRIBUTES:
        twin = memo.keep(value, _new_object(kind))
        _fill(twin.__dict__, value.__dict__, memo, depth)
        return twin
    return value if way == KEEP else copy.deepcopy(value, memo.by_id())


def _fill(twin: dict[Any, Any], original: dict[Any, Any], memo: Memo, depth: i64) -> None:
    for name, item in original.items():
        twin[_copied(name, memo, depth)] = _copied(item, memo, depth)


def _copied_items(items: list[Any], memo: Memo, depth: i64) -> list[Any]:
    return [_copied(item, memo, depth) for item in items]


def _copied_tuple(value: Any, memo: Memo, depth: i64) -> Any:
    """Return the tuple itself if nothing in it needs a copy."""
    originals: tuple[Any, ...] = value
    parts: list[Any] = []
    is_changed = False
    for item in originals:
        part = _copied(item, memo, depth)
        parts.append(part)
        is_changed = is_changed or part is not item
    return _kept_once(value, _new_tuple(type(value), parts), memo) if is_changed else value


def _kept_once(value: object, twin: object, memo: Memo) -> Any:
    """A value that is made from its parts, and holds itself, has been copied in the meantime."""
    earlier = memo.find(value)
    return memo.keep(value, twin) if earlier is None else earlier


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
