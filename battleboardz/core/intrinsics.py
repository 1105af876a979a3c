# compiled
"""Reading the clock and writing to buffers, which every decision or step of learning does.

The build puts a quicker way in front of each, which makes no Python integer: see
engine_build/tuning.h.
"""

import time
from typing import Any, Final

from battleboardz.core.build import Small

perf_counter_ns: Final = time.perf_counter_ns


def wall_ns() -> Small:
    return perf_counter_ns()


def set_first(numbers: Any, value: Small) -> None:
    numbers[0] = value


# The rest write to the memoryview of a flat NumPy array: of `float32`, or for flags of `bool`.


def fill_floats(view: Any, start: Small, count: Small, above: Small, below: Small) -> None:
    """Set a run of numbers to a fraction."""
    view.obj[start : start + count] = int(above) / int(below)


def fill_flags(view: Any, start: Small, count: Small, value: bool) -> None:
    view.obj[start : start + count] = value


def mark_runs(view: Any, start: Small, count: Small, bits: Small, stride: Small) -> None:
    """For each bit that is set, set a run of flags that many strides from the start."""
    for bit in range(64):
        if bits >> bit & 1:
            fill_flags(view, start + stride * bit, count, True)


def put_matches(view: Any, start: Small, cells: Any, value: Small) -> None:
    """Write a `float32` for each cell of a bytearray: 1 where it holds the value, and else 0."""
    table = bytearray(256)
    table[value] = 1
    view.obj[start : start + len(cells)] = cells.translate(table)
