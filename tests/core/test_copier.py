"""A user's state is copied as `copy.deepcopy` would copy it, whatever its attributes hold."""

import copy
import enum
import random
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pytest

from battleboardz import Game, State


class Suit(enum.Enum):
    RED = 1


class Level(enum.IntEnum):
    LOW = 1


@dataclass
class Piece:
    held: Any


@dataclass(frozen=True)
class Card:
    held: Any


@dataclass(slots=True)
class Slotted:
    held: Any


class SlotsAndDict(Slotted):
    def __init__(self, held):
        self.held, self.more = held, [held]


class Box(Generic[TypeVar("T")]):
    def __init__(self, held):
        self.held = held


class Pair(NamedTuple):
    held: Any
    number: int = 0


class Tagged(Pair):
    def __init__(self, held):
        self.tag = [held]


class Row(list):
    def __init__(self, held):
        super().__init__([held])
        self.tag = held


class Counted(Box):
    def __deepcopy__(self, memo):
        return Counted(["copied", copy.deepcopy(self.held, memo)])


class Forgetful(Box):
    def __getstate__(self):
        return {"held": self.held, "was_copied": True}


class Shared:
    def __deepcopy__(self, memo):
        return self


ATOMS = [0, 7, 2**80, 1.5, True, None, "a", b"b", Suit.RED, Level.LOW, range(3), len, Piece]
WRAPPERS = [
    *(Piece, Card, Slotted, SlotsAndDict, Box, Pair, Tagged, Row, Counted, Forgetful),
    lambda held: [held, 1],
    lambda held: (held, 1),
    lambda held: {"a": held, (1, 2): held},
    lambda held: {Box(held): 1},
    lambda held: {Box(held)},
    lambda held: frozenset([Box(held)]),
    lambda held: deque([held], maxlen=3),
    lambda held: defaultdict(list, a=held),
    lambda held: OrderedDict(a=held),
    lambda held: [Counter("aab"), bytearray(b"x"), np.arange(4).reshape(2, 2), Shared(), held],
]


def tangle(rng):
    """Values that share their parts, and hold themselves through lists, dicts and objects."""
    knots = [[], [], {}, Piece(None)]
    made = [*rng.sample(ATOMS, 4), *knots]
    for _ in range(rng.randrange(1, 14)):
        made.append(rng.choice(WRAPPERS)(rng.choice(made)))
    # `copy.deepcopy` itself makes two of what a ring enters by a constructor's argument.
    rings = [one for one in made if type(one) in (list, dict, Piece, Box, tuple, Row)]
    if not any(isinstance(one, Counted | Pair | set | frozenset) for one in made):
        knots[0].append(rng.choice(rings))
        knots[2]["ring"] = rng.choice(rings)
        knots[3].held = rng.choice(rings)
    parts = [rng.choice(made) for _ in range(8)]
    parts.insert(rng.randrange(8), [[] for _ in range(rng.choice([0, 20, 40]))])  # a fuller memo
    return {f"part{number}": part for number, part in enumerate(parts)}


def shape(value, seen):
    """Describe a value, with each object that can change named by the order in which it was met."""
    if any(value is atom for atom in ATOMS) or type(value) in (int, str):
        return value
    if type(value) not in (tuple, Pair):
        if id(value) in seen:
            return "again", seen[id(value)][0]
        seen[id(value)] = len(seen), value
    if isinstance(value, np.ndarray):
        return value.dtype, value.tolist()
    parts = [*getattr(value, "__dict__", {}).items()]
    parts += [value.held] if isinstance(value, Slotted) else []
    if isinstance(value, dict):
        parts += value.items()
    elif hasattr(value, "__iter__"):
        parts += value
    extras = getattr(value, "maxlen", None), getattr(value, "default_factory", None)
    return type(value), extras, [shape(part, seen) for part in parts]


class Holder(State):
    def _setup(self, dice):
        pass


class Holding(Game):
    state_class = Holder


def holding(**fields):
    state = Holding().new()
    vars(state).update(fields)
    return state


def test_a_copy_has_the_values_and_the_aliasing_of_a_deep_copy():
    for seed in range(400):
        fields, originals = tangle(random.Random(seed)), {}
        state, before = holding(**fields), shape(list(fields.values()), originals)
        expected = shape(list(copy.deepcopy(fields).values()), {})
        for twin in state.copy(), state.view(1):
            copies = {}
            assert shape([getattr(twin, name) for name in fields], copies) == expected, seed
            common = {type(copies[key][1]) for key in copies.keys() & originals.keys()}
            assert common <= {Shared}, seed
        assert shape(list(fields.values()), {}) == before, seed


def test_a_copied_set_is_in_the_order_of_a_deep_copy():
    cards = set(range(0, 800, 8))
    cards -= set(range(0, 760, 8))
    assert list(holding(cards=cards).copy().cards) == list(copy.deepcopy(cards))


def test_a_chain_that_is_too_deep_raises_and_does_not_crash():
    chain = []
    for _ in range(200_000):
        chain = [chain]
    with pytest.raises(RecursionError):
        holding(chain=chain).copy()


def started(state_class):
    return type("Held", (Game,), {"state_class": state_class})().new()


def test_the_attributes_that_setup_takes_hold_of_stay_the_state_s():
    class Keeper(State):
        def _setup(self, dice):
            held.append(vars(self))

    held = []
    state = started(Keeper)
    state.coins = 3
    assert held[0]["coins"] == 3


def test_the_attributes_that_init_takes_hold_of_stay_the_state_s_in_a_copy_too():
    class Plain(State):
        def _setup(self, dice):
            self.coins = 1

    class Keeper(Plain):
        __slots__ = ("held",)

        def __init__(self, game):
            super().__init__(game)
            self.held = vars(self)

    state = started(Keeper)
    twin = state.copy()
    twin.coins += 1
    assert (state.held["coins"], twin.held["coins"]) == (1, 2)
