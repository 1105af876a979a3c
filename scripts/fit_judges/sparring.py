"""What the games' sparring partners share."""

import functools
import random
from collections.abc import Callable
from typing import Any

from battleboardz import Ruler

Maker = Callable[[], Ruler]


class Sloppy(Ruler):
    """Plays as another ruler does, but for a share of random actions."""

    def __init__(self, make: Maker, share: float) -> None:
        self.inner, self.share = make(), share

    def decide(self, state: Any) -> Any:
        return state.random_action() if self.rng.random() < self.share else self.inner.decide(state)


def sloppy(make: Maker, share: float) -> Maker:
    return functools.partial(Sloppy, make, share) if share else make


def drawn(rng: random.Random, ruler: type[Ruler], **ranges: tuple[float, float]) -> Maker:
    """Return a maker of the ruler, with each parameter drawn from its range."""
    values = {
        name: rng.randint(low, int(high)) if isinstance(low, int) else rng.uniform(low, high)
        for name, (low, high) in ranges.items()
    }
    return functools.partial(ruler, **values)
