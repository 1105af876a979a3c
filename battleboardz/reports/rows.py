"""The rows of the CSV files, which are also what Python callers get."""

import collections
import functools
import string
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from battleboardz.core.summary import GameResult, game_id
from battleboardz.core.teams import Teams, to_seats


class Standing(NamedTuple):
    """One bot's row of standings.csv."""

    rank: int | None
    bot: str
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float | None
    draw_rate: float | None
    points_rate: float | None
    mean_score: float | None
    forfeits: int
    skipped_actions: int
    ms_per_decision: float | None
    status: str
    pool: int | None = None
    """Pools are numbered from 1. Ratings in different pools cannot be compared."""
    score_low: float | None = None
    score_high: float | None = None
    """These are the ends of `mean_score`'s 95% interval, where bots are ranked by it."""


class Matchup(NamedTuple):
    """One bot's results against one opponent: a row of matchups.csv."""

    bot: str
    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    draw_rate: float
    points_rate: float
    points_low: float
    points_high: float
    elo_diff: float
    los: float
    mean_score: float | None = None
    """This is the bot's mean score in these games, where bots are ranked by score."""


class SeatRow(NamedTuple):
    """One seat's lead over the mean of the others. Seats are numbered from 0."""

    seat: int
    elo: float
    elo_low: float
    elo_high: float


class Metric(NamedTuple):
    """One number that a bot recorded: a row of metrics.csv."""

    game_id: str
    seat: int
    bot: str
    turn: int
    key: str
    value: float


class BotRow(NamedTuple):
    """Where one entrant came from, and its parameters."""

    name: str
    source: str
    parameters: dict[str, Any]


@functools.cache
def game_row_type(players: int, has_teams: bool = False) -> Any:
    """Returns the named tuple for a row of games.csv, whose columns depend on the seats."""
    by_seat = [f"{name}_{seat + 1}" for name in ("bot", "rank", "score") for seat in range(players)]
    columns = ["game_id", "seed", *by_seat, "winner", "reason", "turns", "decisions", "fault"]
    columns += ["teams"] if has_teams else []
    base = collections.namedtuple("GameRow", columns)  # type: ignore[misc]

    def pickled(row: Any) -> tuple[object, ...]:
        return _game_row, (players, tuple(row), has_teams)

    return type("GameRow", (base,), {"__reduce__": pickled, "__slots__": ()})


def _game_row(players: int, values: tuple[Any, ...], has_teams: bool = False) -> Any:
    """Makes a row again from its pickle, which names this function."""
    return game_row_type(players, has_teams)(*values)


def game_values(
    games: Sequence[GameResult], names: Sequence[str], teams: Teams = ()
) -> Iterator[tuple[Any, ...]]:
    """Yields rows of games.csv, given the games by side. Its columns go by seat."""
    seated = [played.by_seat() for played in games] if teams else games
    summaries, seeds = [played.summary for played in seated], [played.seed for played in games]
    named = {seats: [names[bot] for bot in seats] for seats in {played.seats for played in seated}}
    bots = [named[played.seats] for played in seated]
    winners = [
        names[played.seats[ranks.index(1)]]
        if (ranks := played.summary.ranks).count(1) == 1 < len(ranks)
        else ""
        for played in games
    ]
    faults = [
        "; ".join([fault.words(own[fault.seat]) for fault in one.faults]) if one.faults else ""
        for one, own in zip(summaries, bots, strict=True)
    ]
    return zip(
        map(game_id, seeds, bots),
        seeds,
        *zip(*bots, strict=True),
        *zip(*[one.ranks for one in summaries], strict=True),
        *zip(*[one.scores for one in summaries], strict=True),
        winners,
        [one.reason for one in summaries],
        [one.turns for one in summaries],
        [one.decisions for one in summaries],
        faults,
        *([[_team_letters(teams)] * len(games)] if teams else []),
        strict=True,
    )


@functools.cache
def _team_letters(teams: Teams) -> str:
    """Returns a letter for each seat's team, such as ABAB."""
    return "".join(to_seats(teams, string.ascii_uppercase[: len(teams)]))
