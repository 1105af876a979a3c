"""Finding what a bot could change in the referee's state, through a view or an event."""

import enum
from collections import deque
from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence, MutableSet
from typing import Any

from battleboardz.core.state import State
from battleboardz.core.unshared import ATOMS

MOST_PARTS = 50_000  # a property may make new objects without end


def shared_parts(given: object, name: str, state: State) -> list[str]:
    """Return the path to each mutable thing that the state shares with what a bot is given.

    A bot is taken to leave alone the attributes whose names begin with `_`.
    """
    referees = {id(part): part for _, part in _parts(state, "", hidden=("__", "_bbz_seat_games"))}
    shared: list[str] = []
    for path, part in _parts(given, name, hidden=("_",)):
        inside_another = path.startswith(tuple(f"{one}{mark}" for one in shared for mark in ".["))
        if id(part) in referees and not inside_another and _is_mutable(part):
            shared.append(path)
    return shared


def reaches(given: object, state: State) -> bool:
    """Whether the state can be got at from what a bot is given, by any attribute."""
    return any(part is state for _, part in _parts(given, "", hidden=("__",)))


def _parts(root: object, name: str, hidden: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Yield all that can be reached by indexing, iterating and attributes, the nearest first."""
    seen, waiting = {id(root): root}, deque([(name, root)])
    while waiting and len(seen) < MOST_PARTS:
        path, whole = waiting.popleft()
        yield path, whole
        for step, part in _children(whole, hidden):
            is_data = type(part) not in ATOMS and not callable(part)
            if is_data and not isinstance(part, enum.Enum) and id(part) not in seen:
                seen[id(part)] = part
                waiting.append((path + step, part))


def _children(whole: Any, hidden: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if isinstance(whole, Mapping):
        for key, item in whole.items():
            yield from [(".keys()", key), (f"[{key!r}]", item)]
    elif isinstance(whole, list | set | deque) or type(whole) is tuple:
        yield from ((f"[{index}]", item) for index, item in enumerate(whole))
    elif hasattr(whole, "__array_interface__"):
        if whole.flags.writeable:
            yield ".base", whole.base
    else:
        for name in dir(whole):
            if not name.startswith(hidden):
                try:
                    yield f".{name}", getattr(whole, name)
                except Exception:  # such as a hand that the view hides
                    continue


def _is_mutable(value: Any) -> bool:
    if isinstance(value, MutableSequence | MutableMapping | MutableSet):
        return True
    if hasattr(value, "__array_interface__"):
        return bool(value.flags.writeable)
    return bool(settable_attribute(value))


def settable_attribute(value: object) -> str:
    """Return the name of a public attribute that can be assigned to, or "" if there is none."""
    for name in dir(value):
        try:
            if not name.startswith("_") and not callable(part := getattr(value, name)):
                setattr(value, name, part)
                return name
        except (AttributeError, TypeError, LookupError):
            continue
    return ""
