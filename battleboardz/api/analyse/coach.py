"""Finding the bot that is to be asked about a stored run's games, and the workers that ask it."""

from dataclasses import dataclass
from typing import Any

from battleboardz.api.stored_run import StoredRun
from battleboardz.arena.run.setup import Setup
from battleboardz.arena.workers.messages import FinishedJob, Job
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog, read_action_log
from battleboardz.model.analyse_settings import AS_THE_RUN, AnalyseSettings
from battleboardz.model.analysis import Coaching
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant
from battleboardz.model.settings import RunSettings
from battleboardz.rulers.catalogue import builtin_rulers

BUILT_IN_TIME = 60.0  # seconds; a built-in ruler keeps to its own budget, however slow the game


@dataclass(frozen=True)
class Coach:
    """A coach is a bot that is asked about stored games, with the limits that it is held to."""

    entrant: Entrant
    setup: Setup
    index: int
    """Its number among the workers' entrants, which is none of the run's bots'."""

    def supervisor(self) -> Supervisor:
        """Make a worker for the coach alone, so that any fault there is the coach's own."""
        return Supervisor(self.setup.config, {self.index: self.entrant}, lambda line: None)

    def job(
        self,
        ticket: int,
        played: GameResult,
        log: ActionLog,
        seats: tuple[int, ...],
        ask_at: int | None = None,
    ) -> Job:
        coaching = Coaching(seats, log, played.summary.faults, ask_at)
        return Job(ticket, played.seed, (self.index,) * len(played.seats), coaching=coaching)

    def failure(self, done: FinishedJob, game_id: str) -> str:
        """Say how the coach failed in that job, with the traceback; or return "" if it did not."""
        if not done.summary.faults:
            return ""
        assert done.detail is not None
        fault, trace = done.summary.faults[0], read_action_log(done.detail).traces[0]
        advice = " --move-time gives it longer." if fault.kind == "time" else ""
        where = f"in turn {fault.turn} of game {game_id}"
        return f"{self.entrant.name} failed {where}: {fault.cause}.{advice}\n{trace}".rstrip()


def find_coach(stored: StoredRun, settings: AnalyseSettings) -> Coach:
    """Load the coach as a run loads its bots. It is confined at least as the run's bots were."""
    game, config = stored.replayer.game(), stored.replayer.config
    builtin = builtin_rulers(type(game))
    bot = settings.coach or Bot(builtin.get("Champion", builtin["MCTS"]))

    def setup_with(move_time: Any) -> Setup:
        run_settings = RunSettings(
            game=game,
            move_time=move_time if settings.move_time == AS_THE_RUN else settings.move_time,
            time_bank=config.limits.time_bank,
            setup_time=config.limits.setup_time,
            memory=config.limits.memory,
            opening=config.opening,
            isolate=settings.isolate or config.isolate,
            sandbox=settings.sandbox or config.sandbox,
            quiet=settings.quiet,
        )
        return Setup(run_settings)

    setup = setup_with(config.limits.move_time)
    with setup.roster() as roster:
        try:
            entrant = roster.only(bot)
        except InputError:
            if bot.bot not in stored.names:
                raise
            entrant = roster.only(_as_entered(stored, stored.names.index(bot.bot)))
    if entrant.origin.is_builtin:
        setup = setup_with(BUILT_IN_TIME)
    return Coach(entrant, setup, len(stored.names))


def _as_entered(stored: StoredRun, index: int) -> Bot:
    """Name one of the run's bots by its file, so that it is loaded as it is now."""
    entrant = stored.replayer.entrant(index)
    origin = entrant.origin
    text = f"{origin.file}::{origin.member}" if origin.file else origin.member
    return Bot(text, name=entrant.name, params=entrant.params)
