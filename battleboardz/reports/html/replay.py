"""The replay viewer: one page that holds a whole game as pictures and words, and no rules."""

import base64
import json
import math
import zlib
from typing import Any

from markupsafe import Markup

from battleboardz.core import drawing
from battleboardz.core.picture import Picture
from battleboardz.core.record import Record
from battleboardz.reports.html.frame_deltas import FrameDeltas
from battleboardz.reports.html.names import short_names
from battleboardz.reports.html.replay_steps import steps
from battleboardz.reports.html.templates import render
from battleboardz.reports.html.turning_points import turning_points

SCRIPTS = ("board.js", "chart.js", "replay.js")


def replay_page(record: Record, stamp: str = "") -> str:
    """The page as text. One with a `stamp` belongs to a report, and links back to it."""
    game, frames, first = record.game, FrameDeltas(), None
    rows: list[tuple[Any, ...]] = []
    ahead: list[list[float]] = []
    sides: dict[str, int] = {}
    for step, state in steps(record):
        picture = game._picture(state, step.played)
        if picture is None:
            picture = Picture(0, 0, caption=str(state))
        else:
            frames.add(picture)
        first = first or picture
        beside = [sides.setdefault(drawing.side(side), len(sides)) for side in picture.sides]
        rows.append((int(step.turn), step.seat, step.entries, picture.caption, beside))
        ahead.append([_finite(value) for value in picture.ahead or state._scores()])
    assert first is not None
    short = short_names(record.bots)
    data = {
        "bots": [short[bot] for bot in record.bots],
        "tones": [drawing.tone_class(seat) for seat in range(game.players)],
        "steps": rows,
        "ahead": ahead,
        "sides": list(sides),
        "turningPoints": turning_points(ahead, first.measure),
        "frames": frames.data(),
        "lineWidth": drawing.arrow_width(first),
    }
    packed = zlib.compress(json.dumps(data, separators=(",", ":"), default=int).encode())
    return render(
        "replay",
        SCRIPTS,
        record=record,
        short=short,
        stamp=stamp,
        options={name: value for name, value in game._bbz_chosen().items() if name != "players"},
        board=Markup(drawing.board(first)) if first.width else None,
        upright=first.width < 1.2 * first.height,
        legend=Markup(drawing.legend(first)),
        measure=first.measure,
        charted=any(row != ahead[0] for row in ahead),
        data=Markup(base64.b64encode(packed).decode()),
    )


def _finite(value: float) -> float:
    """JSON has no infinity."""
    return round(float(value), 3) if math.isfinite(value) else 0
