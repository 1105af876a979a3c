"""The cells of a regular CSV text as arrays, several times faster than the csv module."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from battleboardz.stats.results import Ints

Hashes = NDArray[np.uint64]
PIECE = 1 << 20
NEWLINE, QUOTE = b'\n"'
MASKS = np.array([256**length - 1 for length in range(9)], np.uint64)
ODD = np.uint64(0x9E3779B97F4A7C15)
LONGEST_CELL = 1000
SLOT_BITS = 16


class Irregular(Exception):
    """Something that only reading row by row can settle."""


class Cells:
    """Some whole lines, each of `width` cells."""

    def __init__(self, lines: str, delimiter: str, width: int) -> None:
        self._data = data = f"\n{lines}\n".encode() + bytes(8)
        self._bytes = signs = np.frombuffer(data, np.uint8)
        self._words = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        is_newline = signs == NEWLINE
        cuts = np.flatnonzero(is_newline | (signs == ord(delimiter)))
        if '"' in lines:
            quotes = np.flatnonzero(signs == QUOTE)
            outside = signs[quotes + np.resize([-1, 1], len(quotes))]
            if len(quotes) % 2 or not np.isin(outside, [QUOTE, NEWLINE, ord(delimiter)]).all():
                raise Irregular
            cuts = cuts[np.searchsorted(quotes, cuts) % 2 == 0]
        self.rows = int(np.count_nonzero(is_newline)) - 1
        if len(cuts) != self.rows * width + 1 or not is_newline[cuts[::width]].all():
            raise Irregular
        self._before, self._after = (part.reshape(-1, width) for part in (cuts[:-1], cuts[1:]))

    def text(self, row: int, column: int) -> str:
        text = self._data[self._before[row, column] + 1 : self._after[row, column]].decode()
        return text[1:-1].replace('""', '"') if text.startswith('"') else text

    def hashes(self, column: int) -> Hashes:
        """Equal for cells that are written alike."""
        start = self._before[:, column] + 1
        left = self._after[:, column] - start
        if left.max() > LONGEST_CELL:
            raise Irregular
        total = np.zeros(self.rows, np.uint64)
        for offset in reversed(range(0, left.max(), 8)):  # so that longer cells change no others
            word = self._words[np.minimum(start + offset, len(self._words) - 1)]
            total = mixed(total, word & MASKS[np.clip(left - offset, 0, 8)])
        return total

    def are_numbers(self, column: int) -> bool:
        """Whether each begins and ends with a digit."""
        ends = self._bytes[[self._before[:, column] + 1, self._after[:, column] - 1],]
        return bool(((ends >= ord("0")) & (ends <= ord("9"))).all())


def pieces(text: str, start: int, delimiter: str, width: int) -> Iterator[Cells]:
    end = len(text)
    while end > start and text[end - 1] == "\n":
        end -= 1
    while start < end:
        cut = text.find("\n", start + PIECE, end)
        cut = end if cut < 0 else cut
        yield Cells(text[start:cut], delimiter, width)
        start = cut + 1


def mixed(total: Hashes, more: Hashes) -> Hashes:
    total = (total ^ more) * ODD
    return (total ^ total >> np.uint64(32)) * ODD


class Memo:
    """A number for each hash, worked out from the first row that has it."""

    def __init__(self) -> None:
        self._known: dict[int, int] = {}
        # The latest hash that had these leading bits, and its number.
        self._hashes = np.ones(1 << SLOT_BITS, np.uint64)
        self._numbers = np.zeros(1 << SLOT_BITS, np.int32)

    def numbers(self, hashes: Hashes, of_row: Callable[[int], int]) -> Ints:
        slots = (hashes >> np.uint64(64 - SLOT_BITS)).view(np.int64)
        numbers = self._numbers[slots]
        missed = np.flatnonzero(self._hashes[slots] != hashes)
        new, firsts, which = np.unique(hashes[missed], return_index=True, return_inverse=True)
        for one, row in zip(new.tolist(), missed[firsts].tolist(), strict=True):
            if one not in self._known:
                self._known[one] = of_row(row)
            self._hashes[slots[row]], self._numbers[slots[row]] = one, self._known[one]
        numbers[missed] = np.array([self._known[one] for one in new.tolist()], np.int32)[which]
        return numbers
