"""An SQLite file that one process writes, and that no reader can hold up.

Between runs it is one file in SQLite's rollback mode, which can be read anywhere. In that mode an
open cursor blocks every commit, so after its first a writer uses a write-ahead log until it closes.
That cannot be done on a network drive, or under a cursor that is open already. A writer that is
blocked then goes on in a copy, which stands for the file until it can be copied back.

A copy or a log may outlast its run, and the file may be replaced meanwhile. Neither is then applied
to it: a copy's name says which contents it continues, and a finished file is never in log mode.
"""

import contextlib
import glob
import itertools
import sqlite3
import zlib
from collections.abc import Callable
from pathlib import Path

from battleboardz.arena.processes.machine import is_on_network
from battleboardz.core.errors import InputError

READER_PATIENCE = 60.0  # seconds to wait for a lock
WRITER_PATIENCE = 1.0
_being_written: set[Path] = set()  # by this process


class Database:
    """Holds the connection. With no path the database is temporary, and gone once it is closed."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._writing: Path | None = None
        self._may_log = self._has_log = False
        self._copy: Path | None = None
        """The copy that stands for the file, if one does."""
        self._uncommitted: list[tuple[str, tuple[object, ...]]] | None = None
        """The writes since the last commit, for as long as a reader could block the next."""
        try:
            if path is not None and _has_stray_log(path):
                _set_aside(_log_of(path), path)
        except OSError as error:
            raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from None
        if path is not None and path.exists() and (copies := _copies_beside(path)):
            with contextlib.closing(_connect(path)) as file:
                own = _copy_of(path, file)
            self._copy = own if own in copies else None
        self._connection = _connect(self._copy or path)

    def begin_writing(self, warn: Callable[[str], None]) -> None:
        """Prepare for writes. The file stays exactly as it is until the first commit."""
        self._writing = self._path
        if self._path is None:
            return
        _being_written.add(self._path.resolve())
        self._set_stray_copies_aside(self._path, warn)
        if self._copy is None:
            self._set_patience(WRITER_PATIENCE)
            self.read("PRAGMA cache_spill = OFF")  # so that only a commit can meet a reader
            self._uncommitted, self._may_log = [], not is_on_network(self._path)

    def read(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(query, values)

    def write(self, query: str, *values: object) -> int:
        """Run one change, and return the id of the last row that was inserted."""
        if self._uncommitted is not None:
            self._uncommitted.append((query, values))
        return self._connection.execute(query, values).lastrowid or 0

    def begin(self) -> None:
        """Start a transaction unless one is open, so that many reads share one lock."""
        if not self._connection.in_transaction:
            self._connection.execute("BEGIN")

    def stay_unlogged(self) -> None:
        """Start no log for the last few commits, since that and ending it take ten syncs."""
        self._may_log = False

    def commit(self) -> None:
        try:
            self._connection.commit()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or self._uncommitted is None:
                raise
            self._move_to_copy()
        if self._uncommitted:
            self._uncommitted.clear()
            if self._may_log:
                self._start_log()
        if self._has_log:  # keep the file itself up to date, in case this process is killed
            self.read("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def close(self, warn: Callable[[str], None] = lambda text: None) -> None:
        """Drop what is not committed. A writer leaves one file, or else warns that it cannot."""
        path, self._writing = self._writing, None
        if path is None:
            self._connection.close()
            return
        try:
            with contextlib.closing(self._connection), contextlib.suppress(sqlite3.Error):
                self._join_files(path)
            self._set_stray_copies_aside(path, warn)
        finally:  # even after Ctrl-C
            _being_written.discard(path.resolve())
            for beside in filter(_has_content, (*_copies_beside(path), _log_of(path))):
                warn(
                    f"Another program is reading {path}, so the newest games are in "
                    f"{beside.name} beside it. Keep the two together: the next run joins them."
                )

    def _set_stray_copies_aside(self, path: Path, warn: Callable[[str], None]) -> None:
        for stray in [copy for copy in _copies_beside(path) if copy != self._copy]:
            warn(
                f"{path} has been replaced since a run went on in a copy of it. That copy, with "
                f"the run's games, is now {_set_aside(stray, path).name}. To use it, put it in "
                f"another folder as {path.name}."
            )

    def _start_log(self) -> None:
        """Switch to a write-ahead log. If a reader prevents it, the next commit tries again."""
        with contextlib.suppress(sqlite3.OperationalError):
            self._has_log = self.read("PRAGMA journal_mode = WAL").fetchone() == ("wal",)
        if self._has_log:
            self._uncommitted = None
            self._set_patience(READER_PATIENCE)
            self.read("PRAGMA synchronous = NORMAL")  # each commit's checkpoint syncs it
            self.read("PRAGMA user_version").fetchall()  # a read opens the log, for checkpoints

    def _join_files(self, path: Path) -> None:
        self._connection.rollback()
        self._set_patience(WRITER_PATIENCE)
        if self._copy is not None:
            self._copy_back(path, self._copy)
        elif self.read("PRAGMA journal_mode").fetchone() == ("wal",):
            self.read("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            self.read("PRAGMA journal_mode = DELETE").fetchall()

    def _set_patience(self, seconds: float) -> None:
        self.read(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    def _move_to_copy(self) -> None:
        assert self._path is not None
        self._connection.rollback()
        copy = _copy_of(self._path, self._connection)
        draft = self._path.with_name(f"{self._path.name}-next.part")
        draft.unlink(missing_ok=True)
        with contextlib.closing(_connect(draft)) as target:
            self._connection.backup(target)
            for query, values in self._uncommitted or ():
                target.execute(query, values)
            target.commit()
        draft.replace(copy)
        self._connection.close()
        self._connection, self._copy, self._uncommitted = _connect(copy), copy, None

    def _copy_back(self, path: Path, copy: Path) -> None:
        with contextlib.closing(_connect(path)) as target:
            # A backup would wait for ever, so the lock is taken first, and kept.
            target.executescript(
                f"PRAGMA busy_timeout = {round(WRITER_PATIENCE * 1000)};"
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"
            )
            is_unchanged = _copy_of(path, target) == copy
            if is_unchanged:
                self._connection.backup(target)
        self._connection.close()
        self._copy = None
        if is_unchanged:
            with contextlib.suppress(OSError):
                copy.unlink()


def _connect(path: Path | None, query: str = "") -> sqlite3.Connection:
    name = f"{path.resolve().as_uri()}?{query}" if path and query else path or ""
    connection = sqlite3.connect(
        name, timeout=READER_PATIENCE, check_same_thread=False, uri=bool(query)
    )
    try:
        # On macOS a plain fsync leaves the data in the drive's cache.
        connection.executescript("PRAGMA fullfsync = ON; PRAGMA cache_size = -32768;")
    except sqlite3.Error as error:
        connection.close()
        # A file that was left in log mode cannot be opened as usual in a read-only folder.
        is_read_only = error.sqlite_errorname in ("SQLITE_CANTOPEN", "SQLITE_READONLY_DIRECTORY")
        if path is None or query or not is_read_only or _has_content(_log_of(path)):
            raise
        return _connect(path, "immutable=1")
    return connection


def _copy_of(path: Path, file: sqlite3.Connection) -> Path:
    """Name the copy that would continue the file, after the last row of each of its tables."""
    tables = file.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    last_rows = [
        file.execute(f'SELECT * FROM "{table}" ORDER BY rowid DESC LIMIT 1').fetchall()
        for (table,) in tables
    ]
    return path.with_name(f"{path.name}-next-{zlib.crc32(ascii(last_rows).encode()):08x}")


def _copies_beside(path: Path) -> list[Path]:
    return [*filter(_has_content, path.parent.glob(f"{glob.escape(path.name)}-next-????????"))]


def _has_stray_log(path: Path) -> bool:
    """Whether a log lies beside a file in rollback mode, which SQLite would ruin with it."""
    # On POSIX, closing a file drops all of this process's locks on it.
    if not _has_content(_log_of(path)) or path.resolve() in _being_written or not path.is_file():
        return False
    with path.open("rb") as file:
        is_in_rollback_mode = file.read(20)[18:] == b"\1\1"
    return is_in_rollback_mode and _has_content(_log_of(path))  # a run may have ended meanwhile


def _set_aside(stray: Path, path: Path) -> Path:
    """Give a stray copy or log a name under which nothing uses it."""
    ending = "-wal" if stray == _log_of(path) else ""
    names = (path.with_name(f"set-aside-{n}{path.suffix}{ending}") for n in itertools.count(1))
    unused = (name for name in names if not any(path.parent.glob(f"{name.stem}.*")))
    return stray.rename(next(unused))


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _has_content(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except OSError:
        return False
