"""The watchdog's decisions, on made-up readings, and its clock, on a real process."""

import os
import subprocess
import sys

import pytest

from battleboardz.arena.processes.watchdog import LARGEST_JUMP, POLL, CallClock, CpuTime, Watchdog


def stopped_at(share, asleep=False, heard=False, still_for=0.0, step=0.125):
    """When a call with a limit of 1 s is stopped, if it gets that share of a core."""
    clock, now = CallClock(still_for), 0.0
    while True:
        clock.add_reading(now, 7 + now * share, lambda: asleep, heard)
        if clock.is_over(1.0):
            return now
        now += step


@pytest.mark.parametrize(
    ("readings", "seconds"),
    [
        pytest.param({"share": 1}, 1.375, id="busy: the limit and its grace"),
        pytest.param({"share": 0.25}, 5.125, id="waiting for a core is free"),
        pytest.param({"share": 4}, 1.375, id="four threads are charged no more than wall time"),
        pytest.param({"share": 0, "asleep": True}, 1.375, id="sleep counts"),
        pytest.param({"share": 0}, 30.125, id="starved: the backstop"),
        pytest.param({"share": 0, "asleep": True, "heard": True}, 30.125, id="waiting for us"),
        pytest.param({"share": 0, "asleep": True, "still_for": 1}, 2.375, id="sleep is guessed"),
    ],
)
def test_when_a_call_is_stopped(readings, seconds):
    assert stopped_at(**readings) == seconds


def test_a_suspended_machine_costs_a_call_half_a_second():
    clock = CallClock(still_for=0.0)
    for now in (0, 3600):
        clock.add_reading(now, 7, lambda: True)
    assert clock.used == 0.5
    assert not clock.is_over(1.0)


@pytest.mark.parametrize(
    ("later", "certain", "doubtful"),
    [
        (CpuTime(1.004, 1), 0.004, 0),
        (CpuTime(1.001, 1.01), 0.001, 0.01),
        (CpuTime(1, 1.5), 0.5 - LARGEST_JUMP, LARGEST_JUMP),
        pytest.param(CpuTime(0.5, 1.5), 0, 0, id="a child that was counted has ended"),
        pytest.param(CpuTime(0.5, 1), 0, 0, id="an orphan has ended"),
    ],
)
def test_a_tick_of_a_coarse_clock_is_doubtful(later, certain, doubtful):
    assert later.since(CpuTime(1, 1)) == pytest.approx((certain, doubtful))


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's clocks")
def test_work_far_shorter_than_a_tick_is_measured():
    pipe = subprocess.PIPE
    with subprocess.Popen(["cat"], stdin=pipe, stdout=pipe, bufsize=0) as echo:
        watchdog, readings = Watchdog(echo.pid), set()
        for _ in range(20):
            echo.stdin.write(b"x\n")
            echo.stdout.readline()
            readings.add(watchdog.cpu_time().exact)
    assert len(readings) > 5


def test_memory_is_measured_again_before_the_quickest_growth_could_get_to_the_limit():
    watchdog = Watchdog(os.getpid())
    watchdog.memory = 48
    assert watchdog.safe_for(2048) == pytest.approx(0.2)  # 2 GB at 10 GB a second
    assert watchdog.safe_for(148) < POLL
    watchdog.descendants = [object()]  # several processes can grow faster than one
    assert watchdog.safe_for(2048) == 0
