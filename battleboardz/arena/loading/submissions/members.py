"""What an archive or a folder holds, as a list that is read without writing anything."""

import bz2
import contextlib
import functools
import gzip
import itertools
import lzma
import os
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from battleboardz.arena.loading.observations import CLUTTER
from battleboardz.core.errors import InputError, escaped, shorten
from battleboardz.core.files import MEGABYTE

MOST_LISTED = 200_000
LARGEST_TAR = 512 * MEGABYTE
JUNK = {*CLUTTER, "__MACOSX", ".ipynb_checkpoints", "Thumbs.db", "desktop.ini", ".idea", ".vscode"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, ValueError, NotImplementedError, OverflowError, RecursionError),
)
"""What reading a damaged archive may raise, besides `OSError`."""
UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1


class Member(NamedTuple):
    """One entry of an archive or a folder. A `link` is anything that is no file or folder."""

    parts: tuple[str, ...]
    """Its path, which may be unsafe: it may hold `..`, or begin with an empty part."""
    kind: Literal["file", "folder", "link"]
    open: Callable[[], IO[bytes]]
    is_executable: bool = False


@contextlib.contextmanager
def archive_members(path: Path, *, is_nested: bool = False) -> Iterator[list[Member]]:
    """The members of a zip or tar file, whatever its name says that it is, without the junk."""
    with contextlib.ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
            start = file.read(512)
            if start[:2] in DECOMPRESSORS or start[257:262] == b"ustar":
                members = _tar_members(file, start[:2], stack)
            elif start.startswith((b"Rar!", b"7z\xbc\xaf")):
                raise InputError("it is a RAR or 7-Zip archive, and only zip and tar are read")
            else:
                members = _zip_members(file, is_nested)
        except InputError as error:
            raise InputError(f"{escaped(path.name)} cannot be unpacked: {error}") from None
        except (OSError, *DAMAGE) as error:
            raise damaged(path.name, error) from None
        yield without_junk(members)


def damaged(name: str, error: Exception) -> InputError:
    cause = shorten(str(getattr(error, "strerror", None) or error), 80)
    return InputError(escaped(f"{name} is damaged or incomplete ({cause}): make the zip again"))


def _zip_members(file: IO[bytes], is_nested: bool) -> list[Member]:
    if is_nested:  # its header may lie about their number, and listing millions fills the memory
        file.seek(0)
        pieces = iter(functools.partial(file.read, MEGABYTE), b"")
        _refuse_long_list(sum(piece.count(b"PK\x01\x02") for piece in pieces))
    archive, members = zipfile.ZipFile(file), []
    for info in archive.infolist():
        name, mode = info.filename, info.external_attr >> 16
        if not info.flag_bits & UTF8_FLAG:  # macOS and many tools write UTF-8 without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        is_file = stat.S_IFMT(mode) in (0, stat.S_IFREG, stat.S_IFIFO)  # the last, if streamed
        is_folder = name.endswith(("/", "\\")) or stat.S_ISDIR(mode)
        members.append(
            Member(
                _parts(name),
                "folder" if is_folder else "file" if is_file else "link",
                functools.partial(_open_in_zip, archive, info),
                is_executable=bool(mode & 0o100),
            )
        )
    return members


def _open_in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & ENCRYPTED_FLAG:
        raise InputError("it needs a password: make a zip without one")
    # `zipfile` inflates the other methods without a bound, before any limit can be checked.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is compressed by an unusual method: make a zip with Deflate")
    return archive.open(info)


def _tar_members(file: IO[bytes], mark: bytes, stack: contextlib.ExitStack) -> list[Member]:
    file.seek(0)
    if mark in DECOMPRESSORS:
        packed = stack.enter_context(DECOMPRESSORS[mark](file))
        file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        while piece := packed.read(MEGABYTE):
            if file.tell() + len(piece) > LARGEST_TAR:
                raise InputError(f"it inflates to over the limit of {LARGEST_TAR // MEGABYTE} MB")
            file.write(piece)
        file.seek(0)
    archive = stack.enter_context(tarfile.open(fileobj=file, mode="r:", errors="replace"))  # noqa: SIM115
    infos = list(itertools.islice(archive, MOST_LISTED + 1))
    _refuse_long_list(len(infos))
    extract: Callable[[tarfile.TarInfo], Any] = archive.extractfile
    return [
        Member(
            _parts(info.name),
            "folder" if info.isdir() else "file" if info.isreg() else "link",
            functools.partial(extract, info),
            is_executable=bool(info.mode & 0o100),
        )
        for info in infos
    ]


def _refuse_long_list(count: int) -> None:
    if count > MOST_LISTED:
        raise InputError(f"it lists over the limit of {MOST_LISTED:,} files")


def _parts(name: str) -> tuple[str, ...]:
    """A path's parts, with Windows' backslashes, and with accents as a keyboard types them."""
    first, *rest = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return (*([] if first == "." else [first]), *(one for one in rest if one not in ("", ".")))


def folder_members(path: Path, parts: tuple[str, ...] = ()) -> Iterator[Member]:
    """What is in a folder, or else the one file. A link inside the folder is not followed."""

    def opened() -> IO[bytes]:
        return path.open("rb")

    if path.is_symlink() and parts:
        yield Member(parts, "link", opened)
    elif path.is_file():
        yield Member(parts or (path.name,), "file", opened, os.access(path, os.X_OK))
    elif not path.is_dir():
        yield Member(parts, "link", opened)
    elif not (parts and any((path / mark).exists() for mark in ENVIRONMENT_MARKS)):
        yield from [Member(parts, "folder", opened)] if parts else []
        for inner in sorted(path.iterdir()):
            if not _is_junk(inner.name):
                yield from folder_members(inner, (*parts, inner.name))


def without_junk(members: list[Member]) -> list[Member]:
    """Leave out what systems and editors add, and virtual environments."""
    environments = {
        one.parts[: one.parts.index(mark)]
        for one in members
        for mark in ENVIRONMENT_MARKS
        if mark in one.parts
    }
    # `python -m venv .` puts the environment's folders among the student's own files.
    inside = ("bin", "scripts", "lib", "lib64", "include", "share", *ENVIRONMENT_MARKS)
    return [
        one
        for one in members
        if one.parts and not any(map(_is_junk, one.parts))
        if not any(
            one.parts[:depth] in environments and part.lower() in inside
            for depth, part in enumerate(one.parts if environments else ())
        )
    ]


def _is_junk(name: str) -> bool:
    return name in JUNK or name.startswith("._")
