"""A position under inspection, and the means of comparing states that all checks share."""

import copy
import io
import itertools
import pickle
import random
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from battleboardz.core.game import Game
from battleboardz.core.plain import same
from battleboardz.core.state import State
from battleboardz.core.unshared import compares_by_identity
from battleboardz.libraries import game_by_id

T = TypeVar("T")

# A list may hold thousands of actions. This many, of all its kinds, are played at each position.
MOST_TRIED = 8


class BrokenContract(Exception):
    """The game breaks the promise that the message names."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BrokenContract(otherwise)


def as_game(game: Game | type[Game] | str) -> Game:
    if isinstance(game, str):
        game = game_by_id(game)
    if isinstance(game, type) and issubclass(game, Game):
        game = game()
    if not isinstance(game, Game):
        raise TypeError(f"This takes a Game, its class or a game's id, not {game!r}.")
    return game


def own_fields(state: State) -> Any:
    """Return what the game itself stores in the state: for a user's game, a dict by name."""
    fields = state._bbz_fields()
    if not isinstance(fields, dict):
        return fields
    return {name: value for name, value in fields.items() if not name.startswith("_bbz_")}


def spread(items: Iterable[T], kinds: Iterable[str], most: int, rng: random.Random) -> list[T]:
    """Choose some of the items at random, from each kind in turn so that rare kinds are met."""
    groups: dict[str, list[T]] = {}
    for item, kind in zip(items, kinds, strict=True):
        groups.setdefault(kind, []).append(item)
    most = max(0, most)
    hands = [rng.sample(group, min(most, len(group))) for group in groups.values()]
    rng.shuffle(hands)
    return [hand[i] for i in range(most) for hand in hands if i < len(hand)][:most]


class _ValuePickler(pickle.Pickler):
    """This gives equal bytes for equal contents, whatever they share and however sets hash."""

    def persistent_id(self, value: Any) -> Any:
        return sorted(map(contents, value)) if type(value) in (set, frozenset) else None


def contents(value: object) -> bytes:
    pickler = _ValuePickler(file := io.BytesIO())
    pickler.fast = True
    pickler.dump(value)
    return file.getvalue()


def difference(one: State, other: State) -> str:
    """Say where two states differ, or return "" if they do not."""
    ours, theirs = one.to_dict(), other.to_dict()
    for key in itertools.chain(ours, theirs):
        if ours.get(key) != theirs.get(key):
            return f"to_dict()[{key!r}]"
    return "==" if one != other else ""


def require_alike(one: State, other: State, otherwise: str) -> None:
    form = difference(one, other)
    require(not form, f"{otherwise} (they differ in {form})")


def require_comparable(state: State) -> None:
    """Name any attribute that differs from its own copy, since no states could then be equal."""
    fields = state._bbz_fields()
    for name, value in fields.items() if isinstance(fields, dict) else ():
        _require_same(value, copy.deepcopy(value), f"self.{name}")


def _require_same(value: Any, twin: Any, path: str) -> None:
    if same([value], [twin]):
        return
    if isinstance(value, list | tuple | deque):
        for index, (part, other) in enumerate(zip(value, twin, strict=False)):
            _require_same(part, other, f"{path}[{index}]")
    elif isinstance(value, dict | set | frozenset):
        for key in value:
            _require_same(key, copy.deepcopy(key), f"a member of {path}")
            if isinstance(value, dict):
                _require_same(value[key], twin[key], f"{path}[{key!r}]")
    elif not compares_by_identity(value):
        for name, part in getattr(value, "__dict__", {}).items():
            _require_same(part, vars(twin).get(name), f"{path}.{name}")
    kind = type(value).__name__
    raise BrokenContract(
        f"{path} is not equal to a copy of itself, so states cannot be compared. "
        f"Give the class {kind} an __eq__ that compares contents, or keep plain data in its place, "
        "or declare the attribute as a battleboardz.Opaque"
    )


class Inspection:
    """An inspection holds a game's true state at each of its stops. No check may change it."""

    actions: list[Any]
    tried: list[Any]
    """The few of `actions` that checks play."""

    def __init__(self, start: State, rng: random.Random, elsewhere: Sequence[Any]) -> None:
        self.state = start
        self.rng = rng
        self.elsewhere = elsewhere
        """Actions from other moments of this game."""
        self.shape: tuple[int, ...] | None = None
        self.hid = False
        self.dealt_anew = False

    def move_to(self, state: State) -> None:
        self.state = state
        self._before = copy.deepcopy(state)
        require_comparable(state)
        require_alike(state, self._before, "copy.deepcopy or pickle does not give an equal state")
        self.actions = state.legal_actions()
        labels = map(state._label, self.actions)
        self.tried = spread(self.actions, labels, MOST_TRIED, self.rng)
        self.require_unchanged("legal_actions()")

    def require_unchanged(self, by: str) -> None:
        require(self.state == self._before, f"the state was changed by {by}")
