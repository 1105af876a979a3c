"""What a bot or a game has learned from the disk, in a form that can be checked later.

An observation is a question about a path, such as "what are its contents?" or "which names does it
hold?". A fingerprint maps the key of each observation to the answer that the bot got, and it holds
for as long as the disk gives the same answers.
"""

import fnmatch
import os
import re
import stat
from collections.abc import Mapping, Sequence
from importlib.machinery import all_suffixes
from pathlib import Path
from typing import NamedTuple, Self

from battleboardz.arena.loading.digests import MISSING, digest, file_digest
from battleboardz.model.entrants import Origin, relative
from battleboardz.model.manifest import STORE

CONTENTS = ""
DATABASE = "database"  # the contents of an SQLite file and of its write-ahead log
KIND = "kind"  # whether it is a file, a folder or missing, and where it leads if it is a link
MODULE = "module"  # which files an import could find, for a path without a suffix
NAMES = "names"  # a folder's entries; patterns may follow, each behind a slash
STAT_FIELDS = ("st_size", "st_mtime", "st_ctime", "st_birthtime")
PROCESS = "process"  # it started a process, whose own questions nobody heard
OVERFLOW = "overflow"  # it asked more than a fingerprint holds, so its games are never reused

FILE, FOLDER = "file", "folder"
LOCK = ".bbz-lock"  # it marks an output folder, even before that has a store
SUBMISSIONS = ".submissions"
"""Where an output folder holds unpacked bots. It is hidden, so that pytest runs none of it."""
CLUTTER = {"__pycache__", ".git", ".DS_Store", ".mypy_cache", ".pytest_cache", ".ruff_cache"}


class Observation(NamedTuple):
    """One question about one path."""

    name: str
    """The path from the bot's folder, as `name_of` gives it."""
    question: str = CONTENTS

    @property
    def key(self) -> str:
        """The text under which a fingerprint holds the answer."""
        return f"{self.name}//{self.question}" if self.question else self.name

    @classmethod
    def from_key(cls, key: str) -> Self:
        name, _, question = key.rpartition("//")
        return cls(name, question) if name else cls(key)

    def path(self, folder: str | Path) -> Path:
        """The path that the question is about, for a bot in that folder."""
        name = re.sub(r"\\u(d[89a-f]\w\w)", lambda code: chr(int(code[1], 16)), self.name)
        return Path(os.path.normpath(Path(folder, name)))

    def answer(self, folder: str | Path) -> str:
        """The answer that the disk gives now."""
        return answer(self.question, str(self.path(folder)))

    def paths(self, folder: str | Path) -> list[Path]:
        """The files and folders that another machine needs in order to give the same answer."""
        path = self.path(folder)
        if self.question.startswith(NAMES):
            needed = [path, *(path / name for name in _names(str(path), self.question))]
        elif self.question == MODULE:
            needed = [Path(f"{path}{ending}") for ending in _module_endings()]
        else:
            needed = [path, Path(f"{path}-wal")] if self.question == DATABASE else [path]
        return [one for one in needed if os.path.exists(one)]  # noqa: PTH110 (never raises)


def name_of(path: str, folder: str) -> str:
    """The name by which a fingerprint knows a path. It stays the same when the project moves."""
    return _encodable(relative(path, folder))


def names_in(keys: Sequence[str]) -> list[str]:
    """The paths that those observations are about, in order and each once."""
    return sorted({Observation.from_key(key).name for key in keys})


def outdated(files: Mapping[str, str], folder: str | Path) -> list[str]:
    """The keys of the observations to which the disk now gives another answer."""
    return [key for key, then in files.items() if not _holds(key, then, folder)]


def lacking_at_revision(origin: Origin, files: Mapping[str, str]) -> list[str]:
    """The paths that a bot from a git revision found missing, and that are there today."""
    if origin.revision is None:
        return []
    repository, copy, _ = origin.revision
    lacking = set()
    for key in (key for key, then in files.items() if then == MISSING):
        observation = Observation.from_key(key)
        name = name_of(str(observation.path(origin.folders[0])), copy)
        today = observation._replace(name=name)
        if today.answer(repository) != MISSING and not is_clutter(str(today.path(repository))):
            lacking.add(name)
    return sorted(lacking)


def _holds(key: str, then: str, folder: str | Path) -> bool:
    observation = Observation.from_key(key)
    return observation.question != OVERFLOW and observation.answer(folder) == then


def answer(question: str, path: str) -> str:
    """What the disk says now. Two answers are equal if a bot could not tell them apart."""
    if question == CONTENTS:
        return file_digest(path)
    if question == DATABASE:
        has_log = answer("st_size", f"{path}-wal") not in (MISSING, "0")
        return file_digest(path) + (file_digest(f"{path}-wal") if has_log else "")
    if question == KIND:
        return _kind(path)
    if question == MODULE:
        found = [end or "/" for end in _module_endings() if _kind(path + end) != MISSING]
        return " ".join(found) or MISSING
    if question.startswith(NAMES):
        listing = sorted(_names(path, question).items())
        return digest(ascii(listing).encode()) if _kind(path).startswith(FOLDER) else MISSING
    if question in STAT_FIELDS:
        try:
            return repr(getattr(Path(path).stat(), question, None))
        except (OSError, ValueError):
            return MISSING
    return question


def is_clutter(path: str) -> bool:
    """Whether tools or our own runs fill that folder, so that a listing passes over it."""
    whole = Path(path)
    return (
        not CLUTTER.isdisjoint(whole.parts)
        or _is_output(path)
        or any(
            _kind(str(parent / LOCK)) != MISSING and not whole.is_relative_to(parent / SUBMISSIONS)
            for parent in whole.parents
        )
    )


def _encodable(text: str) -> str:
    """The text with codes for the lone surrogates of a file name that is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _kind(path: str) -> str:
    try:
        mode, link = os.lstat(path).st_mode, ""
    except (OSError, ValueError):
        return MISSING
    if stat.S_ISLNK(mode):
        try:
            link = f" -> {_encodable(os.readlink(path))}"  # noqa: PTH115
            mode = os.stat(path).st_mode  # noqa: PTH116
        except OSError:
            return MISSING + link
    return (FOLDER if stat.S_ISDIR(mode) else FILE) + link


def _module_endings() -> list[str]:
    return ["", *all_suffixes(), *(f"{os.sep}__init__{suffix}" for suffix in all_suffixes())]


def _names(folder: str, question: str) -> dict[str, bool]:
    """Whether each entry that matches the question's patterns is a folder."""
    patterns = question.lower().split("/")[1:] or ["*"]
    recursive = "**" in patterns[:-1]
    wanted = [pattern for pattern in patterns[:-1] if pattern != "**"] + patterns[-1:]
    matches = re.compile("|".join(map(fnmatch.translate, wanted))).match
    try:
        with os.scandir(folder) as entries:
            return {
                entry.name: entry.is_dir()
                for entry in entries
                if matches(entry.name.lower()) or (recursive and entry.is_dir())
                if entry.name not in CLUTTER and not (entry.is_dir() and _is_output(entry.path))
            }
    except (OSError, ValueError):
        return {}


def _is_output(folder: str, depth: int = 3) -> bool:
    """Whether it is an output folder, or holds nothing but output folders, as `results` does."""
    if any(_kind(f"{folder}{os.sep}{mark}") != MISSING for mark in (LOCK, STORE)):
        return True
    found = False
    try:
        with os.scandir(folder) as entries:
            for entry in (entry for entry in entries if entry.name not in CLUTTER):
                if not (depth and entry.is_dir() and _is_output(entry.path, depth - 1)):
                    return False
                found = True
    except (OSError, ValueError):
        return False
    return found
