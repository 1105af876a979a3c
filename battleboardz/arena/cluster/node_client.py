"""This machine's side of one node: what it has been sent, and the runners that play there."""

import contextlib
import platform
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from distributed import KilledWorker
from msgspec import msgpack, structs

from battleboardz.arena.cluster import file_sync
from battleboardz.arena.cluster.disk_check import DiskCheck
from battleboardz.arena.cluster.file_sync import FileSet
from battleboardz.arena.cluster.node_server import (
    AddBots,
    NodeReply,
    OpenRun,
    PlayBatch,
    WriteFiles,
)
from battleboardz.arena.errors import RunError
from battleboardz.arena.storage.release import build
from battleboardz.arena.workers.messages import BatchResults, Job
from battleboardz.arena.workers.pool import RunnerLeft
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import GAME, MatchConfig
from battleboardz.wire.channel import LogLine

# The scheduler unpickles every task, though it may have no battleboardz and another Python. So a
# task names none of our functions and holds no bytecode: it is `eval` of this text.
CALL_BY_NAME = "__import__('pkgutil').resolve_name(name)(*arguments)"


@dataclass
class RunFiles:
    """Works out once for all nodes which files the game and each entrant need."""

    config: MatchConfig
    entrants: Sequence[Entrant]
    log: Callable[[LogLine], None]
    warn: Callable[[str], None]

    def __post_init__(self) -> None:
        self._file_sets: dict[object, FileSet] = {}
        self._lock = threading.Lock()

    def needed_by(self, index: int) -> FileSet:
        origin = self.origin(index)
        key = origin.where, origin.payload, origin.folders
        with self._lock:
            if key not in self._file_sets:
                known = self._game_files() if index == GAME else self.entrants[index].files
                self._file_sets[key] = file_sync.files_for(origin, known)
                if origin.is_program and not file_sync.is_sent_whole(origin, self._file_sets[key]):
                    self.warn(
                        f"The cluster is sent only the files that {self.entrants[index].name} "
                        "names. If it finds others as it runs, give it a folder of its own (`dir`)."
                    )
            return self._file_sets[key]

    def origin(self, index: int) -> Origin:
        return self.config.game if index == GAME else self.entrants[index].origin

    def _game_files(self) -> dict[str, str]:
        """Load the game in a local worker, to learn which files it reads as it loads."""
        found: dict[str, str] = {}
        if self.config.game.file:
            with contextlib.closing(Supervisor(self.config, [], self.log)) as importer:
                importer.play([], lambda results: found.update(results.files.get(GAME, {})))
        return found


class NodeClient:
    """Sends requests to one node's `NodeServer`. Each raises `RunnerLeft` once the node is gone."""

    def __init__(self, client: Any, address: str, run_files: RunFiles) -> None:
        self.run_files = run_files
        self.address = address
        self.refusal = ""
        self.gone = False
        self.sent: frozenset[Path] = frozenset()
        self._client = client
        self._name = uuid.uuid4().hex
        self._keeper: Any = None
        self._added: set[int] = set()
        self._lock = threading.RLock()

    def open(self) -> None:
        """Check the node and send it the game. If it is unfit, `refusal` says why."""
        try:
            versions = self._client.run(platform.python_version_tuple, workers=[self.address])
            python = versions[self.address][:2]
        except (OSError, KeyError):
            self._leave()
        if python != platform.python_version_tuple()[:2]:
            self._refuse(f"it has Python {'.'.join(python)}, not {platform.python_version()}")
        try:
            theirs = self._fetched(self._finished("arena.storage.release:build"))
        except (ImportError, AttributeError):
            theirs = "no battleboardz, or an older one"
        if theirs != build():
            self._refuse(f"it has {theirs}, and this run needs the release and rules of {build()}")
        self._keeper = self._submit("arena.cluster.node_server:keep_open", self._name)
        config = structs.replace(
            self.run_files.config, game=file_sync.for_mirror(self.run_files.config.game)
        )
        self._prepare(OpenRun(config, file_sync.mirrored(Path.cwd())))
        self.send(self.run_files.needed_by(GAME))

    def close(self) -> None:
        self.gone, self._keeper = True, None

    def add_bots(self, indexes: set[int]) -> None:
        with self._lock:
            new = {index: self.run_files.entrants[index] for index in indexes - self._added}
            for index, entrant in new.items():
                self.send(self.run_files.needed_by(index))
                new[index] = structs.replace(entrant, origin=file_sync.for_mirror(entrant.origin))
            if new:
                self._prepare(AddBots(new))
                self._added |= indexes

    def send(self, files: FileSet) -> None:
        with self._lock:
            new = {path: text for path, text in files.items() if path not in self.sent}
            for chunks in file_sync.chunk_lists(new):
                self._prepare(WriteFiles(chunks))
            self.sent = self.sent.union(new)

    def ask(self, request: object) -> NodeReply:
        future = self._finished(
            "arena.cluster.node_server:serve", self._name, msgpack.encode(request)
        )
        reply = msgpack.decode(self._fetched(future), type=NodeReply)
        if reply.lost:
            self._leave()
        return reply

    def _prepare(self, request: object) -> None:
        if error := self.ask(request).error:
            self._refuse(error)

    def _submit(self, function: str, *arguments: Any) -> Any:
        names = {"name": f"battleboardz.{function}", "arguments": arguments}
        key = f"battleboardz-{uuid.uuid4().hex}"
        return self._client.submit(eval, CALL_BY_NAME, names, key=key, workers=[self.address])

    def _finished(self, *call: Any) -> Any:
        """Run a task, and give up if the node goes: Dask would wait for it for ever."""
        if self.gone:
            raise RunnerLeft
        future, done = self._submit(*call), threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(0.1):
            if self.gone:
                raise RunnerLeft
        return future

    def _fetched(self, future: Any) -> Any:
        while not self.gone:
            try:
                return future.result(timeout=5)
            except TimeoutError:
                continue
            except (KilledWorker, CancelledError, OSError):
                self.close()
        raise RunnerLeft

    def _refuse(self, why: str) -> NoReturn:
        self.refusal = self.refusal or why
        self._leave()

    def _leave(self) -> NoReturn:
        self.close()
        raise RunnerLeft


class RemoteBatchRunner:
    """Plays a pool's batches in one of a node's workers."""

    def __init__(self, node: NodeClient, number: int) -> None:
        self._node = node
        self._number = number
        self._restart = False

    def play(self, jobs: list[Job], deliver: Callable[[BatchResults], None]) -> list[Job]:
        """If a bot missed a file, the batch does not count: the file is sent, for another try."""
        node = self._node
        node.add_bots({index for job in jobs for index in job.seats})
        run_files, check = node.run_files, DiskCheck(node.sent)
        reply = node.ask(PlayBatch(self._number, jobs, self._restart))
        if reply.error:
            raise RunError(f"On {node.address}: {reply.error}")
        for results in reply.results:
            for index, files in results.files.items():
                who = "The game" if index == GAME else run_files.entrants[index].name
                check.compare(who, run_files.origin(index).folders[0], files)
        self._restart = bool(check.to_send)
        if check.to_send:
            node.send(check.to_send)
            return jobs
        for text in check.warnings:
            run_files.warn(text)
        for line in reply.lines:
            run_files.log(line)
        for results in reply.results:
            deliver(results)
        return reply.left

    def close(self) -> None:
        self._node.close()
