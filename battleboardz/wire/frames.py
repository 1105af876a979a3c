# compiled
"""How a child and its parent talk: MessagePack, each message behind its length."""

import errno
import os
import struct
import sys
import threading
from typing import Any, Final, NoReturn

from msgspec import msgpack

from battleboardz.core.build import Small
from battleboardz.wire.channel import LINK_CLOSED, LogLine
from battleboardz.wire.reaper import end_process_tree

HEAD: Final = 4  # bytes of length
CHUNK: Final = 1 << 16
SMALL_CHUNK: Final = 470  # Python has a much quicker allocator for objects of up to 512 bytes

# As constants, which compiled code need not look up at each call.
pack_length: Final[Any] = struct.Struct("<I").pack
encode: Final[Any] = msgpack.Encoder().encode
read: Final[Any] = os.read
write: Final[Any] = os.write
getpid: Final[Any] = os.getpid


def frame(message: object) -> bytes:
    """Encode a message for `take_frame`, or for a `ParentLink`."""
    body: bytes = encode(message)
    head: bytes = pack_length(len(body))
    return head + body


def take_frame(received: bytearray, is_all: bool, most: int = sys.maxsize) -> bytes | None:
    """Remove the first message, if it has all come. Raise `OverflowError` for one too long."""
    if len(received) < HEAD:
        return None
    length: int = _length(bytes(received[:HEAD]))
    if length > most:
        raise OverflowError
    end = HEAD + length
    if len(received) < end:
        return None
    body = bytes(received[HEAD:end])
    del received[:end]
    return body


def only_frame(data: bytes) -> bytes | None:
    """Return the message, if the data is one whole message and no more."""
    return data[HEAD:] if len(data) >= HEAD and _length(data) == len(data) - HEAD else None


def next_chunk(last: bytes) -> int:
    """Say how much to ask a pipe for, given what it gave last time."""
    return SMALL_CHUNK if len(last) < SMALL_CHUNK else CHUNK


def _length(head: bytes) -> Small:
    return head[0] | head[1] << 8 | head[2] << 16 | head[3] << 24


class ParentLink:
    """A child's connection to its parent. It moves off the standard streams, which bots may use."""

    def __init__(self, expected: Any) -> None:
        self._in, self._out = os.dup(0), os.dup(1)
        self._received = bytearray()
        self._chunk = CHUNK
        self._decode: Any = msgpack.Decoder(expected).decode
        lock: Any = threading.RLock()
        self._lock, self._unlock = lock.acquire, lock.release
        self._pid = os.getpid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def receive(self) -> Any:
        while (body := take_frame(self._received, False)) is None:
            data: bytes = read(self._in, self._chunk)
            self._chunk = next_chunk(data)
            if not data:
                self._die()
            if not self._received and (body := only_frame(data)) is not None:
                break
            self._received += data
        return self._decode(body)

    def send(self, message: object) -> None:
        if getpid() != self._pid:  # a bot has forked, and its child must not speak for it
            if isinstance(message, LogLine):
                os.write(2, f"{message.text}\n".encode())
                return
            os._exit(0)
        data = frame(message)
        self._lock()
        try:
            while data:
                written: int = write(self._out, data)
                data = data[written:]
        except OSError as error:
            if error.errno == errno.EBADF:
                os._exit(LINK_CLOSED)
            self._die()
        finally:
            self._unlock()

    def _die(self) -> NoReturn:
        """End this process and all that its bots have started, since the parent is gone."""
        try:
            end_process_tree(self._pid)
        finally:
            os._exit(0)
