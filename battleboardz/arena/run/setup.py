"""What a command has before it knows its bots: the game, the limits, and a way to find the bots."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from battleboardz.arena.loading.games import find_game, origin_of
from battleboardz.arena.loading.intake_rules import IntakeRules
from battleboardz.arena.loading.observations import SUBMISSIONS
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.run_log import RunLog
from battleboardz.arena.run.schedules import game_seed
from battleboardz.arena.storage.output_folder import claimed, was_sandboxed
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.core.opening import OpeningError, draw_opening
from battleboardz.libraries import folder_name
from battleboardz.model.settings import GameSettings, RunSettings, WorkerSettings

if TYPE_CHECKING:
    from battleboardz.arena.loading.boundaries import Boundaries


class Setup:
    """A command's game and configuration, and where its warnings and log lines go."""

    def __init__(self, settings: WorkerSettings, default_out: str | None = None) -> None:
        """In an output folder whose latest run was sandboxed, this turns the sandbox on."""
        self.game = find_game(settings.game, settings.game_options())
        self.progress = Progress(settings.quiet)
        self._settings = settings
        self._out = self.output_folder(getattr(settings, "out", None), default_out)
        if not settings.sandbox and self._out is not None and was_sandboxed(self._out):
            settings.sandbox = True
            self.progress.warn(f"The runs in {self._out} are sandboxed, and so this one is too.")
        if settings.sandbox:
            self._check_sandbox()
        self.config = settings.match_config(self.game, origin_of(self.game))
        self.sides = len(self.game._bbz_sides())
        """How many entrants a game has room for."""
        if settings.opening:
            _refuse_hopeless_opening(self.game, settings)
        self.log = RunLog(self.progress)
        trait = self.game.rank_by
        is_odd = isinstance(trait, str) and trait not in ("score", "outcome")
        if is_odd and "rank_by" not in self.game.options:
            self.progress.warn(f'rank_by = {trait!r} ranks nothing: it takes "score" or "outcome".')

    @contextlib.contextmanager
    def roster(self, meanwhile: Callable[[], object] | None = None) -> Iterator[Roster]:
        """A roster that imports bots' files in a worker, where they cannot harm this process.

        It unpacks submissions into the output folder, if there is one, and holds that till it ends.
        `meanwhile` is called whenever it would wait for its worker to get ready.
        """
        with contextlib.ExitStack() as stack:

            @functools.cache
            def workspace() -> Path:
                assert self._out is not None
                stack.enter_context(claimed(self._out))
                return self._out / SUBMISSIONS

            rules = intake_rules(self._settings, workspace if self._out else None)
            worker = Supervisor(self.config, [], self.log.write)
            stack.callback(worker.close)
            importer = functools.partial(worker.import_file, meanwhile=meanwhile)
            yield Roster(self.game, importer, self.progress.warn, rules, self.boundaries())

    def boundaries(self, game: Game | None = None) -> "Boundaries | None":
        """What confines this command's bots, if it has a sandbox."""
        if not self.config.sandbox:
            return None
        from battleboardz.arena.loading.boundaries import Boundaries

        kinds = ("bots", "against", "each")
        bots = [bot for kind in kinds for bot in getattr(self._settings, kind, ())]
        private = [self._out] if self._out else []
        return Boundaries(
            origin_of(game) if game else self.config.game, bots, private, self.progress.warn
        )

    def _check_sandbox(self) -> None:
        from battleboardz.arena.processes.sandbox.child import require_sandbox
        from battleboardz.model.seeds import short_seed_warning

        settings = self._settings
        if isinstance(settings, RunSettings) and settings.cluster is not None:
            raise InputError(
                "A sandboxed run plays on this machine alone, since a cluster copies bots' files "
                "on their own word: leave out --cluster."
            )
        require_sandbox()
        if isinstance(settings, RunSettings) and (warning := short_seed_warning(settings.seed)):
            self.progress.warn(warning)

    def output_folder(self, out: str | None, default: str | None) -> Path | None:
        """The folder that was given, or else the default, in which `{game}` is the game's id."""
        if out is not None:
            return Path(out).expanduser()
        return None if default is None else Path(default.replace("{game}", folder_name(self.game)))


def intake_rules(
    settings: GameSettings, workspace: Callable[[], Path] | None = None
) -> IntakeRules:
    """The rules that follow from those of the flags that this command has."""
    flags = vars(settings)

    def build(command: list[str], folder: Path) -> str:
        from battleboardz.arena.processes.build import run_build

        return run_build(command, folder, sandbox=rules.sandbox, memory=flags.get("memory"))

    given = {name: flags[name] for name in IntakeRules._fields if flags.get(name)}
    rules = IntakeRules(build, workspace=workspace, **given)
    return rules


def _refuse_hopeless_opening(game: Game, settings: WorkerSettings) -> None:
    """Raise, before anything is stored, if the first seed has no opening that is so long."""
    try:
        draw_opening(game, game_seed(settings.seed, 0), settings.opening)
    except OpeningError:
        raise
    except Exception:
        return  # a fault in the rules, which a worker will meet and report
