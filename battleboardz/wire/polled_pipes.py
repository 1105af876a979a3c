# compiled
"""The `Pipes` of a system that can poll them, which is any but Windows."""

import contextlib
import os
import select
import time
from typing import IO, Any, Final

from battleboardz.wire.frames import CHUNK, next_chunk

# As constants, which compiled code need not look up at each call.
read: Final[Any] = os.read
write: Final[Any] = os.write
# The compiler is not to look into these, since on Windows they lack what is used here.
OS: Final[Any] = os
SELECT: Final[Any] = select


class PolledPipes:
    """These are read and written by the calling thread, so a round trip wakes no other.

    What does not fit into the child's input at once is written during `read`.
    """

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes]) -> None:
        self.unsent = 0
        self._streams = to_child, from_child
        self._to_child, self._from_child = to_child.fileno(), from_child.fileno()
        OS.set_blocking(self._to_child, False)
        self._backlog = bytearray()
        self._chunk = CHUNK
        self._poll = SELECT.poll()
        self._wait = self._poll.poll
        self._poll.register(self._from_child, SELECT.POLLIN)
        # A closed descriptor's number may go to another file. So each thread sets its own flag
        # before it looks at the other's, which is much quicker than a lock.
        self._is_open, self._is_in_use = True, False

    def write(self, data: bytes) -> None:
        try:
            self._is_in_use = True
            if not self._is_open:
                return
            written = 0 if self.unsent else self._write_some(data)
            if written < len(data):
                self._backlog += memoryview(data)[written:]
                self.unsent = len(self._backlog)
                self._poll.register(self._to_child, SELECT.POLLOUT)
        finally:
            self._is_in_use = False

    def read(self, timeout: float) -> bytes | None:
        try:
            self._is_in_use = True
            if not self._is_open:
                return b""
            data: bytes | None = None
            ready: list[tuple[int, int]] = self._wait(int(timeout * 1000))
            for descriptor, _ in ready:
                if descriptor == self._from_child:
                    data = read(descriptor, self._chunk)
                    self._chunk = next_chunk(data)
                else:
                    del self._backlog[: self._write_some(self._backlog)]
                    self.unsent = len(self._backlog)
                    if not self.unsent:
                        self._poll.unregister(descriptor)
            return data
        finally:
            self._is_in_use = False

    def close(self) -> None:
        self._is_open = False
        while self._is_in_use:
            time.sleep(0.001)
        for stream in self._streams:
            with contextlib.suppress(OSError):
                stream.close()

    def _write_some(self, data: Any) -> int:
        """Write what fits, and return how many bytes are done with."""
        try:
            written: int = write(self._to_child, data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)
        return written
