"""The replay viewer is one page that holds a whole game as pictures and words, and no rules."""

import base64
import json
import math
import re
import zlib
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from battleboardz.core import drawing
from battleboardz.core.outcome import Outcome
from battleboardz.core.picture import Picture
from battleboardz.core.record import BaseRecord
from battleboardz.core.teams import (
    Teams,
    seats_in_words,
    side_names,
    side_scores,
    sides_of,
    team_of,
    to_seats,
    to_sides,
)
from battleboardz.reports.html.frame_deltas import FrameDeltas
from battleboardz.reports.html.replay_notes import UNFINISHED, ReplayNotes
from battleboardz.reports.html.replay_steps import replay_steps
from battleboardz.reports.html.templates import render
from battleboardz.reports.html.turning_points import GameCourse, turning_points
from battleboardz.reports.outcome_words import winner_words

SCRIPTS = ("board.js", "chart.js", "replay.js")
LEAST_SWING = 10  # points of win chance
SEAT_ZERO = re.compile(r"\b[Ss]eat 0\b")


def replay_page(record: BaseRecord, stamp: str = "") -> str:
    """Returns the page as text. One with a `stamp` belongs to a report, and links back to it."""
    data, values = replay_contents(record)
    chosen = record.game._bbz_chosen()
    values["options"] = {name: value for name, value in chosen.items() if name != "players"}
    back = ("../report.html", "Back to the report") if stamp else None
    return render_replay(data, **values, seed=record.seed, stamp=stamp, back=back)


def render_replay(data: dict[str, Any], **values: Any) -> str:
    """Returns the page that holds this data for its script, and these values in its HTML."""
    packed = zlib.compress(json.dumps(data, separators=(",", ":"), default=int).encode())
    return render("replay", SCRIPTS, data=Markup(base64.b64encode(packed).decode()), **values)


def replay_contents(record: BaseRecord) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the script's data and the template's values.

    A published replay gets only those that `reports.site.replays` names, so the script and the
    template must work without any others.
    """
    game, frames, first = record.game, FrameDeltas(), None
    teams, opening, notes = game._bbz_teams, 0, ReplayNotes(record)
    rows: list[tuple[Any, ...]] = []
    ahead: list[list[float]] = []
    sides: dict[str, int] = {}
    forfeits: dict[int, int] = {}
    # A user's game may call the first seat 1, so its words get names only if they speak of seat 0.
    counts_from_zero = type(game).__module__.startswith("battleboardz.")
    for step, state in replay_steps(record):
        counts_from_zero = counts_from_zero or any(
            SEAT_ZERO.search(f"{line.text} {line.more}")
            for line in step.story
            if line.kind not in ("log", "fault")
        )
        if step.seat is not None and step.is_forfeit:
            forfeits |= dict.fromkeys(team_of(teams, step.seat), len(rows))
        if step.is_opening:
            opening = len(rows)
        picture = game._picture(state, step.played)
        if picture is None:
            picture = Picture(0, 0, caption=str(state))
        else:
            frames.add(picture)
        first = first or picture
        notes.add(step, state, picture)
        beside = [sides.setdefault(drawing.side(side), len(sides)) for side in picture.sides]
        rows.append((int(step.turn), step.seat, step.story, picture.caption, beside))
        ahead.append([_finite(value) for value in picture.ahead or state._scores()])
    assert first is not None
    leaders = [side[0] for side in game._bbz_sides()]
    course = GameCourse(
        ahead=[side_scores(teams, row) for row in ahead],
        forfeits={side: forfeits[seat] for side, seat in enumerate(leaders) if seat in forfeits},
        outcome=record.outcome._by_side(teams),
        measure=first.measure,
        opening=opening,
    )
    pinned, chances = course, notes.chances() if len(leaders) > 1 else []
    if chances:
        pinned = course._replace(
            ahead=chances, measure="win chance", least_swing=LEAST_SWING, decimals=0
        )
    entrants = side_names(teams, record.bots)
    names = _told_apart(entrants, game._bbz_sides())
    # A team shares a colour, unless the game's picture has given each seat its own.
    colours = range(game.players) if first.width else to_seats(teams, range(len(leaders)))
    tones = [drawing.tone_class(colour) for colour in colours]
    data = {
        "bots": record.bots,
        "countsFromZero": counts_from_zero,
        "names": _told_apart(record.bots, sides_of((), game.players)),
        "opening": opening,
        "forfeits": forfeits,
        "tones": tones,
        "steps": rows,
        "ahead": ahead,
        "sides": list(sides),
        "chances": chances,
        "turningPoints": turning_points(pinned, notes.pins()),
        "advice": notes.advice,
        "recorded": notes.recorded(),
        "teams": teams and {"ahead": course.ahead, "tones": to_sides(teams, tones), "names": names},
        "frames": frames.data(),
        "lineWidth": drawing.arrow_width(first),
    }
    return data, {
        "title": game.title,
        "bots": record.bots,
        "opening": record.opening,
        "result": _result(course.outcome, names),
        "entrants": list(zip(entrants, game._bbz_sides(), strict=True)),
        "tones": tones,
        "places": to_seats(teams, _places(course.outcome)),
        "board": Markup(drawing.board(first)) if first.width else None,
        "upright": first.width < 1.2 * first.height,
        "legend": Markup(drawing.legend(first)),
        "measure": first.measure,
        "charted": any(row != ahead[0] for row in ahead),
    }


def _told_apart(names: Sequence[str], sides: Teams) -> list[str]:
    """Adds its seats to each name that is there twice, as in a comparison or in a team."""
    return [
        f"{name} ({seats_in_words(side)})" if names.count(name) > 1 else name
        for name, side in zip(names, sides, strict=True)
    ]


def _places(outcome: Outcome) -> list[str]:
    """Returns each side's place in words."""
    if outcome.reason == UNFINISHED:
        return ["playing"] * len(outcome.ranks)
    ranks = enumerate(outcome.ranks)
    return ["winner" if side == outcome.winner_seat else f"rank {rank}" for side, rank in ranks]


def _result(outcome: Outcome, names: list[str]) -> str:
    """Returns which side won and why, or which drew."""
    if outcome.reason == UNFINISHED:
        return "Unfinished"
    return f"{winner_words(outcome, names)} ({outcome.reason.replace('_', ' ')})"


def _finite(value: float) -> float:
    """Rounds the value for JSON, which has no infinity."""
    return round(float(value), 3) if math.isfinite(value) else 0
