"""The process that runs one build, and in a sandbox sends out the files that it has made."""

import filecmp
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from battleboardz.core.files import MEGABYTE
from battleboardz.wire.frames import ParentLink

NOT_FOUND = 127  # as a shell says


class BuildRequest(Struct):
    """This asks for a command to be run in the working directory."""

    command: list[str]
    source: str
    """In a sandbox, the folder that is to be copied there first."""


class BuiltPiece(Struct, tag=True):
    """This is the next piece of a file that a build has made or changed."""

    name: str
    is_executable: bool
    data: bytes


class BuildEnd(Struct, tag=True):
    """This is the last message."""

    status: int


def _pieces(source: Path) -> Iterator[BuiltPiece]:
    """Read the files that differ from the source's. A link to a file is sent as that file."""
    for path in (Path(folder, name) for folder, _, names in os.walk(".") for name in names):
        old, is_executable = source / path, os.access(path, os.X_OK)
        was_alike = old.is_file() and os.access(old, os.X_OK) == is_executable
        if path.is_file() and not (was_alike and filecmp.cmp(old, path, shallow=False)):
            with path.open("rb") as file:
                yield BuiltPiece(str(path), is_executable, file.read(MEGABYTE))
                while data := file.read(MEGABYTE):
                    yield BuiltPiece(str(path), is_executable, data)


def main() -> None:
    link = ParentLink(BuildRequest)
    request = link.receive()
    try:
        if request.source:
            shutil.copytree(request.source, ".", symlinks=True, dirs_exist_ok=True)
        status = subprocess.call(request.command)
    except OSError as error:
        print(error, file=sys.stderr)
        status = NOT_FOUND
    for piece in _pieces(Path(request.source)) if request.source and not status else ():
        link.send(piece)
    link.send(BuildEnd(status))
