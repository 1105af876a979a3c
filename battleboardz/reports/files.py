"""Writing a report's files, each whole or not at all."""

import contextlib
import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from battleboardz.core.files import FORMULA_SIGNS

ROWS_AT_ONCE = 200
DOUBTFUL = ('"', *(sign for sign in FORMULA_SIGNS if sign != "\n"))
"""Lines of CSV that hold none of these have no cell with a sign or a line break."""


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

    Cells are looked at one by one only from the first rows that may need it.
    """
    every_row = itertools.chain([columns], rows)
    with replacing(path) as file:
        is_plain = True
        while is_plain and (some := list(itertools.islice(every_row, ROWS_AT_ONCE))):
            csv.writer(text := io.StringIO(), lineterminator="\n").writerows(some)
            if is_plain := not any(map(text.getvalue().__contains__, DOUBTFUL)):
                file.write(text.getvalue())
            else:
                every_row = itertools.chain(some, every_row)
        # Before Python 3.13, csv quotes only the line breaks that are in its own terminator. So
        # it is given both, and each line's "\r\n" is then cut to "\n".
        lines = SimpleNamespace(write=lambda line: file.write(line[:-2] + "\n"))
        csv.writer(lines, lineterminator="\r\n").writerows(map(_guarded, row) for row in every_row)
