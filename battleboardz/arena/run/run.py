"""An arena: the game, bots, store and workers of one run, opened and closed together."""

import contextlib
import logging
import signal
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from battleboardz.arena.errors import Interrupted
from battleboardz.arena.loading.games import find_game, origin_of
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.processes.channel import LogLine
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.run_log import RunLog
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.settings import Settings
from battleboardz.arena.storage.fingerprints import NOT_PLAYED, Fingerprints
from battleboardz.arena.storage.output_folder import claimed
from battleboardz.arena.storage.release import release
from battleboardz.arena.storage.store import STORE_ERRORS, Store, explained
from battleboardz.arena.workers.pool import Pool, usable_cores
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.model.entrants import Entrant
from battleboardz.model.manifest import STORE, Manifest, entry, portable
from battleboardz.model.match_config import Limits, MatchConfig

if TYPE_CHECKING:
    from battleboardz.arena.cluster.client import Cluster


class Run:
    """First `find` the bots and put them in `entrants`; then, while `open`, use `running`.

    More entrants may be appended between two calls of `Runner.play`.
    """

    store: Store
    id: int

    def __init__(self, settings: Settings, command: str) -> None:
        self.settings = settings
        self.progress = Progress(settings.quiet)
        self.game = game = find_game(settings.game, settings.game_options())
        self.folder = None if settings.out is None else Path(settings.out).expanduser()
        self.entrants: list[Entrant] = []
        limits = Limits(settings.move_time, settings.setup_time, settings.memory)
        self.config = MatchConfig(
            origin_of(game), game.id, game.options, limits, settings.strict, settings.isolate
        )
        self.verdict = ""
        self._command = command
        self._log = RunLog(self.progress)
        self._cluster: Cluster | None = None

    def find(self, bots: Sequence[Any]) -> list[Entrant]:
        with self.roster() as roster:
            return roster.entrants(bots)

    @contextlib.contextmanager
    def roster(self) -> Iterator[Roster]:
        """Bots' files are imported in another process, where they can do no harm to this one."""
        with contextlib.closing(Supervisor(self.config, [], self._log.write)) as importer:
            yield Roster(self.game, importer.import_file, self.progress.warn, self.settings.name_by)

    def names(self) -> dict[int, str]:
        """The entrants that can play, by index."""
        return {index: one.name for index, one in enumerate(self.entrants) if not one.error}

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        """Hold the output folder and its store. With no folder the store is a temporary one."""
        path = self.folder and self.folder / STORE
        with contextlib.ExitStack() as stack, explained(path):
            if self.settings.cluster is not None:
                from battleboardz.arena.cluster import connected

                self._cluster = stack.enter_context(connected(self.settings.cluster))
            if self.folder is not None:
                stack.enter_context(claimed(self.folder))
            self.store = Store(path, writing=True)
            if self.folder is not None:
                stack.callback(self.store.close)
                self._log.open(self.folder / "run.log")
                stack.callback(self._log.close)
                self._log.write(LogLine(logging.INFO, "", "run", self._command))
            try:
                yield
            except KeyboardInterrupt as error:
                if self.folder is not None and not isinstance(error, Interrupted):
                    self.progress.warn(
                        f"The games played are stored, but the reports in {self.folder} are not "
                        "up to date. Run the same command again, without --fresh, to go on."
                    )
                raise

    @contextlib.contextmanager
    def running(self, games: int | None) -> Iterator[Runner]:
        """Start a run of about that many games. However it ends, its finished games are stored."""
        settings, store = self.settings, self.store
        self.id = store.add_run(self._manifest(set(), complete=False))
        fingerprints = Fingerprints(store, self.config, self.game.rules_version, settings.fresh)
        pool, complete, sound = Pool(), False, True
        own_game = not self.config.game.is_builtin
        runner = Runner(
            settings, self.entrants, store, self.id, fingerprints, pool, self.progress, own_game
        )
        with _stopped_by_signals(runner):
            try:
                with self._staffed(pool), contextlib.closing(pool):
                    self.progress.begin(games)
                    yield runner
                complete = True
            except STORE_ERRORS:
                sound = False  # SQLite may have undone some games, which the run must not list
                raise
            finally:
                self.progress.end()
                if sound:
                    store.set_manifest(self.id, self._manifest(runner.withdrawn, complete))
                    runner.save()
        if self.folder is not None:
            self.progress.note(_account(runner))

    def _staffed(self, pool: Pool) -> contextlib.AbstractContextManager[None]:
        most, crew = self.settings.workers, (self.config, self.entrants, self._log.write)
        if self._cluster is not None:
            return self._cluster.staffing(pool, most, self.progress.warn, *crew)
        for _ in range(most or usable_cores()):
            pool.add(Supervisor(*crew))
        return contextlib.nullcontext()

    def _manifest(self, withdrawn: set[int], complete: bool) -> Manifest:
        config, folder = self.config, self.folder or Path()
        return Manifest(
            release(),
            self._command,
            self.game.title,
            config.game_id,
            portable(config.game, folder),
            config.options,
            config.limits,
            config.strict,
            config.isolate,
            self.settings.anchor,
            [entry(one, index in withdrawn, folder) for index, one in enumerate(self.entrants)],
            complete,
            self.verdict,
        )


@contextlib.contextmanager
def _stopped_by_signals(runner: Runner) -> Iterator[None]:
    numbers = (signal.SIGINT, signal.SIGTERM)
    if threading.current_thread() is not threading.main_thread():
        numbers = ()  # type: ignore[assignment]
    before = {n: signal.signal(n, lambda *_: setattr(runner, "stopping", True)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


def _account(runner: Runner) -> str:
    reasons = runner.reasons.copy()
    reused = reasons.pop("", 0)
    if not reused and reasons.keys() <= {NOT_PLAYED}:
        return f"Played {reasons.total():,} games."
    account = f"Reused {reused:,} games and played {reasons.total():,}"
    if len(reasons) < 2:
        return account + "".join(f", because {reason}" for reason in reasons) + "."
    why = "; ".join(f"{count:,} because {reason}" for reason, count in reasons.most_common(8))
    return f"{account}: {why}."
