"""Positions of Battle Commander for tests, and ways of counting what the dice do there."""

import itertools
import math
from collections import Counter

import pytest

from battleboardz import IllegalAction
from battleboardz.games.commander import EndTurn
from battleboardz.testing import position

# In far corners, so that no side is conquered in the middle of a test.
BYSTANDERS = "\n0 engineer 1,47\n1 engineer 71,47"


def table(diagram, **details):
    """The state, and then the diagram's pieces in order."""
    state = position(diagram + BYSTANDERS, "commander", **details)
    pieces = sorted(state.pieces + state.obstacles, key=lambda piece: piece.id)
    return state, *pieces[:-2]


def refused(state, action, why):
    with pytest.raises(IllegalAction, match=why):
        state.apply(action)


def fate(state, piece):
    now = state.piece(piece.id)
    return "destroyed" if now is None else "damaged" if now.damaged else "unharmed"


def outcomes(state, action, count):
    """The state after the action, for each of so many seeds."""
    for seed in range(count):
        twin = state.copy(seed)
        twin.apply(action)
        yield twin


def assert_chances(state, action, observe, chances, count=600):
    """Each thing observed is as frequent as its chance, within four standard errors."""
    seen = Counter(map(observe, outcomes(state, action, count)))
    assert set(seen) <= {value for value, chance in chances.items() if chance}
    for value, chance in chances.items():
        error = math.sqrt(chance * (1 - chance) / count)
        assert seen[value] / count == pytest.approx(chance, abs=4 * error + 1e-9), value


def until(state, action, holds):
    """The state after the action, with the first dice for which `holds`."""
    return next(filter(holds, outcomes(state, action, 500)))


def details(state, action, seed=0, viewer=None):
    return state.copy(seed)._bbz_play_watched(action).seen_by(viewer).details


def next_round(state, rounds=1):
    for _ in range(2 * rounds):
        state.apply(EndTurn())


def of_kind(state, kind):
    return [piece for piece in state.pieces if piece.kind == kind]


def gap(one, other):
    return math.dist(one.pos, other.pos) - one.radius - other.radius


def assert_sound(state):
    bodies = [piece for piece in state.pieces + state.obstacles if piece.inside is None]
    for one, other in itertools.combinations(bodies, 2):
        assert gap(one, other) > -1e-6, (one, other)
    for body in bodies:
        x, y = body.pos
        assert min(x, y, 72 - x, 48 - y) > body.radius - 1e-6, body
    for piece in state.pieces:
        assert all(state.piece(id).inside == piece.id for id in piece.cargo)
        if piece.inside is not None:
            carrier = state.piece(piece.inside)
            assert piece.id in carrier.cargo
            assert piece.pos == carrier.pos
    assert min(state.stashes) >= 0
