"""Every kind of source as the same thing: a header, and rows of text."""

import csv
import io
import itertools
import json
import os
import re
import struct
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iconcat
from typing import Any, NamedTuple

import numpy as np

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.files import MEGABYTE, read_text
from battleboardz.readers.cells import tidy
from battleboardz.stats.game_arrays import Ints

MOST_MB = 500
MOST_SEATS = 200
MOST_FIELDS = 5000
HEADER_WITHIN = 100
SAMPLE_ROWS = 500
BATCH_ROWS = 128
"""Rows are turned into columns this many at a time, which stay in the processor's cache."""

PGN_START = re.compile(r'^[ \t]*\[\w+\s+".*"\s*\]', re.MULTILINE)
PGN_TOKEN = re.compile(
    r'\[(\w+)\s+"((?:[^"\\\n]|\\.|"(?!\s*\]))*)"\s*\]'  # a tag
    r"|\{[^}\n]*(?:\n(?!\[Event )[^}\n]*)*"  # a comment, which ends with its game if it is open
    r"|;.*"
)
JSON_GAP = re.compile(r"(?:\s|(?:#|//|```).*)*+")
"""Blanks, comments and a Markdown fence may lie between JSON values."""
JSON_START = re.compile(JSON_GAP.pattern + r'(\[\s*)?\{\s*"')


class Column(NamedTuple):
    """A column as its distinct texts, so that each is interpreted only once."""

    texts: list[str]
    codes: Ints
    """This holds each row's index into `texts`."""


@dataclass
class Sheet:
    """A header and its rows."""

    label: str
    header: list[str]
    rows: Callable[[], Iterator[Sequence[str]]]
    """This starts again at the first row whenever it is called."""
    place: Callable[[int], str]
    """This turns a row's index into the words by which a user finds it, such as `row 7`."""
    has_semicolons: bool = False

    def error(self, row: int, message: str) -> InputError:
        return InputError(f"{self.label}, {self.place(row)}: {message}")

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows that are whole, tidied."""
        rows = itertools.islice(self.rows(), SAMPLE_ROWS)
        try:
            whole = [row for row in rows if len(row) >= len(self.header) and any(row)]
        except csv.Error:
            return []  # `columns` says where
        return [[*map(tidy, row)] for row in whole]

    def columns(self, wanted: Collection[int], needed: int) -> dict[int, Column]:
        """Reads the `wanted` columns. A row must reach the column `needed`, or be blank.

        Notes and repeated headers become blank rows, so that every row keeps its index.
        """
        codes = {at: defaultdict[str, int](itertools.count().__next__) for at in wanted}
        parts = {at: bytearray() for at in wanted}
        rows, width, done = self.rows(), len(self.header), 0
        try:
            while batch := list(itertools.islice(rows, BATCH_ROWS)):
                cells: list[str] = reduce(iconcat, batch, [])
                if (
                    set(map(len, batch)) != {width}
                    or "#" in "".join(cells[::width])
                    or self.header[needed] in cells[needed::width]
                ):
                    even = (self._evened(row, at, needed) for at, row in enumerate(batch, done))
                    cells = reduce(iconcat, even, [])
                pack = struct.Struct(f"{len(batch)}i").pack
                for at, part in parts.items():
                    part += pack(*map(codes[at].__getitem__, cells[at::width]))
                done += len(batch)
        except csv.Error as error:
            raise self.error(done + BATCH_ROWS, f"{error}. Check its quotation marks.") from None
        return {at: Column([*map(tidy, codes[at])], np.frombuffer(parts[at], "i")) for at in codes}

    def _evened(self, row: Sequence[str], index: int, needed: int) -> Sequence[str]:
        """Returns the row at the header's width, if nothing is lost or guessed that way."""
        width, words = len(self.header), "".join(row).strip()
        is_note = words.startswith(("#", "```")) and words == row[0].strip()
        is_header = self.header[needed] in row and [*map(tidy, row)] == [*map(tidy, self.header)]
        if not words or is_note or is_header:
            return [""] * width
        if (extra := "".join(row[width:]).strip()) or len(row) <= needed:
            advice = "Quote a name that holds the separator." if extra else "Fill in the rest."
            raise self.error(
                index, f"the header has {width} cells, and this row {len(row)}. {advice}"
            )
        return [*row, *[""] * width][:width]


def sheets_of_file(path: str | os.PathLike[str]) -> Iterator[Sheet]:
    """Yields the ways to see a file. In a CSV file, any of the first lines may be the header."""
    text, label = read_text(path, MOST_MB), str(path)
    start = text[:100_000]
    if not start.strip():
        raise InputError(f"{label} is empty.")
    if JSON_START.match(start):
        yield sheet_of_records(label, _json_records(text, label), unit="record")
    elif PGN_START.search(start):
        yield sheet_of_records(label, _pgn_games(text), unit="game")
    else:
        # The csv module has one limit for all its users, which is too low for a game's transcript.
        csv.field_size_limit(max(csv.field_size_limit(), 16 * MEGABYTE))
        data = text.encode()
        for line, words in enumerate(start.split("\n")[:HEADER_WITHIN], 1):
            for delimiter in ",;\t|":
                header = next(csv.reader([words], delimiter=delimiter, skipinitialspace=True), [])
                yield _csv_sheet(label, data, header, line=line, delimiter=delimiter)


def _csv_sheet(label: str, data: bytes, header: list[str], *, line: int, delimiter: str) -> Sheet:
    def rows() -> Any:
        lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="\n")
        for _ in range(line):
            lines.readline()
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)

    def place(index: int) -> str:
        """Finds the line that the row starts on, or that of a broken row before it."""
        reader, lines_before = rows(), 0
        try:
            for _ in itertools.islice(reader, index):
                lines_before = reader.line_num
        except csv.Error:
            pass
        return f"row {line + lines_before + 1}"

    return Sheet(label, header, rows, place, has_semicolons=delimiter == ";")


def sheet_of_records(label: str, records: Iterable[Any], unit: str = "row") -> Sheet:
    """Makes a sheet of dicts or named tuples. `{"players": [a, b]}` gives `players_1` and so on."""
    flat, keys = [], dict[str, str]()
    for number, record in enumerate(records, 1):
        fields = record._asdict() if hasattr(record, "_asdict") else record
        if not isinstance(fields, Mapping):
            shown = shorten(repr(record), 60)
            raise InputError(f"{label}, {unit} {number}: {shown} has no named columns.")
        flat.append(dict(_cells(fields, "")))
        keys |= flat[-1]
        if len(keys) > MOST_FIELDS:
            raise InputError(f"{label} has more than the limit of {MOST_FIELDS:,} columns.")
    if not flat:
        raise InputError(f"There are no games in {label}.")
    header = list(keys)
    return Sheet(
        label,
        header,
        rows=lambda: ([cells.get(key, "") for key in header] for cells in flat),
        place=lambda index: f"{unit} {index + 1}",
    )


def records_of_frame(frame: Any) -> Any:
    """Returns the rows of a DataFrame of pandas or Polars as dicts. A named index is a column."""
    if hasattr(frame, "to_dicts"):
        return frame.to_dicts()
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    if (twice := frame.columns[frame.columns.duplicated()]).size:
        raise InputError(f"The DataFrame has the column {twice[0]} twice.")
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _cells(value: Any, key: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, Mapping) and depth < 5:
        for name, inner in value.items():
            yield from _cells(inner, f"{key}.{name}" if key else str(name), depth + 1)
    elif isinstance(value, list | tuple | np.ndarray) and depth < 5:
        # One more than the limit is enough for the limit to be noticed.
        for number, inner in enumerate(value[: MOST_SEATS + 1], 1):
            yield from _cells(inner, f"{key}_{number}", depth + 1)
    elif isinstance(value, float | np.floating):
        yield key, "" if np.isnan(value) else str(value).removesuffix(".0")
    else:
        yield key, "" if value is None else str(value)


def _json_records(text: str, label: str) -> Iterator[Any]:
    """Yields the objects of JSON lines, or of a JSON array."""
    decoder, at = json.JSONDecoder(), 0
    while (gap := JSON_GAP.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, gap.end()) + 1
            raise InputError(f"{label} is not valid JSON from line {line}: {error}.") from None
        yield from value if isinstance(value, list) else [value]


def _pgn_games(text: str) -> Iterator[dict[str, str]]:
    """Yields each game's tags. A game ends at its moves, or where one of its tags comes again."""
    tags: dict[str, str] = {}
    end = 0
    for token in PGN_TOKEN.finditer(text):
        if (name := token[1]) is not None:
            has_moves = "White" in tags and "Black" in tags and text[end : token.start()].strip()
            if name in tags or has_moves:
                yield tags
                tags = {}
            tags[name], end = re.sub(r'\\(["\\])', r"\1", token[2]), token.end()
    yield tags
