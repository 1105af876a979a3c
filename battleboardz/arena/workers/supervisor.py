"""The parent's side of one worker: watching it, blaming the right bot, and starting another."""

import contextlib
import functools
import logging
import mmap
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import DecodeError, msgpack, structs

from battleboardz.arena.bots.entrants import Entrant, Origin
from battleboardz.arena.bots.homes import is_installed
from battleboardz.arena.bots.loading import Survey, shown
from battleboardz.arena.errors import RunError
from battleboardz.arena.workers.children import Child, Gone, ending, python_command
from battleboardz.arena.workers.messages import (
    Batch,
    Failure,
    Job,
    Line,
    Look,
    Results,
    Terms,
    Verdict,
    frame,
    read_frame,
)
from battleboardz.arena.workers.watchdog import POLL
from battleboardz.arena.workers.worker import BEACON_SIZE, CALL, TICKET
from battleboardz.core.faults import overran
from battleboardz.core.seat import CALLS, DECIDE, FINISH, OBSERVE
from battleboardz.core.summary import game_id

DECODER: msgpack.Decoder[Any] = msgpack.Decoder(Results | Line | Survey | Failure)
KILLED = -9
MOST_MYSTERIES = 3
STACK_LINE = re.compile(r'File "(.+)", line (\d+) in')


class Death(NamedTuple):
    """Why a worker was lost, and what its beacon showed."""

    kind: Literal["time", "memory", "crash"]
    status: int | None
    ticket: int
    seat: int
    call: int
    calls: int


class Lost(Exception):
    pass


class Supervisor:
    """One worker at a time, started when needed. `folder` is its working directory."""

    def __init__(
        self,
        terms: Terms,
        entrants: Sequence[Entrant] | Mapping[int, Entrant],
        log: Callable[[Line], None],
        folder: str | None = None,
    ) -> None:
        self._terms = terms
        self._entrants = entrants
        self._log = log
        self._folder = folder
        self._child: Child | None = None
        self._closed = False
        self._met: set[int] = set()
        self._jobs: dict[int, Job] = {}
        self._last_output = ""
        self._mysteries = 0

    def start(self) -> Child:
        if self._child is None:
            descriptor, self._beacon_path = tempfile.mkstemp(prefix="bbz-")
            with os.fdopen(descriptor, "r+b") as file:
                file.truncate(BEACON_SIZE)
                self._beacon = memoryview(mmap.mmap(descriptor, BEACON_SIZE)).cast("q")
            command = python_command("arena.workers.worker", self._beacon_path)
            read = functools.partial(read_frame, most=sys.maxsize)
            self._met, self._last_output = set(), ""
            self._child = Child(command, read, self._hear_output, self._folder)
            self._child.send(frame(self._terms))
        return self._child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.end()
            self._drop_beacon_file()

    def close(self) -> None:
        """May be called from another thread, to make `play` return at once."""
        self._closed = True
        self.stop()

    def survey(self, origin: Origin) -> Survey:
        try:
            found = next(m for m in self._replies(Look(origin), True) if isinstance(m, Survey))
        except Lost as lost:
            found = Survey(error=self._failed_import(origin, lost.args[0]))
        if found.error:
            self._log(Line(logging.ERROR, "", "loading", f"{found.error}\n{found.trace}".rstrip()))
        if self._terms.isolate:
            self.stop()  # one bot's import must not touch the next one's
        return found

    def play(self, jobs: list[Job], deliver: Callable[[Results], None]) -> list[Job]:
        """Play some of the jobs, and give back the rest."""
        self.start()
        self._jobs = left = {job.ticket: job for job in jobs}
        needed = {index for job in jobs for index in job.seats}
        batch = Batch(jobs, {index: self._entrants[index] for index in needed - self._met})
        self._met |= needed
        isolated = self._terms.isolate or any(job.isolate for job in jobs)
        has_outposts = isolated or any(self._entrants[i].origin.kind == "cmd" for i in self._met)
        try:
            for results in self._replies(batch, not has_outposts):
                for game in results.games:
                    del left[game.ticket]
                    self._mysteries = 0
                deliver(results)
                if results.last:
                    break
        except Lost as lost:
            if not self._closed:
                self._judge(lost.args[0], left)
        if isolated and not self._terms.isolate:
            self.stop()  # with the bots' processes, which only that game needed
        return list(left.values())

    def _replies(self, request: object, count_family: bool) -> Iterator[Any]:
        """What the worker says, but for log lines. Raises `Lost` once it is dead or killed."""
        child, limits = self.start(), self._terms.limits
        child.send(frame(request))
        checked_at = time.monotonic()
        while not self._closed:
            try:
                body = child.receive()
                message = None if body is None else DECODER.decode(body)
            except (Gone, DecodeError):
                raise self._lose("crash", child.exit_status()) from None
            if isinstance(message, Line):
                self._log(message)
            elif isinstance(message, Failure):
                raise RunError(f"{self._game_in_hand()} could not be played:\n{message.text}")
            elif message is not None:
                self._drop_beacon_file()
                yield message
            if time.monotonic() - checked_at >= POLL:
                checked_at, ticket, call = (
                    time.monotonic(),
                    self._beacon[TICKET],
                    self._beacon[CALL],
                )
                in_play = (call >> 8 & 255) in (DECIDE, OBSERVE)
                limit = None if not call else limits.move_time if in_play else limits.setup_time
                if child.watchdog.over_time((ticket, call), limit):
                    child.show_stack()
                    raise self._lose("time", None, (ticket, call))
                if child.watchdog.over_memory(limits.memory, count_family):
                    child.show_stack()
                    raise self._lose("memory", None)
        raise self._lose("crash", None)

    def _lose(self, kind: Any, status: int | None, seen: tuple[int, int] | None = None) -> Lost:
        self.stop()
        ticket, call = seen or (self._beacon[TICKET], self._beacon[CALL])
        return Lost(Death(kind, status, ticket, call & 255, call >> 8 & 255, call >> 16))

    def _judge(self, death: Death, left: dict[int, Job]) -> None:
        """Amend the job that the worker died in, so that its next try gets past that point."""
        job, name = left.get(death.ticket), CALLS[death.call]
        # A bot's memory cannot be told from its opponent's, and SIGKILL may come from outside.
        if job is not None and death.call and death.kind != "memory" and death.status != KILLED:
            cause = f"its process {ending(death.status)} in {name}"
            cause = overran(name).cause if death.kind == "time" else cause
            verdict = Verdict(death.seat, death.calls, death.call == FINISH, death.kind, cause)
            left[job.ticket] = structs.replace(job, verdicts=(*job.verdicts, verdict))
            return
        if job is None or job.isolate or self._terms.isolate:
            self._mysteries += 1
        if self._mysteries >= MOST_MYSTERIES:
            raise RunError(
                f"Workers keep being lost with no bot to blame: the last {self._fate(death)}. "
                f"{self._last_output[-1000:]}".strip()
            )
        if job is not None:
            text = f"The worker {self._fate(death)}, so the game is played again, isolated."
            self._log(Line(logging.WARNING, "", self._game_in_hand().lower(), text))
            left[job.ticket] = structs.replace(job, isolate=True)

    def _fate(self, death: Death) -> str:
        limits = self._terms.limits
        if death.kind == "time":
            return f"took over the set-up time of {limits.setup_time:g} s"
        if death.kind == "memory":
            return f"used more than {limits.memory} MB of memory (--memory)"
        return ending(death.status)

    def _failed_import(self, origin: Origin, death: Death) -> str:
        if not death.call:
            raise RunError(f"A worker {self._fate(death)}. {self._last_output[-1000:]}".strip())
        frames = STACK_LINE.findall(self._last_output)
        own = [
            (file, line) for file, line in frames if Path(file).is_file() and not is_installed(file)
        ]
        place = f"{shown(own[0][0])}, line {own[0][1]}" if own else shown(origin.where)
        return f"{place}: its import {self._fate(death)}"

    def _game_in_hand(self) -> str:
        job = self._jobs.get(self._beacon[TICKET])
        if job is None:
            return "The game"
        return f"Game {game_id(job.seed, [self._entrants[index].name for index in job.seats])}"

    def _hear_output(self, text: str) -> None:
        """What bypasses `sys.stdout`: C code, bots' own processes, and stacks at a crash."""
        self._last_output = (self._last_output + text)[-8000:]
        job, call = self._jobs.get(self._beacon[TICKET]), self._beacon[CALL]
        name = self._entrants[job.seats[call & 255]].name if job and call else ""
        self._log(Line(logging.INFO, name, self._game_in_hand().lower(), text.rstrip("\n")))

    def _drop_beacon_file(self) -> None:
        """As soon as the worker has mapped it. Windows allows that only once it has ended."""
        with contextlib.suppress(OSError):
            Path(self._beacon_path).unlink(missing_ok=True)
