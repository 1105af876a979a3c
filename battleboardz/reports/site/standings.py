"""The standings as anyone may see them: ratings and results, and nothing of why a bot failed."""

from typing import NamedTuple

from battleboardz.reports import score_words
from battleboardz.reports.html import charts
from battleboardz.reports.rows import Standing
from battleboardz.reports.scoreboard import Scoreboard
from battleboardz.reports.terminal import rating_interval

UNRATED = {"ok": "not rated", "withdrawn": "withdrawn", "load_error": "did not play"}


class PublicRow(NamedTuple):
    """One entrant's place. Its `bar` has the estimate and its ends, or None for an open end."""

    rank: int | None
    name: str
    figure: str
    interval: str
    bar: tuple[float, float | None, float | None] | None
    games: int
    wins: int
    draws: int
    losses: int
    pool: int | None


class PublicStandings(NamedTuple):
    """The table of one stage, as the site shows it."""

    rows: list[PublicRow]
    measure: str
    axis: charts.Axis
    is_alone: bool
    has_pools: bool
    has_repeats: bool


def public_standings(scoreboard: Scoreboard) -> PublicStandings:
    rows = [
        _row(scoreboard, *pair) for pair in zip(scoreboard.standings, scoreboard.order, strict=True)
    ]
    ends = [end for row in rows for end in row.bar or () if end is not None]
    by_score = scoreboard.scores is not None
    return PublicStandings(
        rows=rows,
        measure="Mean score" if by_score else "Elo",
        axis=charts.score_axis(ends, 7) if by_score else charts.rating_axis(scoreboard),
        is_alone=scoreboard.is_alone,
        has_pools=bool(scoreboard.pool.max(initial=0)),
        has_repeats=bool(scoreboard.repeated),
    )


def _row(scoreboard: Scoreboard, row: Standing, bot: int) -> PublicRow:
    figure, interval, bar = "", UNRATED.get(row.status, "not rated"), None
    ratings, scores = scoreboard.ratings, scoreboard.scores
    if scores is not None and row.pool and row.mean_score is not None:
        figure = score_words.points(row.mean_score, scores.decimals) or ""
        interval = score_words.interval(row.score_low, row.score_high, scores.decimals)
        bar = row.mean_score, row.score_low, row.score_high
    elif scores is None and row.elo is not None:
        figure, interval = f"{row.elo:.0f}", rating_interval(scoreboard, row, bot) or ""
        low = None if ratings.open_below[bot] else row.elo_low
        bar = row.elo, low, None if ratings.open_above[bot] else row.elo_high
    results = row.games, row.wins, row.draws, row.losses
    return PublicRow(row.rank, row.bot, figure, interval, bar, *results, row.pool)
