"""Which of the user's files a cluster is sent, and what they are called there."""

import contextlib
import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import structs

from battleboardz.arena.cluster.node_server import FileChunk
from battleboardz.arena.loading.observations import MODULE, Observation
from battleboardz.arena.loading.programs import command_words
from battleboardz.arena.loading.referenced_files import files_in, mentioned
from battleboardz.core.files import MEGABYTE
from battleboardz.model.entrants import Origin, relative

CHUNK_SIZE = 4 * MEGABYTE  # Dask warns of larger tasks
LARGEST_FOLDER = 100 * MEGABYTE

FileSet = dict[Path, bytes | None]
"""These are files, folders and links to send, with any contents that replace those on disk."""


def mirrored(path: str | Path) -> str:
    """Return a path's place in a node's mirror, whose layout is that of this machine."""
    anchor, *parts = Path(path).parts
    return "/".join(filter(None, ["".join(filter(str.isalnum, anchor)), *parts]))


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
    files = {path for key in known for path in Observation.from_key(key).paths(top)}
    sources = {Observation(name).path(top): text for name, text in origin.sources.items()}
    folders = {Path(top)} if origin.file else set()
    if origin.is_program:
        files = {path for path in files if not _in_environment(path)}
        folders = _program_folders(origin)
    for folder in {*folders, cwd}:
        files |= mentioned(sources, folder) if sources else set()
        whole = [] if cwd.is_relative_to(folder) else list(files_in(folder))
        if sum(path.stat().st_size for path in whole) <= LARGEST_FOLDER:
            files.update(whole)
    return with_links(dict.fromkeys(sorted(filter(os.path.exists, files))) | sources)


def is_sent_whole(origin: Origin, files: FileSet) -> bool:
    """Whether the files hold all that lies beside a program's own."""
    beside = (path for folder in _program_folders(origin) for path in files_in(folder))
    return all(path.resolve() in files for path in beside)


def _program_folders(origin: Origin) -> set[Path]:
    """Find the folders of the project's files that a command names."""
    top = origin.folders[0]
    words = [_portable(word, top) for word in command_words(origin.where)]
    named = {_normal(Path(top, word)) for word in words if not Path(word).is_absolute()}
    return {path.parent for path in filter(os.path.isfile, named) if not _in_environment(path)}


def needed_for(observation: Observation, top: str) -> FileSet:
    """Choose what a node needs to answer as this machine does. A package is sent whole."""
    paths = observation.paths(top)
    if observation.question == MODULE:
        paths += [one for one in files_in(observation.path(top)) if one.suffix == ".py"]
    return with_links(dict.fromkeys(paths))


def with_links(files: FileSet) -> FileSet:
    """Name each file by its real path, and add the symbolic links that lead to it."""
    found: FileSet = {}
    for path, text in files.items():
        while link := next(filter(os.path.islink, [*reversed(path.parents), path]), None):
            if not link.exists():  # it leads nowhere, or in a circle
                break
            found[link] = None
            path = _normal(link.parent / link.readlink() / path.relative_to(link))
        found[path] = found.get(path) if text is None else text
    return found


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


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
    """Yield nothing for what cannot be read. If a bot misses it, that is noticed then."""
    chunk = FileChunk(os.fsencode(mirrored(path)), executable=os.access(path, os.X_OK))
    with contextlib.suppress(OSError):
        chunk.modified_ns = path.stat().st_mtime_ns
    with contextlib.suppress(OSError):
        if text is not None:
            yield structs.replace(chunk, data=text)
        elif path.is_symlink():
            target = path.readlink()
            link = relative(str(target), str(path.parent)) if target.anchor else target.as_posix()
            yield structs.replace(chunk, kind="link", data=os.fsencode(link))
        elif path.is_dir():
            yield structs.replace(chunk, kind="folder")
        elif path.is_file():
            with path.open("rb") as file:
                offset, last = 0, False
                while not last:
                    data = file.read(CHUNK_SIZE)
                    last = len(data) < CHUNK_SIZE
                    yield structs.replace(chunk, offset=offset, data=data, last=last)
                    offset += len(data)
