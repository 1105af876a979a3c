"""Finding the bot that is to be asked about a stored run's games, and the workers that ask it."""

from dataclasses import dataclass

from msgspec import UNSET, structs

from battleboardz.api.stored_run import StoredRun
from battleboardz.arena.loading.observations import Observation
from battleboardz.arena.run.setup import Setup
from battleboardz.arena.workers.messages import FinishedJob, Job
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import read_action_log
from battleboardz.model.analyse_settings import AS_THE_RUN, AnalyseSettings
from battleboardz.model.analysis import Coaching
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant
from battleboardz.model.settings import MOST_SEED, RunSettings
from battleboardz.rulers.catalogue import builtin_rulers

BUILT_IN_TIME = 60.0  # seconds; a built-in ruler keeps to its own budget, however slow the game

UNCONFINED = "Their bots ran in no sandbox, so they are not run again under --sandbox."


@dataclass(frozen=True)
class Coach:
    """A coach is a bot that is asked about stored games, with the limits that it is held to."""

    entrant: Entrant
    setup: Setup
    index: int
    """Its number among the workers' entrants, which is none of the run's bots'."""

    @property
    def is_quick(self) -> bool:
        """Whether it is one of the quick built-in rulers."""
        origin = self.entrant.origin
        return origin.is_builtin and not builtin_rulers(type(self.setup.game))[origin.member]._slow

    def supervisor(self) -> Supervisor:
        """Make a worker for the coach alone, so that any fault there is the coach's own."""
        return Supervisor(self.setup.config, {self.index: self.entrant}, lambda line: None)

    def job(self, ticket: int, played: GameResult, coaching: Coaching) -> Job:
        return Job(ticket, played.seed, (self.index,) * len(played.seats), coaching=coaching)

    def may_run(self, stored: StoredRun, played: GameResult) -> bool:
        """Whether the game's bots may be run again. Under a sandbox, they must have had one."""
        origins = [stored.manifest.bots[bot].origin for bot in played.seats]
        is_built_in = all(origin is not None and origin.is_builtin for origin in origins)
        return is_built_in or stored.replayer.config.sandbox or not self.setup.config.sandbox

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
    run_settings = RunSettings(
        game=game,
        bots=[bot],
        out=None if stored.folder is None else str(stored.folder),
        seed=MOST_SEED,  # none is drawn from it, and a short one would bring a warning
        move_time=config.limits.move_time,
        time_bank=config.limits.time_bank,
        setup_time=config.limits.setup_time,
        memory=config.limits.memory,
        opening=config.opening,
        isolate=settings.isolate or config.isolate,
        sandbox=settings.sandbox or config.sandbox,
        quiet=settings.quiet,
    )
    setup = Setup(run_settings)
    entrant = None if bot.bot in builtin else _as_entered(stored, bot, setup)
    if entrant is None:
        with setup.roster() as roster:
            entrant = roster.only(bot)
    if settings.move_time != AS_THE_RUN:
        entrant = structs.replace(entrant, move_time=UNSET)
        setup = Setup(run_settings.replace(move_time=settings.move_time))
    elif entrant.origin.is_builtin:
        setup = Setup(run_settings.replace(move_time=BUILT_IN_TIME))
    return Coach(entrant, setup, len(stored.names))


def _as_entered(stored: StoredRun, bot: Bot, setup: Setup) -> Entrant | None:
    """Find the run's own bot of that name, as its files are now. It keeps its sandbox."""
    if bot != Bot(bot.bot) or bot.bot not in stored.names:
        return None
    index = stored.names.index(bot.bot)
    entrant = stored.replayer.entrant(index)
    origin = entrant.origin
    if not origin.file:
        return entrant
    if origin.sandbox is None and (boundaries := setup.boundaries()) is not None:
        entrant = boundaries.entrant(entrant)
        if entrant.error:
            raise InputError(f"Cannot load {entrant.error}")
        return entrant
    known = stored.manifest.bots[index].files
    files = {key: Observation.from_key(key).answer(origin.folders[0]) for key in known}
    return structs.replace(entrant, files=files)
