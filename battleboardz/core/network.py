# compiled
"""The small neural network with which each built-in game's judge turns features into chances.

It uses only sums, products, quotients and square roots, always in one order, so it gives the same
numbers on every platform and in both builds. scripts/fit_judges.py writes the weights.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small

BLOCK: Final = 8


@mypyc_attr(acyclic=True, free_list_len=1)
class Block:
    """A block holds eight numbers as fields, which compiled code reads far faster than a list."""

    def __init__(
        self, a: float, b: float, c: float, d: float, e: float, f: float, g: float, h: float
    ) -> None:
        self.a, self.b, self.c, self.d, self.e, self.f, self.g, self.h = a, b, c, d, e, f, g, h

    def copy(self) -> Block:
        return Block(self.a, self.b, self.c, self.d, self.e, self.f, self.g, self.h)

    def add(self, other: Block, factor: float) -> None:
        a, b, c, d = other.a * factor, other.b * factor, other.c * factor, other.d * factor
        e, f, g, h = other.e * factor, other.f * factor, other.g * factor, other.h * factor
        self.a += a
        self.b += b
        self.c += c
        self.d += d
        self.e += e
        self.f += f
        self.g += g
        self.h += h


class Layer:
    """A layer holds a row of biases, and then a row of weights for each input."""

    def __init__(self, numbers: list[float], width: int) -> None:
        blocks = [Block(*numbers[at : at + BLOCK]) for at in range(0, len(numbers), BLOCK)]
        self.biases: Final = blocks[: width // BLOCK]
        self.weights: Final = blocks[width // BLOCK :]


class Features:
    """Features are the numbers that describe one seat's prospects. Each starts at zero."""

    def __init__(self) -> None:
        self.is_blank = True
        self.scale = 1.0  # multiplies all that is added

    def add(self, index: Small, value: float) -> None:
        raise NotImplementedError

    def fill(self, values: list[float]) -> Features:
        """Add a value to each feature in order."""
        for index, value in enumerate(values):
            self.add(index, value)
        return self


Blank = Callable[[], Features]


class ListedFeatures(Features):
    """These features are kept as they are, for fitting."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.values: Final = [0.0] * count

    def add(self, index: Small, value: float) -> None:
        self.is_blank = False
        self.values[index] += value * self.scale


class Sums(Features):
    """These features go straight into a layer's weighted sums, so that a zero costs nothing."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.blocks: Final = [bias.copy() for bias in layer.biases]
        self._weights: Final = layer.weights

    def add(self, index: Small, value: float) -> None:
        self.is_blank = False
        if value:
            blocks, weights, factor = self.blocks, self._weights, value * self.scale
            count: Small = len(blocks)
            for column in range(count):
                blocks[column].add(weights[index * count + column], factor)

    def through(self, layer: Layer) -> Sums:
        """Return the next layer's sums. Of these, one below zero counts as zero."""
        sums = Sums(layer)
        index: Small = 0
        for block in self.blocks:
            sums.add(index, max(block.a, 0.0))
            sums.add(index + 1, max(block.b, 0.0))
            sums.add(index + 2, max(block.c, 0.0))
            sums.add(index + 3, max(block.d, 0.0))
            sums.add(index + 4, max(block.e, 0.0))
            sums.add(index + 5, max(block.f, 0.0))
            sums.add(index + 6, max(block.g, 0.0))
            sums.add(index + 7, max(block.h, 0.0))
            index += BLOCK
        return sums


class Network:
    """A network rates a seat's prospects. It reads its weights when it is first asked.

    They are in the file `judge.weights` of its package: a line with the number of inputs and each
    layer's width, and then each layer's rows as little-endian 16-bit floats. Widths are multiples
    of eight, and the rating is the last layer's first output.
    """

    def __init__(self, package: str) -> None:
        self.package: Final = package
        self._layers: list[Layer] = []

    def load(self, data: bytes) -> None:
        """Take the weights from these contents of a file."""
        import struct

        header, _, body = data.partition(b"\n")
        sizes = [int(size) for size in header.split()]
        numbers = list(struct.unpack(f"<{len(body) // 2}e", body))
        layers, start = [], 0
        for depth in range(1, len(sizes)):
            end = start + (sizes[depth - 1] + 1) * sizes[depth]
            layers.append(Layer(numbers[start:end], sizes[depth]))
            start = end
        self._layers = layers

    def blank(self) -> Features:
        """Return features for a judge to fill in, and then to give to `chances`."""
        if not self._layers:
            from battleboardz.core.judges import weights_file

            self.load(weights_file(self.package).read_bytes())
        return Sums(self._layers[0])

    def chances(self, seats: list[Features | None]) -> tuple[float, ...]:
        """Return each seat's chance, given its features, or None for a seat that cannot win.

        Blank features are rated 0, so that a game for two can be judged in one go.
        """
        weights, total = [], 0.0
        for features in seats:
            weight = 0.0 if features is None else odds(self._rating(features))
            weights.append(weight)
            total += weight
        return tuple([weight / total for weight in weights])

    def _rating(self, features: Features) -> float:
        if features.is_blank:
            return 0.0
        assert isinstance(features, Sums)
        sums = features
        for depth in range(1, len(self._layers)):
            sums = sums.through(self._layers[depth])
        return sums.blocks[0].a


def squashed(value: float) -> float:
    """Return a number from -1 to 1 that rises with the value, and is near it when that is small."""
    return value / math.sqrt(1.0 + value * value)


def advantage(own: float, other: float, floor: float = 1.0) -> float:
    """Compare two amounts, from -2 to 2. Those far below `floor` differ little."""
    return 2.0 * (own - other) / (own + other + floor)


def odds(rating: float) -> float:
    """Return exp(16 asinh(rating / 16)), which is near exp(rating) and needs only a square root."""
    step = abs(rating) / 16.0
    power = step + math.sqrt(1.0 + step * step)
    for _ in range(4):
        power *= power
    return power if rating > 0.0 else 1.0 / power
