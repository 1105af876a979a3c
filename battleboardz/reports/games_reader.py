"""Reading results from a CSV file: our games.csv, or one that was typed or exported elsewhere."""

import os
import re
import unicodedata
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.files import read_text
from battleboardz.reports.sheet import Header, find_header, rows_below, tidy
from battleboardz.stats.game_arrays import Games, Ints

MOST_MB = 500
MOST_BOTS = 2000
"""The fit's time grows with the cube of this."""
MOST_IN_TOTALS = 10_000_000
RESULTS = {"wins1": [1, 2], "wins2": [2, 1], "draws": [1, 1]}
DRAWS = ("", "draw", "drawn", "tie")
NO_SEED = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null")
COUNT = re.compile(r"\d{1,9}([.,]00?)?")  # 1,000 may be one or a thousand
RANK = re.compile(r"\d{1,9}([.,]0*)?")


def read_games(path: str | os.PathLike[str]) -> tuple[list[str], Games]:
    """The bots' names, in the order in which they first appear, and their games."""
    text = read_text(path, MOST_MB)
    header = find_header(text, path)
    if "wins1" in header.columns:
        return _read_totals(text, header, path)
    return _read_rows(text, header, path)


def _read_rows(text: str, header: Header, path: object) -> tuple[list[str], Games]:
    reader = _RowReader(header)
    pick = itemgetter(*(at for name, at in header.columns.items() if name != "seed"))
    seed_at = header.columns.get("seed")
    # Most rows repeat an earlier one but for the seed, so each kind of row is read once.
    known: dict[object, int] = {}
    seed_numbers: dict[str, int] = {}
    kinds, seeds = [], []
    for line, row in rows_below(text, header, path):
        try:
            if len(row) != len(header.cells):
                row = reader.squared(row)
            if (kind := known.get(key := pick(row))) is None:
                kind = known[key] = reader.read(row, line)
        except InputError as error:
            raise InputError(f"{path}, row {line}: {error}") from None
        seed = "" if seed_at is None else unicodedata.normalize("NFKC", row[seed_at]).strip()
        kinds.append(kind)
        seeds.append(line if seed.lower() in NO_SEED else seed_numbers.setdefault(seed, line))
    return reader.games(np.array(kinds), np.array(seeds, np.int64), path)


def _read_totals(text: str, header: Header, path: object) -> tuple[list[str], Games]:
    """Each game is taken to have a seed of its own."""
    reader, counts = _RowReader(header), list[int]()
    for line, row in rows_below(text, header, path):
        try:
            counts += reader.read_totals(reader.squared(row), line)
        except InputError as error:
            raise InputError(f"{path}, row {line}: {error}") from None
    if sum(counts) > MOST_IN_TOTALS:
        raise InputError(f"{path} counts more than the limit of {MOST_IN_TOTALS:,} games.")
    kinds = np.repeat(np.arange(len(counts)), np.array(counts, np.intp))
    return reader.games(kinds, np.arange(len(kinds)), path)


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip(".")


class _RowReader:
    def __init__(self, header: Header) -> None:
        self.columns, self.width = header.columns, len(header.cells)
        self.players = sum(name.startswith("bot") for name in header.columns)
        self.bots: dict[str, int] = {}
        self.first_lines: list[int] = []
        self.seats: list[list[int]] = []
        self.ranks: list[list[int]] = []

    def squared(self, row: list[str]) -> list[str]:
        """The row at the header's width, if nothing is lost or guessed that way."""
        extra = "".join(row[self.width :]).strip()
        needed = max(at for name, at in self.columns.items() if name != "seed")
        if extra or len(row) <= needed:
            advice = "Quote a name that holds the separator." if extra else "Fill in the rest."
            raise InputError(
                f"the header has {self.width} cells, and this row {len(row)}. {advice}"
            )
        return (row + [""] * self.width)[: self.width]

    def read(self, row: list[str], line: int) -> int:
        """Adds the row to `seats` and `ranks`, and says where."""
        cell = self._cells(row)
        names = self._names(cell)
        given = [cell.get(f"rank{seat + 1}", "") for seat in range(self.players)]
        if any(given) or "winner" not in cell:
            ranks = _ranks(names, given, cell.get("winner", ""))
        else:
            winner = _winner(names, cell["winner"])
            ranks = [1 if winner in (None, name) else 2 for name in names]
            if winner and set(names) <= {winner, ""}:
                names[1:] = [""] * (self.players - 1)  # nothing says which of its seats won
        return self._add(names, ranks, line)

    def read_totals(self, row: list[str], line: int) -> Iterator[int]:
        """Adds each result that the row has, and says how often it came about."""
        cell = self._cells(row)
        names = self._names(cell)
        for column, ranks in RESULTS.items():
            text = cell.get(column) or "0"
            if not COUNT.fullmatch(text):
                raise InputError(f"{shorten(text)!r} is not a number of games, such as 7 or 1200.")
            if count := int(re.split("[.,]", text)[0]):
                self._add(names, ranks, line)
                yield count

    def games(self, kinds: Ints, seeds: Ints, path: object) -> tuple[list[str], Games]:
        """`kinds` says of each game where its seats and ranks were added."""
        if not len(kinds):
            raise InputError(f"{path} has no games below its header.")
        self._check_spellings(path)
        seats, ranks = (np.array(table, np.int32)[kinds] for table in (self.seats, self.ranks))
        return list(self.bots), Games(seats, ranks, seeds, len(self.bots))

    def _cells(self, row: list[str]) -> dict[str, str]:
        return {name: tidy(row[at]) for name, at in self.columns.items()}

    def _names(self, cell: dict[str, str]) -> list[str]:
        names = [cell[f"bot{seat + 1}"] for seat in range(self.players)]
        if sum(map(bool, names)) < 2:
            raise InputError(f"a game needs two bots, and bot_{names.index('') + 1} is empty.")
        return names

    def _add(self, names: list[str], ranks: list[int], line: int) -> int:
        self.seats.append([self._number(name, line) if name else -1 for name in names])
        self.ranks.append(ranks)
        return len(self.seats) - 1

    def _number(self, name: str, line: int) -> int:
        if name not in self.bots:
            if len(self.bots) == MOST_BOTS:
                raise InputError(f"more than {MOST_BOTS} bots cannot be rated together.")
            self.bots[name] = len(self.bots)
            self.first_lines.append(line)
        return self.bots[name]

    def _check_spellings(self, path: object) -> None:
        """Names that differ only in case, width or a full stop are refused, unless they met."""
        spelled: dict[str, str] = {}
        for name, bot in self.bots.items():
            earlier = spelled.setdefault(_loosely(name), name)
            other = self.bots[earlier]
            if other != bot and not any(bot in seats and other in seats for seats in self.seats):
                raise InputError(
                    f"{path}, row {self.first_lines[bot]}: is {shorten(name)!r} the same bot as "
                    f"{shorten(earlier)!r} in row {self.first_lines[other]}? "
                    "Spell them alike, or rename one."
                )


def _winner(names: list[str], winner: str) -> str | None:
    alike = {name for name in names if name and name.casefold() == winner.casefold()}
    if winner.lower() in DRAWS:
        if alike:
            raise InputError(f"{winner!r} is both a bot and a result. Rename it, or give ranks.")
        return None
    if winner in alike:
        return winner
    if len(alike) == 1:
        return alike.pop()
    players = shorten(", ".join(repr(name) for name in names if name))
    raise InputError(
        f"the winner {shorten(winner)!r} is none of {players}. "
        "Give a bot's name, or for a draw leave it empty or write draw."
    )


def _ranks(names: list[str], given: list[str], winner: str) -> list[int]:
    ranks = []
    for seat, (name, rank) in enumerate(zip(names, given, strict=True), 1):
        if name and not RANK.fullmatch(rank):
            raise InputError(f"rank_{seat} must be a whole number, not {shorten(rank)!r}.")
        if rank and not name and RANK.fullmatch(rank):
            raise InputError(f"rank_{seat} is given, but bot_{seat} is empty.")
        ranks.append(int(re.split("[.,]", rank)[0]) if name else 10**9)
    firsts = [name for name, rank in zip(names, ranks, strict=True) if rank == min(ranks)]
    if winner and winner not in firsts:
        named = _winner(names, winner)
        if named not in firsts and (named or len(firsts) == 1):
            raise InputError(
                f"the winner is {shorten(winner)!r}, but {shorten(firsts[0])!r} has the best rank."
            )
    return ranks
