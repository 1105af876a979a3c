"""run.log: what bots logged, printed and raised."""

import contextlib
import logging
import threading
from pathlib import Path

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


def _threaded(file: LogFile) -> logging.Handler:
    """Make a handler whose thread writes to the file, so that no game waits for the disk."""
    import multiprocessing

    from multiprocessing_logging import MultiProcessingHandler

    start_method = multiprocessing.get_start_method(allow_none=True)
    handler = MultiProcessingHandler("run.log", file)
    # Making its queue has fixed the start method, which is the caller's to choose.
    multiprocessing.set_start_method(start_method, force=True)
    # The handler asks for the queue's size as it closes, which macOS cannot give.
    handler.queue.qsize = lambda: 0 if file.finished else 1
    threaded: logging.Handler = handler
    return threaded


class RunLog:
    """A run's log. Lines wait in memory until `open`, which writes them.

    A thread writes the later ones. Most runs have none, so it starts only with the first.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._quota = Quota()
        self._lock = threading.Lock()
        self._early: list[logging.LogRecord] = []
        self._file: LogFile | None = None
        self._handler: logging.Handler | None = None

    def open(self, path: Path) -> None:
        with self._lock:
            self._file = LogFile(path, self._progress)
            for record in self._early:
                self._file.handle(record)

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
            self._handle(logging.LogRecord(tag, level, "", 0, text, None, None))

    def close(self) -> None:
        with self._lock:
            file, handler, self._file, self._handler = self._file, self._handler, None, None
        with contextlib.suppress(OSError):
            if handler is not None:
                handler.handle(logging.makeLogRecord({"msg": LAST}))
                handler.close()
            elif file is not None:
                file.close()

    def _handle(self, record: logging.LogRecord) -> None:
        if self._file is None:
            self._early.append(record)
            return
        with contextlib.suppress(OSError):  # the run may have used up its open files by now
            self._handler = self._handler or _threaded(self._file)
        (self._handler or self._file).handle(record)
