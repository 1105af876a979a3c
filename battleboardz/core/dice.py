# compiled
"""A counter-based generator: a seed means the same game on every platform and Python version.

Draw number n of a stream is a hash of n under the stream's 62-bit key. Every product stays below
2**63, so machine integers and Python's own give the same bits.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Final, TypeVar

from mypy_extensions import i64, mypyc_attr

T = TypeVar("T")

MASK: Final = 0xFFFFFFFF
MOST_SIDES: Final = 1 << 31
FLOAT_STEPS: Final = 9007199254740992.0  # 2**53
# As constants, since every game takes several keys.
new_hash: Final[Any] = blake2b(digest_size=8).copy
from_bytes: Final[Any] = int.from_bytes


def scramble(key: i64, count: i64) -> i64:
    x: i64 = ((count & MASK) * 0x61C88647 + key) & MASK
    x = ((x ^ (x >> 16)) * 0x21F0AAAD) & MASK
    x ^= key >> 32
    x = ((x ^ (x >> 15)) * 0x735A2D97) & MASK
    return x ^ (x >> 15)


def fork(key: i64, number: i64) -> i64:
    """Return the key of a stream's child of that number."""
    return ((scramble(key, 2 * number) >> 2) << 32) | scramble(key, 2 * number + 1)


def stream_key(seed: int, stream: str) -> i64:
    """Return the key of one of a game's streams. No stream's key tells anything of another's."""
    hashed = new_hash()
    hashed.update(f"{seed} {stream}".encode())
    key: i64 = from_bytes(hashed.digest(), "little") >> 2
    return key


def copy_key(seed: int) -> i64:
    """Return the key of `copy(seed)`. It is quicker than `stream_key`, for use in searches."""
    key: i64 = 0x243F6A8885A308D3
    rest = 2 * seed if seed >= 0 else -2 * seed - 1
    while True:
        key = fork(key, rest & 0x3FFFFFFF)
        rest >>= 30
        if rest == 0:
            return key


@mypyc_attr(acyclic=True, free_list_len=1)
class Dice:
    """Dice are one stream of chance. A game's rules take all their chance from those given them."""

    def __init__(self, key: i64, count: i64 = 0) -> None:
        self._key = key
        self._count = count

    def below(self, sides: i64) -> i64:
        """Return a whole number from 0 to `sides - 1`."""
        if sides < 1 or sides > MOST_SIDES:
            raise ValueError(f"a die needs from 1 to {MOST_SIDES} sides, not {sides}")
        self._count += 1
        return (scramble(self._key, self._count) * sides) >> 32

    def roll(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + int(self.below(high - low + 1))

    def chance(self, percent: int) -> bool:
        """Return True that many times in a hundred."""
        return self.below(100) < percent

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def random(self) -> float:
        """Return a multiple of 2**-53 that is at least 0 and less than 1."""
        high = self.below(1 << 27)
        return float(high << 26 | self.below(1 << 26)) / FLOAT_STEPS

    def weighted(self, items: Sequence[T], weights: Sequence[float]) -> T:
        """Return one of the items, each with a chance in proportion to its weight."""
        if len(items) != len(weights):
            raise ValueError(f"there are {len(items)} items but {len(weights)} weights")
        total, bounds = 0.0, []
        for weight in weights:  # `sum` rounds differently from one Python to another
            if not float(weight) >= 0:
                raise ValueError(f"a weight must be 0 or more, not {weight}")
            total += float(weight)
            bounds.append(total)
        if not 0 < total < math.inf:
            raise ValueError(f"the weights must add up to a finite number above 0, not {total}")
        point = min(self.random() * total, math.nextafter(total, 0))
        return items[bisect_right(bounds, point)]

    def shuffle(self, items: list[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = int(self.below(last + 1))
            items[last], items[other] = items[other], items[last]

    def _next_key(self) -> i64:
        self._count += 1
        return fork(self._key, self._count)

    def __reduce__(self) -> tuple[object, ...]:
        return Dice, (self._key, self._count)
