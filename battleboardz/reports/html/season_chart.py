"""A season becomes a line chart, in which a line is solid only where the games bear it out."""

from typing import TYPE_CHECKING

from battleboardz.core.drawing import SEAT_COLOURS
from battleboardz.reports.html.line_chart import Curve, LineChart, Point, line_chart

if TYPE_CHECKING:
    from battleboardz.reports.season import Season

JOINS = {"": "none", "unclear": "dashed", "unchanged": "solid", "up": "solid", "down": "solid"}


def season_chart(season: "Season") -> LineChart:
    lines = [
        Curve(
            name, [Point(one.stage, one.value, one.low, one.high, JOINS[one.change]) for one in own]
        )
        for name, own in season.ratings.items()
    ]
    # The leaders get the colours, and the rest are found more easily by name.
    lines[SEAT_COLOURS:] = sorted(lines[SEAT_COLOURS:], key=lambda line: line.name.casefold())
    breaks = [stage - 0.5 for stage in season.breaks]
    return line_chart(lines, list(enumerate(season.labels)), season.decimals, breaks)
