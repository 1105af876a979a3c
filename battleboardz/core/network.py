# compiled
"""The small neural network with which each built-in game's judge turns features into chances.

It uses only sums, products, quotients and square roots, always in one order, so it gives the same
numbers on every platform and in both builds. scripts/fit_judges.py writes the weights.
"""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small

BLOCK: Final = 8


@mypyc_attr(acyclic=True)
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

    def outputs(self, inputs: list[float], rectify: bool) -> list[float]:
        """Return the weighted sums. With `rectify`, an input below zero counts as zero."""
        sums, weights = [bias.copy() for bias in self.biases], self.weights
        blocks: Small = len(sums)
        row: Small = 0
        for value in inputs:
            if value > 0.0 or (value < 0.0 and not rectify):  # most are zero
                for column in range(blocks):
                    sums[column].add(weights[row + column], value)
            row += blocks
        outputs: list[float] = []
        for one in sums:
            outputs.extend([one.a, one.b, one.c, one.d, one.e, one.f, one.g, one.h])
        return outputs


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

    def rating(self, features: list[float]) -> float:
        if not self._layers:
            from battleboardz.core.judges import weights_file

            self.load(weights_file(self.package).read_bytes())
        values = features
        for layer in self._layers:
            values = layer.outputs(values, rectify=values is not features)
        return values[0]

    def chances(self, seats: list[list[float] | None]) -> tuple[float, ...]:
        """Return each seat's chance, given its features, or None for a seat that cannot win.

        A seat with an empty list has the rating 0, so that a game for two can be judged in one go.
        """
        weights, total = [], 0.0
        for features in seats:
            weight = 0.0 if features is None else odds(self.rating(features)) if features else 1.0
            weights.append(weight)
            total += weight
        return tuple([weight / total for weight in weights])


def odds(rating: float) -> float:
    """Return exp(16 asinh(rating / 16)), which is near exp(rating) and needs only a square root."""
    step = abs(rating) / 16.0
    power = step + math.sqrt(1.0 + step * step)
    for _ in range(4):
        power *= power
    return power if rating > 0.0 else 1.0 / power
