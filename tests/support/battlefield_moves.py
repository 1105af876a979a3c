"""Short ways to set up and play Battlefield positions, with pieces named by their squares."""

import pytest

from battleboardz import IllegalAction
from battleboardz.games.battlefield import Attack, EndTurn, Move
from battleboardz.testing import position


def field(diagram, damage=None, **details):
    """With `damage`, every attack takes exactly that much."""
    if damage is not None:
        details |= {"min_damage": damage, "max_damage": damage}
    return position(diagram, "battlefield", **details)


def move(state, start, to):
    state.apply(Move(state.at(start), to))


def attack(state, start, target):
    state.apply(Attack(state.at(start), state.at(target)))


def wait_for_round(state, number):
    while state.turn < number:
        state.apply(EndTurn())


def wait_for_the_end(state):
    while not state.over:
        state.apply(EndTurn())
    return state.outcome


def refused(state, action, why):
    """The order is illegal by every account, for that reason, and changes nothing."""
    before = state.copy()
    assert not state.is_legal(action)
    assert action not in state.legal_actions()
    with pytest.raises(IllegalAction, match=why):
        state.apply(action)
    assert state == before
