"""The compiled build's quick ways do just what the Python does."""

import time

import numpy as np
import pytest

from battleboardz.core.intrinsics import set_first, wall_ns
from battleboardz.core.row import Row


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
    numbers, flags = np.full(47, 9, np.float32), np.zeros(200, bool)
    row = Row(numbers)
    row.start = 1
    row.fill(0, 5, 1, 3)
    row.fill(2, 2, 0)
    row.put_matches(6, bytearray([255, 2] * 18), 255)
    row.put(43, 2, 3)
    row.put(44, 0, 0)
    third, two_thirds = np.float32([1 / 3, 2 / 3])
    assert numbers.tolist() == [9, third, third, 0, 0, third, 9, *[1, 0] * 18, 9, two_thirds, 0, 9]
    row = Row(flags)
    row.mark(0, 3)
    row.unmark(1)
    row.mark_each(198, 2, -(2**63) + 0b101, -3)
    assert np.flatnonzero(flags).tolist() == [1, 2, 9, 10, 192, 193, 198, 199]


@pytest.mark.parametrize(("first", "stride"), [(0, 1), (9, 1), (10, -1), (19, -1)])
def test_flags_side_by_side_are_marked_up_to_either_end(first, stride):
    flags, places = np.zeros(22, bool), [0, 3, 7, 8, 10]
    flags[1 + first + stride] = True
    Row(flags[1:-1]).mark_each(first, 1, sum(1 << place for place in places), stride)
    assert set(np.flatnonzero(flags)) == {1 + first + stride * place for place in [1, *places]}


@pytest.mark.parametrize(
    ("kind", "write"),
    [
        (np.float32, lambda row: row.put(4, 1)),
        (np.float32, lambda row: row.fill(3, 2, 1)),
        (np.float32, lambda row: row.put_matches(1, bytearray(4), 0)),
        (bool, lambda row: row.mark(4)),
        (bool, lambda row: row.mark(-1)),
        (bool, lambda row: row.unmark(5)),
        (bool, lambda row: row.mark_each(0, 2, 0b10, 3)),
        (bool, lambda row: row.mark_each(0, 1, 0b10, -1)),
    ],
)
def test_a_run_never_passes_the_end_of_its_array(kind, write):
    array = np.zeros(12, kind)
    with pytest.raises(IndexError):
        write(Row(array[4:8]))
    assert not array.any()


def test_a_row_refuses_an_array_that_cannot_be_written():
    with pytest.raises(ValueError, match="writable"):
        Row(np.frombuffer(bytes(8), bool))
