"""Getting each job played, whatever becomes of the worker, and with the right bot blamed."""

import functools
import logging
from collections.abc import Callable

from msgspec import structs

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.importer import ImportResult
from battleboardz.arena.processes.spawning import SPARE
from battleboardz.arena.workers.blame import Accusation, Blame, Entrants
from battleboardz.arena.workers.messages import (
    BatchResults,
    FinishedJob,
    ImportRequest,
    Job,
    Script,
)
from battleboardz.arena.workers.retrial import Retrials
from battleboardz.arena.workers.worker_death import Death
from battleboardz.arena.workers.worker_process import WorkerLostError, WorkerProcess
from battleboardz.core.faults import Fault
from battleboardz.model.action_log import read_action_log
from battleboardz.model.entrants import Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.wire.channel import LogLine


class Supervisor:
    """A supervisor runs one worker, and replaces it when it is lost.

    It holds back each forfeit that another bot may have caused, until `Blame` has decided on it.
    `folder` is the worker's working directory.
    """

    def __init__(
        self,
        config: MatchConfig,
        entrants: Entrants,
        log: Callable[[LogLine], None],
        folder: str | None = None,
        acquitted_anywhere: set[int] | None = None,
    ) -> None:
        if config.sandbox:
            from battleboardz.arena.processes.sandbox.child import require_sandbox

            require_sandbox()
        self._config = config
        self._entrants = entrants
        self._log = log
        self._worker = WorkerProcess(config, entrants, log, folder)
        self._retrials = Retrials(config, entrants, folder)
        self._blame = Blame(entrants, acquitted_anywhere)

    def stop(self) -> None:
        """End the worker. The next request starts another."""
        self._worker.stop()

    def close(self) -> None:
        """End its processes. Another thread may call this, to make `play` return at once."""
        self._worker.close()
        self._retrials.close()

    def import_file(
        self, origin: Origin, meanwhile: Callable[[], object] | None = None
    ) -> ImportResult:
        """Find out in the worker what a bot's file defines. Only a failure alone counts.

        `meanwhile` is work to do while the worker gets ready.
        """
        if self._config.sandbox:
            from battleboardz.arena.proxies.sandboxed_import import import_in_sandbox

            return self._with_error_logged(import_in_sandbox(self._config, origin, self._log))
        was_used, limits = self._worker.is_running, self._config.limits
        self._worker.start()
        SPARE.renew()  # for the games that follow, or for an import that needs a new worker
        if meanwhile is not None:
            meanwhile()
        try:
            replies = self._worker.replies(ImportRequest(origin))
            found = next(reply for reply in replies if isinstance(reply, ImportResult))
        except WorkerLostError as lost:
            death = lost.death
            if not death.call and not was_used:
                raise RunError(
                    f"A worker {death.fate(limits)}.\n{death.last_words}".strip()
                ) from None
            found = ImportResult(
                error=death.in_import(origin.where, limits), trace=death.last_words
            )
        if found.error or self._config.isolate:
            self._worker.stop()  # so that this import does not touch the next one
        if found.error and was_used and not self._worker.closed:
            return self.import_file(origin)
        return self._with_error_logged(found)

    def _with_error_logged(self, found: ImportResult) -> ImportResult:
        if found.error:
            text = f"{found.error}\n{found.trace}".rstrip()
            self._log(LogLine(logging.ERROR, "", "loading", text))
        return found

    def play(self, jobs: list[Job], deliver: Callable[[BatchResults], None]) -> list[Job]:
        """Play some of the jobs, and give back the rest."""
        left = {job.ticket: job for job in jobs}
        isolated = [job for job in jobs if job.isolate][:1]  # it gets a worker to itself
        if isolated and self._blame.has_residents:
            self._worker.stop()
        if not self._worker.is_running:
            self._blame.new_worker()
        if not isolated and not self._config.isolate:
            self._blame.admit(jobs)
        held: list[tuple[Job, FinishedJob, list[Accusation]]] = []
        try:
            for results in self._worker.play(isolated or jobs, self._blame.separated):
                games, results.games = results.games, []
                for game in games:
                    job = left.pop(game.ticket)
                    if not game.has_faults:
                        results.games.append(game)
                    elif accusations := self._blame.accusations(job, game.summary.faults):
                        held.append((job, game, accusations))
                    else:
                        results.games.append(self._logged(job, game))
                if games:
                    self._blame.note_progress()
                deliver(results)
        except WorkerLostError as lost:
            if not self._worker.closed:
                self._recover(lost.death, left)
        for job, game, accusations in held:
            if again := self._retry(job, game, accusations):
                left[job.ticket] = again
            else:
                deliver(BatchResults([self._logged(job, game)], {}, True))
        if (isolated and not self._config.isolate) or self._worker.is_filling_up():
            self._worker.stop()  # and with it the processes and threads that no game needs
        return list(left.values())

    def play_one(self, job: Job) -> FinishedJob:
        """Play one job to its end."""
        jobs, done = [job], list[FinishedJob]()
        while jobs:
            jobs = self.play(jobs, lambda results: done.extend(results.games))
        return done[0]

    def _retry(self, job: Job, game: FinishedJob, accusations: list[Accusation]) -> Job | None:
        """Hold the retrials of one game. Return the job to play again, or None if it stands."""
        assert game.detail is not None
        for accusation in accusations:
            bot, fault, _ = accusation
            was_acquitted = bot in self._blame.acquitted
            script = _script(job, game, fault)
            fails_alone = functools.partial(self._retrials.fails_alone, job, script)
            stands = self._blame.stands(accusation, fails_alone)
            if self._worker.closed:  # the retrial may have been cut short
                return job
            if self._retrials.is_full:
                self._blame.separated.add(bot)
            if bot in self._blame.separated:
                self._retrials.dismiss(bot)
            if not stands:
                if not was_acquitted:
                    self._worker.stop()  # something in it is broken
                    text = (
                        f"it failed beside other bots ({fault.cause}) but not alone, so it does "
                        "not forfeit. It now plays in a process of its own, which is slower."
                    )
                    trace = read_action_log(game.detail).traces[game.summary.faults.index(fault)]
                    self._note(logging.CRITICAL, job, f"{text}\n{trace}", self._entrants[bot].name)
                forced = tuple(one for one in job.forced if one.seat != fault.seat)
                return structs.replace(job, forced=forced)
        return None

    def _recover(self, death: Death, left: dict[int, Job]) -> None:
        """Amend the job that the worker died in, so that its next try gets past that point."""
        job, limits = left.get(death.ticket), self._config.limits
        if job is not None:
            games = self._blame.shared_games(job.seats[death.seat])
            if forfeit := death.forfeit(limits, games):
                left[job.ticket] = structs.replace(job, forced=(*job.forced, forfeit))
                return
        separated, fate = self._blame.after_loss(death, job), death.fate(limits)
        if separated is None:
            game = self._worker.game_name(job).capitalize() if job else "The game"
            if death.final:
                raise RunError(f"{game} was given up. {death.last_words}")
            advice = " battleboardz.testing.check_game finds faults in a game's rules."
            raise RunError(
                f"{game} could not be played, and no bot is to blame: the worker {fate}."
                f"{'' if self._config.game.is_builtin else advice}\n{death.last_words}".strip()
            )
        text = f"The worker {fate}, so the game is played again, isolated.\n{death.last_words}"
        self._note(logging.WARNING, job, text)
        if separated:
            names = ", ".join(self._entrants[bot].name for bot in sorted(separated))
            text = (
                f"it {fate} with bots inside, so some now play in processes of their own, which "
                f"is slower: {names}. run.log says more."
            )
            self._note(logging.CRITICAL, job, text, "The worker")
        if job is not None:
            left[job.ticket] = structs.replace(job, isolate=True, losses=job.losses + 1)

    def _logged(self, job: Job, game: FinishedJob) -> FinishedJob:
        """Log a game's forfeits, now that they stand."""
        assert game.detail is not None
        traces = read_action_log(game.detail).traces
        for fault, trace in zip(game.summary.faults, traces, strict=True):
            name = self._entrants[job.seats[fault.seat]].name
            place = f"{self._worker.game_name(job)}, turn {fault.turn}"
            self._log(LogLine(logging.ERROR, name, place, f"{fault.words(name)}\n{trace}".rstrip()))
        return game

    def _note(self, level: int, job: Job | None, text: str, name: str = "") -> None:
        place = self._worker.game_name(job) if job else "a pause between games"
        self._log(LogLine(level, name, place, text.rstrip()))


def _script(job: Job, game: FinishedJob, fault: Fault) -> Script:
    """Make the script of a retrial: the finished game, or the one in which the bot hung."""
    for forced in job.forced:
        if forced.script is not None and (forced.seat, forced.cause) == (fault.seat, fault.cause):
            hung = forced.script.fault._replace(cause=fault.cause)
            return structs.replace(forced.script, fault=hung)
    assert game.detail is not None
    return Script(fault, game.summary.faults, game.detail, game.list_ends or {})
