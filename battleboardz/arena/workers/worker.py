"""A worker process: it plays batches of games, with the bots inside it unless they are isolated."""

import logging
import os
import signal
import sys
import time
import zlib
from collections.abc import Container
from pathlib import Path

from msgspec import msgpack

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.importer import LoadedBot, game_class, import_here
from battleboardz.arena.loading.spawned_processes import share_private_packages
from battleboardz.arena.processes.output_capture import Quota, capture, loggable
from battleboardz.arena.processes.shared_status import CALL, HASHING, PULSE, TICKET, SharedStatus
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers import one_game, retrial_script
from battleboardz.arena.workers.check_probe import Probe
from battleboardz.arena.workers.messages import (
    Batch,
    BatchResults,
    Failure,
    FinishedJob,
    HungGame,
    ImportRequest,
    Job,
    Script,
)
from battleboardz.core.action_data import to_data
from battleboardz.core.errors import LuckError, escaped
from battleboardz.core.faults import EndlessGameError, Fault, Forfeit, trace_of
from battleboardz.core.opening import OpeningError
from battleboardz.core.record import BaseRecord, BotLogLine
from battleboardz.core.referee import Referee
from battleboardz.core.seat import CURRENT_GAME, IMPORT, GameContext, Seat
from battleboardz.core.summary import Luck, game_id
from battleboardz.model.action_log import ActionLog, KeptLines
from battleboardz.model.analysis import Coaching
from battleboardz.model.match_config import GAME, MatchConfig
from battleboardz.wire.channel import LogLine
from battleboardz.wire.frames import ParentLink

REPORT_EVERY = 0.4  # a little more than a batch is meant to take, so most need one report
LONGEST_BATCH = 0.6
MOST_LINEUPS = 1000  # that are kept ready
LONGEST_KEPT_LINE = 500


class Worker:
    """The worker does what its supervisor asks, and shows in shared memory how far it has got."""

    def __init__(self, link: ParentLink, status: SharedStatus, config: MatchConfig) -> None:
        self._link = link
        self._status = status
        self._config = config
        self._referee: Referee | None = None
        self._job = Job(0, 0, ())
        self._kept: KeptLines | None = None
        self._quota = Quota()
        self._output = capture(self._hear, self._running_seat)
        self._bots: dict[int, LoadedBot] = {}
        self._seated: set[int] = set()  # the bots that have played since the last report
        self._separated: set[int] = set()
        self._lineups: dict[tuple[int, ...], one_game.Lineup] = {}
        cls, scope = game_class(config.game)
        IMPORT_HOOKS.game = None if config.game.is_builtin else scope
        self._game = cls(**config.options)
        self._bot_processes = BotProcesses(config, self._hear)
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR2, self._send_hung_game)

    def serve(self) -> None:
        numbers = self._status.numbers
        while True:
            request = self._link.receive()
            if isinstance(request, Batch):
                self._play_batch(request)
            else:
                numbers[TICKET] += 1
                numbers[CALL] = (
                    IMPORT << 8
                )  # until the next request: the import may spoil the reply
                self._link.send(import_here(request.origin))

    def _play_batch(self, batch: Batch) -> None:
        self._status.numbers[CALL] = 0
        for index, entrant in batch.entrants.items():
            self._bots[index] = LoadedBot(entrant, self._game)
        if batch.separated != self._separated:
            self._separated, self._lineups = batch.separated, {}
        began = reported = time.monotonic()
        games = []
        for job in batch.jobs:
            self._seated.update(job.seats)
            games.append(self._play(job))
            now = time.monotonic()
            if now - began > LONGEST_BATCH:
                break
            if now - reported > REPORT_EVERY:
                self._report(games, last=False)
                games, reported = [], now
        self._report(games, last=True)

    def _report(self, games: list[FinishedJob], last: bool) -> None:
        self._status.numbers[HASHING] = 1
        files = self._bot_processes.new_files()
        while self._seated:
            scope = self._bots[index := self._seated.pop()].scope
            if scope is not None and (read := scope.observer.new_answers()):
                files[index] = files.get(index, {}) | read
        if IMPORT_HOOKS.game is not None and (read := IMPORT_HOOKS.game.observer.new_answers()):
            files[GAME] = read
        self._status.numbers[HASHING] = 0
        self._link.send(BatchResults(games, files, last))

    def _play(self, job: Job) -> FinishedJob:
        self._job, self._kept = job, None
        numbers, config, limits = self._status.numbers, self._config, self._config.limits
        numbers[TICKET] = job.ticket
        context = GameContext(job.seed, limits.move_time, limits.setup_time, True, numbers)
        lineup = self._lineup(job)
        self._referee = referee = lineup.referee(self._game, context, config)
        for forced in job.forced:
            seat = referee.seats[forced.seat]
            if forced.finishing:
                seat.skip_finish = True
                seat.warnings.append(f"{forced.cause}\n{forced.trace}".rstrip())
            else:
                seat.forced = Forfeit(forced.kind, forced.cause, forced.trace)
                seat.forced_call = forced.calls
        if job.coaching is not None:
            return self._review(job, job.coaching, referee, lineup)
        if job.script is not None:
            retrial_script.follow(job.script, referee)
        probe = Probe(referee, *job.probe) if job.probe else None
        one_game.play(referee, lineup.scopes)
        self._output.flush_all()
        done = self._conclude(job, referee)
        done.notes = msgpack.encode(probe.notes()) if probe else None
        return done

    def _review(
        self, job: Job, coaching: Coaching, referee: Referee, lineup: one_game.Lineup
    ) -> FinishedJob:
        from battleboardz.arena.workers.coaching.review import Review

        review = Review(referee, coaching)
        one_game.play(referee, lineup.scopes, review.run)
        self._output.flush_all()
        done = FinishedJob.of(job.ticket, review.summary())
        done.detail = self._action_log(job, referee)
        done.notes = None if review.result is None else msgpack.encode(review.result)
        self._referee = None
        return done

    def _lineup(self, job: Job) -> one_game.Lineup:
        seats, isolate = job.seats, job.isolate or self._config.isolate
        if not isolate and seats in self._lineups:
            return self._lineups[seats]
        bots = [self._bots[index] for index in seats]
        isolated: Container[int] = seats if isolate else self._separated
        if job.script is not None:  # the accused is Python, and no other bot is to start
            return one_game.Lineup.of(bots, [None] * len(seats))
        lineup = one_game.Lineup.of(bots, self._bot_processes.makers(seats, bots, isolated))
        if not lineup.remote and len(self._lineups) < MOST_LINEUPS:
            self._lineups[seats] = lineup
        return lineup

    def _conclude(self, job: Job, referee: Referee) -> FinishedJob:
        summary = one_game.summarise(referee)
        if self._config.judge and job.script is None:
            summary.luck = self._luck(referee)
        metrics = []
        for seat in referee.seats:
            for turn, key, value in seat.metrics:
                metrics.append((seat.index, turn, key if key.isascii() else escaped(key), value))
            for warning in seat.warnings:
                self._log(logging.CRITICAL, seat.name, warning)
        done = FinishedJob.of(job.ticket, summary)
        done.metrics = msgpack.encode(metrics) if metrics else None
        if job.script is None and (job.keep or summary.faults or summary.read_clock):
            done.detail = self._action_log(job, referee)
            done.list_ends = referee.list_ends if summary.faults else None
        self._referee = None
        return done

    def _luck(self, referee: Referee) -> Luck:
        from battleboardz.core.luck import GameLuck

        on_roll = None if self._config.game.is_builtin else self._show_progress
        measured = GameLuck(BaseRecord._of(referee), on_roll)
        if measured.warning:
            self._log(logging.CRITICAL, "The judge", measured.warning)
        return Luck(self._config.judge, tuple(measured.total))

    def _show_progress(self) -> None:
        self._status.numbers[PULSE] += 1

    def _action_log(self, job: Job, referee: Referee) -> bytes:
        kept = self._kept or KeptLines()
        for forced in job.forced:
            fault = referee.seats[forced.seat].fault
            for text in forced.lines:
                played = fault.played if fault else len(referee.actions)
                kept.add(BotLogLine(played, forced.seat, text))
        data = [] if self._config.game.is_builtin else list(map(to_data, referee.actions))
        log = ActionLog(
            actions=list(map(str, referee.actions)),
            log_lines=sorted(kept.lines(), key=lambda line: line.played),
            traces=[fault.trace for fault in referee.faults],
            action_data=data,
        )
        return zlib.compress(msgpack.encode(log), 3)  # the usual level takes four times as long

    def _send_hung_game(self, signal_number: int, frame: object) -> None:
        referee = self._referee
        if referee is not None and (seat := referee.context.active) is not None:
            fault = Fault(seat.index, referee.context.turn, len(referee.actions), "time", "")
            log = self._action_log(self._job, referee)
            so_far = Script(fault, tuple(referee.faults), log, referee.list_ends)
            self._link.send(HungGame(self._job.ticket, seat.calls, so_far))

    def _running_seat(self) -> Seat | None:
        """Give the seat of this worker's own game, even while its bot plays another inside it."""
        referee = self._referee
        return referee.context.active if referee and CURRENT_GAME.get() else None

    def _hear(self, level: int, seat: Seat | None, text: str) -> None:
        """Keep a line for the replay, and send it to the log. Any thread may call this."""
        referee, name = self._referee, seat.name if seat else ""
        if referee is not None and seat is not None and seat.context is referee.context:
            line = escaped(text[:LONGEST_KEPT_LINE])
            self._kept = self._kept or KeptLines()
            self._kept.add(BotLogLine(len(referee.actions), seat.index, line))
            if not seat.remote:
                self._status.add_line(line)
        # A game with a forced forfeit is on its second try, and its lines are in the log already.
        if not self._job.forced and not self._quota.is_spent(name):
            self._quota.spend(name, text := loggable(text))
            self._log(level, name, text)

    def _log(self, level: int, name: str, text: str) -> None:
        referee, place = self._referee, "between games" if self._job.seats else "loading"
        if referee is not None:
            game = game_id(self._job.seed, [seat.name for seat in referee.seats])
            place = f"game {game}, turn {referee.context.turn}"
        self._link.send(LogLine(level, name, place, loggable(text)))


def _disown_game() -> None:
    """Make sure that a bot's fork that comes back to the referee does not play on as a worker."""
    context = CURRENT_GAME.get()
    if context is not None:
        context.shared_status, context.on_switch = None, lambda seat: os._exit(0)


def main() -> None:
    link = ParentLink(bytes | MatchConfig | Batch | ImportRequest)
    with Path(os.fsdecode(link.receive())).open("r+b") as file:
        status = SharedStatus.of_file(file)
    IMPORT_HOOKS.listen()
    share_private_packages()
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_disown_game)
    link.send(BatchResults([], {}, False))  # so that the parent can delete the status file
    try:
        Worker(link, status, link.receive()).serve()
    except (EndlessGameError, LuckError, OpeningError, RunError) as error:
        link.send(Failure(str(error), final=not isinstance(error, RunError)))
    except Exception as error:
        link.send(Failure(trace_of(error, whole_if_ours=True)))
