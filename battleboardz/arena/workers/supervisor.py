"""The parent's side of one worker: watching it, blaming the right bot, and starting another."""

import contextlib
import functools
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import DecodeError, msgpack, structs

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.importer import ImportResult
from battleboardz.arena.processes.channel import LogLine, frame, read_frame
from battleboardz.arena.processes.launcher import Child, ChildExited, python_command
from battleboardz.arena.processes.shared_status import CALL, DOUBT, PULSE, SIZE, TICKET, mapped
from battleboardz.arena.processes.watchdog import POLL
from battleboardz.arena.workers.blame import Death
from battleboardz.arena.workers.messages import (
    Batch,
    BatchResults,
    Failure,
    FinishedJob,
    ImportRequest,
    Job,
)
from battleboardz.core.seat import DECIDE, OBSERVE
from battleboardz.core.summary import game_id
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig

DECODER: msgpack.Decoder[Any] = msgpack.Decoder(BatchResults | LogLine | ImportResult | Failure)
MOST_LOSSES = 3
LEAST_PATIENCE = 3.0  # seconds, for the rules and our own code
MOST_CROWD = 1000


class Lost(Exception):
    pass


class Supervisor:
    """One worker at a time, started when needed. `folder` is its working directory."""

    def __init__(
        self,
        config: MatchConfig,
        entrants: Sequence[Entrant] | Mapping[int, Entrant],
        log: Callable[[LogLine], None],
        folder: str | None = None,
    ) -> None:
        self._config = config
        self._entrants = entrants
        self._log = log
        self._folder = folder
        self._child: Child | None = None
        self._closed = False
        self._met: set[int] = set()
        self._jobs: dict[int, Job] = {}
        self._last_output = ""
        self._idle_losses = 0
        self._crowds: list[int] = []

    def start(self) -> Child:
        if self._child is None:
            descriptor, self._status_path = tempfile.mkstemp(prefix="bbz-")
            with os.fdopen(descriptor, "r+b") as file:
                file.write(bytes(SIZE))  # on a full disk, a sparse file would crash its user
                file.flush()
                self._shared_status = mapped(file)
            command = python_command("arena.workers.worker", self._status_path)
            read = functools.partial(read_frame, most=sys.maxsize)
            self._met, self._last_output, self._crowds = set(), "", []
            self._child = Child(command, read, self._hear_output, self._folder)
            self._child.send(frame(self._config))
        return self._child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.end()
            self._shared_status = memoryview(self._shared_status.tobytes()).cast(
                "q"
            )  # unmaps the file
            self._drop_status_file()

    def close(self) -> None:
        """May be called from another thread, to make `play` return at once."""
        self._closed = True
        self.stop()

    def import_file(self, origin: Origin) -> ImportResult:
        was_used = self._child is not None
        try:
            found = next(
                m for m in self._replies(ImportRequest(origin), True) if isinstance(m, ImportResult)
            )
        except Lost as lost:
            death, limits = lost.args[0], self._config.limits
            if was_used and (death.doubt or death.kind != "time"):
                return self.import_file(
                    origin
                )  # the memory or threads may have been an earlier bot's
            if not death.call or death.kind == "failure":
                raise RunError(
                    f"A worker {death.fate(limits)}.\n{death.last_words}".strip()
                ) from None
            found = ImportResult(error=death.in_import(origin.where, limits))
        if found.error:
            self._log(
                LogLine(logging.ERROR, "", "loading", f"{found.error}\n{found.trace}".rstrip())
            )
        if self._config.isolate:
            self.stop()  # one bot's import must not touch the next one's
        return found

    def play(self, jobs: list[Job], deliver: Callable[[BatchResults], None]) -> list[Job]:
        """Play some of the jobs, and give back the rest."""
        self.start()
        self._jobs = left = {job.ticket: job for job in jobs}
        needed = {index for job in jobs for index in job.seats}
        batch = Batch(jobs, {index: self._entrants[index] for index in needed - self._met})
        self._met |= needed
        isolated = self._config.isolate or any(job.isolate for job in jobs)
        has_bot_processes = isolated or any(self._entrants[i].origin.is_program for i in self._met)
        try:
            for results in self._replies(batch, not has_bot_processes):
                for game in results.games:
                    del left[game.ticket]
                    self._idle_losses = 0
                deliver(results)
                if results.last:
                    break
        except Lost as lost:
            if not self._closed:
                self._judge(lost.args[0], left)
        if (isolated and not self._config.isolate) or self._is_filling_up():
            self.stop()  # and with it the processes and threads that no game needs any more
        return list(left.values())

    def play_one(self, job: Job) -> FinishedJob:
        jobs, done = [job], list[FinishedJob]()
        while jobs:
            jobs = self.play(jobs, lambda results: done.extend(results.games))
        return done[0]

    def _is_filling_up(self) -> bool:
        """Whether some bot leaves threads or processes behind in game after game."""
        child = self._child
        crowd = child.watchdog.crowd() if child else 0
        if crowd > max(self._crowds, default=0):
            self._crowds.append(crowd)
        return len(self._crowds) > 3 + len(self._met) or crowd > MOST_CROWD

    def _replies(self, request: object, count_family: bool) -> Iterator[Any]:
        """What the worker says, but for log lines. Raises `Lost` once it is dead or killed."""
        child, limits = self.start(), self._config.limits
        child.send(frame(request))
        checked_at, heard = time.monotonic(), False
        while not self._closed:
            try:
                body = child.receive()
                message = None if body is None else DECODER.decode(body)
            except (ChildExited, DecodeError):
                raise self._lose("crash", child.exit_status()) from None
            heard = heard or message is not None
            if isinstance(message, LogLine):
                self._log(message)
            elif isinstance(message, Failure):
                raise self._lose("failure", words=message.text)
            elif message is not None:
                self._drop_status_file()
                yield message
            if time.monotonic() - checked_at >= POLL:
                checked_at, seen = time.monotonic(), self._shared_status.tolist()
                moment = id(request), seen[TICKET], seen[CALL], seen[PULSE]
                if child.watchdog.over_time(moment, self._limit(seen[CALL]), heard):
                    child.show_stack()
                    raise self._lose("time", seen=seen)
                if child.watchdog.over_memory(limits.memory, count_family):
                    child.show_stack()
                    raise self._lose("memory")
                heard = False
        raise self._lose("crash")

    def _limit(self, call: int) -> float | None:
        limits = self._config.limits
        if not call:
            return limits.setup_time and max(limits.setup_time, LEAST_PATIENCE)
        return limits.move_time if (call >> 8 & 255) in (DECIDE, OBSERVE) else limits.setup_time

    def _lose(
        self, kind: Any, status: int | None = None, seen: Sequence[int] = (), words: str = ""
    ) -> Lost:
        self.stop()
        seen = seen or self._shared_status.tolist()
        call = seen[CALL] & 255, seen[CALL] >> 8 & 255, seen[CALL] >> 16
        words = words or self._last_output[-3000:]
        return Lost(Death(kind, status, seen[TICKET], *call, bool(seen[DOUBT]), words))

    def _judge(self, death: Death, left: dict[int, Job]) -> None:
        """Amend the job that the worker died in, so that its next try gets past that point."""
        job, fate = left.get(death.ticket), death.fate(self._config.limits)
        if job is not None and (verdict := death.verdict()):
            left[job.ticket] = structs.replace(job, verdicts=(*job.verdicts, verdict))
            return
        self._idle_losses += job is None
        if (job.losses + 1 if job else self._idle_losses) >= MOST_LOSSES:
            is_own = not self._config.game.is_builtin
            advice = " battleboardz.testing.check_game finds faults in a game's rules." * is_own
            raise RunError(
                f"{self._game_in_hand()} could not be played, and no bot is to blame: "
                f"the worker {fate}.{advice}\n{death.last_words}".strip()
            )
        if job is not None:
            text = f"The worker {fate}, so the game is played again, isolated."
            text += f"\n{death.last_words}" * (death.kind == "failure")
            self._log(LogLine(logging.WARNING, "", self._game_in_hand().lower(), text))
            left[job.ticket] = structs.replace(job, isolate=True, losses=job.losses + 1)

    def _game_in_hand(self) -> str:
        job = self._jobs.get(self._shared_status[TICKET])
        if job is None:
            return "The game"
        return f"Game {game_id(job.seed, [self._entrants[index].name for index in job.seats])}"

    def _hear_output(self, text: str) -> None:
        """What bypasses `sys.stdout`: C code, bots' own processes, and stacks at a crash."""
        self._last_output = f"{self._last_output}{text}\n"[-8000:]
        job, call = self._jobs.get(self._shared_status[TICKET]), self._shared_status[CALL]
        name = self._entrants[job.seats[call & 255]].name if job and call else ""
        self._log(LogLine(logging.INFO, name, self._game_in_hand().lower() if job else "", text))

    def _drop_status_file(self) -> None:
        """As soon as the worker has mapped it. On Windows, only once nobody has."""
        with contextlib.suppress(OSError):
            Path(self._status_path).unlink(missing_ok=True)
