"""A folder that `bbz publish` fills, in which it replaces and deletes only what it wrote."""

import contextlib
from pathlib import Path

from battleboardz.core.errors import InputError
from battleboardz.reports.files import replacing

SITE, FEEDBACK = ".bbz-site", ".bbz-feedback"
"""These files mark the two kinds of folder, and list what was written there."""


class OwnFolder:
    """Nothing is written before `open`. A folder that is neither empty nor ours is refused."""

    def __init__(self, path: Path, marker: str) -> None:
        self.path, self._list = path, path / marker
        self._mode = 0o700 if marker == FEEDBACK else 0o777
        self._earlier: set[str] = set()
        self._written: set[str] = set()
        if self._list.is_file():
            self._earlier = set(self._list.read_text("utf-8", "replace").split("\n")) - {""}
        elif path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file: give a new or empty folder.")
        elif path.exists():
            names = sorted(one.name for one in path.iterdir())
            if taken := [name for name in names if name[0] != "." or name in (SITE, FEEDBACK)]:
                what = "the feedback" if marker == FEEDBACK else "the site"
                raise InputError(
                    f"{path} holds files that are no part of {what}, such as {taken[-1]}. "
                    "It was left as it is: give a new or empty folder."
                )

    def open(self) -> None:
        try:
            self.path.mkdir(self._mode, parents=True, exist_ok=True)
            self._list.touch()
        except OSError as error:
            raise InputError(f"Cannot write in {self.path}: {error.strerror}.") from None

    def write(self, name: str, text: str) -> None:
        """Writes a file. It is listed first, in case the command is interrupted."""
        path = self.path / name
        is_taken = path.exists() and name not in self._earlier and name not in self._written
        if is_taken or not self._is_inside(path):
            raise InputError(f"{path} is not a file that bbz publish wrote: move it away.")
        with self._list.open("a", encoding="utf-8", newline="") as listing:
            listing.write(f"{name}\n")
        self._written.add(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(text)

    def remove_stale(self) -> None:
        """Deletes the files of earlier commands that were not written again."""
        for name in self._earlier - self._written:
            path = self.path / name
            if self._is_inside(path) and path.is_file() and not self._was_written(path):
                path.unlink()
                with contextlib.suppress(OSError):  # at the first that is not empty
                    for folder in Path(name).parents[:-1]:
                        (self.path / folder).rmdir()
        with replacing(self._list) as listing:
            listing.writelines(f"{name}\n" for name in sorted(self._written))

    def _was_written(self, path: Path) -> bool:
        """Whether it was written under a name in another case, which some systems take as one."""
        name = path.relative_to(self.path).as_posix().casefold()
        alike = (self.path / other for other in self._written if other.casefold() == name)
        return any(map(path.samefile, alike))

    def _is_inside(self, path: Path) -> bool:
        return not path.is_symlink() and path.resolve().is_relative_to(self.path.resolve())
