"""The replay viewer is one page that holds a whole game as pictures and words, and no rules."""

import base64
import json
import math
import zlib
from typing import Any

from markupsafe import Markup

from battleboardz.core import drawing
from battleboardz.core.picture import Picture
from battleboardz.core.record import BaseRecord
from battleboardz.reports.html.frame_deltas import FrameDeltas
from battleboardz.reports.html.replay_steps import replay_steps
from battleboardz.reports.html.templates import render
from battleboardz.reports.html.turning_points import GameCourse, turning_points

SCRIPTS = ("board.js", "chart.js", "replay.js")


def replay_page(record: BaseRecord, stamp: str = "") -> str:
    """Returns the page as text. One with a `stamp` belongs to a report, and links back to it."""
    game, frames, first = record.game, FrameDeltas(), None
    rows: list[tuple[Any, ...]] = []
    ahead: list[list[float]] = []
    sides: dict[str, int] = {}
    forfeits: dict[int, int] = {}
    for step, state in replay_steps(record):
        if step.seat is not None and step.is_forfeit:
            forfeits[step.seat] = len(rows)
        picture = game._picture(state, step.played)
        if picture is None:
            picture = Picture(0, 0, caption=str(state))
        else:
            frames.add(picture)
        first = first or picture
        beside = [sides.setdefault(drawing.side(side), len(sides)) for side in picture.sides]
        rows.append((int(step.turn), step.seat, step.story, picture.caption, beside))
        ahead.append([_finite(value) for value in picture.ahead or state._scores()])
    assert first is not None
    course = GameCourse(ahead, forfeits, record.outcome, first.measure)
    # In a comparison, one bot may hold several seats.
    names = [
        f"{bot} (seat {seat})" if record.bots.count(bot) > 1 else bot
        for seat, bot in enumerate(record.bots)
    ]
    data = {
        "bots": record.bots,
        "names": names,
        "forfeits": forfeits,
        "tones": [drawing.tone_class(seat) for seat in range(game.players)],
        "steps": rows,
        "ahead": ahead,
        "sides": list(sides),
        "turningPoints": turning_points(course),
        "frames": frames.data(),
        "lineWidth": drawing.arrow_width(first),
    }
    packed = zlib.compress(json.dumps(data, separators=(",", ":"), default=int).encode())
    return render(
        "replay",
        SCRIPTS,
        record=record,
        result=_result(record, names),
        stamp=stamp,
        options={name: value for name, value in game._bbz_chosen().items() if name != "players"},
        board=Markup(drawing.board(first)) if first.width else None,
        upright=first.width < 1.2 * first.height,
        legend=Markup(drawing.legend(first)),
        measure=first.measure,
        charted=any(row != ahead[0] for row in ahead),
        data=Markup(base64.b64encode(packed).decode()),
    )


def _result(record: BaseRecord, names: list[str]) -> str:
    """Returns who won and why, or who drew."""
    ranks, _, reason = record.outcome
    first = [name for name, rank in zip(names, ranks, strict=True) if rank == 1]
    words = f"{first[0]} wins"
    if len(first) > 1:
        words = "A draw" if len(first) == len(names) else f"{' and '.join(first)} share first place"
    return f"{words} ({reason.replace('_', ' ')})"


def _finite(value: float) -> float:
    """Rounds the value for JSON, which has no infinity."""
    return round(float(value), 3) if math.isfinite(value) else 0
