"""Opaque attributes and caches, in each form that a state takes."""

import copy
import pickle

import pytest

from battleboardz import Cache, Game, Opaque, State
from battleboardz.testing import check_game


class Abacus:
    """A library's object: it has no `==`, and its insides are its own."""

    def __init__(self, beads=0, cloned=False):
        self.beads, self.cloned = beads, cloned

    def clone(self):
        return Abacus(self.beads, cloned=True)


class CountState(State):
    abacus = Opaque(copy=Abacus.clone, data=lambda abacus: abacus.beads)
    spare = Opaque()
    squares = Cache(dict)

    def _setup(self, dice):
        self.abacus, self.spare = Abacus(), Abacus()
        self.total = 0

    def _actions(self):
        return [1, 2]

    def _play(self, beads, dice):
        self.abacus.beads += beads
        self.total += self.squares.setdefault(beads, beads * beads)
        self.to_move, self.turn = 1 - self.to_move, self.turn + 1
        if self.abacus.beads > 5:
            self._end("full")


class Count(Game):
    state_class = CountState


TWINS = [State.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]


@pytest.fixture
def state():
    state = Count().new()
    state.apply(2)
    return state


@pytest.mark.parametrize("make", TWINS)
def test_a_twin_is_equal_with_objects_of_its_own_and_an_empty_cache(state, make):
    twin = make(state)
    assert twin == state
    assert (twin.squares, state.squares) == ({}, {2: 4})
    twin.spare.beads = 9
    assert twin == state
    twin.abacus.beads = 9
    assert twin != state
    assert (state.abacus.beads, state.spare.beads) == (2, 0)


def test_a_view_is_copied_as_declared_and_gets_no_cache(state):
    view = state.view(1)
    assert (view.abacus.cloned, view.spare.cloned, view.squares) == (True, False, {})


def test_data_forms_hold_only_the_declared_data(state):
    assert list(state.to_dict().items())[6:] == [("abacus", 2), ("total", 4)]
    assert state.to_array().tolist() == [1, 1, 2, 2, 4]
    assert str(state).splitlines()[1:] == ["abacus: 2", "total: 4"]


def test_del_empties_a_cache(state):
    del state.squares
    assert state.squares == {}


def test_an_opaque_attribute_may_be_blanked_out(state):
    state.abacus = None
    assert state.copy().to_dict()["abacus"] is None


def test_a_cache_is_given_a_function():
    with pytest.raises(TypeError, match="such as dict"):
        Cache({})


def test_the_contract_holds():
    check_game(Count, games=1)
