"""Keeps what was compiled, under a digest of all that went into it."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

MOST_ENTRIES = 100


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class Cache:
    """A cache is a folder of entries, each a folder. An entry appears whole or not at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def entry(self, key: str, fill: Callable[[Path], object]) -> Path:
        """The entry of that key. If there is none, `fill` writes it into an empty folder."""
        entry = self.folder / f"entry-{key}"
        if not entry.exists():
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                draft = Path(scratch, "draft")
                draft.mkdir()
                fill(draft)
                if not entry.exists():  # another build may have made it meanwhile
                    draft.rename(entry)
        entry.touch()
        return entry

    def trim(self) -> None:
        """Remove all but the entries that were used last."""
        entries = sorted(self.folder.glob("entry-*"), key=lambda entry: entry.stat().st_mtime)
        for entry in entries[:-MOST_ENTRIES]:
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                shutil.move(entry, scratch)
