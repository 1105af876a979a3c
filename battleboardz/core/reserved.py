"""Refusing a game whose own names hide those that the engine calls."""

from collections.abc import Mapping
from typing import Any

LATER_NAMES = frozenset(
    {"win_chances", "_win_chances", "action_count", "action_mask", "action_at", "action_index"}
)
"""A game may use these for things of its own, since the first release left them free."""


def method_names(base: type) -> frozenset[str]:
    """Return the names of the methods that the base class defines and no game may hide."""
    names = frozenset(
        name for name in vars(base) if not name.startswith("__") and callable(getattr(base, name))
    )
    return names - LATER_NAMES


def refuse_hiding(owner: type, attributes: Mapping[str, Any], methods: frozenset[str]) -> None:
    """Raise `TypeError` if one of the attributes is data in the place of a method."""
    if methods.isdisjoint(attributes):
        return
    for name in sorted(methods.intersection(attributes)):
        value = attributes[name]
        is_method = hasattr(value, "__get__") and not hasattr(value, "__set__")
        if not (callable(value) or is_method):
            raise TypeError(
                f"{owner.__name__} has an attribute {name}, which hides the method {name}() "
                "that the engine calls. Give the attribute another name."
            )
