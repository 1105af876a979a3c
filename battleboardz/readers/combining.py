"""Reading all that a user gave, and joining its games into one set."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.teams import Teams
from battleboardz.readers import sheets
from battleboardz.readers.cells import loosely, tidy
from battleboardz.readers.column_arrays import Columns
from battleboardz.readers.column_names import is_notable, looks_like_seat
from battleboardz.readers.games import SheetGames, check_size, read_games
from battleboardz.readers.header_matching import UnknownColumn, find_layout
from battleboardz.readers.scores import joined
from battleboardz.readers.sheets import Sheet
from battleboardz.stats.game_arrays import Games
from battleboardz.stats.score_rule import RawScores

MOST_BOTS = 2000
"""The fit's time grows with the cube of this."""

Source = Callable[[], Iterable[Sheet]]


class Results(NamedTuple):
    """The games of all the sources, and what a user should know of how they were read."""

    names: list[str]
    """The bots are numbered in the order in which they first appear."""
    games: Games
    has_seats: list[bool]
    """This says of each source whether the order of its sides is that of the seats."""
    seat_columns: list[str]
    """These columns were not read, but may say who sat where."""
    readings: list[str]
    """Each source has a line that says how it was read."""
    warnings: list[str]
    teams: Teams
    """If all the sources have the same teams, these are what `games` has for its seats."""
    scores: RawScores | None
    """This is None unless all the sources' scores were read."""


def read_results(results: Any, given: Mapping[str, str], by_score: bool = False) -> Results:
    """Reads a path, a DataFrame, rows as dicts, or several of those.

    The columns that are `given` apply to each source that has them all, and one must. With
    `by_score`, every source must have scores.
    """
    read: list[Columns] = []
    sources, misses = _sources(results), 0
    for source in sources:
        try:
            sheet, layout = find_layout(source(), given, by_score)
        except UnknownColumn as miss:
            misses += 1
            if misses == len(sources):
                raise
            try:
                sheet, layout = find_layout(source(), {}, by_score)
            except InputError:
                raise miss from None
        read.append(Columns(sheet, layout))
    parts = [*map(read_games, read)]
    names, games = _joined(parts, read[0].sheet.label if len(read) == 1 else "these files")
    _check_spellings(names, games, read)
    scores = [part.scores for part in parts if part.scores is not None]
    return Results(
        names=names,
        games=games,
        has_seats=[columns.layout.has_seats for columns in read],
        seat_columns=[
            *dict.fromkeys(h for one in read for h in _unread(one) if looks_like_seat(h))
        ],
        readings=[_reading(*one) for one in zip(read, parts, strict=True)],
        warnings=[text for one in read for text in (*one.warnings, *_repeats_warning(one.sheet))],
        teams=parts[0].teams if len({part.teams for part in parts}) == 1 else (),
        scores=joined(scores, games.seats.shape[1]) if len(scores) == len(parts) else None,
    )


def _sources(results: Any) -> list[Source]:
    def is_source(one: Any) -> bool:
        return isinstance(one, str | os.PathLike) or hasattr(type(one), "columns")

    if is_source(results):
        results = [results]
    elif isinstance(results, Mapping | bytes) or not isinstance(results, Iterable):
        raise InputError(
            "Give a path, a DataFrame, a list of those, or a list of rows as dicts, "
            f"not {shorten(repr(results), 60)}."
        )
    items = list(results)
    if not items or not all(map(is_source, items)):
        return [lambda: [sheets.sheet_of_records("the rows", items)]]
    paths = [os.path.realpath(_file(one)) for one in items if isinstance(one, str | os.PathLike)]
    if twice := next((path for at, path in enumerate(paths) if path in paths[:at]), None):
        raise InputError(f"{twice} is given twice, so its games would count double.")
    return [partial(_sheets_of, one) for one in items]


def _file(path: str | os.PathLike[str]) -> Path:
    """A folder stands for its games.csv."""
    path = Path(path).expanduser() if str(path).startswith("~/") else Path(path)
    return path / "games.csv" if os.path.isdir(path) else path  # noqa: PTH112 - it never raises


def _sheets_of(source: Any) -> Iterable[Sheet]:
    if isinstance(source, str | os.PathLike):
        return sheets.sheets_of_file(_file(source))
    return [sheets.sheet_of_records("the DataFrame", sheets.records_of_frame(source))]


def _joined(parts: list[SheetGames], label: str) -> tuple[list[str], Games]:
    """The same name is the same bot in every source, and the same seed is the same seed."""
    count = sum(part.seats.shape[1] for part in parts)
    players = max(len(part.seats) for part in parts)
    check_size(count, players, label)
    bots: dict[str, int] = defaultdict(lambda: len(bots))
    seed_numbers = {"": -1}
    seats, ranks = np.full((count, players), -1, np.int32), np.full((count, players), np.inf)
    seeds, start = np.arange(count), 0
    for part in parts:
        width, length = part.seats.shape
        rows = slice(start, start := start + length)
        # A bot whose rows were all left out gets no number.
        first_seen = np.full(len(part.names) + 1, part.seats.size)
        np.minimum.at(first_seen, part.seats.T.ravel(), np.arange(part.seats.size))
        numbers = np.full(len(part.names) + 1, -1, np.int32)
        for bot in np.argsort(first_seen[:-1])[: np.sum(first_seen[:-1] < part.seats.size)]:
            numbers[bot] = bots[part.names[bot]]
        if len(bots) > MOST_BOTS:
            raise InputError(f"More than {MOST_BOTS:,} bots cannot be rated together, in {label}.")
        seats[rows, :width], ranks[rows, :width] = numbers[part.seats].T, part.ranks.T
        shared = [seed_numbers.setdefault(text, len(seed_numbers)) for text in part.seeds.texts]
        seed = np.array(shared)[part.seeds.codes]
        seeds[rows] = np.where(seed < 0, seeds[rows], count + seed)
    return list(bots), Games(seats, ranks, seeds, len(bots))


def _check_spellings(names: list[str], games: Games, read: list[Columns]) -> None:
    """Refuses two names that are nearly the same, unless the two bots have met."""
    spelled: dict[str, int] = {}
    for bot, name in enumerate(names):
        other = spelled.setdefault(loosely(name), bot)
        if other != bot and other not in games.seats[(games.seats == bot).any(axis=1)]:
            raise InputError(
                f"{_first_place(name, read)}: is {shorten(name)!r} the same bot as "
                f"{shorten(names[other])!r} in {_first_place(names[other], read)}? "
                "Spell them alike, or rename one."
            )


def _first_place(name: str, read: list[Columns]) -> str:
    return next(
        f"{columns.sheet.label}, {columns.sheet.place(index)}"
        for columns in read
        for index, row in enumerate(columns.sheet.rows())
        if name in map(tidy, row)
    )


def _reading(columns: Columns, part: SheetGames) -> str:
    """Says in one line how a sheet was read, in the words of `--column`."""
    sheet, layout, count = columns.sheet, columns.layout, part.seats.shape[1]
    pairs = []
    for _, group in groupby(layout.columns, lambda key: key.partition("_")[0]):
        some = [
            key if (header := columns.header(key)) == key else f"{key}={header}"
            for key in group
            if key not in ("total", "fault", "reason")
        ]
        pairs += some if len(some) <= 4 else [f"{some[0]} to {some[-1]}"]
    remarks = [*columns.remarks, *([] if layout.has_seats else ["it has no seats"])]
    line = f"{sheet.label}: {count:,} game{'' if count == 1 else 's'}, read from {', '.join(pairs)}"
    unread = _unread(columns)
    return "; ".join([line, *remarks]) + (f". Not read: {', '.join(unread)}." if unread else ".")


def _unread(columns: Columns) -> list[str]:
    """Returns the headers that look like a seat or a result, and were not read."""
    used = set(columns.layout.columns.values())
    headers = (header for at, header in enumerate(columns.sheet.header) if at not in used)
    return [shorten(header, 60) for header in headers if is_notable(header)]


def _repeats_warning(sheet: Sheet) -> Iterator[str]:
    """A run's games.csv cannot show that games were the same, but only that they ended alike."""
    if sheet.header[:3] == ["game_id", "seed", "bot_1"] and "rank_1" in sheet.header:
        seats = slice(2, sheet.header.index("rank_1"))
        seatings = {tuple(row[seats]) for row in sheet.sample}
        if len({tuple(row[2:]) for row in sheet.sample}) == len(seatings) <= len(sheet.sample) / 4:
            yield (
                f"{sheet.label}: each seating's games all ended alike. If they are one game "
                "repeated, these intervals are too narrow: the run's own standings allow for that."
            )
