"""The file of `--names`, which gives each submission the name to show."""

import csv
import io
import unicodedata
from collections.abc import Sequence

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.files import read_text

HEADER_WITHIN = 20


class NamesFile:
    """The rows of a CSV file with the columns `folder` and `name`, and which have been used."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._names: dict[str, str] = {}
        self._used: set[str] = set()
        for line, folder, name in _rows(path):
            if not folder or not name:
                raise InputError(f"{path}, row {line}: give both a folder and a name.")
            if self._names.setdefault(folder, name) != name:
                raise InputError(f"{path}, row {line}: {folder} has another name further up.")
        if not self._names:
            raise InputError(f"{path} has no rows below its header.")

    def name_of(self, aliases: Sequence[str]) -> str | None:
        """The name for a submission. Letter case matters only between folders that it parts."""
        for same in (str, str.casefold):
            wanted = {same(_tidy(alias)) for alias in aliases}
            if folders := [folder for folder in self._names if same(folder) in wanted]:
                self._used.update(folders)
                if len({self._names[folder] for folder in folders}) > 1:
                    raise InputError(f"{self.path} names one submission twice: {folders}.")
                return self._names[folders[0]]
        return None

    def unused(self) -> list[str]:
        return [folder for folder in self._names if folder not in self._used]


def _rows(path: str) -> list[tuple[int, str, str]]:
    """Each row's number, folder and name. The header may lie below a title."""
    lines = read_text(path).split("\n")
    for skipped, line in enumerate(lines[:HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            header = [cell.casefold() for _, row in _read(path, [line], delimiter) for cell in row]
            if header.count("folder") == header.count("name") == 1:
                return _below(path, header, _read(path, lines, delimiter, skipped))
    raise InputError(
        f"{path} needs a header with the columns folder and name, each once. "
        f"It begins: {shorten(lines[0], 60)}"
    )


def _below(
    path: str, header: list[str], rows: list[tuple[int, list[str]]]
) -> list[tuple[int, str, str]]:
    found, width = [], max(place for place, cell in enumerate(header, 1) if cell)
    for line, row in rows:
        is_note = row and row[0].startswith(("#", "```")) and not any(row[1:])
        if not any(row) or is_note or [cell.casefold() for cell in row] == header:
            continue
        if any(row[max(width, len(header)) :]):
            raise InputError(
                f"{path}, row {line} has more cells than the header. "
                "Put quotes round a name that holds the separator."
            )
        cells = dict(zip(header, row, strict=False))
        found.append((line, cells.get("folder", "").rstrip("/\\"), cells.get("name", "")))
    return found


def _read(
    path: str, lines: list[str], delimiter: str, skipped: int = 0
) -> list[tuple[int, list[str]]]:
    text = io.StringIO("\n".join(lines[skipped:]))
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=bool(skipped))
    try:
        return [(skipped + reader.line_num, [*map(_tidy, row)]) for row in reader]
    except csv.Error as error:
        row = skipped + reader.line_num
        raise InputError(f"{path}, row {row}: {error}. Check its quotation marks.") from None


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
