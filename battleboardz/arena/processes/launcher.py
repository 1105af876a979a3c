"""Child processes, which can never block their parent and never outlive it."""

import atexit
import contextlib
import functools
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import IO, Literal

from battleboardz.arena.processes.pipes import open_pipes, start_thread
from battleboardz.arena.processes.spawning import SPARE, launch, python_command
from battleboardz.arena.processes.watchdog import POLL, Watchdog
from battleboardz.core.faults import own_stack
from battleboardz.wire.channel import LINK_CLOSED
from battleboardz.wire.reaper import end_process_tree

PIECE = 4096
MOST_OUTPUT = 16_000  # characters of a child's standard error that are kept
_reaper_lock = threading.Lock()


class ChildLostError(Exception):
    """The child has ended by itself, or has broken a limit and must be ended."""

    def __init__(self, kind: Literal["time", "memory", "crash"]) -> None:
        super().__init__(kind)
        self.kind = kind


@functools.cache
def _reaper(owner: int) -> "subprocess.Popen[bytes]":
    reaper = launch(python_command("wire.reaper"), output=subprocess.DEVNULL)
    atexit.register(reaper.communicate)
    return reaper


def _tell_reaper(line: str) -> None:
    with _reaper_lock, contextlib.suppress(OSError, ValueError):
        pipe = _reaper(os.getpid()).stdin
        assert pipe is not None
        os.write(pipe.fileno(), f"{line}\n".encode())


class Child:
    """A child is a watched process, which can keep its parent waiting for no longer than `POLL`.

    `take` removes the first whole message from what the child has written, or returns None. It is
    also told whether that is all that will come. `on_output` hears the child's standard error, in
    a thread of its own.
    """

    def __init__(
        self,
        command: list[str],
        take: Callable[[bytearray, bool], bytes | None],
        on_output: Callable[[str], None],
        folder: str | None = None,
    ) -> None:
        process, self.watchdog = self._start(command, folder)
        self._process = process
        _tell_reaper(f"+{process.pid}")
        assert process.stdin is not None
        assert process.stdout is not None
        self.pipes = open_pipes(process.stdin, process.stdout)
        self._take = take
        self.received = bytearray()
        """What has been read from it, and is not yet taken as a message."""
        self._has_all = False
        self._ending = threading.Lock()
        self._ended = False
        self._polled_at = self._memory_due = time.monotonic()
        self._heard = False
        self._stack: queue.SimpleQueue[str] | None = None
        self.last_output = ""
        """The end of its standard error, which is whole once `end` has returned."""
        self._drainer = start_thread(self._drain, process.stderr, on_output)

    def send(self, data: bytes) -> None:
        """Send it the data. What it has no room for yet goes while we wait in `receive`."""
        self.pipes.write(data)

    def receive(
        self,
        current_call: Callable[[], tuple[object, float | None]],
        memory: int | None,
        with_descendants: bool = True,
    ) -> bytes:
        """Wait for the next message, and meanwhile hold the child to its limits.

        `current_call` gives a value that changes with each call that the child works on, and that
        call's limit in seconds. This raises `ChildLostError`, or whatever `take` raised.
        """
        while True:
            if (message := self._next_message()) is not None:
                self._heard = True
            if time.monotonic() - self._polled_at >= POLL:
                self._polled_at, heard, self._heard = time.monotonic(), self._heard, False
                if self.watchdog.over_time(*current_call(), heard):
                    raise ChildLostError("time")
                if self._polled_at >= self._memory_due:
                    if self.watchdog.over_memory(memory, with_descendants):
                        raise ChildLostError("memory")
                    self._memory_due = self._polled_at + self.watchdog.safe_for(memory)
            if message is not None:
                return message

    def take_in(self, data: bytes) -> None:
        """Keep for `receive` what the caller has itself read from `pipes`."""
        self.received += data
        self._has_all = not data

    def stack(self) -> str:
        """Ask a Python child where it is stuck. It must be ended afterwards."""
        if sys.platform == "win32":
            return ""
        self._stack, pieces = queue.SimpleQueue(), list[str]()
        self.watchdog.send_signal(signal.SIGUSR1)
        with contextlib.suppress(queue.Empty):
            while len(pieces) < 200:
                pieces.append(self._stack.get(timeout=0.05 if pieces else 0.5))
        return own_stack("\n".join(pieces))

    def last_messages(self, signal_number: int) -> Iterator[bytes]:
        """Send the child a signal, and yield what it says in the next moment."""
        self._process.send_signal(signal_number)
        deadline = time.monotonic() + 0.3
        with contextlib.suppress(ChildLostError):
            while time.monotonic() < deadline:
                if (message := self._next_message()) is not None:
                    yield message

    def exit_status(self) -> int | None:
        """Return the status, negative for a signal, or None if it has only closed its output."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        return None if self._process.returncode == LINK_CLOSED else self._process.returncode

    def end(self) -> None:
        """Kill it, with all that it has started."""
        with self._ending:
            if not self._ended:
                self._ended = True
                end_process_tree(self._process.pid, self.watchdog.descendants)
                self._process.wait()
                _tell_reaper(f"-{self._process.pid}")
                self.pipes.close()
                self._drainer.join(0.2)

    def _start(
        self, command: list[str], folder: str | None
    ) -> tuple["subprocess.Popen[bytes]", Watchdog]:
        process = SPARE.take(command, folder) or launch(command, folder=folder)
        return process, Watchdog(process.pid)

    def _next_message(self) -> bytes | None:
        """Return a message, or None if one wait for output does not complete one."""
        received = self.received
        if received and (message := self._take(received, self._has_all)) is not None:
            return message
        if self._has_all:
            raise ChildLostError("crash")
        data = self.pipes.read(POLL)
        if data is None:
            if self._process.poll() is None:
                return None
            data = self.pipes.read(0.2) or b""  # a process that it started may hold the pipe open
        received += data
        self._has_all = not data
        return self._take(received, self._has_all)

    def _drain(self, stream: IO[bytes], on_output: Callable[[str], None]) -> None:
        """Pass on whole lines, slowly enough that a flood takes little of this process's time."""
        begun = b""
        with stream:
            while data := os.read(stream.fileno(), PIECE):
                whole, _, begun = (begun + data).rpartition(b"\n")
                if len(begun) > PIECE:
                    whole, begun = whole + begun, b""
                if whole:
                    self._pass_on(whole, on_output)
                time.sleep(0.0002)
        if begun:
            self._pass_on(begun, on_output)

    def _pass_on(self, lines: bytes, on_output: Callable[[str], None]) -> None:
        text = lines.decode(errors="replace")
        if self._stack is not None:
            self._stack.put(text)
        else:
            self.last_output = f"{self.last_output}{text}\n"[-MOST_OUTPUT:]
            on_output(text)


def ending(status: int | None) -> str:
    """Say in words how a process ended."""
    if status is None:
        return "closed its output"
    if status >= 0xC0000000:  # an exception of Windows
        return f"crashed ({status:#x})"
    if status >= 0:
        return f"exited with status {status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"crashed ({names.get(-status, -status)})"
