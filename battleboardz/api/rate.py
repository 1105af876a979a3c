"""Ratings from results that were made anywhere."""

import html
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from battleboardz.arena.errors import RunError
from battleboardz.core import checks
from battleboardz.core.errors import InputError, unknown
from battleboardz.model.flags import (
    Settings,
    as_anchor,
    flag,
    one_of,
    switch,
    text,
    whole,
)
from battleboardz.model.manifest import STORE, Manifest
from battleboardz.model.toml_values import value
from battleboardz.readers.cells import tidy
from battleboardz.readers.column_names import KEYS, KEYS_IN_WORDS
from battleboardz.readers.combining import Results, read_results
from battleboardz.reports import terminal
from battleboardz.reports.files import write_csv
from battleboardz.reports.rows import Matchup, SeatRow, Standing
from battleboardz.reports.scoreboard import Scoreboard, make_scoreboard
from battleboardz.stats.game_arrays import Games
from battleboardz.stats.ratings import PRIOR

ENOUGH_GAMES = 8
"""Fewer games than this make a rating rough, and are too few to show a pattern in a column."""
MOST_ELO = 100_000
REPORTS = {"standings.csv": Standing._fields, "matchups.csv": Matchup._fields}


def _prior(name: str, given: Any) -> float:
    return checks.number(name, value(given) if isinstance(given, str) else given, 0, 10**6)


def _anchors(name: str, given: Any) -> dict[str, float]:
    """Takes `BOT=ELO`, a pair, a dict, or a list of those."""
    many = list(given.items()) if isinstance(given, Mapping) else given
    is_pair = isinstance(given, list | tuple) and any(isinstance(one, Real) for one in given)
    anchors: dict[str, float] = {}
    for one in many if isinstance(many, list | tuple) and not is_pair else [given]:
        bot, elo = as_anchor(name, one)
        if abs(elo) > MOST_ELO:
            raise checks.wrong_value(name, f"a rating within ±{MOST_ELO:,}", one)
        if anchors.setdefault(tidy(bot), elo) != elo:
            raise InputError(f"{bot!r} is anchored at two ratings. Give one.")
    return anchors


def _columns(name: str, given: Any) -> dict[str, str]:
    """Takes `KEY=HEADER`, a list of those, or a dict."""
    if isinstance(given, Mapping):
        given = [f"{key}={'' if header is None else header}" for key, header in given.items()]
    columns: dict[str, str] = {}
    for one in given if isinstance(given, list | tuple) else [given]:
        key, equals, header = (part.strip() for part in str(one).partition("="))
        key = key.lower().replace("-", "_")
        if not equals or not KEYS.fullmatch(key):
            raise checks.wrong_value(name, f"KEY=HEADER, where KEY is {KEYS_IN_WORDS}", one)
        if key in columns or (header and header in columns.values()):
            raise InputError(f"--column names {key if key in columns else header} twice.")
        columns[key] = header
    return columns


class RateSettings(Settings):
    """The settings of `bbz rate`."""

    column: dict[str, str] = flag(
        {}, _columns, "KEY=HEADER", "What a column holds; may be repeated.", repeats=True
    )
    anchor: dict[str, float] = flag(
        {},
        _anchors,
        "BOT=ELO",
        "Fix a bot's rating; may be repeated.",
        unset="the mean is 1500",
        repeats=True,
    )
    min_games: int = flag(0, whole(0, 10**12), "N", "Show only the bots with this many games.")
    prior: float = flag(PRIOR, _prior, "GAMES", "Drawn games added for each bot.")
    no_seat_term: bool = switch("Take the seats to be equally good.")
    rank_by: str | None = flag(
        None,
        one_of("score", "outcome"),
        "score|outcome",
        "Rank by mean score, or by who wins.",
        unset="outcome, or as the run was ranked",
    )
    out: str | None = flag(None, text, "DIR", "Write standings.csv and matchups.csv there.")


class RatedResults:
    """What `bbz.rate` gives. Rows are named tuples, and `print` shows all of it."""

    def __init__(self, scoreboard: Scoreboard, notes: list[str]) -> None:
        self._scoreboard = scoreboard
        self.notes = [*map(terminal.printable, notes)]
        """These lines say how each file was read, and then give any warnings."""

    @property
    def standings(self) -> list[Standing]:
        return self._scoreboard.standings

    @property
    def matchups(self) -> list[Matchup]:
        return self._scoreboard.matchups

    @property
    def seats(self) -> list[SeatRow]:
        return self._scoreboard.seat_rows

    @property
    def pools(self) -> list[list[str]]:
        """The names in each set of bots that games connect, the largest first."""
        return self._scoreboard.pools

    def __str__(self) -> str:
        return "\n".join([*self.notes, "", terminal.summary(self._scoreboard)])

    def __repr__(self) -> str:
        return f"<ratings of {len(self.standings)} bots from {self._scoreboard.games} games>"

    def _repr_html_(self) -> str:
        headers, rows = terminal.standings_cells(self._scoreboard)
        lines = [*self.notes, *terminal.notes(self._scoreboard).splitlines()]
        lines += filter(None, [terminal.other_story(self._scoreboard)])
        standings = tabulate(rows, headers, tablefmt="html", disable_numparse=True)
        return f"{standings}<p>{'<br>'.join(map(html.escape, lines))}</p>"


def rate(results: Any, **flags: Any) -> RatedResults:
    """Rates bots from a path, several paths, a DataFrame, or rows as dicts.

    The keywords are the flags of `bbz rate`. Nothing is printed, and only `out=` writes files.
    """
    return RatedResults(*rate_results(results, RateSettings().update(flags)))


def rate_results(results: Any, settings: RateSettings) -> tuple[Scoreboard, list[str]]:
    """Returns the ratings, and the lines that say how the results were read."""
    run = _run_beside(results)
    rank_by = settings.rank_by or (run and run.rank_by)
    read = read_results(results, settings.column, by_score=rank_by == "score")
    is_alone = read.games.seats.shape[1] == 1
    if is_alone and rank_by == "outcome":
        raise InputError("Nobody wins a game for one side: leave out --rank-by outcome.")
    by_score = is_alone or rank_by == "score"
    for anchor in settings.anchor:
        if anchor not in read.names:
            raise unknown("bot to anchor", anchor, read.names)
    seat_term = all(read.has_seats) and not settings.no_seat_term
    everyone = make_scoreboard(
        read.names,
        read.games,
        anchors=settings.anchor,
        raw=read.scores if by_score or not (run and run.game.is_builtin) else None,
        by_score=by_score,
        host=None if read.scores is None else _host(read.games),
        prior=settings.prior,
        seat_term=seat_term,
    )
    scoreboard = replace(everyone.with_min_games(settings.min_games), teams=read.teams)
    if not scoreboard.standings:
        most = max(row.games for row in everyone.standings)
        raise InputError(f"No bot has {settings.min_games:,} games: the most is {most:,}.")
    if settings.out is not None:
        _write(scoreboard, Path(settings.out).expanduser())
    warnings = [
        *read.warnings,
        *_odd_columns(read, seat_term and not by_score),
        *_few_games(scoreboard),
    ]
    return scoreboard, [*read.readings, *(f"Warning: {warning}" for warning in warnings)]


def _run_beside(results: Any) -> Manifest | None:
    """Returns the manifest of the latest run, if the first of the results is its games.csv."""
    first = results[0] if isinstance(results, list | tuple) and results else results
    if not isinstance(first, str | os.PathLike):
        return None
    folder = Path(first).parent if Path(first).name == "games.csv" else Path(first)
    if not os.path.isfile(folder / STORE):  # noqa: PTH113 - it never raises
        return None
    from battleboardz.api.stored_run import runs_in

    try:
        return next(runs_in(folder)).manifest
    except (InputError, RunError):
        return None  # the file is read for what it says itself


def _host(games: Games) -> int | None:
    """Returns the one bot of three or more that is in every game, as in a gauntlet."""
    in_all = {bot for bot in games.seats[0].tolist() if (games.seats == bot).any(axis=1).all()}
    return in_all.pop() if len(in_all - {-1}) == len(in_all) == 1 and games.bots > 2 else None


def _odd_columns(read: Results, seat_term: bool) -> Iterator[str]:
    """Yields a warning for each column that may not mean what it was taken to."""
    first, second = read.games.ranks[:, 0], read.games.ranks[:, :2][:, -1]
    wins, losses = np.count_nonzero(first < second), np.count_nonzero(first > second)
    if seat_term and wins + losses >= ENOUGH_GAMES and not (wins and losses):
        yield (
            f"bot_{1 if wins else 2} never loses, which is put down to its seat. "
            "If the columns are ordered by result, add --no-seat-term."
        )
    if seat_term and read.seat_columns:
        yield (
            f"{terminal.some_of(read.seat_columns)} may say who sat where, but the seats are taken "
            "from the order of the sides. If that order means nothing, add --no-seat-term."
        )
    if any(read.has_seats) and not all(read.has_seats):
        yield "some of these files have no seats, so the seats are taken to be equally good."
    seeds = read.games.seeds
    if len(seeds) >= ENOUGH_GAMES and (seeds == seeds[0]).all():
        yield (
            "every game has the same seed, so the intervals are very wide. "
            "If the games are independent, remove the column seed, or add --column seed=."
        )


def _few_games(scoreboard: Scoreboard) -> Iterator[str]:
    """Yields a warning for bots that played very little, beside others that played much."""
    rows = scoreboard.standings
    few = [f"{row.bot} ({row.games})" for row in rows if row.games < ENOUGH_GAMES]
    if few and max(row.games for row in rows) >= 2 * ENOUGH_GAMES:
        yield (
            f"with so few games, these places mean little: {terminal.some_of(few)}. "
            f"--min-games {ENOUGH_GAMES} leaves them out."
        )


def _write(scoreboard: Scoreboard, folder: Path) -> None:
    """Writes the CSV files. Only ratings that were written there before are replaced."""
    if (folder / STORE).exists():
        raise InputError(f"{folder} holds the reports of a run. Give --out another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, columns in REPORTS.items():
            if (folder / name).exists() and not _has_our_header(folder / name, columns):
                raise InputError(f"{folder / name} is not ours. Give --out another folder.")
        write_csv(folder / "standings.csv", Standing._fields, scoreboard.standings)
        write_csv(folder / "matchups.csv", Matchup._fields, scoreboard.matchups)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the output folder: {error.strerror}.") from None


def _has_our_header(path: Path, columns: tuple[str, ...]) -> bool:
    """An earlier release wrote the same columns, but for those after `status` or `los`."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline(1000).strip()
    return (
        f"{','.join(columns)},".startswith(f"{header},") and header.count(",") >= len(columns) - 4
    )
