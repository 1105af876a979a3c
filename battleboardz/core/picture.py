"""A game describes its picture with these shapes. They are plain values, and hold no markup.

Positions are centres, in the board's own units, with y growing downwards.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Colour = Literal["ink", "grey", "pale", "red", "blue", "green", "gold", "violet"]
Tone = int | Colour
"""A seat's number gives that seat's colour."""

Key = int | str
Point = tuple[float, float]


class Area(NamedTuple):
    """An area is a patch of ground. `rounding` runs from 0, a rectangle, to 1, an ellipse."""

    x: float
    y: float
    width: float = 1
    height: float = 1
    tone: Tone = "grey"
    rounding: float = 0
    label: str = ""
    icon: str = ""
    title: str = ""


class Line(NamedTuple):
    """A line, such as a road or a border, runs through its points."""

    points: tuple[Point, ...]
    width: float = 0.1
    tone: Tone = "grey"


class Text(NamedTuple):
    """A text is written on the board, beneath the tokens."""

    x: float
    y: float
    text: str
    size: float = 0.3
    tone: Tone = "ink"


class Bar(NamedTuple):
    """A bar is a gauge on a token, such as its health."""

    value: int
    most: int
    tone: Tone = "green"


class Mark(NamedTuple):
    """A mark is a badge on a token: a character or two, or an icon."""

    label: str = ""
    tone: Tone = "ink"
    icon: str = ""


class Token(NamedTuple):
    """A token is a piece that keeps its `key` from turn to turn.

    By that key the viewer shows where it came from, that it has gone, and each change in its first
    bar. An `icon` is the `d` of an SVG path in a box of 24 by 24, and `title` shows on pointing.
    """

    x: float
    y: float
    key: Key
    tone: Tone
    label: str = ""
    icon: str = ""
    size: float = 1
    rounding: float = 1
    bars: tuple[Bar, ...] = ()
    marks: tuple[Mark, ...] = ()
    facing: int | None = None
    """The direction is in degrees, clockwise from the right."""
    faded: bool = False
    title: str = ""


class Arrow(NamedTuple):
    """An arrow shows a blow or a shot. Each end is a point, or the key of a token.

    That token may just have gone.
    """

    start: Key | Point
    end: Key | Point
    tone: Tone = "ink"
    label: str = ""
    dashed: bool = False


Shape = Area | Line | Text | Token | Arrow


class Card(NamedTuple):
    """A card is shown beside the name of the seat that holds it."""

    title: str
    text: str = ""
    tone: Tone = "grey"


class Side(NamedTuple):
    """A side holds what is shown beside a seat's name."""

    facts: Mapping[str, object] = {}
    cards: Sequence[Card] = ()


class Picture(NamedTuple):
    """A picture shows a state to a spectator. Its size, `grid` and `legend` must never change."""

    width: float
    height: float
    shapes: Sequence[Shape] = ()
    grid: bool = False
    """Whether the board is ruled into numbered squares, the first with its centre at (0, 0)."""
    land: Any = None
    """For a grid: `land[x][y]` is the seat that owns the square, or -1."""
    sides: Sequence[Side] = ()
    caption: str = ""
    legend: Sequence[tuple[Area | Token | Mark, str]] = ()
    ahead: Sequence[float] = ()
    """How well each seat stands, for the chart. Left out, it is the game's scores."""
    measure: str = "Score"
    """The name of what `ahead` counts."""
