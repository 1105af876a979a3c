"""Which bots met, held as a row for each pair, since most of thousands of bots never do."""

from typing import Any, NamedTuple

import numpy as np

from battleboardz.stats.bradley_terry import PairTotals
from battleboardz.stats.game_arrays import Floats, Ints, sum_by_key


class Meetings(NamedTuple):
    """The games and points of each bot against each other that it met, whatever their seats.

    Each pair is here in both directions, sorted by `bot` and then by `other`.
    """

    bot: Ints
    other: Ints
    games: Floats
    points: Floats
    bots: int

    @classmethod
    def of(cls, pairs: PairTotals, bots: int) -> "Meetings":
        one, two = pairs.terms[:2]
        keys, (games, points) = sum_by_key(
            np.concatenate([one * bots + two, two * bots + one]),
            np.tile(pairs.games, 2),
            np.concatenate([pairs.points, pairs.games - pairs.points]),
        )
        bot, other = np.divmod(keys, max(1, bots))
        return cls(bot, other, games, points, bots)

    def places(self, bot: Ints, other: Ints) -> Ints:
        """Returns the rows of these pairs, which must have met."""
        return np.searchsorted(self.bot * self.bots + self.other, bot * self.bots + other)

    def by_bot(self, values: Floats) -> Floats:
        """Sums a value of each row over each bot's rows."""
        return np.bincount(self.bot, values, self.bots).astype(float)

    def matrix(self, values: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        """Spreads a value of each row over a square matrix, with 0 for bots that never met."""
        matrix = np.zeros((self.bots, self.bots), values.dtype)
        matrix[self.bot, self.other] = values
        return matrix
