"""How a child and its parent talk: MessagePack, each message behind its length."""

import errno
import os
import struct
import sys
import threading
from typing import Any, NoReturn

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


def take_frame(received: bytearray, is_all: bool, most: int = sys.maxsize) -> bytes | None:
    """Remove the first message, if it has all come. Raise `OverflowError` for one too long."""
    if len(received) < LENGTH.size:
        return None
    (length,) = LENGTH.unpack_from(received)
    if length > most:
        raise OverflowError
    end = LENGTH.size + length
    if len(received) < end:
        return None
    body = bytes(received[LENGTH.size : end])
    del received[:end]
    return body


def frame(message: object) -> bytes:
    """Encode a message for `take_frame`, or for a `ParentLink`."""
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
        head = self._in.read(LENGTH.size)
        if len(head) < LENGTH.size:
            self._die()
        (length,) = LENGTH.unpack(head)
        body = self._in.read(length)
        if len(body) < length:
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
