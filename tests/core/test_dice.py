"""The dice's floats and weighted choices."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from battleboardz.core.dice import Dice


def test_a_float_is_exactly_two_whole_draws_and_so_the_same_everywhere():
    dice, twin = Dice(7), Dice(7)
    for _ in range(100):
        exact = Fraction(twin.below(2**27), 2**27) + Fraction(twin.below(2**26), 2**53)
        assert Fraction(dice.random()) == exact


@pytest.mark.parametrize("weights", [[0, 1, 3, 0], np.array([0, 0.25, 0.75, 0], dtype="float32")])
def test_a_weighted_choice_follows_its_weights(weights):
    dice = Dice(1)
    counts = Counter(dice.weighted("abcd", weights) for _ in range(2000))
    assert set(counts) == {"b", "c"}
    assert abs(counts["b"] - 500) < 4 * math.sqrt(2000 * 0.25 * 0.75)


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, math.nan], [1, math.inf]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        Dice(1).weighted("ab", weights)
