"""A child cannot block its parent, whether its pipes are polled or, as on Windows, have threads."""

import os
import sys
import threading

import pytest

from battleboardz.arena.processes import launcher, pipes
from battleboardz.arena.processes.launcher import Child, ChildLostError
from battleboardz.arena.proxies.program import take_line
from battleboardz.wire.frames import frame, take_frame

LARGE = 500_000  # far more than a pipe holds


@pytest.fixture(params=[pipes.open_pipes, pipes.ThreadedPipes], ids=["quickest", "threaded"])
def start(request, monkeypatch):
    monkeypatch.setattr(launcher, "open_pipes", request.param)
    children = []

    def start(code):
        command = [sys.executable, "-S", "-u", "-c", f"import os, sys, time\n{code}"]
        children.append(Child(command, take_line, print))
        return children[-1]

    yield start
    for child in children:
        child.end()


def receive(child, limit=20):
    return child.receive(lambda: (1, limit), None).rstrip()


def test_large_messages_cross_without_a_deadlock(start):
    child = start(f"print('y' * {LARGE})\nfor line in sys.stdin: print(len(line))")
    child.send(b"x" * LARGE + b"\n")
    child.send(b"short\n")
    assert [receive(child) for _ in range(3)] == [b"y" * LARGE, b"500001", b"6"]


def test_a_child_that_never_reads_runs_out_of_time(start):
    child = start("time.sleep(60)")
    child.send(b"x" * LARGE)
    with pytest.raises(ChildLostError, match="time"):
        receive(child, limit=0.01)
    assert child.pipes.unsent > 0


def test_a_child_that_has_closed_its_input_is_still_heard_to_its_last_unfinished_line(start):
    child = start("os.close(0); print('closed'); print('last', end='')")
    assert receive(child) == b"closed"
    child.send(b"x" * LARGE)
    assert receive(child) == b"last"
    with pytest.raises(ChildLostError, match="crash"):
        receive(child)


def test_a_line_without_end_is_refused(start):
    with pytest.raises(OverflowError):
        receive(start("while True: print('x' * 9999, end='')"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_child_s_death_is_seen_though_its_own_child_holds_the_pipe(start):
    with pytest.raises(ChildLostError, match="crash"):
        receive(start("os.fork() or time.sleep(60)"))


def test_another_thread_may_end_a_child_that_is_waited_for(start):
    child = start("time.sleep(60)")
    threading.Timer(0.05, child.end).start()
    with pytest.raises(ChildLostError, match="crash"):
        receive(child)
    child.send(b"too late\n")


def test_frames_are_taken_whole_however_their_bytes_come():
    received, taken = bytearray(), []
    for byte in frame("ab") + frame(7):
        received.append(byte)
        taken.append(take_frame(received, is_all=False))
    assert [message for message in taken if message] == [b"\xa2ab", b"\x07"]
    with pytest.raises(OverflowError):
        take_frame(bytearray(frame("abc")[:4]), is_all=False, most=3)
