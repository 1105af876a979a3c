# compiled
"""Reading the clock and telling the watchdog, which every decision does.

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
