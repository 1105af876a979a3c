"""The header and the rows of a CSV file of results, however it was typed or saved."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.files import FORMULA_SIGNS

HEADER_WITHIN = 100
SECOND_SIDES = ("bot2", "away", "black")
DRAW_COLUMNS = ("draw", "drawn", "ties", "tie", "tied")
COLUMN = re.compile(r"(bot|rank)[1-9]\d?|winner|seed")


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]


def tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", re.sub("[\u200b\u2060\ufeff]", "", cell))
    text = " ".join(text.split())
    guarded = text.startswith("'") and text[1:].startswith(FORMULA_SIGNS)  # as in our games.csv
    return text[guarded:]


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def find_header(text: str, path: object) -> Header:
    for line, words in enumerate(text[:100_000].split("\n")[:HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([words], delimiter=delimiter, skipinitialspace=True), [])
            names = [_column_name(cell) for cell in cells]
            if totals := _columns_of_totals(names, f"{path}, row {line}"):
                return Header(line, delimiter, cells, totals)
            if "bot1" in names and "bot2" in names:
                return Header(line, delimiter, cells, _columns(names, f"{path}, row {line}"))
    first = shorten(text.lstrip().partition("\n")[0], 80)
    found = f"It begins {first!r}." if first else "It is empty."
    raise InputError(
        f"{path} needs a header row with the columns bot_1, bot_2, winner; or, for totals, "
        f"bot_1, bot_2, bot_1_wins, bot_2_wins. {found}"
    )


def _columns_of_totals(names: list[str], where: str) -> dict[str, int]:
    """Two sides of any name, each with its wins, as in home, away, home_wins, away_wins."""
    sides = [name for name in names if name and f"{name}wins" in names]
    if len(sides) != 2 or "winner" in names or "rank1" in names:
        return {}
    sides.sort(key=lambda side: side in SECOND_SIDES)
    found = {f"bot{seat}": side for seat, side in enumerate(sides, 1)}
    found |= {f"wins{seat}": f"{side}wins" for seat, side in enumerate(sides, 1)}
    names = ["draws" if name in DRAW_COLUMNS else name for name in names]
    if "draws" in names:
        found["draws"] = "draws"
    for name in found.values():
        if names.count(name) > 1:
            raise InputError(f"{where}: the header has {name} twice.")
    return {key: names.index(name) for key, name in found.items()}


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


def rows_below(text: str, header: Header, path: object) -> Iterator[tuple[int, list[str]]]:
    """Each row of results and the line it starts on. Blanks, notes and headers are passed over."""
    lines = islice(io.StringIO(text), header.line, None)
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line, bot_at = header.line + 1, header.columns["bot1"]
    title = header.cells[bot_at]
    try:
        for row in rows:
            words = "".join(row).strip()
            note = words.startswith("#") and words == row[0].strip()
            again = title in row and list(map(tidy, row)) == list(map(tidy, header.cells))
            if words and not note and not again:
                yield line, row
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {line}: {error}. Check its quotation marks.") from None
