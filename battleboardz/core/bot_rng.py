# compiled
"""A ruler's `rng`. It is Python's own generator, with a quicker way to the same choices."""

import random
from typing import Any, Final

from battleboardz.core.build import Small


class Chooser:
    """A chooser draws as `random.Random.choice` does: the count's number of bits, until they fit.

    Python's way is two interpreted calls, which take longer than a move in a built-in game.
    """

    def __init__(self, rng: random.Random) -> None:
        self._draw_bits: Final[Any] = rng.getrandbits

    def choice(self, seq: Any) -> Any:
        """Choose a random element from a sequence that is not empty."""
        count: Small = len(seq)
        if not count:
            raise IndexError("Cannot choose from an empty sequence")
        bits: Small = 1
        while count >> bits:
            bits += 1
        while True:
            drawn: int = self._draw_bits(bits)
            if drawn < count:
                return seq[drawn]


def bot_rng(seed: int) -> random.Random:
    """Make a generator that gives all that `random.Random(seed)` would."""
    rng = random.Random(seed)
    vars(rng)["choice"] = Chooser(rng).choice
    return rng
