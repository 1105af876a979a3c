"""These functions work out the numbers behind the report's charts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from battleboardz.reports.html.game_counts import GameCounts
from battleboardz.reports.scoreboard import Scoreboard

MOST_BARS = 30
MOST_REASONS = 12
BULK = 0.96  # a few games far longer than this share of them go into one last bar


class Axis(NamedTuple):
    """An axis has a range, and round numbers within it to mark."""

    low: float
    high: float
    ticks: Sequence[float]

    def at(self, value: float) -> float:
        """Returns the value's place along the axis, in percent."""
        return round(100 * min(1, max(0, (value - self.low) / (self.high - self.low))), 2)


class Ending(NamedTuple):
    """An ending sums up the games that ended for one reason. Its median is in turns."""

    reason: str
    games: int
    draws: int
    median: int


class LengthHistogram(NamedTuple):
    """The histogram counts games by their turns, in bars `step` wide that begin at `first`."""

    first: int
    step: int
    bars: list[int]
    shortest: int
    median: int
    longest: int
    open_ended: bool


def axis(values: Iterable[float], most_steps: int) -> Axis:
    low, *_, high = sorted(list(values) * 2 or [0, 0])
    margin = max((high - low) / 25, 5)
    low, high = low - margin, high + margin
    step = round_step((high - low) / most_steps)
    return Axis(low, high, list(range(math.ceil(low / step) * step, math.floor(high) + 1, step)))


def round_step(least: float) -> int:
    """Returns the smallest of 1, 2, 5, 10, 20 and so on that is large enough."""
    power = int(10 ** math.floor(math.log10(max(least, 1))))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least)


def rating_axis(scoreboard: Scoreboard) -> Axis:
    """Returns an axis for the ratings. An open-ended interval does not stretch it."""
    ratings = scoreboard.ratings
    rated = ratings.pool >= 0
    closed = rated & ~ratings.open_ended
    near = [ratings.elo[rated] + way * 40 * ratings.open_ended[rated] for way in (-1, 1)]
    return axis([*near[0], *near[1], *ratings.low[closed], *ratings.high[closed]], 9)


def score_axis(values: Iterable[float], most_steps: int) -> Axis:
    """Returns an axis for scores of any size. Those that are NaN are left out."""
    known = [float(value) for value in values if not math.isnan(value)] or [0.0]
    span = max(known) - min(known) or abs(known[0]) or 1.0
    power = math.floor(math.log10(span)) - 2
    low, high, ticks = axis((value / 10.0**power for value in known), most_steps)
    marks = [round(tick * 10.0**power, -power) for tick in ticks]
    return Axis(low * 10.0**power, high * 10.0**power, marks)


def seat_axis(scoreboard: Scoreboard) -> Axis:
    return axis([0, *(elo for edge in scoreboard.seats for elo in edge)], 5)


def endings(counts: GameCounts) -> list[Ending]:
    turns: dict[str, Counter[int]] = {}
    for (reason, length), count in counts.lengths.items():
        turns.setdefault(reason, Counter())[length] = count
    draws: Counter[str] = Counter()
    for (reason, ranks), count in counts.results.items():
        draws[reason] += count * (ranks.count(1) > 1)
    rows = [Ending(why, own.total(), draws[why], _quantile(own, 0.5)) for why, own in turns.items()]
    return sorted(rows, key=lambda row: (-row.games, row.reason))[:MOST_REASONS]


def lengths(counts: GameCounts) -> LengthHistogram:
    turns: Counter[int] = Counter()
    for (_, length), count in counts.lengths.items():
        turns[length] += count
    shortest, longest = min(turns), max(turns)
    bulk = _quantile(turns, BULK)
    end = bulk if 0 < bulk - shortest < longest - bulk else longest
    step = round_step((end - shortest + 1) / MOST_BARS)
    last = min(end // step + 1, longest // step)
    bars = [0] * (last - shortest // step + 1)
    for length, count in turns.items():
        bars[min(length // step, last) - shortest // step] += count
    first, median = shortest // step * step, _quantile(turns, 0.5)
    return LengthHistogram(first, step, bars, shortest, median, longest, longest // step > last)


def wins_by_seat(counts: GameCounts) -> Counter[int]:
    wins: Counter[int] = Counter()
    for (_, ranks), count in counts.results.items():
        wins[ranks.index(1)] += count * (ranks.count(1) == 1)
    return wins


def _quantile(counts: Counter[int], share: float) -> int:
    left = counts.total() * share
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            break
    return value
