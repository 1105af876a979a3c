"""Fits a network to examples, by Adam on the log loss, with TD(lambda) targets.

A game's result is a noisy target for its early positions. So after the first pass a position's
target is a blend of the network's own estimates for the later ones, and of the result.
"""

import itertools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from battleboardz.core.network import BLOCK
from scripts.fit_judges.examples import CANNOT_WIN, Examples
from scripts.fit_judges.recipes import Recipe

Floats = NDArray[np.float32]

BATCH = 512
STEP_SIZE = 0.004
CHECKED_SHARE = 0.04  # the last games are not fitted to, so that their loss shows overfitting


class Model:
    """This is `battleboardz.core.network.Network` for many positions at once, with gradients."""

    def __init__(self, sizes: list[int], rng: np.random.Generator) -> None:
        self.sizes = sizes
        self.numbers = np.zeros(sum((a + 1) * b for a, b in itertools.pairwise(sizes)), np.float32)
        self.gradient = np.zeros_like(self.numbers)
        self.layers, self._slopes = self._split(self.numbers), self._split(self.gradient)
        for layer in self.layers:
            layer[1:] = rng.normal(0, len(layer) ** -0.5, layer[1:].shape)
        self._inputs: list[Floats] = []

    def _split(self, flat: Floats) -> list[Floats]:
        """Return a view of each layer: its row of biases, and then a row for each input."""
        shapes = [(inputs + 1, width) for inputs, width in itertools.pairwise(self.sizes)]
        parts = np.split(flat, np.cumsum([rows * width for rows, width in shapes[:-1]]))
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def chances(self, features: Floats, rows: NDArray[np.int32]) -> Floats:
        values, self._inputs = features.take(rows[rows >= 0], axis=0), []
        for depth, layer in enumerate(self.layers):
            self._inputs.append(np.maximum(values, 0) if depth else values)
            values = self._inputs[-1] @ layer[1:] + layer[0]
        logits = np.where(rows == CANNOT_WIN, np.float32(-1e4), np.float32(0))
        logits[rows >= 0] = 16 * np.arcsinh(values[:, 0] / 16)
        odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def find_gradient(self, errors: Floats) -> None:
        """Set `gradient`, given the loss's slope in each rating of the last call to `chances`."""
        slope = errors[:, None]
        for depth in reversed(range(len(self.layers))):
            self._slopes[depth][0] = slope.sum(axis=0)
            self._slopes[depth][1:] = self._inputs[depth].T @ slope
            if depth:
                slope = (slope @ self.layers[depth][1:].T) * (self._inputs[depth] > 0)

    def as_file(self) -> bytes:
        layers = [*self.layers[:-1], np.pad(self.layers[-1], ((0, 0), (0, BLOCK - 1)))]
        header = " ".join(map(str, [*self.sizes[:-1], BLOCK])) + "\n"
        return header.encode() + b"".join(layer.astype("<f2").tobytes() for layer in layers)


class Adam:
    """This is the optimiser of Kingma and Ba, with weight decay kept apart from the gradient."""

    def __init__(self, model: Model, decay: float) -> None:
        self._model, self._decay, self._steps = model, decay, 0
        self._mean, self._square = np.zeros_like(model.numbers), np.zeros_like(model.numbers)

    def step(self, size: float) -> None:
        gradient = self._model.gradient + np.float32(1e-12)  # subnormal numbers are very slow
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.002 * (gradient * gradient - self._square)
        spread = np.sqrt(self._square / (1 - 0.998**self._steps)) + 1e-6
        self._model.numbers *= 1 - size * self._decay
        self._model.numbers -= size / (1 - 0.9**self._steps) * self._mean / spread


def estimates(model: Model, examples: Examples) -> Floats:
    starts = range(0, len(examples.rows), 4 * BATCH)
    parts = (examples.rows[start : start + 4 * BATCH] for start in starts)
    return np.concatenate([model.chances(examples.features, rows) for rows in parts])


def blended_targets(examples: Examples, estimated: Floats, trace: float) -> Floats:
    """Return each position's lambda-return, working back from the end of all games at once."""
    targets, following = np.empty_like(estimated), examples.results.copy()
    lengths = np.diff(examples.ends, prepend=0)
    for back in range(1, lengths.max() + 1):
        games = np.flatnonzero(lengths >= back)
        places = examples.ends[games] - back
        targets[places] = following[games]
        following[games] = trace * following[games] + (1 - trace) * estimated[places]
    return targets


def fit(examples: Examples, recipe: Recipe, report: Callable[[str], None]) -> bytes:
    """Return the contents of a file of weights."""
    rng = np.random.default_rng(0)
    model = Model([examples.features.shape[1], *recipe.widths, 1], rng)
    adam = Adam(model, recipe.decay)
    results = targets = np.repeat(examples.results, np.diff(examples.ends, prepend=0), axis=0)
    fitted = int(examples.ends[int((1 - CHECKED_SHARE) * (len(examples.ends) - 1))])
    for done in range(recipe.passes):
        order = rng.permutation(fitted)
        for start in range(0, fitted, BATCH):
            batch = order[start : start + BATCH]
            rows = examples.rows[batch]
            errors = model.chances(examples.features, rows) - targets[batch]
            model.find_gradient(errors[rows >= 0] / BATCH)
            adam.step(STEP_SIZE * (1 - (done + start / fitted) / recipe.passes))
        estimated = estimates(model, examples)
        targets = blended_targets(examples, estimated, recipe.trace)
        losses = -(results * np.log(estimated + 1e-12)).sum(axis=1)
        checked = f", {losses[fitted:].mean():.4f} on others" if fitted < len(losses) else ""
        report(f"Pass {done + 1}: log loss {losses[:fitted].mean():.4f} on its games{checked}")
    return model.as_file()
