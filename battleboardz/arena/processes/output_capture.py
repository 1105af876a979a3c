"""Catching what bots print and log, to tag it with the bot, the game and the turn."""

import faulthandler
import io
import logging
import signal
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

from battleboardz.core.files import MEGABYTE
from battleboardz.core.seat import BOT_LOGS, CURRENT_GAME

MOST_LOGGED = MEGABYTE  # for each bot in a run
LONGEST_LINE = 10_000
TAG_SIZE = 80

LogSink = Callable[[int, str, str], None]
"""Takes a logging level, the name of a bot, and what it said."""


def speaker() -> str:
    """The bot that runs in this thread, or ran last."""
    context = CURRENT_GAME.get()
    return context.active.name if context is not None and context.active is not None else ""


class Quota:
    """Counts what each bot has put in the log."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def is_spent(self, bot: str) -> bool:
        return self._used[bot] > MOST_LOGGED

    def spend(self, bot: str, text: str) -> None:
        self._used[bot] += len(text) + TAG_SIZE


class Lines(io.TextIOBase):
    """A text stream that hands over whole lines."""

    encoding = "utf-8"

    def __init__(self, hear: LogSink) -> None:
        self._hear = hear
        self._begun = self._speaker = ""

    @property
    def buffer(self) -> Any:
        return sys.__stderr__ and sys.__stderr__.buffer

    def write(self, text: str) -> int:
        if (name := speaker()) != self._speaker:
            self.flush()
            self._speaker = name
        whole, newline, self._begun = (self._begun + text).rpartition("\n")
        if newline:
            self._hear(logging.INFO, name, whole)
        if len(self._begun) > LONGEST_LINE:
            self.flush()
        return len(text)

    def flush(self) -> None:
        begun, self._begun = self._begun, ""
        if begun:
            self._hear(logging.INFO, self._speaker, begun)

    def close(self) -> None:
        """A bot cannot close it for the others."""

    def reconfigure(self, **settings: object) -> None:
        """It takes any text as it is."""

    def fileno(self) -> int:
        return 2

    def writable(self) -> bool:
        return True


class Handler(logging.Handler):
    def __init__(self, hear: LogSink) -> None:
        super().__init__()
        self._hear = hear

    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = self.format(record)
        except Exception as error:
            text = f"{record.msg!r} cannot be formatted: {error}"
        self._hear(record.levelno, speaker(), text)


def capture(hear: LogSink) -> Lines:
    """From now on, `hear` gets all that this process prints or logs."""
    if sys.version_info >= (3, 14):
        faulthandler.enable(c_stack=False)  # its length would push out the bot's own lines
    else:
        faulthandler.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # it must not pass for a bot's exception
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, all_threads=False)
    sys.stdout = sys.stderr = lines = Lines(hear)
    logging.getLogger().addHandler(Handler(hear))
    logging.getLogger().setLevel(logging.INFO)
    logging.getLogger(BOT_LOGS).setLevel(logging.DEBUG)
    return lines


def printable(text: str) -> str:
    """Of bounded length, and with no lone surrogate, which nothing could encode."""
    cut = text if len(text) <= LONGEST_LINE else text[:LONGEST_LINE] + "..."
    return cut.encode(errors="replace").decode()
