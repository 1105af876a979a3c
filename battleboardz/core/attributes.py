"""Attributes of a state that are not plain data, which a game declares on its state's class."""

import copy
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from battleboardz.core.plain import plain, same

CACHES = "_bbz_caches"


class Cache:
    """A cache is an attribute that holds only what the rules can work out again.

    It is no part of the position. Every copy, view and pickle begins with a new `make()`, as does
    the state itself after `del`, and `==`, `to_dict` and `to_array` leave it out.
    """

    def __init__(self, make: Callable[[], Any] = lambda: None) -> None:
        if not callable(make):
            raise TypeError(f"Cache takes a function that makes its value, such as dict: {make!r}")
        self._make = make

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, state: Any, owner: type) -> Any:
        if state is None:
            return self
        caches = vars(state).setdefault(CACHES, {})
        if self._name not in caches:
            caches[self._name] = self._make()
        return caches[self._name]

    def __set__(self, state: Any, value: Any) -> None:
        vars(state).setdefault(CACHES, {})[self._name] = value

    def __delete__(self, state: Any) -> None:
        vars(state).get(CACHES, {}).pop(self._name, None)


class Opaque:
    """An opaque attribute holds an object that the engine must not look into, such as a library's.

    Copies and views get `copy(value)`, and pickles the value. `==`, `to_dict` and `to_array` take
    `data(value)` in its place, or without `data` leave it out.
    """

    def __init__(
        self,
        *,
        copy: Callable[[Any], Any] = copy.deepcopy,
        data: Callable[[Any], Any] | None = None,
    ) -> None:
        self._copy = copy
        self._data = data

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, state: Any, owner: type) -> Any:
        if state is None:
            return self
        if self._name not in vars(state):
            raise AttributeError(f"{owner.__name__} has not yet set its attribute {self._name}")
        return vars(state)[self._name].value

    def __set__(self, state: Any, value: Any) -> None:
        vars(state)[self._name] = OpaqueValue(self._owner, self._name, value)


class OpaqueValue:
    """This is how a state stores an opaque attribute. It copies and compares as was declared."""

    def __init__(self, owner: type, name: str, value: Any) -> None:
        self._owner, self._name, self.value = owner, name, value

    @property
    def _declared(self) -> Opaque:
        declared: Opaque = getattr(self._owner, self._name)
        return declared

    def data(self) -> Any:
        """Return what stands for the value. It is None if nothing does, or `_hide` blanked it."""
        data = self._declared._data
        return None if data is None or self.value is None else plain(data(self.value))

    def __iter__(self) -> Iterator[Any]:
        """Yield its data, which is all that `plain` may see of it."""
        yield self.data()

    def __deepcopy__(self, memo: dict[int, Any]) -> "OpaqueValue":
        copier, value = self._declared._copy, self.value
        if value is not None:
            value = copy.deepcopy(value, memo) if copier is copy.deepcopy else copier(value)
        return OpaqueValue(self._owner, self._name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpaqueValue) and same(self.data(), other.data())


def field_data(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return a state's attributes as JSON data, but for the engine's and those that have none."""
    data = {}
    for name, value in fields.items():
        if type(value) is OpaqueValue:
            if value._declared._data is not None:
                data[name] = value.data()
        elif not name.startswith("_bbz_"):
            data[name] = plain(value)
    return data
