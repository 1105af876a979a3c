"""How a child and its parent talk: MessagePack, each message behind its length."""

import errno
import os
import struct
import sys
import threading
from typing import IO, Any, NoReturn

from msgspec import Struct, msgpack

from battleboardz.arena.processes.reaper import end_process_tree

LENGTH = struct.Struct("<I")
LINK_CLOSED = 86  # the exit status of a child in which a bot has closed the pipes to the parent


class LogLine(Struct, tag=True):
    """This is one entry for the run's log."""

    level: int
    bot: str
    place: str
    text: str


def read_frame(stream: IO[bytes], most: int) -> bytes | None:
    """Read one message, or None at the stream's end. Raise `OverflowError` for one too long."""
    head = stream.read(LENGTH.size)
    if len(head) < LENGTH.size:
        return None
    (length,) = LENGTH.unpack(head)
    if length > most:
        raise OverflowError
    body = stream.read(length)
    return body if len(body) == length else None


def frame(message: object) -> bytes:
    """Encode a message for `read_frame`."""
    body = msgpack.encode(message)
    return LENGTH.pack(len(body)) + body


class ParentLink:
    """A child's connection to its parent. It moves off the standard streams, which bots may use."""

    def __init__(self, expected: Any) -> None:
        self._in = os.fdopen(os.dup(0), "rb")
        self._out = os.fdopen(os.dup(1), "wb")
        self._decode = msgpack.Decoder(expected).decode
        self._lock = threading.RLock()
        self._pid = os.getpid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def receive(self) -> Any:
        body = read_frame(self._in, sys.maxsize)
        if body is None:
            self._die()
        return self._decode(body)

    def send(self, message: object) -> None:
        if os.getpid() != self._pid:  # a bot has forked, and its child must not speak for it
            if isinstance(message, LogLine):
                os.write(2, f"{message.text}\n".encode())
                return
            os._exit(0)
        with self._lock:
            try:
                self._out.write(frame(message))
                self._out.flush()
            except OSError as error:
                if error.errno == errno.EBADF:
                    os._exit(LINK_CLOSED)
                self._die()

    def _die(self) -> NoReturn:
        """End this process and all that its bots have started, since the parent is gone."""
        try:
            end_process_tree(self._pid)
        finally:
            os._exit(0)
