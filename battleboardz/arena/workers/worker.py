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

from battleboardz.arena.loading.import_hooks import STREET
from battleboardz.arena.loading.import_scope import Home
from battleboardz.arena.loading.importer import Resident, game_class, survey_here
from battleboardz.arena.processes.channel import Line, Uplink
from battleboardz.arena.processes.output_capture import Quota, capture, printable
from battleboardz.arena.processes.shared_status import CALL, TICKET, mapped
from battleboardz.arena.proxies.bot_processes import Outposts
from battleboardz.arena.workers import one_game
from battleboardz.arena.workers.blame import Doubts
from battleboardz.arena.workers.messages import Batch, Done, Failure, Job, Look, Results
from battleboardz.arena.workers.probe import Probe
from battleboardz.core.faults import Forfeit, own_frames
from battleboardz.core.record import Remark
from battleboardz.core.referee import Referee
from battleboardz.core.seat import IMPORT, TABLE, Table
from battleboardz.core.summary import game_id
from battleboardz.model.action_log import Detail
from battleboardz.model.match_config import GAME, Terms

REPORT_EVERY = 0.2
LONGEST_BATCH = 0.6
MOST_SEATINGS = 1000  # kept ready
MOST_REMARKS = 2000  # for each game whose actions are kept


class Seating(NamedTuple):
    bots: list[tuple[str, Callable[[], Any]]]
    homes: list[Home | None]
    remote: list[int]
    """The seats whose bots run in other processes."""


class Unclear(Exception):
    """The supervisor plays the game again, isolated, after any exception."""


class Worker:
    def __init__(self, link: Uplink, beacon: memoryview, terms: Terms) -> None:
        self._link = link
        self._beacon = beacon
        self._terms = terms
        self._lines = capture(self._hear)
        self._quota = Quota()
        self._referee: Referee | None = None
        self._job = Job(0, 0, ())
        self._remarks: list[Remark] = []
        self._residents: dict[int, Resident] = {}
        self._seatings: dict[tuple[int, ...], Seating] = {}
        cls, home = game_class(terms.game)
        STREET.game = home if terms.game.kind == "file" else None
        self._game = cls(**terms.options)
        self._doubts = Doubts(beacon, terms.limits.move_time)
        self._outposts = Outposts(terms, self._hear)

    def serve(self) -> None:
        while True:
            request = self._link.receive()
            if isinstance(request, Batch):
                self._play_batch(request)
            else:
                self._beacon[TICKET] += 1
                self._beacon[CALL] = IMPORT << 8
                found = survey_here(request.origin)
                self._beacon[CALL] = 0
                self._link.send(found)

    def _play_batch(self, batch: Batch) -> None:
        for index, entrant in batch.entrants.items():
            self._residents[index] = Resident(entrant, self._game)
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

    def _report(self, games: list[Done], last: bool) -> None:
        files = self._outposts.new_files()
        for index, resident in self._residents.items():
            if resident.home is not None and (read := resident.home.new_files()):
                files[index] = files.get(index, {}) | read
        if STREET.game is not None and (read := STREET.game.new_files()):
            files[GAME] = read
        self._link.send(Results(games, files, last))

    def _play(self, job: Job) -> Done:
        self._job, self._remarks = job, []
        self._beacon[TICKET] = job.ticket
        terms, limits = self._terms, self._terms.limits
        table = Table(job.seed, limits.move_time, limits.setup_time, True, self._beacon)
        bots, homes, remote = self._seating(job.seats, job.isolate or terms.isolate)
        self._referee = referee = Referee(self._game, table, bots, terms.strict)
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
        one_game.play(referee, homes)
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
        residents = [self._residents[index] for index in seats]
        pairs = list(zip(residents, self._outposts.makers(seats, residents, isolate), strict=True))
        seating = Seating(
            [(one.entrant.name, stand_in or one.make) for one, stand_in in pairs],
            [None if stand_in else one.home for one, stand_in in pairs],
            [index for index, (_, stand_in) in enumerate(pairs) if stand_in],
        )
        if not seating.remote and len(self._seatings) < MOST_SEATINGS:
            self._seatings[seats] = seating
        return seating

    def _conclude(self, job: Job, referee: Referee) -> Done:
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
            kept = Detail(list(map(str, referee.actions)), self._remarks)
            detail = zlib.compress(msgpack.encode(kept))
        self._referee = None
        return Done(job.ticket, summary, detail, msgpack.encode(metrics) if metrics else None)

    def _hear(self, level: int, name: str, text: str) -> None:
        """It may be called from any thread."""
        referee = self._referee
        if referee is not None and len(self._remarks) < MOST_REMARKS:
            for seat in (seat for seat in referee.seats if seat.name == name):
                self._remarks.append(
                    Remark(len(referee.actions), seat.index, printable(text[:500]))
                )
        # After a verdict the game is played a second time, and its lines are in the log already.
        if not self._job.verdicts and not self._quota.is_spent(name):
            self._quota.spend(name, text := printable(text))
            self._log(min(level, logging.WARNING), name, text)

    def _log(self, level: int, name: str, text: str) -> None:
        referee, place = self._referee, "between games" if self._job.seats else "loading"
        if referee is not None:
            game = game_id(self._job.seed, [seat.name for seat in referee.seats])
            place = f"game {game}, turn {referee.table.turn}"
        self._link.send(Line(level, name, place, printable(text)))


def _leave_the_table() -> None:
    """A bot's fork that comes back to the referee must not play on as a second worker."""
    table = TABLE.get()
    if table is not None:
        table.beacon, table.on_switch = None, lambda seat: os._exit(0)


def main() -> None:
    link = Uplink(Terms | Batch | Look)
    with Path(sys.argv.pop(1)).open("r+b") as file:
        beacon = mapped(file)
    STREET.listen()
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_leave_the_table)
    link.send(Results([], {}, False))  # so that the parent can delete the beacon's file
    try:
        Worker(link, beacon, link.receive()).serve()
    except Unclear as error:
        link.send(Failure(str(error)))
    except Exception as error:
        frames = own_frames(error) or error.__traceback__
        link.send(Failure("".join(traceback.format_exception(type(error), error, frames))))
