"""One run's place on one Dask worker: a mirror of the user's files, and supervised workers."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any, NoReturn

from distributed import get_worker
from msgspec import Struct, msgpack, structs

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.programs import command_words, program_path
from battleboardz.arena.processes.channel import LogLine
from battleboardz.arena.storage.release import release
from battleboardz.arena.workers.messages import BatchResults, Job
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import GAME, MatchConfig


class Open(Struct, tag=True):
    """Here and in all requests, paths start from the top of the mirror."""

    config: MatchConfig
    cwd: str


class Piece(Struct):
    path: str
    offset: int
    data: bytes
    last: bool
    executable: bool


class Write(Struct, tag=True):
    pieces: list[Piece]


class Meet(Struct, tag=True):
    entrants: dict[int, Entrant]


class Play(Struct, tag=True):
    hand: int
    jobs: list[Job]
    afresh: bool
    """In a new process, since the last one met a file that had not been sent."""


class Answer(Struct):
    results: list[BatchResults] = []
    """A file outside the mirror is named by its whole path."""
    left: list[Job] = []
    lines: list[LogLine] = []
    error: str = ""
    lost: bool = False
    """The Dask worker has started again, and has forgotten this run."""


DECODER: msgpack.Decoder[Any] = msgpack.Decoder(Open | Write | Meet | Play)


class NodeServer:
    def __init__(self, scratch: str) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="bbz-", dir=scratch)).resolve()
        self._config: MatchConfig | None = None
        self._cwd = ""
        self._entrants: dict[int, Entrant] = {}
        self._hands: dict[int, tuple[Supervisor, list[LogLine]]] = {}
        self._loaded: set[object] = set()
        self._closed = False

    def answer(self, request: Open | Write | Meet | Play) -> Answer:
        if isinstance(request, Open):
            self._cwd = self._folder(request.cwd)
            self._config = structs.replace(request.config, game=self._here(request.config.game))
        elif self._config is None or self._closed:
            return Answer(lost=True)
        elif isinstance(request, Write):
            for piece in request.pieces:
                self._write(piece)
        elif isinstance(request, Meet):
            self._meet(request.entrants)
        else:
            return self._play(request)
        return Answer()

    def close(self) -> None:
        self._closed = True
        for supervisor, _ in list(self._hands.values()):
            supervisor.close()
        shutil.rmtree(self._root, ignore_errors=True)

    def _folder(self, path: str) -> str:
        (self._root / path).mkdir(parents=True, exist_ok=True)
        return str(self._root / path)

    def _here(self, origin: Origin) -> Origin:
        for folder in origin.folders:
            self._folder(folder)
        return origin.with_paths(lambda path: str(self._root / path))

    def _write(self, piece: Piece) -> None:
        """No bot ever sees half a file."""
        path = self._root / piece.path
        draft = path.with_name(f".{path.name}.part")
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("r+b" if piece.offset else "wb") as file:
            file.seek(piece.offset)
            file.write(piece.data)
        if piece.last:
            draft.chmod(0o700 if piece.executable else 0o600)
            draft.replace(path)

    def _hand(self, number: int) -> tuple[Supervisor, list[LogLine]]:
        if number not in self._hands:
            assert self._config is not None
            lines: list[LogLine] = []
            supervisor = Supervisor(self._config, self._entrants, lines.append, self._cwd)
            self._hands[number] = supervisor, lines
            if self._closed:
                supervisor.close()
        return self._hands[number]

    def _meet(self, entrants: dict[int, Entrant]) -> None:
        """A bot must not forfeit because this machine lacks a package or a program."""
        importer, _ = self._hand(-1)
        try:
            for index, entrant in entrants.items():
                origin, problem = self._here(entrant.origin), ""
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

    def _play(self, request: Play) -> Answer:
        (supervisor, lines), answer = self._hand(request.hand), Answer()
        if request.afresh:
            supervisor.stop()
        answer.left = supervisor.play(request.jobs, answer.results.append)
        answer.lines = [lines.pop(0) for _ in range(len(lines))]
        for results in answer.results:
            for index, files in results.files.items():
                results.files[index] = {self._name(index, n): one for n, one in files.items()}
        return answer

    def _name(self, index: int, name: str) -> str:
        assert self._config is not None
        origin = self._config.game if index == GAME else self._entrants[index].origin
        path = Path(os.path.normpath(Path(origin.folders[0], name)))
        return name if path.is_relative_to(self._root) else str(path)


class Lease:
    """Dask holds it for as long as the client wants it, so a station ends with a killed client."""

    def __reduce__(self) -> NoReturn:
        raise TypeError("a lease must stay in memory")


_stations: dict[str, NodeServer] = {}


def lease(name: str) -> Lease:
    if release() != release.__wrapped__():
        raise RunError("its battleboardz has been replaced since it started, so start it again")
    _stations[name], held = NodeServer(get_worker().local_directory), Lease()
    weakref.finalize(held, lambda: _stations.pop(name).close())
    return held


def serve(name: str, request: bytes) -> bytes:
    station = _stations.get(name)
    try:
        answer = station.answer(DECODER.decode(request)) if station else Answer(lost=True)
    except (RunError, OSError) as error:
        answer = Answer(error=str(error))
    return msgpack.encode(answer)
