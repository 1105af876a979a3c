"""Writing a report's files, each whole or not at all."""

import contextlib
import csv
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from battleboardz.core.files import FORMULA_SIGNS

ROWS_AT_ONCE = 200
DOUBTFUL = ('"', "None", *(sign for sign in FORMULA_SIGNS if sign != "\n"))
"""Lines of CSV that hold none of these have no cell with a quote, a None or a formula's sign."""


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """Opens a text file for writing. The old file stays until the new one is complete."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _guarded(cell: Any) -> Any:
    """Returns the cell with an apostrophe in front, if a spreadsheet could run it."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_SIGNS) else cell


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Writes a CSV file in which no text can split its row, or run as a spreadsheet's formula.

    Cells are looked at one by one only among rows that may need it.
    """
    every_row = itertools.chain([columns], rows)
    with replacing(path) as file:
        # Before Python 3.13, csv quotes only the line breaks that are in its own terminator. So
        # it is given both, and each line's "\r\n" is then cut to "\n".
        lines = SimpleNamespace(write=lambda line: file.write(line[:-2] + "\n"))
        careful = csv.writer(lines, lineterminator="\r\n")
        while some := list(itertools.islice(every_row, ROWS_AT_ONCE)):
            if text := _plain_lines(some, len(columns)):
                file.write(text)
            else:
                careful.writerows(map(_guarded, row) for row in some)


def _plain_lines(rows: list[Sequence[Any]], width: int) -> str:
    """Returns the rows as lines if no cell needs quotes, a guard or a blank, and otherwise ""."""
    line = ",".join(["%s"] * width) + "\n"
    text = "".join([line % tuple(row) for row in rows])
    has_extra = text.count(",") + text.count("\n") > width * len(rows)
    return "" if has_extra or any(map(text.__contains__, DOUBTFUL)) else text
