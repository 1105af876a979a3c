"""Writing one submission's files into a folder of its own, within limits."""

import errno
import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.digests import file_digest
from battleboardz.arena.loading.submissions.members import (
    DAMAGE,
    Member,
    archive_members,
    damaged,
)
from battleboardz.core.errors import InputError, escaped, shorten
from battleboardz.core.files import MEGABYTE

MOST_BYTES = 256 * MEGABYTE
MOST_FILES = 10_000
MOST_FOLDER_DEPTH = 30
LONGEST_PATH = 500  # bytes, which leaves a sandbox room for the folders above it
MOST_ARCHIVES, MOST_ARCHIVE_DEPTH = 10, 3
OUR_TROUBLES = (errno.ENOSPC, errno.EROFS, getattr(errno, "EDQUOT", errno.ENOSPC))


class Unpacker:
    """Fills one submission's folder. It counts what it writes, and so believes no header.

    It makes no links, so that no later path can lead out of the folder.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.links: list[str] = []
        """The links, devices and the like that were left out."""
        self._bytes = self._files = self._archives = 0

    def write(self, members: Iterable[Member], inside: tuple[str, ...] = ()) -> None:
        """Write the members, or raise `InputError` with what the student is to be told."""
        # A zip that was updated may list a name twice, and then the last is the newer.
        for member in {one.parts: one for one in members}.values():
            parts = (*inside, *member.parts)
            name = escaped(shorten("/".join(parts), 120))
            self._check(member.parts, name, parts)
            try:
                if member.kind == "link":
                    self.links.append(name)
                elif member.kind == "folder":
                    self.folder.joinpath(*parts).mkdir(parents=True, exist_ok=True)
                else:
                    self._write_file(member, self.folder.joinpath(*parts))
            except InputError as error:
                raise InputError(f"{name} cannot be unpacked: {error}") from None
            except (FileExistsError, NotADirectoryError, IsADirectoryError):
                raise InputError(f"it holds two things that are both named {name}") from None
            except OSError as error:
                if error.errno in OUR_TROUBLES:
                    raise RunError(f"Cannot unpack to {self.folder}: {error.strerror}.") from None
                raise InputError(f"{name} cannot be unpacked: {error.strerror or error}") from None
            except DAMAGE as error:
                raise damaged(name, error) from None

    def open_archives(self, archives: list[Path]) -> None:
        """Replace each by what it holds. One alone is opened where it lies, beside its data."""
        self._archives += len(archives)
        if self._archives > MOST_ARCHIVES:
            raise InputError(f"it holds more than the limit of {MOST_ARCHIVES} archives")
        for archive in archives:
            inside = archive.parent.relative_to(self.folder).parts
            with archive_members(archive, is_nested=True) as members:
                tops = {one.parts[0].casefold() for one in members}
                beside = {one.name.casefold() for one in archive.parent.iterdir()}
                if len(archives) > 1 or tops & beside:
                    inside = (*inside, archive.name.replace(".", "_"))
                self.write(members, inside)
            archive.unlink()

    def _check(self, parts: tuple[str, ...], name: str, whole: tuple[str, ...]) -> None:
        if "" in parts or ".." in parts or any(map(_is_unsafe, parts)):
            raise InputError(f"the path {name} leads outside the submission")
        if len(whole) > MOST_FOLDER_DEPTH:
            raise InputError(f"its folders are nested deeper than the limit of {MOST_FOLDER_DEPTH}")
        if len("/".join(whole).encode(errors="replace")) > LONGEST_PATH:
            raise InputError(f"the path {name} is longer than the limit of {LONGEST_PATH} bytes")
        self._files += 1
        if self._files > MOST_FILES:
            raise InputError(f"it holds more than the limit of {MOST_FILES:,} files and folders")

    def _write_file(self, member: Member, path: Path) -> None:
        self._files += sum(not parent.exists() for parent in path.parents)
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = file_digest(path) if path.is_file() else None  # where case makes no difference
        with member.open() as source, path.open("wb") as file:
            while piece := source.read(MEGABYTE):
                self._bytes += len(piece)
                if self._bytes > MOST_BYTES:
                    limit = f"the limit of {MOST_BYTES // MEGABYTE} MB"
                    raise InputError(f"with it the submission is over {limit}")
                file.write(piece)
        if earlier is not None and earlier != file_digest(path):
            raise FileExistsError
        if member.is_executable:
            path.chmod(0o755)


def _is_unsafe(part: str) -> bool:
    """Whether Windows would take the name for a drive or, here, for a device, a stream or `..`."""
    if os.name != "nt":
        return len(part) == 2 and bool(PureWindowsPath(part).drive)
    stem = part.partition(".")[0].strip().upper()
    is_device = stem in ("CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$") or (
        stem[:3] in ("COM", "LPT") and stem[3:].isdigit()
    )
    return is_device or ":" in part or not part.rstrip(". ")
