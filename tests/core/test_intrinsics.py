"""The compiled build's quick ways do just what the Python does."""

import time

import pytest

from battleboardz.core.intrinsics import set_first, wall_ns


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
