"""A ruler's `rng` gives what Python's generator gives."""

import copy
import pickle
import random

import numpy as np
import pytest

from battleboardz.core.bot_rng import bot_rng

SEQUENCES = ["a", (1, 2), [*range(7)], range(64), range(2**62 + 1), np.arange(65), {0: "x", 1: "y"}]


def test_its_choices_are_pythons_own_among_other_draws():
    ours, pythons = bot_rng(5), random.Random(5)
    for sequence in SEQUENCES * 30:
        assert (ours.choice(sequence), ours.random()) == (
            pythons.choice(sequence),
            pythons.random(),
        )
    with pytest.raises(IndexError):
        ours.choice(seq=[])
    assert ours.getstate() == pythons.getstate()


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)
def test_a_copy_draws_by_itself(twin_of):
    rng = bot_rng(5)
    twin = twin_of(rng)
    assert [twin.choice(range(1000)) for _ in "abc"] == [rng.choice(range(1000)) for _ in "abc"]
