# compiled
"""Writing an observation or a mask straight into a NumPy array."""

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small


@mypyc_attr(acyclic=True)
class Row:
    """A row is the part of a contiguous NumPy array that begins at `start`, for writing into.

    An observation's array holds `float32`, and a mask's holds `bool`. Compiled code has its own
    version of each method but `put_all`, which makes no Python number: see engine_build/rows.h.
    """

    def __init__(self, array: Any) -> None:
        view = memoryview(array.ravel())
        if view.readonly:
            raise ValueError("a row's array must be writable")
        self._view: Final[Any] = view
        self.start: Small = 0

    def put(self, index: Small, above: Small, below: Small = 1) -> None:
        """Write the fraction `above / below`. With nothing below, that is what is above."""
        self._view[self.start + index] = int(above) / int(below or 1)

    def fill(self, index: Small, count: Small, above: Small, below: Small = 1) -> None:
        self._set(index, count, int(above) / int(below or 1))

    def put_matches(self, index: Small, cells: bytearray, value: Small) -> None:
        """Write 1 for each cell that holds the value, and 0 for each other."""
        table = bytearray(256)
        table[value] = 1
        self._set(index, len(cells), cells.translate(table))

    def put_all(self, values: Any) -> None:
        """Write the values of a NumPy array."""
        self._set(0, values.size, values.ravel())

    def mark(self, index: Small, count: Small = 1) -> None:
        self._set(index, count, True)

    def mark_each(self, index: Small, count: Small, bits: Small, stride: Small) -> None:
        """For each bit that is set, mark a run that many strides from the index."""
        for bit in range(64):
            if bits >> bit & 1:
                self._set(index + stride * bit, count, True)

    def unmark(self, count: Small) -> None:
        self._set(0, count, False)

    def _set(self, index: Small, count: Small, values: object) -> None:
        first = self.start + index
        if first < 0 or first + count > len(self._view):
            raise IndexError("that is outside the row's array")
        self._view.obj[first : first + count] = values
