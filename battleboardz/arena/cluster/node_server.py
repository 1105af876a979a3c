"""A node's side of one run: a mirror of the user's files, and supervised workers."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from distributed import Status, get_worker, secede
from msgspec import Struct, msgpack, structs

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.observations import Observation
from battleboardz.arena.loading.programs import command_words, program_path
from battleboardz.arena.storage.release import build
from battleboardz.arena.workers.messages import BatchResults, Job
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import escaped
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import GAME, MatchConfig
from battleboardz.wire.channel import LogLine

CLOSED = (Status.closing, Status.closed)


class OpenRun(Struct, tag=True):
    """This is a run's first request. In all of them, paths start from the top of the mirror."""

    config: MatchConfig
    cwd: str


class FileChunk(Struct):
    """A chunk is part of a file, or a folder, or a symbolic link whose `data` is its target."""

    path: bytes
    kind: Literal["file", "folder", "link"] = "file"
    offset: int = 0
    data: bytes = b""
    last: bool = True
    executable: bool = False
    modified_ns: int = 0


class WriteFiles(Struct, tag=True):
    chunks: list[FileChunk]


class AddBots(Struct, tag=True):
    entrants: dict[int, Entrant]


class PlayBatch(Struct, tag=True):
    worker: int
    jobs: list[Job]
    restart: bool
    """Whether to start a new process, since the last one missed a file that had not been sent."""


class NodeReply(Struct):
    results: list[BatchResults] = []
    """A file outside the mirror is named by its whole path."""
    left: list[Job] = []
    lines: list[LogLine] = []
    error: str = ""
    lost: bool = False
    """The Dask worker has started again, and has forgotten this run."""


DECODER: msgpack.Decoder[Any] = msgpack.Decoder(OpenRun | WriteFiles | AddBots | PlayBatch)


class NodeServer:
    """Answers one run's requests inside a Dask worker."""

    def __init__(self, scratch: str) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="bbz-", dir=scratch)).resolve()
        self._config: MatchConfig | None = None
        self._cwd = ""
        self._entrants: dict[int, Entrant] = {}
        self._supervisors: dict[int, tuple[Supervisor, list[LogLine]]] = {}
        self._loaded: set[object] = set()
        self._folder_times: dict[Path, int] = {}
        self._closed = False

    def answer(self, request: OpenRun | WriteFiles | AddBots | PlayBatch) -> NodeReply:
        if isinstance(request, OpenRun):
            if build() != build.__wrapped__():
                raise RunError("its battleboardz has been replaced, so start it again")
            self._cwd = self._make_folder(request.cwd)
            self._config = structs.replace(
                request.config, game=self._in_mirror(request.config.game)
            )
        elif self._config is None or self._closed:
            return NodeReply(lost=True)
        elif isinstance(request, WriteFiles):
            for chunk in request.chunks:
                self._write(chunk)
            for folder, modified_ns in self._folder_times.items():  # writing has changed them
                os.utime(folder, ns=(modified_ns, modified_ns))
        elif isinstance(request, AddBots):
            self._add_bots(request.entrants)
        else:
            return self._play(request)
        return NodeReply()

    def close(self) -> None:
        self._closed = True
        for supervisor, _ in list(self._supervisors.values()):
            supervisor.close()
        shutil.rmtree(self._root, ignore_errors=True)

    def _make_folder(self, path: str) -> str:
        (self._root / path).mkdir(parents=True, exist_ok=True)
        return str(self._root / path)

    def _in_mirror(self, origin: Origin) -> Origin:
        for folder in (*origin.folders, origin.directory, *(origin.revision or ())[1:]):
            self._make_folder(folder)
        return origin.with_paths(lambda path: str(self._root / path))

    def _write(self, chunk: FileChunk) -> None:
        """Write under another name until the last chunk, so that no bot sees half a file."""
        path, draft = self._root / os.fsdecode(chunk.path), self._root / ".part"
        path.parent.mkdir(parents=True, exist_ok=True)
        if chunk.kind == "folder":
            path.mkdir(exist_ok=True)
            self._folder_times[path] = chunk.modified_ns
        elif chunk.kind == "link":
            if not os.path.lexists(path):
                path.symlink_to(os.fsdecode(chunk.data))
        else:
            with draft.open("r+b" if chunk.offset else "wb") as file:
                file.seek(chunk.offset)
                file.write(chunk.data)
            if chunk.last:
                draft.chmod(0o700 if chunk.executable else 0o600)
                os.utime(draft, ns=(chunk.modified_ns, chunk.modified_ns))
                draft.replace(path)

    def _supervisor(self, number: int) -> tuple[Supervisor, list[LogLine]]:
        if number not in self._supervisors:
            assert self._config is not None
            lines: list[LogLine] = []
            supervisor = Supervisor(self._config, self._entrants, lines.append, self._cwd)
            self._supervisors[number] = supervisor, lines
            if self._closed:
                supervisor.close()
        return self._supervisors[number]

    def _add_bots(self, entrants: dict[int, Entrant]) -> None:
        """Try loading the bots, since none must forfeit for a package that this machine lacks."""
        importer, _ = self._supervisor(-1)
        try:
            for index, entrant in entrants.items():
                origin, problem = self._in_mirror(entrant.origin), ""
                if origin.is_program:
                    program = command_words(origin.where)[0]
                    if not program_path(program, origin.folders[0]):
                        problem = f"there is no program {program!r}"
                elif not origin.is_builtin and (origin.where, origin.payload) not in self._loaded:
                    self._loaded.add((origin.where, origin.payload))
                    problem = importer.import_file(origin).error.removeprefix(self._cwd + os.sep)
                if problem:
                    raise RunError(f"it cannot load {entrant.name}: {problem}")
                self._entrants[index] = structs.replace(entrant, origin=origin)
        finally:
            importer.stop()

    def _play(self, request: PlayBatch) -> NodeReply:
        if request.restart:  # what it has learned of whom to blame is void too
            self._supervisors.pop(request.worker)[0].close()
        (supervisor, lines), reply = self._supervisor(request.worker), NodeReply()
        reply.left = supervisor.play(request.jobs, reply.results.append)
        reply.lines = [lines.pop(0) for _ in range(len(lines))]
        for results in reply.results:
            for index, files in results.files.items():
                results.files[index] = dict(self._renamed(index, files))
        return reply

    def _renamed(self, index: int, files: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Name what is outside the mirror by its whole path, and drop the folders above it."""
        assert self._config is not None
        origin = self._config.game if index == GAME else self._entrants[index].origin
        for key, answer in files.items():
            observation = Observation.from_key(key)
            path = observation.path(origin.folders[0])
            if path.is_relative_to(self._root):
                yield key, answer
            elif not self._root.is_relative_to(path):
                yield observation._replace(name=escaped(path.as_posix())).key, answer


_servers: dict[str, NodeServer] = {}
_servers_lock = threading.Lock()


def _server(name: str) -> NodeServer:
    with _servers_lock:
        if name not in _servers:
            _servers[name] = NodeServer(get_worker().local_directory)
        return _servers[name]


def keep_open(name: str) -> None:
    """Keep a run's server until this task is cancelled, as Dask does however its client ends.

    The task gives up its thread and holds no result, so it does not stop the node from retiring.
    """
    worker: Any = get_worker()
    task, server = worker.state.tasks[worker.get_current_task()], _server(name)
    secede()  # type: ignore[no-untyped-call]
    try:
        while task.state in ("executing", "long-running") and worker.status not in CLOSED:
            time.sleep(0.1)
    finally:
        del _servers[name]
        server.close()


def serve(name: str, encoded: bytes) -> bytes:
    """Answer one request of the run with that name."""
    request = DECODER.decode(encoded)
    try:
        server = _server(name) if isinstance(request, OpenRun) else _servers.get(name)
        reply = server.answer(request) if server else NodeReply(lost=True)
    except (RunError, OSError) as error:
        reply = NodeReply(error=str(error))
    return msgpack.encode(reply)
