"""Which of the user's files a cluster is sent, and what they are called there."""

import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import structs

from battleboardz.arena.cluster.node_server import Piece
from battleboardz.arena.loading.programs import command_words
from battleboardz.arena.loading.referenced_files import files_in, mentioned
from battleboardz.core.files import MEGABYTE
from battleboardz.model.entrants import Origin, relative

PIECE = 4 * MEGABYTE  # Dask warns of larger tasks
LARGEST_FOLDER = 100 * MEGABYTE

Parcel = dict[Path, bytes | None]
"""Files, each with its contents if those on the disk will not do."""


def mirrored(path: str | Path) -> str:
    """Its place in a mirror, where files lie to each other just as they do here."""
    anchor, *parts = Path(path).parts
    return "/".join(filter(None, ["".join(filter(str.isalnum, anchor)), *parts]))


def located(folder: str, name: str) -> Path:
    return Path(os.path.normpath(Path(folder, name)))


def for_mirror(origin: Origin) -> Origin:
    if origin.is_program:
        words = [_portable(word, origin.folders[0]) for word in command_words(origin.where)]
        origin = structs.replace(origin, where=shlex.join(words))
    return origin.with_paths(mirrored)


def _portable(word: str, folder: str) -> str:
    """A whole path into the project becomes a relative one."""
    path = Path(word)
    inside = path.is_absolute() and path.is_relative_to(folder) and not _in_environment(path)
    return relative(word, folder) if inside else word


def _in_environment(path: Path) -> bool:
    return (path.parent.parent / "pyvenv.cfg").is_file()


def parcel_of(origin: Origin, known: Mapping[str, str]) -> Parcel:
    """Its modules, the files that it is `known` to read or that it names, and its own folder."""
    if not origin.folders:
        return {}
    top, cwd = origin.folders[0], Path.cwd()
    files = {located(top, name) for name in known}
    sources = {located(top, name): text for name, text in origin.sources.items()}
    folders = {Path(top)} if origin.file else set()
    if origin.is_program:
        files = {path for path in files if not _in_environment(path)}
        words = [_portable(word, top) for word in command_words(origin.where)]
        named = {located(top, word) for word in words if not Path(word).is_absolute()}
        folders = {path.parent for path in named & files}
    for folder in {*folders, cwd}:
        files |= mentioned(sources, folder) if sources else set()
        whole = [] if cwd.is_relative_to(folder) else list(files_in(folder))
        if sum(path.stat().st_size for path in whole) <= LARGEST_FOLDER:
            files.update(whole)
    return {path: None for path in sorted(files) if path.is_file()} | sources


def wanted_for(path: Path) -> list[Path]:
    """What is sent when a bot has missed a file. A missing module may be a package."""
    package = path.with_suffix("") if path.suffix == ".py" else None
    modules = files_in(package) if package and package.is_dir() else ()
    return [*[path] * path.is_file(), *(one for one in modules if one.suffix == ".py")]


def loads(parcel: Parcel) -> Iterator[list[Piece]]:
    """Lists of pieces, each small enough for one task."""
    load, size = list[Piece](), 0
    for path, text in parcel.items():
        for piece in _pieces(path, text):
            load.append(piece)
            size += len(piece.data)
            if size >= PIECE:
                yield load
                load, size = [], 0
    if load:
        yield load


def _pieces(path: Path, text: bytes | None) -> Iterator[Piece]:
    name, executable = mirrored(path), os.access(path, os.X_OK)
    if text is not None:
        yield Piece(name, 0, text, True, executable)
    elif os.access(path, os.R_OK):
        with path.open("rb") as file:
            offset, last = 0, False
            while not last:
                data = file.read(PIECE)
                last = len(data) < PIECE
                yield Piece(name, offset, data, last, executable)
                offset += len(data)
