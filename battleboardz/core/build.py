"""What makes one source behave alike compiled and interpreted.

A module whose first line is `# compiled` is built by mypyc at install. This one never is.
"""

from typing import Any, TypeVar

from mypy_extensions import FlexibleAlias, i64

T = TypeVar("T")

# Unchecked[T] is T to a type checker and Any to the compiler. Compiled code would otherwise refuse
# a NumPy integer or a list before the function could convert it. Users' checkers, which do not know
# MYPYC, take the first definition.
#
# Small is int to a type checker and a machine integer to the compiler. It is for hot numbers that
# are never divided with `/` and never come unchecked from a bot.
MYPYC = False
if not MYPYC:
    Unchecked = FlexibleAlias[T, T]
    Small = int
else:
    Unchecked = FlexibleAlias[T, Any]
    Small = i64


FROZEN: set[type] = set()
"""The classes that have been passed to `freeze`."""


def is_compiled(cls: type) -> bool:
    return "__mypyc_attrs__" in vars(cls)


def freeze(*classes: type) -> None:
    """Make instances immutable: `Final` attributes are read-only by themselves only if compiled."""
    FROZEN.update(classes)
    for cls in classes:
        if not is_compiled(cls):
            _guard(cls)


def _guard(cls: Any) -> None:
    initialisers = [vars(base).get("__init__") for base in cls.__mro__[:-1]]
    fields = {name for init in initialisers if init for name in init.__code__.co_names}

    def refuse(self: object, name: str) -> None:
        raise AttributeError(f"attribute {name!r} of {cls.__name__!r} objects is not writable")

    def set_once(self: object, name: str, value: object) -> None:
        values = self.__dict__
        if name in values or name not in fields:
            refuse(self, name)
        values[name] = value

    cls.__setattr__ = set_once
    cls.__delattr__ = refuse
