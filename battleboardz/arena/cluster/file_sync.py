"""Which of the user's files a cluster is sent, and what they are called there."""

import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import structs

from battleboardz.arena.cluster.node_server import FileChunk
from battleboardz.arena.loading.programs import command_words
from battleboardz.arena.loading.referenced_files import files_in, mentioned
from battleboardz.core.files import MEGABYTE
from battleboardz.model.entrants import Origin, relative

CHUNK_SIZE = 4 * MEGABYTE  # Dask warns of larger tasks
LARGEST_FOLDER = 100 * MEGABYTE

FileSet = dict[Path, bytes | None]
"""These are files to send, each with its contents if those on the disk will not do."""


def mirrored(path: str | Path) -> str:
    """Return a path's place in a node's mirror, whose layout is that of this machine."""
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
    """Turn a command's absolute path into the project into a relative one."""
    path = Path(word)
    inside = path.is_absolute() and path.is_relative_to(folder) and not _in_environment(path)
    return relative(word, folder) if inside else word


def _in_environment(path: Path) -> bool:
    return (path.parent.parent / "pyvenv.cfg").is_file()


def files_for(origin: Origin, known: Mapping[str, str]) -> FileSet:
    """Choose what to send first: modules, files `known` to be read or named, and its own folder."""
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
    """Choose what to send when a bot has missed a file. A missing module may be a package."""
    package = path.with_suffix("") if path.suffix == ".py" else None
    modules = files_in(package) if package and package.is_dir() else ()
    return [*[path] * path.is_file(), *(one for one in modules if one.suffix == ".py")]


def chunk_lists(files: FileSet) -> Iterator[list[FileChunk]]:
    """Cut the files into lists of chunks, each list small enough for one task."""
    chunks, size = list[FileChunk](), 0
    for path, text in files.items():
        for chunk in _chunks(path, text):
            chunks.append(chunk)
            size += len(chunk.data)
            if size >= CHUNK_SIZE:
                yield chunks
                chunks, size = [], 0
    if chunks:
        yield chunks


def _chunks(path: Path, text: bytes | None) -> Iterator[FileChunk]:
    name, executable = mirrored(path), os.access(path, os.X_OK)
    if text is not None:
        yield FileChunk(name, 0, text, True, executable)
    elif os.access(path, os.R_OK):
        with path.open("rb") as file:
            offset, last = 0, False
            while not last:
                data = file.read(CHUNK_SIZE)
                last = len(data) < CHUNK_SIZE
                yield FileChunk(name, offset, data, last, executable)
                offset += len(data)
