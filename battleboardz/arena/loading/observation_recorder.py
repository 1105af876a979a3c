"""Keeping the observations of one bot or game until its process reports them."""

import os
import stat
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from battleboardz.arena.loading.digests import MISSING, UNSTEADY, digest
from battleboardz.arena.loading.observations import (
    CLUTTER,
    CONTENTS,
    DATABASE,
    FOLDER,
    KIND,
    NAMES,
    OVERFLOW,
    Observation,
    answer,
    is_clutter,
    name_of,
)

MOST_OBSERVATIONS = 100_000
HASHED = (CONTENTS, DATABASE)
RECHECK_SECONDS = 0.2


class ThreadState(threading.local):
    """What the current thread is doing, as far as the disk hooks need to know."""

    is_unheard = False
    patterns = ""
    """The patterns of the glob that is under way, each behind a slash."""


THREAD = ThreadState()


@contextmanager
def unheard() -> Iterator[None]:
    """Use the disk for our own ends, which are no part of any fingerprint."""
    outer, THREAD.is_unheard = THREAD.is_unheard, True
    try:
        yield
    finally:
        THREAD.is_unheard = outer


class Observer:
    """The observations of one bot or game in this process.

    A bot's clock runs while it asks, so a file then gets only a stamp of its size and times. It is
    hashed in `new_answers`, and is `UNSTEADY` if its stamp has changed by then.
    """

    def __init__(self, folder: str, sources: Mapping[str, bytes]) -> None:
        self._folder = folder
        self._sources = sources
        self._stamps: dict[tuple[str, str], object] = {}
        self._unreported: dict[tuple[str, str], str | None] = {}
        self._written: set[str] = set()
        self._made: set[str] = set()
        self._scratch_folders: set[str] = set()
        self._passed_over: set[str] = set()
        self._recheck_at = 0.0

    def note(self, question: str, path: str) -> None:
        """Take note that the bot is asking that question. Call it only while `unheard`."""
        key = question, path
        if self._is_irrelevant(question, path):
            return
        if key not in self._stamps and len(self._stamps) >= MOST_OBSERVATIONS:
            key = question, path = OVERFLOW, self._folder
        stamp = _stamp(question, path)
        if self._stamps.get(key) != stamp:
            now = None if question in HASHED else answer(question, path)
            differs = key in self._unreported and (now is None or self._unreported[key] != now)
            self._stamps[key], self._unreported[key] = stamp, UNSTEADY if differs else now

    def note_write(self, path: str, replaces: bool) -> None:
        """Take note that the bot is writing a file, or making a folder.

        What it reads back from a file that it has filled itself says nothing about it. But if it
        looked for the path first, as for a cache, the fingerprint holds what it leaves there.
        """
        for key in [(KIND, path), (CONTENTS, path)]:
            if key in self._unreported and self._stamps[key] == MISSING:
                del self._unreported[key], self._stamps[key]
                self._made.add(path)
        if replaces:
            self._written.add(path)

    def note_scratch_folder(self, path: str) -> None:
        self._scratch_folders.add(path)

    def has_written(self, path: str) -> bool:
        if path in self._written:
            return True
        while self._scratch_folders and path not in self._scratch_folders:
            path, name = os.path.split(path)
            if not name:
                return False
        return path in self._scratch_folders

    def has_news(self) -> bool:
        """Whether there is something to report, or the files are due a new stamp. It is quick."""
        return bool(self._unreported or self._made) or time.monotonic() >= self._recheck_at

    def new_answers(self) -> dict[str, str]:
        """The answers that are new or changed, by their keys. It hashes, so no clock may run."""
        if not self.has_news():
            return {}
        with unheard():
            self._recheck()
            while self._made:
                path = self._made.pop()
                question = NAMES if answer(KIND, path) == FOLDER else CONTENTS
                self._unreported[question, path] = answer(question, path)
            found = {}
            while self._unreported:
                (question, path), known = self._unreported.popitem()
                name = name_of(path, self._folder)
                if question == CONTENTS and name in self._sources:
                    known = digest(self._sources[name])
                found[Observation(name, question).key] = known or self._hashed(question, path)
            return found

    def _recheck(self) -> None:
        """Stamp the files again, since the bot may hold one open. This gets 1% of the time."""
        began = time.monotonic()
        if began >= self._recheck_at:
            for question, path in list(self._stamps):
                if question in HASHED:
                    self.note(question, path)
            self._recheck_at = began + max(RECHECK_SECONDS, 100 * (time.monotonic() - began))

    def _hashed(self, question: str, path: str) -> str:
        hashed = answer(question, path)
        return hashed if _stamp(question, path) == self._stamps.get((question, path)) else UNSTEADY

    def _is_irrelevant(self, question: str, path: str) -> bool:
        """Whether the path is the bot's own scratch, or clutter that it only met in a listing."""
        if self.has_written(path):
            return True
        if question in HASHED or (question, path) in self._stamps:
            return False
        if question.startswith(NAMES) and is_clutter(path):
            self._passed_over.add(path)
        folder, name = os.path.split(path)
        return name in CLUTTER or path in self._passed_over or folder in self._passed_over


def _stamp(question: str, path: str) -> object:
    """Something that is quick to get, and that changes whenever the answer does."""
    if question == DATABASE:
        has_log = answer("st_size", f"{path}-wal") not in (MISSING, "0")
        return _stamp(CONTENTS, path), has_log and _stamp(CONTENTS, f"{path}-wal")
    if question != CONTENTS and not question.startswith(NAMES):
        return answer(question, path)
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return MISSING
    if question == CONTENTS and not stat.S_ISREG(status.st_mode):
        return MISSING
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
