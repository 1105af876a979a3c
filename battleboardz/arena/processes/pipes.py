"""The parent's ends of a child's input and output, on which the parent never waits for long."""

import contextlib
import os
import queue
import select
import threading
import time
from collections.abc import Callable
from typing import IO, Any, Protocol

from battleboardz.wire.frames import CHUNK
from battleboardz.wire.polled_pipes import PolledPipes


class Pipes(Protocol):
    """These carry bytes to and from one child. One thread uses them, and any may close them."""

    @property
    def unsent(self) -> int:
        """The bytes that wait for the child to make room by reading."""

    def write(self, data: bytes) -> None:
        """Send the data without waiting. It is dropped if the child has closed its input."""

    def read(self, timeout: float) -> bytes | None:
        """Return the next bytes of output, b"" at its end, or None if none have come."""

    def close(self) -> None:
        """Close both pipes. The child must have been ended."""


def open_pipes(to_child: IO[bytes], from_child: IO[bytes]) -> Pipes:
    """Return the quickest kind of pipes that this system has."""
    kind = PolledPipes if hasattr(select, "poll") else ThreadedPipes
    return kind(to_child, from_child)


class ThreadedPipes:
    """These have a thread each, for Windows, where a pipe cannot be polled."""

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes]) -> None:
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._given = self._written = 0
        self._is_open = True
        self._threads = start_thread(self._read, from_child), start_thread(self._write, to_child)

    @property
    def unsent(self) -> int:
        return self._given - self._written

    def write(self, data: bytes) -> None:
        self._given += len(data)
        self._outbox.put(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self._inbox.get(timeout=timeout) if self._is_open else b""
        except queue.Empty:
            return None

    def close(self) -> None:
        self._is_open = False
        self._outbox.put(None)
        deadline = time.monotonic() + 0.2  # each thread closes its pipe as it ends
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while self._is_open and (data := os.read(stream.fileno(), CHUNK)):
                self._deliver(data)
        self._deliver(b"")

    def _deliver(self, data: bytes) -> None:
        while self._is_open:
            with contextlib.suppress(queue.Full):
                return self._inbox.put(data, timeout=0.1)
        return None

    def _write(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while (data := self._outbox.get()) is not None:
                with contextlib.suppress(OSError):
                    stream.write(data)
                    stream.flush()
                self._written += len(data)


def start_thread(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
