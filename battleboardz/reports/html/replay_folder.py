"""A report keeps the replays that it links to in a folder beside it."""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path

from battleboardz.reports.files import replacing

FOLDER = "replays"
STAMP = re.compile(rb'<meta name="generator" content="battleboardz ([0-9a-f]+) (\w+)">')


class ReplayFolder:
    """The folder replaces and deletes only the pages that carry a report's stamp."""

    def __init__(self, out: Path) -> None:
        self._folder = out / FOLDER
        self._stale = {page: old for page in self._folder.glob("*.html") if (old := _digest(page))}

    def link(self, id: str) -> str | None:
        """Returns the link to the replay, if an earlier report has left one."""
        return f"{FOLDER}/{id}.html" if self._folder / f"{id}.html" in self._stale else None

    def put(self, id: str, digest: str, page: Callable[[str], str]) -> str | None:
        """Writes the replay unless it is there with the same digest, and returns its link.

        There is no link if a file of the user's has its place.
        """
        path = self._folder / f"{id}.html"
        if self._stale.get(path) != digest:
            taken = _is_there(path) and path not in self._stale
            if taken or (_is_there(self._folder) and not self._folder.is_dir()):
                return None
            text = page(f"{digest} {id}")
            self._folder.mkdir(exist_ok=True)
            with replacing(path) as file:
                file.write(text)
        self._stale.pop(path, None)
        return f"{FOLDER}/{path.name}"

    def clear_stale(self) -> None:
        """Deletes the replays of earlier reports that were not put here again."""
        for path in self._stale:
            path.unlink(missing_ok=True)
        if self._stale:
            with contextlib.suppress(OSError):  # it is not empty
                self._folder.rmdir()


def _is_there(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _digest(path: Path) -> str:
    """Returns the digest in a page's stamp. A renamed replay has none, so it is never deleted."""
    if path.is_symlink() or not path.is_file():
        return ""
    try:
        with path.open("rb") as file:
            found = STAMP.search(file.read(300))
    except OSError:
        return ""
    return found[1].decode() if found and found[2].decode() == path.stem else ""
