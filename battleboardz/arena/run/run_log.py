"""run.log: what bots logged, printed and raised."""

import contextlib
import logging
import multiprocessing
import threading
from pathlib import Path

from multiprocessing_logging import MultiProcessingHandler

from battleboardz.arena.processes.output_capture import MOST_LOGGED, Quota
from battleboardz.arena.run.progress import Progress
from battleboardz.core.errors import escaped
from battleboardz.core.files import MEGABYTE
from battleboardz.wire.channel import LogLine

LAST = "the last record"


class LogFile(logging.FileHandler):
    """The file itself, which knows when it has been handed the last record."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path, encoding="utf-8", errors="replace")
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s [%(name)s] %(message)s"))
        self.finished = False
        self._progress = progress

    def emit(self, record: logging.LogRecord) -> None:
        if record.name is None and record.msg == LAST:
            self.finished = True
            raise EOFError  # the handler's thread then ends, and does not wait out its next poll
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        self._progress.warn(f"Cannot write {self.baseFilename}. Is the disk full?")


class RunLog:
    """A run's log. Lines wait in memory until `open`, and a thread writes them from then on."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._quota = Quota()
        self._lock = threading.Lock()
        self._early: list[logging.LogRecord] = []
        self._handler: MultiProcessingHandler | None = None

    def open(self, path: Path) -> None:
        file = LogFile(path, self._progress)
        start_method = multiprocessing.get_start_method(allow_none=True)
        self._handler = MultiProcessingHandler("run.log", file)
        # Making its queue has fixed the start method, which is the caller's to choose.
        multiprocessing.set_start_method(start_method, force=True)
        # The handler asks for the queue's size as it closes, which macOS cannot give.
        self._handler.queue.qsize = lambda: 0 if file.finished else 1
        for record in self._early:
            self._handler.handle(record)

    def write(self, line: LogLine) -> None:
        """Log a line. An ERROR is a forfeit, with a quota of its own; a CRITICAL also warns."""
        level, text = line.level, line.text
        if level == logging.CRITICAL:
            first_line = text.partition("\n")[0]
            self._progress.warn(f"{line.bot}, in {line.place}: {first_line}", (line.bot, level))
            level = logging.WARNING
        account = f"{line.bot} faults" if line.level >= logging.ERROR else line.bot
        with self._lock:
            if self._quota.is_spent(account):
                return
            self._quota.spend(account, text)
            if self._quota.is_spent(account):
                text += (
                    f"\n(No more is kept: the cap is {MOST_LOGGED // MEGABYTE} MB for each bot.)"
                )
            tag = escaped(", ".join(filter(None, (line.bot, line.place))))
            text = escaped(text).replace("\n", "\n    ")  # so that none passes for another entry
            record = logging.LogRecord(tag, level, "", 0, text, None, None)
            if self._handler is None:
                self._early.append(record)
            else:
                self._handler.handle(record)

    def close(self) -> None:
        with self._lock:
            handler, self._handler = self._handler, None
        if handler is not None:
            handler.handle(logging.makeLogRecord({"msg": LAST}))
            with contextlib.suppress(OSError):
                handler.close()
