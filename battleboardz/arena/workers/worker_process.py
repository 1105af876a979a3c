"""The parent's handle on one worker: starting it, holding it to its limits, and its death."""

import contextlib
import functools
import logging
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import DecodeError, msgpack

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.importer import ImportResult
from battleboardz.arena.processes.launcher import Child, ChildLostError
from battleboardz.arena.processes.output_capture import loggable
from battleboardz.arena.processes.shared_status import (
    CALL,
    HASHING,
    PULSE,
    SIZE,
    TICKET,
    SharedStatus,
)
from battleboardz.arena.processes.spawning import WORKER, python_command
from battleboardz.arena.workers.blame import Entrants
from battleboardz.arena.workers.messages import Batch, BatchResults, Failure, HungGame, Job, Script
from battleboardz.arena.workers.worker_death import Death
from battleboardz.core.seat import DECIDE, OBSERVE
from battleboardz.core.summary import game_id
from battleboardz.model.match_config import MatchConfig
from battleboardz.wire.channel import LogLine
from battleboardz.wire.frames import frame, take_frame

if TYPE_CHECKING:
    from battleboardz.arena.workers.watched_banks import WatchedBanks

DECODER: msgpack.Decoder[Any] = msgpack.Decoder(
    BatchResults | LogLine | ImportResult | Failure | HungGame
)
LEAST_PATIENCE = 3.0  # seconds, for the rules and our own code
MOST_TASKS = 1000


class WorkerLostError(Exception):
    """The worker has died, or has been killed."""

    def __init__(self, death: Death) -> None:
        super().__init__(death)
        self.death = death


class WorkerProcess:
    """This runs one worker at a time, started when needed. `folder` is its working directory."""

    def __init__(
        self,
        config: MatchConfig,
        entrants: Entrants,
        log: Callable[[LogLine], None],
        folder: str | None,
    ) -> None:
        self.closed = False
        self._config = config
        self._entrants = entrants
        self._log = log
        self._folder = folder
        self._child: Child | None = None
        self._status = SharedStatus(bytearray(SIZE))
        self._status_path = ""
        self._last_seen: list[int] = []
        self._limit: float | None = None
        self._banks: WatchedBanks | None = None
        self._met: set[int] = set()
        self._jobs: dict[int, Job] = {}
        self._task_records: list[int] = []

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def start(self) -> Child:
        child = self._child
        if child is None:
            self._make_status_file()
            command = python_command(WORKER)
            self._met, self._task_records = set(), []
            if seconds := self._config.limits.time_bank:
                from battleboardz.arena.workers.watched_banks import WatchedBanks

                self._banks = WatchedBanks(seconds)
            self._child = child = Child(command, take_frame, self._hear_output, self._folder)
            child.send(frame(os.fsencode(self._status_path)) + frame(self._config))
        return child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.end()
            self._status = self._status.copy()  # which unmaps the file
            self._drop_status_file()

    def close(self) -> None:
        """Stop it for good. Another thread may call this, to make `play` end at once."""
        self.closed = True
        self.stop()

    def play(self, jobs: list[Job], separated: set[int]) -> Iterator[BatchResults]:
        """Play some of the jobs, and yield the reports. This may raise `WorkerLostError`."""
        self.start()
        self._jobs = {job.ticket: job for job in jobs}
        new = {index for job in jobs for index in job.seats} - self._met
        self._met |= new
        batch = Batch(jobs, {index: self._entrants[index] for index in new}, separated)
        # A bot's own process has its own limit, which the worker enforces.
        has_bot_processes = all(job.script is None for job in jobs) and (
            self._config.isolate
            or any(job.isolate for job in jobs[:1])
            or any(i in separated or self._entrants[i].origin.is_program for i in self._met)
        )
        for results in self.replies(batch, with_descendants=not has_bot_processes):
            yield results
            if results.last:
                return

    def replies(self, request: object, with_descendants: bool = True) -> Iterator[Any]:
        """Send a request, and yield what comes back but for log lines."""
        child, memory = self.start(), self._config.limits.memory
        child.send(frame(request))
        current_call = functools.partial(self._current_call, object())
        while not self.closed:
            try:
                message = DECODER.decode(child.receive(current_call, memory, with_descendants))
            except ChildLostError as lost:
                raise self._lose(child, lost.kind) from None
            except DecodeError:
                break
            if isinstance(message, LogLine):
                self._log(message)
            elif isinstance(message, Failure):
                raise self._lose(child, "failure", message)
            elif not isinstance(message, HungGame):
                self._drop_status_file()
                yield message
        raise self._lose(child, "crash")

    def is_filling_up(self) -> bool:
        """Whether some bot leaves threads or processes behind in game after game."""
        child = self._child
        tasks = child.watchdog.task_count() if child else 0
        if tasks > max(self._task_records, default=0):
            self._task_records.append(tasks)
        return len(self._task_records) > 3 + len(self._met) or tasks > MOST_TASKS

    def game_name(self, job: Job) -> str:
        return f"game {game_id(job.seed, [self._entrants[index].name for index in job.seats])}"

    def _current_call(self, request: object) -> tuple[object, float | None]:
        self._last_seen = seen = self._status.numbers.tolist()
        limits, call = self._config.limits, seen[CALL] >> 8 & 255
        limit = limits.setup_time
        if self._banks is not None and self._child is not None:
            self._banks.note(seen[TICKET], seen[CALL], self._child.watchdog.time_used)
        if call in (DECIDE, OBSERVE):
            job, seat = self._jobs.get(seen[TICKET]), seen[CALL] & 255
            limit = (
                limits.move_time_of(self._entrants[job.seats[seat]]) if job else limits.move_time
            )
            if limit and self._banks is not None:
                limit = self._banks.limit(seat, limit)
        elif not call:
            limit = None if seen[HASHING] else limit and max(limit, LEAST_PATIENCE)
        self._limit = limit
        return (request, seen[TICKET], seen[CALL], seen[PULSE]), limit

    def _lose(
        self,
        child: Child,
        kind: Literal["time", "memory", "crash", "failure"],
        failure: Failure | None = None,
    ) -> WorkerLostError:
        status = child.exit_status() if kind == "crash" and not self.closed else None
        stack = child.stack() if kind in ("time", "memory") else ""
        script = self._hung_game(child) if kind == "time" else None
        self.stop()
        seen = self._last_seen if kind == "time" else self._status.numbers.tolist()
        death = Death(
            kind=kind,
            status=status,
            ticket=seen[TICKET],
            seat=seen[CALL] & 255,
            call=0 if failure else seen[CALL] >> 8 & 255,
            calls=seen[CALL] >> 16,
            time_used=child.watchdog.time_used,
            last_words=failure.text if failure else stack or loggable(child.last_output[-3000:]),
            lines=self._status.lines(),
            final=failure is not None and failure.final,
            script=script,
            limit=self._limit,
        )
        return WorkerLostError(death)

    def _hung_game(self, child: Child) -> Script | None:
        """Ask for the game in which a bot hangs. One that hangs in C code lets no answer out."""
        ticket, calls = self._last_seen[TICKET], self._last_seen[CALL] >> 16
        if sys.platform != "win32" and calls:
            with contextlib.suppress(DecodeError):
                for message in map(DECODER.decode, child.last_messages(signal.SIGUSR2)):
                    if isinstance(message, LogLine):
                        self._log(message)
                    elif isinstance(message, HungGame):
                        is_that_call = (message.ticket, message.calls) == (ticket, calls)
                        return message.script if is_that_call else None
        return None

    def _hear_output(self, text: str) -> None:
        """Log what bypasses `sys.stdout`: C code, bots' own processes, and stacks at a crash."""
        numbers = self._status.numbers
        job, call = self._jobs.get(numbers[TICKET]), numbers[CALL]
        name = self._entrants[job.seats[call & 255]].name if job and call else ""
        self._log(LogLine(logging.INFO, name, self.game_name(job) if job else "", loggable(text)))

    def _make_status_file(self) -> None:
        try:
            descriptor, self._status_path = tempfile.mkstemp(prefix="bbz-")
            with os.fdopen(descriptor, "r+b") as file:
                file.write(bytes(SIZE))  # on a full disk, a sparse file would crash its user
                file.flush()
                self._status = SharedStatus.of_file(file)
        except OSError as error:
            self._drop_status_file()
            raise RunError(
                f"Cannot write a temporary file: {error.strerror}. Is the disk full? The games "
                "stored so far are safe: make room, and run the same command again."
            ) from None

    def _drop_status_file(self) -> None:
        """Delete it as soon as the worker has mapped it, or on Windows once nobody has."""
        if path := self._status_path:
            with contextlib.suppress(OSError):
                Path(path).unlink(missing_ok=True)
                self._status_path = ""
