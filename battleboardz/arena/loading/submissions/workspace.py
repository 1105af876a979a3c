"""Where submissions are unpacked and built: a folder for each version of each, kept for good."""

import atexit
import contextlib
import functools
import json
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.digests import digest, file_digest
from battleboardz.arena.loading.observations import CLUTTER


class Workspace:
    """A folder of submissions, each named after its author and its contents."""

    def __init__(self, place: Callable[[], Path] | None) -> None:
        """`place` makes the folder, and is called only if it is needed. None is a temporary one."""
        self._place = place or _temporary

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder, which is deleted afterwards unless `keep` has moved it."""
        try:
            draft = self._place().resolve() / ".draft"
            shutil.rmtree(draft, ignore_errors=True)  # of a run that was killed
            draft.mkdir(parents=True)
        except OSError as error:
            raise RunError(f"Cannot unpack to {error.filename}: {error.strerror}.") from None
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def keep(self, draft: Path, name: str, prepare: Callable[[Path], None], way: str) -> Path:
        """Give the draft its lasting place and `prepare` it there, unless that was done before.

        It is done again if a file there has changed since, or if `way` has.
        """
        files = [(one.relative_to(draft).as_posix(), file_digest(one)) for one in _all_in(draft)]
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        words = "-".join(re.findall("[a-z0-9]+", plain))[:24].strip("-") or "entry"
        home = draft.with_name(f"{words}-{digest(ascii([name, files]).encode())[:12]}")
        stamp = home.with_name(f".{home.name}.json")
        with contextlib.suppress(OSError, ValueError):
            was, stamps = json.loads(stamp.read_bytes())
            if was == way and home.is_dir() and all(_stamp(home / n) == s for n, s in stamps):
                return home
        stamp.unlink(missing_ok=True)
        shutil.rmtree(home, ignore_errors=True)
        draft.rename(home)
        prepare(home)
        stamps = [(one.relative_to(home).as_posix(), _stamp(one)) for one in _all_in(home)]
        stamp.write_text(json.dumps([way, stamps]), encoding="ascii")
        return home


def _all_in(folder: Path) -> list[Path]:
    return sorted(one for one in folder.rglob("*") if CLUTTER.isdisjoint(one.parts[-2:]))


def _stamp(path: Path) -> list[int]:
    status = path.lstat()
    return [] if path.is_dir() else [status.st_size, status.st_mtime_ns]


@functools.cache
def _temporary() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="bbz-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
