"""Hearing what bots ask of the disk, and keeping a bot from a git revision among its own files.

Python raises an audit event whenever a file is opened, but none for `stat` and its relatives. Those
functions are replaced by stand-ins that take note of the question and then call the real one.
"""

import glob
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FrameType
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from battleboardz.arena.loading.import_scope import ImportScope, is_installed, is_users_code
from battleboardz.arena.loading.observation_recorder import THREAD, unheard
from battleboardz.arena.loading.observations import CONTENTS, DATABASE, KIND, NAMES, PROCESS
from battleboardz.arena.loading.os_patches import StandIn, WatchedListing, WatchedStat, put_in_place

PROCESS_EVENTS = ("subprocess.Popen", "os.system", "os.fork", "_winapi.CreateProcess")
READ_EVENTS = ("ctypes.dlopen", "_winapi.CopyFile2")
WRITE_EVENTS = ("os.mkdir", "os.rename", "tempfile.mkdtemp")
DISK_EVENTS = frozenset(["open", "sqlite3.connect", *PROCESS_EVENTS, *READ_EVENTS, *WRITE_EVENTS])
# These modules look at the bot's folder for their own ends, such as the lines of a traceback.
BYSTANDERS = ("linecache", "importlib", "importlib_metadata", "pkg_resources", "tempfile")
PATH_TESTS = ("exists", "lexists", "isfile", "isdir", "islink", "isjunction")


class OutsideRevision(Exception):
    """A bot from a git revision is about to read one of today's files."""


class Access(NamedTuple):
    """One use of a path by a bot or a game."""

    scope: ImportScope
    path: str
    """The whole path that it should reach."""
    is_redirected: bool
    """Whether the path that it gave leads somewhere else."""

    def note(self, question: str) -> None:
        self.scope.note(question, self.path)

    def argument(self, given: Any) -> Any:
        """What the real function is given in place of the path."""
        if not self.is_redirected:
            return given
        return os.fsencode(self.path) if isinstance(given, bytes) else self.path


class DiskHooks:
    """The hooks of one process. `asker` gives the scope of whoever is running, if anyone is."""

    def __init__(self, asker: Callable[[], ImportScope | None]) -> None:
        self.in_place: ImportScope | None = None
        """The scope whose path and working directory are in place, even while the rules run."""
        self._asker = asker
        self._redirects = False

    def install(self) -> None:
        """Put the stand-ins in place. It cannot be undone."""
        tests: list[Any] = [getattr(os.path, name, None) for name in PATH_TESTS]
        # Where these tests are written in C, as on Windows, they do not call `os.stat`.
        asking_kind: list[Any] = [
            os.access,
            os.readlink,
            *(t for t in tests if type(t) is BuiltinFunctionType),
        ]
        stats = [os.stat, os.lstat, *([os.statx] if hasattr(os, "statx") else [])]
        stand_ins = [StandIn(real, self._ask_kind) for real in asking_kind]
        stand_ins += [StandIn(real, self._stat) for real in stats]
        stand_ins += [StandIn(os.listdir, self._list), StandIn(os.scandir, self._scan)]
        stand_ins.append(StandIn(glob.iglob, _glob))
        if hasattr(os, "fwalk"):
            stand_ins.append(StandIn(os.fwalk, self._walk))
        if sys.platform == "win32":
            stand_ins.append(StandIn(os.path.realpath, self._resolve))
        put_in_place(stand_ins)
        Path.glob = _path_glob(Path.glob, "")  # type: ignore[method-assign,assignment]
        Path.rglob = _path_glob(Path.rglob, "**/")  # type: ignore[method-assign,assignment]
        cached_code = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            """Compile a user's module from its source, since a `.pyc` can hide an edit."""
            access = self._access(loader.path)
            if access is None:
                return cached_code(loader, name)
            return loader.source_to_code(loader.get_data(access.path), access.path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]

    def redirect_whole_paths(self) -> None:
        """Also stand in for the functions that open or change files, for an old bot's sake."""
        if not self._redirects:
            import sqlite3

            self._redirects = True
            others = (io.open, io.open_code, os.open, os.chdir, os.mkdir, os.remove, os.unlink)
            stand_ins = [StandIn(real, self._redirect) for real in (*others, os.rmdir)]
            stand_ins += [StandIn(real, self._redirect_both) for real in (os.rename, os.replace)]
            put_in_place([*stand_ins, StandIn(sqlite3.connect, self._redirect_database)])

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Take note of one of the `DISK_EVENTS`."""
        if event == "open":
            self._hear_open(arguments[0], arguments[2])
        elif event == "sqlite3.connect":
            self._hear_read(_database_file(arguments[0]), DATABASE)
        elif event in PROCESS_EVENTS:
            self._hear_process(event, arguments)
        elif event in READ_EVENTS:
            self._hear_read(arguments[0], CONTENTS)
        elif access := self._access(arguments[0]):
            observer = access.scope.observer
            if event == "tempfile.mkdtemp":
                observer.note_scratch_folder(access.path)
            elif event == "os.mkdir":
                observer.note_write(access.path, replaces=False)
            elif target := self._access(arguments[1]):
                observer.note_write(target.path, replaces=observer.has_written(access.path))

    def _hear_open(self, path: Any, flags: int) -> None:
        replaces = bool(flags & (os.O_TRUNC | os.O_EXCL))
        if not replaces and not flags & os.O_WRONLY:
            self._hear_read(path, CONTENTS)
        elif access := self._access(path):
            access.scope.observer.note_write(access.path, replaces)

    def _hear_read(self, path: Any, question: str) -> None:
        if access := self._access(path):
            if access.is_redirected and access.scope.revision:
                raise OutsideRevision(
                    f"{os.fsdecode(path)} is today's file, and this bot is from a git revision. "
                    "Reach it by a path that starts from __file__ or the working directory."
                )
            access.note(question)

    def _hear_process(self, event: str, arguments: tuple[Any, ...]) -> None:
        """What a process reads goes unheard, so the files on its command line stand for it."""
        words: list[Any] = []
        folder = ""
        if event == "subprocess.Popen":
            words = [arguments[1]] if isinstance(arguments[1], str | bytes) else arguments[1]
            folder = os.fsdecode(arguments[2] or "")
        elif event == "os.system":
            words = [arguments[0]]
        for word in map(os.fsdecode, words):
            for piece in {word, *re.split(r"""[\s"'=<>|;]+""", word)}:
                path = os.path.join(folder, piece)  # noqa: PTH118
                with unheard():
                    is_file = os.path.isfile(path)  # noqa: PTH113 (never raises)
                if is_file:
                    self._hear_read(path, CONTENTS)
        scope = self._asker()
        if scope is not None and _is_users_call(sys._getframe(1)):
            Access(scope, scope.folders[0], is_redirected=False).note(PROCESS)

    def _access(self, given: Any) -> Access | None:
        """Who is using that path, and where it should lead. None if no fingerprint is concerned."""
        if THREAD.is_unheard or not isinstance(given, str | bytes | os.PathLike):
            return None
        with unheard():
            try:
                path = _whole(os.fsdecode(given))
            except (OSError, ValueError, TypeError):
                return None
            scope = None if is_installed(path) else self._asker()
            if scope is None:
                return None
            right = scope.as_it_was(path)
            if self.in_place is not None and scope.revision is None:
                todays = self.in_place.as_it_is(right)
                if todays != right and _was_handed(right, scope):
                    scope = self.in_place  # the game's function reads the old bot's file for it
                else:
                    right = todays
            return Access(scope, right, is_redirected=right != path)

    def _asked(self, question: str, given: Any, options: dict[str, Any]) -> Access | None:
        """Take note of a question that came to a stand-in."""
        caller = sys._getframe(3).f_globals.get("__name__", "")
        if options.get("dir_fd") is not None or str(caller).partition(".")[0] in BYSTANDERS:
            return None
        access = self._access(given)
        if access is not None:
            access.note(question)
        return access

    def _ask_kind(self, real: Any, path: Any, *more: Any, **options: Any) -> Any:
        access = self._asked(KIND, path, options)
        return real(access.argument(path) if access else path, *more, **options)

    def _stat(self, real: Any, path: Any, *more: Any, **options: Any) -> Any:
        access = self._asked(KIND, path, options)
        if access is None:
            return real(path, *more, **options)
        return WatchedStat(real(access.argument(path), *more, **options), access.note)

    def _resolve(self, real: Any, path: Any, **options: Any) -> Any:
        if self._asked(KIND, path, options):
            for parent in Path(_whole(os.fsdecode(path))).parents:
                self._asked(KIND, parent, options)
        return real(path, **options)

    def _list(self, real: Any, path: Any = None) -> Any:
        given = "." if path is None else path
        access = self._asked(NAMES + THREAD.patterns, given, {})
        return real(access.argument(given) if access else path)

    def _scan(self, real: Any, path: Any = None) -> Any:
        given = "." if path is None else path
        access = self._asked(NAMES + THREAD.patterns, given, {})
        return WatchedListing(real(access.argument(given)), given) if access else real(path)

    def _walk(self, real: Any, *arguments: Any, **options: Any) -> Iterator[Any]:
        """`os.fwalk` lists folders by their descriptors, which the other stand-ins cannot name."""
        for found in real(*arguments, **options):
            if options.get("dir_fd") is None and (access := self._access(found[0])):
                access.note(NAMES)
            yield found

    def _right(self, path: Any) -> Any:
        access = self._access(path)
        return access.argument(path) if access else path

    def _redirect(self, real: Any, path: Any, *more: Any, **options: Any) -> Any:
        return real(path if options.get("dir_fd") else self._right(path), *more, **options)

    def _redirect_both(self, real: Any, src: Any, dst: Any, **options: Any) -> Any:
        if not any(options.values()):
            src, dst = self._right(src), self._right(dst)
        return real(src, dst, **options)

    def _redirect_database(self, real: Any, database: Any, *more: Any, **options: Any) -> Any:
        access = self._access(_database_file(database))
        if access is not None and access.is_redirected:
            text, database = os.fsdecode(database), access.path
            if text.startswith("file:"):
                database = f"file:{quote(Path(access.path).as_posix())}?{urlsplit(text).query}"
        return real(database, *more, **options)


def _whole(path: str) -> str:
    """The absolute path. A `..` after a link leads up from the link's target."""
    before, up, after = path.rpartition("..")
    if up and os.name != "nt" and before[-1:] == "/" and after[:1] in ("", "/"):
        path = os.path.realpath(before + up) + after
    return os.path.abspath(path)  # noqa: PTH100


def _database_file(database: Any) -> str | None:
    """The file that SQLite opens for a path or a URI. None if the database is in memory."""
    if not isinstance(database, str | bytes | os.PathLike):
        return None
    path = os.fsdecode(database)
    if path.startswith("file:"):
        uri = urlsplit(path)
        path = "" if "mode=memory" in uri.query else unquote(uri.path, errors="surrogateescape")
        path = re.sub(r"^/(?=\w:)", "", path)  # a drive of Windows
    return None if path in ("", ":memory:") else path


def _was_handed(path: str, scope: ImportScope) -> bool:
    """Whether a scope's outermost running function was given that whole path, or its folder."""
    arguments: list[object] = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        code = frame.f_code
        if code.co_filename in scope.code_files:
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            arguments = [frame.f_locals.get(name) for name in names]
        frame = frame.f_back
    given = [Path(one) for one in arguments if isinstance(one, str | Path)]
    return any(one.is_absolute() and Path(path).is_relative_to(_whole(str(one))) for one in given)


def _is_users_call(frame: FrameType | None) -> bool:
    """Whether the user's code starts the process, and not a library as it is imported."""
    while frame is not None and not is_users_code(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>":
            return False
        frame = frame.f_back
    return frame is not None


def _glob(real: Any, pattern: Any, *more: Any, **options: Any) -> Iterator[Any]:
    *folders, last = os.fsdecode(pattern).replace(os.sep, "/").split("/")
    parts = [*filter(re.compile(r"[*?[]").search, folders), last]
    return _matching(parts, lambda: real(pattern, *more, **options))


def _path_glob(real: Any, prefix: str) -> Callable[..., Iterator[Path]]:
    def method(self: Path, pattern: Any, **options: Any) -> Iterator[Path]:
        parts = f"{prefix}{pattern}".replace(os.sep, "/").split("/")
        return _matching(parts, lambda: real(self, pattern, **options))

    return method


def _matching(parts: list[str], start: Callable[[], Iterator[Any]]) -> Iterator[Any]:
    """Run a glob, whose listings are noted with its patterns, so that other names do not count."""
    patterns = "".join(f"/{part or '*'}" for part in parts)

    def step(call: Callable[[], Any]) -> Any:
        outer, THREAD.patterns = THREAD.patterns, patterns if patterns.isprintable() else ""
        try:
            return call()
        finally:
            THREAD.patterns = outer

    found = step(start)
    return (path for path in iter(lambda: step(lambda: next(found, None)), None))
