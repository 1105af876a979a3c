"""Catching what bots print and log, to tag it with the bot, the game and the turn."""

import faulthandler
import io
import logging
import signal
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

from battleboardz.core.errors import escaped
from battleboardz.core.files import MEGABYTE
from battleboardz.core.seat import BOT_LOGS, Seat

MOST_LOGGED = MEGABYTE  # for each bot in a run
LONGEST_LINE = 10_000
TAG_SIZE = 80

LogSink = Callable[[int, Seat | None, str], None]
"""Takes a logging level, the seat that wrote something if that is known, and the text.

What a bot writes is at most a WARNING. CRITICAL is for what the user must be told at once.
"""

RunningSeat = Callable[[], Seat | None]
"""Gives the seat whose bot runs in this thread, or ran last."""


class Quota:
    """A quota counts what each bot has put in the log."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def is_spent(self, bot: str) -> bool:
        return self._used[bot] > MOST_LOGGED

    def spend(self, bot: str, text: str) -> None:
        self._used[bot] += len(text) + TAG_SIZE


class LineStream(io.TextIOBase):
    """This stands in for `sys.stdout` and `sys.stderr`, and hands whole lines to a sink."""

    encoding = "utf-8"

    def __init__(self, sink: LogSink, running_seat: RunningSeat) -> None:
        self._sink = sink
        self._running_seat = running_seat
        self._writer: Seat | None = None
        self._begun = ""
        self.buffer = ByteStream(self)

    def write(self, text: str) -> int:
        if (seat := self._running_seat()) is not self._writer:
            self.flush()
            self._writer = seat
        whole, newline, self._begun = (self._begun + text).rpartition("\n")
        if newline:
            self._sink(logging.INFO, seat, whole)
        if len(self._begun) > LONGEST_LINE:
            self.flush()
        return len(text)

    def flush(self) -> None:
        begun, self._begun = self._begun, ""
        if begun:
            self._sink(logging.INFO, self._writer, begun)

    def flush_all(self) -> None:
        """Flush, and stop a wrapper that a bot has put around `buffer` from holding lines back."""
        if sys.stdout is self and sys.stderr is self and not self._begun:
            return
        for stream in (sys.stdout, sys.stderr):
            if type(stream) is io.TextIOWrapper and stream.buffer is self.buffer:
                stream.reconfigure(write_through=True)
        self.flush()

    def detach(self) -> Any:
        return self.buffer

    def close(self) -> None:
        """A bot cannot close it for the others."""

    def reconfigure(self, **settings: object) -> None:
        """It takes any text as it is."""

    def fileno(self) -> int:
        return 2

    def writable(self) -> bool:
        return True


class ByteStream(io.RawIOBase):
    """This is `sys.stdout.buffer`. No wrapper that is thrown away can close it."""

    def __init__(self, lines: LineStream) -> None:
        self._lines = lines

    def write(self, data: Any) -> int:
        self._lines.write(bytes(data).decode(errors="replace"))
        return len(data)

    def close(self) -> None:
        """A bot cannot close it for the others."""

    def fileno(self) -> int:
        return 2

    def writable(self) -> bool:
        return True


class SinkHandler(logging.Handler):
    """This handler passes what bots log to a sink."""

    def __init__(self, sink: LogSink, running_seat: RunningSeat) -> None:
        super().__init__()
        self._sink = sink
        self._running_seat = running_seat

    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = self.format(record)
        except Exception as error:
            text = f"{record.msg!r} cannot be formatted: {error}"
        self._sink(min(record.levelno, logging.WARNING), self._running_seat(), text)


def capture(sink: LogSink, running_seat: RunningSeat) -> LineStream:
    """From now on, the sink gets all that this process prints or logs."""
    if sys.version_info >= (3, 14):
        faulthandler.enable(c_stack=False)  # its length would push out the bot's own lines
    else:
        faulthandler.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # it must not pass for a bot's exception
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, all_threads=False)
    sys.stdout = sys.stderr = lines = LineStream(sink, running_seat)
    logging.getLogger().addHandler(SinkHandler(sink, running_seat))
    logging.getLogger().setLevel(logging.INFO)
    logging.getLogger(BOT_LOGS).setLevel(logging.DEBUG)
    return lines


def loggable(text: str) -> str:
    """Bound the text's length, and make it safe to encode and to show in a terminal."""
    return escaped(text if len(text) <= LONGEST_LINE else text[:LONGEST_LINE] + "...")
