# compiled
"""Points, discs and directions, in arithmetic that gives the same bits on every platform."""

from __future__ import annotations

import math
from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.convert import wrong_type
from battleboardz.games.commander.numbers import CONTACT, EPSILON, HEIGHT, SLACK, WIDTH

Point = tuple[float, float]

FARTHEST: Final = 9999.0  # an action's text has room for four digits


@mypyc_attr(acyclic=True)
class Disc:
    """A disc is a circle on the table. A point is one with no radius."""

    __slots__ = ("_r", "_x", "_y")

    def __init__(self, x: float, y: float, radius: float = 0.0) -> None:
        self._x = x
        self._y = y
        self._r = radius

    @property
    def pos(self) -> Point:
        return self._x, self._y

    @property
    def radius(self) -> float:
        return self._r

    def _gap(self, other: Disc) -> float:
        """Return the inches from edge to edge, which are below zero if the discs overlap."""
        return self._gap_at(other._x, other._y, other._r)

    def _gap_at(self, x: float, y: float, radius: float) -> float:
        dx, dy = x - self._x, y - self._y
        return math.sqrt(dx * dx + dy * dy) - (self._r + radius)

    def _touches(self, other: Disc) -> bool:
        return self._gap(other) <= CONTACT + SLACK


def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


def direction(dx: float, dy: float, otherwise: Point = (1.0, 0.0)) -> Point:
    size = length(dx, dy)
    return (dx / size, dy / size) if size > EPSILON else otherwise


def snap(value: float) -> float:
    return float(math.floor(value * 100.0 + 0.5)) / 100.0


def on_table(x: float, y: float, radius: float) -> bool:
    edge = radius - EPSILON
    return edge <= x <= WIDTH - edge and edge <= y <= HEIGHT - edge


def onto_table(x: float, y: float, radius: float) -> Point:
    """Return the nearest point at which a body of that radius is wholly on the table."""
    return snap(min(max(x, radius), WIDTH - radius)), snap(min(max(y, radius), HEIGHT - radius))


def in_arc(ahead_x: float, ahead_y: float, dx: float, dy: float) -> bool:
    """Whether the two directions are at most 45 degrees apart."""
    return ahead_x * dx + ahead_y * dy + EPSILON >= abs(ahead_x * dy - ahead_y * dx)


def _headings() -> list[Point]:
    """Return 32 directions, made by halving right angles."""
    ring: list[Point] = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)]
    while len(ring) < 32:
        finer: list[Point] = []
        for index in range(len(ring)):
            one, other = ring[index], ring[(index + 1) % len(ring)]
            finer += [one, direction(one[0] + other[0], one[1] + other[1])]
        ring = finer
    return ring


HEADINGS: Final = _headings()
# The same, as turns from straight ahead: none, a little right, a little left, and so on.
FAN: Final = [HEADINGS[(n + 1) // 2 * (1 if n % 2 else -1)] for n in range(32)]
# Steps from a point to those round it, half an inch apart and the nearest first.
SPIRAL: Final = [
    (x / 2, y / 2)
    for square, x, y in sorted(
        [(x * x + y * y, x, y) for x in range(-24, 25) for y in range(-24, 25)]
    )
    if square <= 24 * 24
]


def turned(x: float, y: float, turn: Point) -> Point:
    return x * turn[0] - y * turn[1], x * turn[1] + y * turn[0]


def as_number(value: Any, name: str) -> float:
    if isinstance(value, float) or hasattr(value, "__float__"):
        number = float(value)
        if not math.isnan(number):
            return number
    raise wrong_type(name, "a number", value)


def as_point(value: Any, name: str) -> Point:
    """Convert a pair, or the centre of a piece or spot, to a point in hundredths of an inch."""
    if isinstance(value, Disc):
        x, y = value._x, value._y
    else:
        try:
            first, second = value
            x, y = as_number(first, name), as_number(second, name)
        except (TypeError, ValueError, OverflowError):
            raise wrong_type(name, "an (x, y) pair of numbers, a piece or a spot", value) from None
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST):
        raise ValueError(f"{name}: ({x:g}, {y:g}) is nowhere near the table")
    return snap(x), snap(y)


def as_disc(value: Any, name: str) -> Disc:
    if isinstance(value, Disc):
        return value
    x, y = as_point(value, name)
    return Disc(x, y)


def point_text(point: Point) -> str:
    return f"{point[0]:g},{point[1]:g}"
