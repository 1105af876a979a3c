"""A worker process: it plays batches of games, with the bots inside it unless they are isolated."""

import logging
import os
import sys
import time
import traceback
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import msgpack

from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import ImportScope
from battleboardz.arena.loading.importer import LoadedBot, game_class, import_here
from battleboardz.arena.processes.channel import LogLine, ParentLink
from battleboardz.arena.processes.output_capture import Quota, capture, printable
from battleboardz.arena.processes.shared_status import CALL, TICKET, mapped
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers import one_game
from battleboardz.arena.workers.blame import Doubts
from battleboardz.arena.workers.messages import (
    Batch,
    BatchResults,
    Failure,
    FinishedJob,
    ImportRequest,
    Job,
)
from battleboardz.arena.workers.probe import Probe
from battleboardz.core.faults import Forfeit, own_frames
from battleboardz.core.record import BotLogLine
from battleboardz.core.referee import Referee
from battleboardz.core.seat import CURRENT_GAME, IMPORT, GameContext
from battleboardz.core.summary import game_id
from battleboardz.model.action_log import ActionLog
from battleboardz.model.match_config import GAME, MatchConfig

REPORT_EVERY = 0.2
LONGEST_BATCH = 0.6
MOST_SEATINGS = 1000  # kept ready
MOST_REMARKS = 2000  # for each game whose actions are kept


class Seating(NamedTuple):
    bots: list[tuple[str, Callable[[], Any]]]
    scopes: list[ImportScope | None]
    remote: list[int]
    """The seats whose bots run in other processes."""


class Unclear(Exception):
    """The supervisor plays the game again, isolated, after any exception."""


class Worker:
    def __init__(self, link: ParentLink, shared_status: memoryview, config: MatchConfig) -> None:
        self._link = link
        self._shared_status = shared_status
        self._config = config
        self._lines = capture(self._hear)
        self._quota = Quota()
        self._referee: Referee | None = None
        self._job = Job(0, 0, ())
        self._remarks: list[BotLogLine] = []
        self._loaded_bots: dict[int, LoadedBot] = {}
        self._seatings: dict[tuple[int, ...], Seating] = {}
        cls, scope = game_class(config.game)
        IMPORT_HOOKS.game = scope if config.game.file else None
        self._game = cls(**config.options)
        self._doubts = Doubts(shared_status, config.limits.move_time)
        self._bot_processes = BotProcesses(config, self._hear)

    def serve(self) -> None:
        while True:
            request = self._link.receive()
            if isinstance(request, Batch):
                self._play_batch(request)
            else:
                self._shared_status[TICKET] += 1
                self._shared_status[CALL] = IMPORT << 8
                found = import_here(request.origin)
                self._shared_status[CALL] = 0
                self._link.send(found)

    def _play_batch(self, batch: Batch) -> None:
        for index, entrant in batch.entrants.items():
            self._loaded_bots[index] = LoadedBot(entrant, self._game)
        began = reported = time.monotonic()
        games = []
        for job in batch.jobs:
            games.append(self._play(job))
            now = time.monotonic()
            if now - began > LONGEST_BATCH:
                break
            if now - reported > REPORT_EVERY:
                self._report(games, last=False)
                games, reported = [], now
        self._report(games, last=True)

    def _report(self, games: list[FinishedJob], last: bool) -> None:
        files = self._bot_processes.new_files()
        for index, loaded_bot in self._loaded_bots.items():
            if loaded_bot.scope is not None and (read := loaded_bot.scope.new_files()):
                files[index] = files.get(index, {}) | read
        if IMPORT_HOOKS.game is not None and (read := IMPORT_HOOKS.game.new_files()):
            files[GAME] = read
        self._link.send(BatchResults(games, files, last))

    def _play(self, job: Job) -> FinishedJob:
        self._job, self._remarks = job, []
        self._shared_status[TICKET] = job.ticket
        config, limits = self._config, self._config.limits
        context = GameContext(
            job.seed, limits.move_time, limits.setup_time, True, self._shared_status
        )
        bots, scopes, remote = self._seating(job.seats, job.isolate or config.isolate)
        self._referee = referee = Referee(self._game, context, bots, config.strict)
        for index in remote:
            referee.seats[index].remote = True
        for verdict in job.verdicts:
            seat = referee.seats[verdict.seat]
            if verdict.finishing:
                seat.skip_finish = True
                seat.warnings.append(verdict.cause)
            else:
                seat.verdict, seat.verdict_call = (
                    Forfeit(verdict.kind, verdict.cause),
                    verdict.calls,
                )
        probe = Probe(referee, *job.probe) if job.probe else None
        one_game.play(referee, scopes)
        self._lines.flush()
        if referee.faults and self._doubts.spoil(referee):
            raise Unclear(
                "a forfeit may be due to a thread, an alarm or the garbage of another bot"
            )
        done = self._conclude(job, referee)
        done.notes = msgpack.encode(probe.notes()) if probe else None
        return done

    def _seating(self, seats: tuple[int, ...], isolate: bool) -> Seating:
        if not isolate and seats in self._seatings:
            return self._seatings[seats]
        loaded_bots = [self._loaded_bots[index] for index in seats]
        pairs = list(
            zip(loaded_bots, self._bot_processes.makers(seats, loaded_bots, isolate), strict=True)
        )
        seating = Seating(
            [(one.entrant.name, stand_in or one.make) for one, stand_in in pairs],
            [None if stand_in else one.scope for one, stand_in in pairs],
            [index for index, (_, stand_in) in enumerate(pairs) if stand_in],
        )
        if not seating.remote and len(self._seatings) < MOST_SEATINGS:
            self._seatings[seats] = seating
        return seating

    def _conclude(self, job: Job, referee: Referee) -> FinishedJob:
        summary = one_game.summarise(referee)
        for fault in referee.faults:
            name = referee.seats[fault.seat].name
            self._log(logging.ERROR, name, f"{fault.words(name)}\n{fault.trace}".rstrip())
        metrics = []
        for seat in referee.seats:
            for metric in seat.metrics:
                metrics.append((seat.index, *metric))
            for warning in seat.warnings:
                self._log(logging.CRITICAL, seat.name, warning)
        detail = None
        if job.keep or summary.faults or summary.read_clock:
            traces = [printable(fault.trace) for fault in referee.faults]
            kept = ActionLog(list(map(str, referee.actions)), self._remarks, traces)
            detail = zlib.compress(msgpack.encode(kept))
        self._referee = None
        return FinishedJob(
            job.ticket, summary, detail, msgpack.encode(metrics) if metrics else None
        )

    def _hear(self, level: int, name: str, text: str) -> None:
        """It may be called from any thread."""
        referee = self._referee
        if referee is not None and len(self._remarks) < MOST_REMARKS:
            for seat in (seat for seat in referee.seats if seat.name == name):
                self._remarks.append(
                    BotLogLine(len(referee.actions), seat.index, printable(text[:500]))
                )
        # After a verdict the game is played a second time, and its lines are in the log already.
        if not self._job.verdicts and not self._quota.is_spent(name):
            self._quota.spend(name, text := printable(text))
            self._log(min(level, logging.WARNING), name, text)

    def _log(self, level: int, name: str, text: str) -> None:
        referee, place = self._referee, "between games" if self._job.seats else "loading"
        if referee is not None:
            game = game_id(self._job.seed, [seat.name for seat in referee.seats])
            place = f"game {game}, turn {referee.context.turn}"
        self._link.send(LogLine(level, name, place, printable(text)))


def _leave_the_table() -> None:
    """A bot's fork that comes back to the referee must not play on as a second worker."""
    context = CURRENT_GAME.get()
    if context is not None:
        context.shared_status, context.on_switch = None, lambda seat: os._exit(0)


def main() -> None:
    link = ParentLink(MatchConfig | Batch | ImportRequest)
    with Path(sys.argv.pop(1)).open("r+b") as file:
        shared_status = mapped(file)
    IMPORT_HOOKS.listen()
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_leave_the_table)
    link.send(BatchResults([], {}, False))  # so that the parent can delete the beacon's file
    try:
        Worker(link, shared_status, link.receive()).serve()
    except Unclear as error:
        link.send(Failure(str(error)))
    except Exception as error:
        frames = own_frames(error) or error.__traceback__
        link.send(Failure("".join(traceback.format_exception(type(error), error, frames))))
