"""The compiled build's quick ways do just what the Python does."""

import time

import numpy as np
import pytest

from battleboardz.core.intrinsics import (
    fill_flags,
    fill_floats,
    mark_runs,
    put_matches,
    set_first,
    wall_ns,
)


def test_the_clock_is_pythons_performance_counter():
    readings = [time.perf_counter_ns(), wall_ns(), time.perf_counter_ns()]
    assert readings == sorted(readings)


@pytest.mark.parametrize("form", ["q", "i", "d"])
def test_only_the_first_number_is_set(form):
    numbers = memoryview(bytearray(32)).cast(form)
    set_first(numbers[1:], -70_000)
    assert numbers.tolist()[:3] == [0, -70_000, 0]


def test_memory_that_cannot_be_written_is_refused():
    numbers = memoryview(bytearray(8)).cast("q")
    with pytest.raises(TypeError):
        set_first(numbers.toreadonly(), 1)
    with pytest.raises(IndexError):
        set_first(numbers[:0], 1)
    numbers.release()
    with pytest.raises(ValueError, match="released"):
        set_first(numbers, 1)


def test_runs_are_written_and_nothing_beside_them():
    numbers, flags = np.full(45, 9, np.float32), np.zeros(200, bool)
    fill_floats(memoryview(numbers), 1, 5, 1, 3)
    fill_floats(memoryview(numbers), 3, 2, 0, 1)
    put_matches(memoryview(numbers), 7, bytearray([255, 2] * 18), 255)
    third = np.float32(1 / 3)
    assert numbers.tolist() == [9, third, third, 0, 0, third, 9, *[1, 0] * 18, 9, 9]
    fill_flags(memoryview(flags), 0, 3, True)
    fill_flags(memoryview(flags), 1, 1, False)
    mark_runs(memoryview(flags), 198, 2, -(2**63) + 0b101, -3)
    assert np.flatnonzero(flags).tolist() == [0, 2, 9, 10, 192, 193, 198, 199]


def test_a_run_never_passes_the_end_of_its_array():
    numbers, flags = np.zeros(8, np.float32), np.zeros(8, bool)
    fill_floats(memoryview(numbers[:4]), 3, 2, 1, 1)
    fill_flags(memoryview(flags[:4]), 4, 1, True)
    mark_runs(memoryview(flags[:4]), 0, 2, 0b110, 3)
    assert np.flatnonzero(numbers).tolist() == np.flatnonzero(flags).tolist() == [3]
