"""The parent's ends of a child's input and output, on which the parent never waits for long."""

import contextlib
import os
import queue
import select
import threading
import time
from collections.abc import Callable
from typing import IO, Any, Protocol

CHUNK = 1 << 16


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


class PolledPipes:
    """These are read and written by the calling thread, so a round trip wakes no other.

    What does not fit into the child's input at once is written during `read`.
    """

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes]) -> None:
        self.unsent = 0
        self._streams = to_child, from_child
        self._to_child, self._from_child = to_child.fileno(), from_child.fileno()
        os.set_blocking(self._to_child, False)
        self._backlog = bytearray()
        self._poll = select.poll()
        self._poll.register(self._from_child, select.POLLIN)
        self._in_use = threading.Lock()  # a closed descriptor's number may go to another file
        self._is_open = True

    def write(self, data: bytes) -> None:
        with self._in_use:
            if not self._is_open:
                return
            written = 0 if self.unsent else self._write_some(data)
            if written < len(data):
                self._backlog += memoryview(data)[written:]
                self.unsent = len(self._backlog)
                self._poll.register(self._to_child, select.POLLOUT)

    def read(self, timeout: float) -> bytes | None:
        with self._in_use:
            if not self._is_open:
                return b""
            data = None
            for descriptor, _ in self._poll.poll(timeout * 1000):
                if descriptor == self._from_child:
                    data = os.read(descriptor, CHUNK)
                else:
                    del self._backlog[: self._write_some(self._backlog)]
                    self.unsent = len(self._backlog)
                    if not self.unsent:
                        self._poll.unregister(descriptor)
            return data

    def close(self) -> None:
        self._is_open = False
        with self._in_use:
            for stream in self._streams:
                with contextlib.suppress(OSError):
                    stream.close()

    def _write_some(self, data: bytes | bytearray) -> int:
        """Write what fits, and return how many bytes are done with."""
        try:
            return os.write(self._to_child, data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)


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
