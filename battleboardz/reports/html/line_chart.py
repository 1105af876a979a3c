"""A line chart lays out many lines of estimates, with their intervals. line_chart.html draws it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from battleboardz.core.drawing import SEAT_COLOURS
from battleboardz.reports import score_words
from battleboardz.reports.html.charts import Axis, score_axis

MOST_MARKS = 6
"""No more than this many marks have their words, so that they fit on a phone."""
MOST_VALUES = 8
"""A line with more points than this shows only its last value in figures."""


class Point(NamedTuple):
    """An estimate, with its 95% interval. An end that is None is open."""

    x: float
    y: float
    low: float | None = None
    high: float | None = None
    join: str = "solid"
    """The line from the point before is `solid`, `dashed` or `none`."""


class Curve(NamedTuple):
    """The estimates that one line of the chart joins."""

    name: str
    points: Sequence[Point]


class Dot(NamedTuple):
    """A point as it is drawn, in percent of the plot from its top left."""

    x: float
    y: float
    top: float
    bottom: float
    is_open: bool
    value: str


class DrawnLine(NamedTuple):
    """A line as it is drawn. One with no `tone` is grey."""

    name: str
    tone: str
    dots: list[Dot]
    joins: list[tuple[Dot, Dot, str]]


class LineChart(NamedTuple):
    """The lines, and each axis's marks as a place in percent and its words."""

    lines: list[DrawnLine]
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    breaks: list[float]

    @property
    def is_crowded(self) -> bool:
        return len(self.lines) > SEAT_COLOURS


def line_chart(
    lines: Sequence[Curve],
    marks: Sequence[tuple[float, str]] | None = None,
    decimals: int = 0,
    breaks: Sequence[float] = (),
) -> LineChart:
    """Lays out the lines, of which the first few get colours.

    `marks` name places along x, in place of round numbers. At each x of `breaks` stands a wall,
    across which heights cannot be compared.
    """
    points = [point for line in lines for point in line.points]
    xs = [point.x for point in points] + [x for x, _ in marks or ()]
    across = _across(xs, is_named=marks is not None)
    if marks is None:
        marks = [(tick, _brief(tick)) for tick in across.ticks]
    ends = [end for one in points for end in (one.low, one.high) if end is not None]
    is_few = len(lines) <= SEAT_COLOURS
    up = score_axis([point.y for point in points] + (ends if is_few else []), 7)
    stride = -(-len(marks) // MOST_MARKS)
    drawn = []
    for number, line in enumerate(lines):
        dots = [_dot(point, across, up, decimals) for point in line.points]
        if len(dots) > MOST_VALUES:
            dots[:-1] = [dot._replace(value="") for dot in dots[:-1]]
        pairs = zip(pairwise(dots), line.points[1:], strict=True)
        joins = [(*pair, point.join) for pair, point in pairs if point.join != "none"]
        tone = f"s{number}" if number < SEAT_COLOURS else ""
        drawn.append(DrawnLine(line.name, tone, dots, joins))
    return LineChart(
        lines=drawn,
        across=[(across.at(x), words) for x, words in marks[:: -stride or 1][::-1]],
        up=[(round(100 - up.at(tick), 2), f"{tick:g}") for tick in up.ticks],
        breaks=[across.at(x) for x in breaks],
    )


def _across(xs: Sequence[float], is_named: bool) -> Axis:
    """Returns the x axis. Named marks need room at both ends for their words."""
    if not is_named:
        found = score_axis(xs, MOST_MARKS - 1)
        is_whole = all(x == int(x) for x in xs)
        return found._replace(ticks=[x for x in found.ticks if x == int(x) or not is_whole])
    low, high = min(xs, default=0), max(xs, default=0)
    margin = (high - low) / 10 or 1
    return Axis(low - margin, high + margin, [])


def _dot(point: Point, across: Axis, up: Axis, decimals: int) -> Dot:
    low = up.low if point.low is None else point.low
    high = up.high if point.high is None else point.high
    y, top, bottom = (round(100 - up.at(value), 1) for value in (point.y, high, low))
    value = score_words.points(point.y, decimals) if decimals else f"{point.y:.0f}"
    return Dot(across.at(point.x), y, top, bottom, None in (point.low, point.high), value or "")


def _brief(number: float) -> str:
    """Returns a round number in few characters, such as 250k."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e4, "k")):
        if abs(number) >= size:
            return f"{number / (1e3 if letter == 'k' else size):g}{letter}"
    return f"{number:g}"
