import random

from battleboardz.stats.spsa import Spsa


def searched(slopes, steps, noise):
    search, chance = Spsa([0.0] * len(slopes), [0.0] * len(slopes), 1), random.Random(1)
    for _ in range(steps):
        one, other = search.ask()
        lead = sum(slope * (a - b) for slope, a, b in zip(slopes, one, other, strict=True))
        search.tell(lead + chance.gauss(0, noise))
    return search


def test_a_search_knows_which_axes_it_had_not_finished_climbing():
    assert searched([1, 0], 40, 0.01).unsettled() == [0]
    assert searched([1, 0], 400, 0.01).unsettled() == []
    assert searched([0] * 10, 400, 1).unsettled() == []
