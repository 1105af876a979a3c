"""A trend is how strength goes with a number, in bots that differ by it, such as checkpoints."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from battleboardz.model.manifest import ManifestBot
from battleboardz.reports.html.line_chart import Curve, LineChart, Point, line_chart
from battleboardz.reports.scoreboard import Scoreboard

FEWEST_POINTS = 3
MOST_CHARTS = 3
NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:e-\d\d?(?!\d))?(?:[kKM](?![A-Za-z]))?)")
MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6}
IN_THE_NAME = "the number in the name"


class Trend(NamedTuple):
    """One chart, and what runs along it."""

    subject: str
    across: str
    """The title of the horizontal axis."""
    chart: LineChart


class Series(NamedTuple):
    """Bots that differ in one number, by their names."""

    across: str
    name: str
    numbers: dict[str, float]


def trends(scoreboard: Scoreboard, bots: Mapping[str, ManifestBot]) -> list[Trend]:
    """Returns a chart for each number that parts some bots. Only the first pool is drawn."""
    points = _estimates(scoreboard)
    rated = {name: bot for name, bot in bots.items() if name in points}
    found = [one for one in _by_parameter(rated) if _is_worth_drawing(one)]
    covered = {name for one in found for name in one.numbers}
    # In a class, the numbers of team1, team2 and team3 measure nothing.
    others = {
        name: bot
        for name, bot in rated.items()
        if name not in covered and not (bot.origin and bot.origin.home and not bot.origin.inputs)
    }
    found += filter(_is_worth_drawing, _by_name(others))
    charts = defaultdict(list)
    for one in found:
        charts[one.across].append(one)
    decimals = scoreboard.scores.decimals if scoreboard.scores else 0
    return [_trend(own, points, decimals) for own in [*charts.values()][:MOST_CHARTS]]


def _estimates(scoreboard: Scoreboard) -> dict[str, Point]:
    index, points = {name: at for at, name in enumerate(scoreboard.names)}, {}
    for row in (row for row in scoreboard.standings if row.pool == 1):
        if scoreboard.scores and row.mean_score is not None:
            points[row.bot] = Point(0, row.mean_score, row.score_low, row.score_high)
        elif not scoreboard.scores and row.elo is not None:
            low = None if scoreboard.ratings.open_below[index[row.bot]] else row.elo_low
            high = None if scoreboard.ratings.open_above[index[row.bot]] else row.elo_high
            points[row.bot] = Point(0, row.elo, low, high)
    return points


def _by_parameter(bots: Mapping[str, ManifestBot]) -> Iterator[Series]:
    groups: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    for name, bot in bots.items():
        for key, value in bot.params.items():
            if type(value) in (int, float) and math.isfinite(value):
                rest = ",".join(f"{k}={v}" for k, v in sorted(bot.params.items()) if k != key)
                groups[key, bot.source, rest][name] = value
    for (key, source, rest), numbers in groups.items():
        ruler = source.rpartition("::")[2]
        yield Series(key, f"{ruler}({rest})" if rest else ruler, numbers)


def _by_name(bots: Mapping[str, ManifestBot]) -> Iterator[Series]:
    """Of several numbers in a name, it takes the first of those with the most values."""
    families: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)
    for name in (name for name in bots if not re.search(r"#\d+$", name)):
        pieces = NUMBER.split(name)
        families[tuple(pieces[::2])][name] = pieces
    for words, family in families.items():
        places = range(1, 2 * len(words) - 1, 2)
        counts = {at: len({pieces[at] for pieces in family.values()}) for at in places}
        if not counts:
            continue
        best = max(counts, key=counts.__getitem__)
        # Where the number tells all apart, the others only ride along, as a loss does.
        blank = [at for at in places if at == best or counts[best] == len(family) >= counts[at] > 1]
        lines: dict[str, dict[str, float]] = defaultdict(dict)
        for name, pieces in family.items():
            label = "".join("*" if at in blank else piece for at, piece in enumerate(pieces))
            lines[label][name] = _value(pieces[best])
        yield from (Series(IN_THE_NAME, label, numbers) for label, numbers in lines.items())


def _value(number: str) -> float:
    return float(number.rstrip("kKM")) * MULTIPLES.get(number[-1], 1)


def _is_worth_drawing(series: Series) -> bool:
    return len({*series.numbers.values()}) == len(series.numbers) >= FEWEST_POINTS


def _trend(series: list[Series], points: Mapping[str, Point], decimals: int) -> Trend:
    """Numbers that grow by factors, as 10, 100 and 1000 do, are spaced by their logarithms."""
    numbers = sorted({number for one in series for number in one.numbers.values()})
    is_geometric = numbers[0] > 0 and statistics.median(numbers) < numbers[-1] / 5
    place = math.log if is_geometric else float
    lines = [
        Curve(one.name, sorted(points[bot]._replace(x=place(x)) for bot, x in one.numbers.items()))
        for one in series
    ]
    marks = [(place(number), f"{number:,.10g}") for number in numbers] if is_geometric else None
    across = series[0].across + (", on a logarithmic scale" if is_geometric else "")
    return Trend(series[0].across, across, line_chart(lines, marks, decimals))
