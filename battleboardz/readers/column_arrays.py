"""The columns that a layout names, as arrays, with errors and warnings that name their row."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from battleboardz.core.errors import InputError, shorten
from battleboardz.readers import cells
from battleboardz.readers.header_matching import Layout
from battleboardz.readers.sheets import Column, Sheet
from battleboardz.stats.game_arrays import Bools, Floats

UNPLACED = 1e300
"""This rank is shared by all who did not finish. Only an empty seat's, infinity, is worse."""
OPTIONAL = ("seed", "total", "fault", "reason")


class Columns:
    """A sheet's columns by their keys, without the rows that are blank in all of them."""

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self.sheet, self.layout = sheet, layout
        self.remarks: list[str] = []
        """These say how the cells were understood."""
        self.warnings: list[str] = []
        vital = {key: at for key, at in layout.columns.items() if key not in OPTIONAL}
        read = sheet.columns(set(layout.columns.values()), needed=max(vital.values()))
        self._columns = {key: read[at] for key, at in layout.columns.items()}
        self._rows = np.flatnonzero(self.stack(vital, bool).any(axis=0))
        if not len(self._rows):
            raise InputError(f"{sheet.label} has no games below its header.")
        for key, (texts, codes) in self._columns.items():
            self._columns[key] = Column(texts, codes[self._rows])

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, key: str) -> bool:
        return key in self._columns

    def __getitem__(self, key: str) -> Column:
        return self._columns[key]

    def by_seat(self, kind: str) -> list[str]:
        """Returns the keys that have a column for each seat, such as `rank_1` and `rank_2`."""
        return [key for key in self._columns if key.startswith(f"{kind}_")]

    def header(self, key: str) -> str:
        return shorten(self.sheet.header[self.layout.columns[key]], 60)

    def text(self, key: str, row: int) -> str:
        return shorten(self[key].texts[self[key].codes[row]])

    def map(self, key: str, meaning: Callable[[str], Any]) -> Any:
        """Returns an array of what each row's cell means."""
        return np.array([*map(meaning, self[key].texts)])[self[key].codes]

    def stack(self, keys: Iterable[str], meaning: Callable[[str], Any]) -> Any:
        """Returns a matrix of what the cells mean, with a row for each key."""
        return np.array([self.map(key, meaning) for key in keys])

    def refuse(self, rows: Bools, explain: Callable[[int], str]) -> None:
        """Raises `InputError` for the first of these rows, if there is one."""
        if rows.any():
            row = int(rows.argmax())
            raise self.sheet.error(int(self._rows[row]), explain(row))

    def refuse_cell(self, rows: Bools, key: str, fault: str) -> None:
        self.refuse(rows, lambda row: f"{self.text(key, row)!r} in {self.header(key)} {fault}")

    def warn(self, rows: Bools, what: str, advice: str = "") -> None:
        """Adds a warning that counts these rows and points to the first, if there is one."""
        if count := np.count_nonzero(rows):
            place = self.sheet.place(int(self._rows[rows.argmax()]))
            some = f"{count:,} rows, from {place} on, are" if count > 1 else f"{place} is"
            self.warnings.append(f"{self.sheet.label}: {some} {what}. {advice}".strip())

    def numbers(self, keys: list[str]) -> Floats:
        """Returns a matrix of the cells' numbers, and NaN for those that hold none."""
        texts = [text for key in keys for text in self[key].texts]
        thousands = cells.thousands_signs(texts, self.sheet.has_semicolons)
        values: Floats = self.stack(keys, lambda text: cells.number(text, thousands))
        return values

    def counts(self, key: str) -> Floats:
        """Returns numbers of games. A blank is 0, and true is 1."""
        words = self.map(key, lambda text: cells.COUNT_WORDS.get(text.lower(), np.nan))
        counts: Floats = np.where(np.isnan(words), self.numbers([key])[0], words)
        has_semicolons = self.sheet.has_semicolons
        is_unclear = self.map(key, lambda text: cells.is_one_or_thousand(text, has_semicolons))
        self.refuse_cell(is_unclear, key, "may have decimals or thousands. Write digits alone.")
        is_count = (counts >= 0) & (counts == np.floor(counts))
        self.refuse_cell(~is_count, key, "is not a number of games, such as 7 or 1200.")
        return counts

    def ranks(self, keys: list[str], seated: Bools) -> Floats:
        """Returns ranks, from places or from scores, and NaN for the cells that are blank."""
        ranks, are_scores = self.numbers(keys), keys[0].startswith("score")
        in_words = self.stack(keys, cells.points if are_scores else cells.ordinal)
        ranks = np.where(np.isnan(ranks), in_words, ranks) * (-1 if are_scores else 1)
        if are_scores:
            self.remarks.append("the highest score wins")
        is_unplaced = self.stack(keys, lambda text: bool(cells.UNPLACED.fullmatch(text))) & seated
        if is_unplaced.any():
            texts = {text for key in keys for text in self[key].texts}
            words = sorted(filter(cells.UNPLACED.fullmatch, texts))
            self.remarks.append(f"last place goes to {' and '.join(words)}")
        ranks = np.where(is_unplaced, UNPLACED, ranks)
        is_odd = np.isnan(ranks) & ~self.stack(keys, cells.is_missing) & seated
        for key, rows in zip(keys, is_odd, strict=True):
            self.refuse_cell(rows, key, "is not a number.")
        return ranks
