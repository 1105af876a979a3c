"""These functions turn a picture into SVG and HTML, for notebooks and for the replay viewer alike.

Every text is escaped here, so what these functions return is safe to put in a page.
"""

import math
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any, get_args

from battleboardz.core.errors import unknown
from battleboardz.core.picture import (
    Area,
    Arrow,
    Bar,
    Colour,
    Key,
    Line,
    Mark,
    Picture,
    Point,
    Shape,
    Side,
    Text,
    Token,
    Tone,
)

COLOURS = get_args(Colour)
SEAT_COLOURS = 8
LAYERS: dict[type, int] = {Line: 1, Area: 2, Text: 3, Token: 4, Arrow: 5}
LAND_LAYER = 0
CHEQUERED_UP_TO = 16  # squares across; a wider board is too fine for chequers and small print
# Pale tints of more than two colours are too alike, so the further seats' land has a pattern.
HATCHES = ["", "", "M-.5 .5l1-1", "M0-.06v.12", "M-.5-.5l1 1", "M-.5 0h1", "M0-.5v1", "M-.2 0h.4"]
MARK_PLACES = [(8.4, -8.4), (10, -2.4), (2.6, -10), (9.2, 3.4), (-10, -1.6), (-9.2, 3.8)]


def style() -> str:
    """Returns the CSS that the markup needs."""
    return Path(__file__).with_name("drawing.css").read_text(encoding="utf-8")


def tone_class(tone: Tone) -> str:
    """Returns the CSS class of a seat's colour, or of a named one."""
    if not isinstance(tone, str):
        return f"s{tone % SEAT_COLOURS}"
    if tone not in COLOURS:
        raise unknown("colour", tone, COLOURS)
    return tone


def still(state: Any) -> str | None:
    """Returns the state as HTML that stands alone, or None if its game has no picture."""
    picture: Picture | None = state.game._picture(state, ())
    if picture is None:
        return None
    tokens = {shape.key: shape for shape in picture.shapes if isinstance(shape, Token)}
    parts = [
        _placed(x, y, land_square(owner))
        for x, column in enumerate(() if picture.land is None else picture.land)
        for y, owner in enumerate(column)
        if owner >= 0
    ]
    for shape in sorted(picture.shapes, key=layer):
        parts.append(_placed(*anchor(shape), draw(shape, picture, tokens)))
    sides = "".join(
        f'<div class="side {tone_class(seat)}"><b>Seat {seat}</b>{side(one)}</div>'
        for seat, one in enumerate(picture.sides)
    )
    caption = escape(". ".join(filter(None, [state._bbz_headline(), picture.caption])))
    return (
        f'<div class="bbz still"><style>{style()}</style>{board(picture, "".join(parts))}'
        f'<div class="beside"><p>{caption}</p>{sides}{legend(picture)}</div></div>'
    )


def layer(shape: Shape) -> int:
    """Returns the shape's layer. Higher layers cover lower ones."""
    if type(shape) not in LAYERS:
        raise TypeError(f"a picture's shapes are Area, Arrow, Line, Text and Token, not {shape!r}")
    return LAYERS[type(shape)]


def anchor(shape: Shape) -> Point:
    """Returns the point at which the shape's markup is placed."""
    return (0, 0) if isinstance(shape, Line | Arrow) else (shape.x, shape.y)


def draw(shape: Shape, picture: Picture, tokens: Mapping[Key, Token]) -> str:
    """Returns the shape's markup, with its anchor at the origin."""
    if isinstance(shape, Token):
        return _token(shape)
    if isinstance(shape, Area):
        return _area(shape)
    if isinstance(shape, Arrow):
        return _arrow(shape, picture, tokens)
    tone = tone_class(shape.tone)
    if isinstance(shape, Text):
        return f'<g class="print {tone}">{_text(shape.text, 0, 0, shape.size)}</g>'
    points = " ".join(f"{x:g},{y:g}" for x, y in shape.points)
    return f'<polyline class="line {tone}" points="{points}" stroke-width="{shape.width:g}"/>'


def arrow_width(picture: Picture) -> float:
    """Returns the width of an arrow, from which the size of its label follows."""
    return round(float(max(picture.width, picture.height) ** 0.55) / 48, 3)


def land_square(owner: int) -> str:
    """Returns the markup of one square of a seat's land."""
    hatch = HATCHES[owner % SEAT_COLOURS]
    pattern = f'<path d="{hatch}"/>' if hatch else ""
    square = f'<rect x="-.5" y="-.5" width="1" height="1"/>{pattern}'
    return f'<g class="land {tone_class(owner)}">{square}</g>'


def board(picture: Picture, contents: str = "") -> str:
    """Returns the SVG element of the board, with its grid and then the `contents`."""
    width, height = picture.width, picture.height
    fine = max(width, height) > CHEQUERED_UP_TO
    corner = -0.5 if picture.grid else 0
    edge = max(width, height) / 100
    margin = edge * 4 if picture.grid else edge
    box = (corner - margin, corner - margin, width + margin + edge, height + margin + edge)
    view_box = " ".join(f"{number:g}" for number in box)
    return (
        f'<svg class="board{" fine" if fine else ""}" viewBox="{view_box}" '
        f'role="img" aria-label="The board"><rect class="ground" x="{corner}" y="{corner}" '
        f'width="{width:g}" height="{height:g}" rx="{edge / 2:g}"/>'
        f"{_grid(int(width), int(height), fine, margin) if picture.grid else ''}{contents}</svg>"
    )


def side(one: Side) -> str:
    """Returns the HTML of the facts and cards beside a seat's name."""
    facts = "".join(
        f"<span>{escape(name)} <b>{escape(str(value))}</b></span> "
        for name, value in one.facts.items()
    )
    cards = "".join(
        f'<span class="card {tone_class(card.tone)}"><b>{escape(card.title)}</b> '
        f"{escape(card.text)}</span>"
        for card in one.cards
    )
    return f'<div class="facts">{facts}</div><div class="cards">{cards}</div>'


def legend(picture: Picture) -> str:
    """Returns the HTML list that explains the picture's symbols."""
    entries = []
    for shape, words in picture.legend:
        if isinstance(shape, Mark):
            markup = f'<g transform="scale(.11)">{_mark(shape, 0, 0)}</g>'
        elif isinstance(shape, Token):
            markup = _token(shape._replace(size=1.15))
        else:
            markup = _area(shape._replace(width=0.94, height=0.94))
        entries.append(f'<li><svg viewBox="-.5 -.5 1 1">{markup}</svg>{escape(words)}</li>')
    return f'<ul class="legend">{"".join(entries)}</ul>'


def _grid(width: int, height: int, fine: bool, margin: float) -> str:
    if fine:
        lines = [f"M{x - 0.5} -.5v{height}" for x in range(1, width)]
        lines += [f"M-.5 {y - 0.5}h{width}" for y in range(1, height)]
    else:
        dark = [(x, y) for x in range(width) for y in range(height) if (x + y) % 2]
        lines = [f"M{x - 0.5} {y - 0.5}h1v1h-1z" for x, y in dark]
    every, out, size = 5 if fine else 1, -0.5 - margin / 2, margin / 2
    numbers = [_text(str(x), x, out, size) for x in range(0, width, every)]
    numbers += [_text(str(y), out, y, size) for y in range(0, height, every)]
    return f'<path class="ruling" d="{"".join(lines)}"/><g class="axis">{"".join(numbers)}</g>'


def _placed(x: float, y: float, markup: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{markup}</g>'


def _text(text: str, x: float, y: float, size: float) -> str:
    # Browsers round very small fonts, so the text is set large and scaled down.
    place = f"translate({x:.4g} {y:.4g})scale({size / 16:.3g})"
    return f'<text transform="{place}">{escape(str(text))}</text>' if text != "" else ""


def _icon(path: str, size: float) -> str:
    place = f"scale({size / 24:.3g})translate(-12 -12)"
    return f'<path class="icon" transform="{place}" d="{escape(path)}"/>'


def _face(label: str, icon: str, size: float) -> str:
    """Draws the icon, or else the label as large as fits."""
    if icon:
        return _icon(icon, size)
    return _text(label, 0, 0, size * min(0.9, 1.7 / max(1, len(str(label)))))


def _title(words: str) -> str:
    return f"<title>{escape(words)}</title>" if words else ""


def _box(width: float, height: float, rounding: float) -> str:
    return (
        f'<rect x="{-width / 2:.4g}" y="{-height / 2:.4g}" width="{width:.4g}" '
        f'height="{height:.4g}" rx="{min(width, height) * rounding / 2:.4g}"/>'
    )


def _area(area: Area) -> str:
    face = _face(area.label, area.icon, min(area.width, area.height) * 0.55)
    box = _box(area.width, area.height, area.rounding)
    return f'<g class="area {tone_class(area.tone)}">{_title(area.title)}{box}{face}</g>'


def _token(token: Token) -> str:
    """A token is drawn in a box of 24 by 24, of which the body takes 20."""
    parts = [_title(token.title)]
    if token.facing is not None:
        parts.append(f'<path class="nose" transform="rotate({token.facing:g})" d="M7-6l8 6-8 6z"/>')
    parts += [_box(20, 20, token.rounding), _face(token.label, token.icon, 13)]
    if token.icon and token.label:
        parts.append(f'<g class="tag">{_text(token.label, -8.4, -9.6, 3.7)}</g>')
    parts += _bars(token.bars)
    parts += [_mark(mark, *place) for mark, place in zip(token.marks, MARK_PLACES, strict=False)]
    classes = f"token {tone_class(token.tone)}{' faded' if token.faded else ''}"
    return f'<g class="{classes}" transform="scale({token.size / 24:.4g})">{"".join(parts)}</g>'


def _bars(bars: Iterable[Bar]) -> Iterable[str]:
    """The first bar is thick enough to hold its number."""
    top, height = 6.8, 3.6
    for index, bar in enumerate(bars):
        full = 18 * min(1, max(0, bar.value / bar.most)) if bar.most else 0
        yield (
            f'<g class="bar {tone_class(bar.tone)}"><path d="M-9 {top:g}h18v{height}h-18z"/>'
            f'<path d="M-9 {top:g}h{full:.3g}v{height}H-9z"/>'
            f"{'' if index else _text(str(bar.value), 0, top + height / 2, 3.5)}</g>"
        )
        top, height = top + height, 1.4


def _mark(mark: Mark, x: float, y: float) -> str:
    return (
        f'<g class="mark {tone_class(mark.tone)}" transform="translate({x} {y})">'
        f'<circle r="3.7"/>{_face(mark.label, mark.icon, 5.2)}</g>'
    )


def _clear_spot(start: Point, end: Point, picture: Picture) -> Point:
    """Returns the point near the middle of an arrow at which a label covers tokens least."""
    tokens = [shape for shape in picture.shapes if isinstance(shape, Token)]
    spots = [
        (start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part)
        for part in (0.5, 0.4, 0.6, 0.3, 0.7)
    ]
    return max(
        spots,
        key=lambda spot: min(
            [1.0, *(math.dist(spot, one[:2]) / (one.size or 1) for one in tokens)]
        ),
    )


def _arrow(arrow: Arrow, picture: Picture, tokens: Mapping[Key, Token]) -> str:
    ends, width = [], arrow_width(picture)
    for end in (arrow.start, arrow.end):
        if isinstance(end, tuple):
            ends.append((*end, 0.0))
        elif end in tokens:
            ends.append((tokens[end].x, tokens[end].y, tokens[end].size * 0.36))
        else:
            return ""  # the token came and went within one turn
    (x, y, behind), (to_x, to_y, short) = ends
    length = math.hypot(to_x - x, to_y - y)
    shaft, label_at = "", (x, y - behind * 1.6)
    if length > behind + short:
        if to_y - y > 4 * behind:
            behind *= 1.5  # it starts below its token's bars
        if arrow.label:
            label_at = _clear_spot((x, y - width * 4), (to_x, to_y - width * 4), picture)
        tip, angle = (length - short) / width, math.degrees(math.atan2(to_y - y, to_x - x))
        dashes = ' stroke-dasharray="1.5 1.8"' if arrow.dashed else ""
        shaft = (
            f'<g transform="translate({x:g} {y:g})rotate({angle:.1f})scale({width})">'
            f'<path d="M{min(behind / width, tip - 3):.1f} 0H{tip - 3:.1f}"{dashes}/>'
            f'<path class="head" d="M{tip:.1f} 0l-3.6-2v4z"/></g>'
        )
    label = _text(arrow.label, *label_at, width * 3.2)
    return f'<g class="arrow {tone_class(arrow.tone)}">{shaft}{label}</g>'
