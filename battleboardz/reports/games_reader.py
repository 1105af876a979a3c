"""Reading results from a CSV file: our games.csv, or one that was typed or exported elsewhere."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.files import read_text
from battleboardz.reports.cells import Cells, Irregular, Memo, mixed, pieces
from battleboardz.reports.files import FORMULA_SIGNS
from battleboardz.stats.results import Games, Ints

MOST_MB = 500
MOST_BOTS = 2000
"""The fit's time grows with the cube of this."""
HEADER_WITHIN = 100
DRAWS = ("", "draw", "drawn", "tie")
NO_SEED = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null")
COLUMN = re.compile(r"(bot|rank)[1-9]\d?|winner|seed")
RANK = re.compile(r"\d{1,9}([.,]0*)?")


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]


def read_games(path: str | os.PathLike[str]) -> tuple[list[str], Games]:
    """The bots' names, in the order in which they first appear, and their games."""
    text = read_text(path, MOST_MB)
    header = _find_header(text, path)
    try:
        return _ColumnReader(header).read(text)
    except (Irregular, InputError):
        return _read_rows(text, header, path)


def _read_rows(text: str, header: _Header, path: object) -> tuple[list[str], Games]:
    reader = _RowReader(header)
    pick = itemgetter(*(at for name, at in header.columns.items() if name != "seed"))
    seed_at = header.columns.get("seed")
    # Most rows repeat an earlier one but for the seed, so each kind of row is read once.
    known: dict[object, int] = {}
    seed_numbers: dict[str, int] = {}
    kinds, seeds = [], []
    for line, row in _rows(text, header, path):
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
    if not kinds:
        raise InputError(f"{path} has no games below its header.")
    reader.check_spellings(path)
    seats, ranks = (np.array(table, np.int32)[kinds] for table in (reader.seats, reader.ranks))
    return list(reader.bots), Games(seats, ranks, np.array(seeds, np.int64), len(reader.bots))


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", re.sub("[\u200b\u2060\ufeff]", "", cell))
    text = " ".join(text.split())
    guarded = text.startswith("'") and text[1:].startswith(FORMULA_SIGNS)  # as in our games.csv
    return text[guarded:]


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip(".")


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _find_header(text: str, path: object) -> _Header:
    for line, words in enumerate(text[:100_000].split("\n")[:HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([words], delimiter=delimiter, skipinitialspace=True), [])
            names = [_column_name(cell) for cell in cells]
            if "bot1" in names and "bot2" in names:
                return _Header(line, delimiter, cells, _columns(names, f"{path}, row {line}"))
    first = shorten(text.lstrip().partition("\n")[0], 80)
    found = f"It begins {first!r}." if first else "It is empty."
    raise InputError(f"{path} needs a header row with the columns bot_1, bot_2, winner. {found}")


def _columns(names: list[str], where: str) -> dict[str, int]:
    columns = {name: at for at, name in enumerate(names) if COLUMN.fullmatch(name)}
    seats = range(1, max(int(name[3:]) for name in columns if name.startswith("bot")) + 1)
    needed = [f"bot_{seat}" for seat in seats]
    ranked = any(name.startswith("rank") for name in columns)
    needed += [f"rank_{seat}" for seat in seats] if ranked else ["winner"]
    for name in [*needed, "winner", "seed"]:
        count = names.count(name.replace("_", ""))
        if count > 1:
            raise InputError(f"{where}: the header has {name} twice.")
        if not count and name in needed:
            raise InputError(f"{where}: the header has no column {name}.")
    return columns


def _rows(text: str, header: _Header, path: object) -> Iterator[tuple[int, list[str]]]:
    """Each row of results and the line it starts on. Blanks, notes and headers are passed over."""
    lines = islice(io.StringIO(text), header.line, None)
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line, bot_at = header.line + 1, header.columns["bot1"]
    title = header.cells[bot_at]
    try:
        for row in rows:
            words = "".join(row).strip()
            note = words.startswith("#") and words == row[0].strip()
            again = title in row and list(map(_tidy, row)) == list(map(_tidy, header.cells))
            if words and not note and not again:
                yield line, row
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {line}: {error}. Check its quotation marks.") from None


class _RowReader:
    def __init__(self, header: _Header) -> None:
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
        cell = {name: _tidy(row[at]) for name, at in self.columns.items()}
        names = [cell[f"bot{seat + 1}"] for seat in range(self.players)]
        if sum(map(bool, names)) < 2:
            raise InputError(f"a game needs two bots, and bot_{names.index('') + 1} is empty.")
        given = [cell.get(f"rank{seat + 1}", "") for seat in range(self.players)]
        if any(given) or "winner" not in cell:
            ranks = _ranks(names, given, cell.get("winner", ""))
        else:
            winner = _winner(names, cell["winner"])
            ranks = [1 if winner in (None, name) else 2 for name in names]
            if winner and set(names) <= {winner, ""}:
                names[1:] = [""] * (self.players - 1)  # nothing says which of its seats won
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

    def check_spellings(self, path: object) -> None:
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


class _ColumnReader:
    """A short cut for files with nothing odd in them.

    What a row means then depends only on its ranks, its empty seats and its winner's seats. So
    one row of each such kind goes through the `_RowReader`.
    """

    def __init__(self, header: _Header) -> None:
        self._header = header
        self._rows = _RowReader(header)
        self._numbers = {"": -1}
        self._names, self._kinds = Memo(), Memo()

    def read(self, text: str) -> tuple[list[str], Games]:
        header, start = self._header, 0
        for _ in range(header.line):
            start = text.find("\n", start) + 1 or len(text)
        parts = [*map(self._read, pieces(text, start, header.delimiter, len(header.cells)))]
        if not parts:
            raise Irregular
        seats, kinds, seeds = map(np.concatenate, zip(*parts, strict=True))
        seats[np.array(self._rows.seats).take(kinds, axis=0) < 0] = -1
        names, seats = self._in_order(seats)
        ranks = np.array(self._rows.ranks, np.int32).take(kinds, axis=0)
        return names, Games(
            seats, ranks, seeds if len(seeds) else np.arange(len(seats)), len(names)
        )

    def _read(self, cells: Cells) -> tuple[Ints, Ints, Ints]:
        columns, players = self._header.columns, self._rows.players
        seats = [self._named(cells, columns[f"bot{seat + 1}"]) for seat in range(players)]
        winner = self._named(cells, columns["winner"]) if "winner" in columns else np.int32(-1)
        won = [seat == winner for seat in seats]
        kind = np.where(np.any(won, axis=0), 0, winner + 2).astype(np.uint64)
        for seat, has_won in zip(seats, won, strict=True):
            kind = mixed(kind, ((seat < 0) * 2 + has_won).astype(np.uint64) << np.uint64(32))
        for at in (at for name, at in columns.items() if name.startswith("rank")):
            kind = mixed(kind, cells.hashes(at))
        width = range(len(self._header.cells))
        kinds = self._kinds.numbers(
            kind, lambda row: self._rows.read([cells.text(row, at) for at in width], 0)
        )
        if "seed" in columns and not cells.are_numbers(columns["seed"]):
            raise Irregular
        seeds = cells.hashes(columns["seed"]) if "seed" in columns else np.zeros(0, np.uint64)
        return np.column_stack(seats), kinds, seeds.view(np.int64)

    def _named(self, cells: Cells, column: int) -> Ints:
        numbers = self._numbers
        found = self._names.numbers(
            cells.hashes(column),
            lambda row: numbers.setdefault(_tidy(cells.text(row, column)), len(numbers) - 1),
        )
        if len(numbers) > MOST_BOTS:
            raise Irregular
        return found

    def _in_order(self, seats: Ints) -> tuple[list[str], Ints]:
        """The bots' names, and the seats numbered by them."""
        words, unseen = list(self._numbers)[1:], seats.size
        firsts = np.full(len(words) + 1, unseen)
        np.minimum.at(firsts, seats.ravel(), np.arange(seats.size))
        order = [bot for bot in np.argsort(firsts[:-1]).tolist() if firsts[bot] < unseen]
        names = [words[bot] for bot in order]
        others = {word.lower() for word in set(words) - set(names)}
        if others - set(DRAWS) or len({*map(_loosely, names), *DRAWS}) < len(names) + len(DRAWS):
            raise Irregular
        numbers = np.full(len(words) + 1, -1, np.int32)
        numbers[order] = np.arange(len(order))
        return names, numbers[seats]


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
