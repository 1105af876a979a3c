"""What the processes say to each other: MessagePack, each message behind its length."""

import os
import struct
import sys
import threading
from typing import IO, Any, NoReturn

from msgspec import Struct, msgpack

from battleboardz.arena.bots.entrants import Entrant, Origin
from battleboardz.arena.workers.reaper import end_family
from battleboardz.core.faults import Kind
from battleboardz.core.record import Remark
from battleboardz.core.summary import Summary

LENGTH = struct.Struct("<I")
GAME = -1  # stands for the game among the indexes of entrants


class Limits(Struct, frozen=True):
    move_time: float | None
    setup_time: float | None
    memory: int | None


class Terms(Struct, frozen=True, tag=True):
    """What all the games of a run share. It is the first thing that a worker is sent."""

    game: Origin
    game_id: str
    options: dict[str, Any]
    limits: Limits
    strict: bool = False
    isolate: bool = False


class Verdict(Struct, frozen=True):
    """A seat's call that ended an earlier try at a game. This time it forfeits instead."""

    seat: int
    calls: int
    finishing: bool
    kind: Kind
    cause: str


class Job(Struct, array_like=True, gc=False):
    ticket: int
    seed: int
    seats: tuple[int, ...]
    """Indexes into the run's entrants."""
    keep: bool = False
    isolate: bool = False
    verdicts: tuple[Verdict, ...] = ()
    probe: tuple[int, bool] | None = None
    """For `bbz check`: the seat to take notes on, and whether to profile it."""
    losses: int = 0
    """How many workers were lost in it with no bot to blame."""


class Batch(Struct, tag=True):
    jobs: list[Job]
    entrants: dict[int, Entrant]
    """Those that this worker has not met yet."""


class Look(Struct, tag=True):
    origin: Origin


class Detail(Struct, array_like=True):
    """What is kept of some games only."""

    actions: list[str]
    remarks: list[Remark]


class Done(Struct, array_like=True, gc=False):
    ticket: int
    summary: Summary
    detail: bytes | None
    """A `Detail`, compressed."""
    metrics: bytes | None
    """A list of (seat, turn, key, value)."""
    notes: bytes | None = None
    """A probe's `Notes`."""


class Results(Struct, tag=True):
    games: list[Done]
    files: dict[int, dict[str, str]]
    """For each entrant and the `GAME`, the files that it has newly read."""
    last: bool
    """The worker waits for a new batch. It leaves jobs undone when a batch takes too long."""


class Line(Struct, tag=True):
    """For the log."""

    level: int
    bot: str
    place: str
    text: str


class Failure(Struct, tag=True):
    """Something other than a bot raised: the rules of the game, most likely."""

    text: str


def read_frame(stream: IO[bytes], most: int) -> bytes | None:
    """One message; None at the end of the stream. Raises `OverflowError` for one too long."""
    head = stream.read(LENGTH.size)
    if len(head) < LENGTH.size:
        return None
    (length,) = LENGTH.unpack(head)
    if length > most:
        raise OverflowError
    body = stream.read(length)
    return body if len(body) == length else None


def frame(message: object) -> bytes:
    body = msgpack.encode(message)
    return LENGTH.pack(len(body)) + body


class Uplink:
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
            if isinstance(message, Line):
                os.write(2, f"{message.text}\n".encode())
                return
            os._exit(0)
        with self._lock:
            try:
                self._out.write(frame(message))
                self._out.flush()
            except OSError:
                self._die()

    def _die(self) -> NoReturn:
        """The parent is gone. No thread or process of a bot's may live on."""
        try:
            end_family(self._pid)
        finally:
            os._exit(0)
