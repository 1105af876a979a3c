"""Guessing which files some code uses, where no hook can hear it open them."""

import collections
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from battleboardz.arena.loading.bot_files import may_hold_bots
from battleboardz.core.files import MEGABYTE
from battleboardz.model.manifest import STORE

MOST_SEEN = 5000
MOST_READ = 8 * MEGABYTE
IMPORTS = re.compile(rb"\b(?:require\w*|import|from|include|use|using|mod|source|load)\b(.{0,200})")


def files_in(folder: Path, most: int = MOST_SEEN) -> Iterator[Path]:
    """Yield the files below a folder, nearest first. Skip hidden ones, environments and results."""
    folders, seen = collections.deque([folder]), 0
    while folders and seen < most:
        try:
            paths = sorted(folders.popleft().iterdir())[: most - seen]
        except OSError:
            continue
        seen += len(paths)
        for path in paths:
            if os.path.isfile(path):  # noqa: PTH113 (never raises)
                if not path.name.startswith("."):
                    yield path
            elif os.access(path, os.X_OK) and may_hold_bots(path) and not (path / STORE).exists():
                folders.append(path)


def mentioned(code: Iterable[Path], folder: Path, among: Iterable[Path] | None = None) -> set[Path]:
    """Find the files below the folder that the code names or imports, directly or not.

    With `among`, only those files count.
    """
    unread, found = list(code), set[Path]()
    below = files_in(folder) if among is None else among
    candidates = [path for path in below if path.suffix != ".log"]
    while unread:
        source = unread.pop()
        try:
            with source.open("rb") as file:
                text = file.read(MOST_READ)
        except OSError:
            continue
        names = set(re.findall(rb"[\w.\x80-\xff-]+", text))
        modules = set(re.findall(rb"[\w\x80-\xff-]+", b" ".join(IMPORTS.findall(text))))
        for path in candidates:
            imported = path.suffix == source.suffix and os.fsencode(path.stem) in modules
            last_word = os.fsencode(path.name).split(b" ")[-1]
            if path not in found and (imported or (path.suffix and last_word in names)):
                found.add(path)
                unread.append(path)
    return found
