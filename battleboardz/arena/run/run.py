"""A run: one command's bots, store and workers, which are opened and closed together."""

import contextlib
import logging
import signal
import threading
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from battleboardz.arena.errors import Interrupted
from battleboardz.arena.processes.machine import usable_cores
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.setup import Setup
from battleboardz.arena.storage.fingerprints import NOT_PLAYED, Fingerprints, rules_digest
from battleboardz.arena.storage.output_folder import claimed
from battleboardz.arena.storage.release import release
from battleboardz.arena.storage.store import STORE_ERRORS, Store, explained
from battleboardz.arena.workers.pool import Pool
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError, shorten
from battleboardz.model.entrants import Entrant
from battleboardz.model.manifest import STORE, Manifest, manifest_bot, portable
from battleboardz.model.settings import RunSettings, TournamentSettings
from battleboardz.wire.channel import LogLine

if TYPE_CHECKING:
    from battleboardz.arena.cluster.client import Cluster
    from battleboardz.arena.run.bands import Bands
    from battleboardz.arena.run.stored_luck import StoredLuck

# One worker often plays a few games in less time than another takes to start.
FEW_GAMES, HEAD_START = 20, 0.3


class Run(Struct, frozen=True):
    """A run that is open and has its place in the store. `open_run` makes one."""

    settings: RunSettings
    setup: Setup
    entrants: list[Entrant]
    """A search appends to these between two calls of `Runner.play`."""
    folder: Path | None
    store: Store
    id: int
    manifest: Manifest
    cluster: "Cluster | None"

    @contextlib.contextmanager
    def playing(self, games: int | None) -> Iterator[Runner]:
        """Start the workers, for about that many games. However it ends, played games are kept."""
        setup, bands, store_is_sound = self.setup, self._bands(), True
        pool = Pool(bands.visit if bands else None)
        runner = Runner(
            settings=self.settings,
            entrants=self.entrants,
            store=self.store,
            run=self.id,
            fingerprints=Fingerprints(
                self.store,
                setup.config,
                rules_version=setup.game.rules_version,
                fresh=self.settings.fresh,
                warn=setup.progress.warn,
            ),
            pool=pool,
            progress=setup.progress,
            own_game=not setup.config.game.is_builtin,
            expected_games=games,
            teams=setup.game._bbz_teams,
            luck=self._stored_luck(),
            bands=bands,
        )
        with _stopped_by_signals(runner):
            try:
                with self._workers(pool, games, bands), contextlib.closing(pool):
                    setup.progress.begin(games)
                    yield runner
                self.manifest.complete = True
            except STORE_ERRORS:
                store_is_sound = False  # SQLite may have undone games, which the run must not list
                raise
            finally:
                setup.progress.end()
                if store_is_sound:
                    self.store.expect_no_more_games()
                    self.save(runner)
        if self.folder is not None:
            setup.progress.note(_reuse_summary(runner))

    def save(self, runner: Runner) -> None:
        """Store the manifest as it now stands, and commit the games so far."""
        self.manifest.bots = [
            manifest_bot(one, index in runner.withdrawn, self.folder or Path())
            for index, one in enumerate(self.entrants)
        ]
        self.store.set_manifest(self.id, self.manifest)
        runner.save()

    def _stored_luck(self) -> "StoredLuck | None":
        setup = self.setup
        if not setup.config.judge:
            return None
        from battleboardz.arena.run.stored_luck import StoredLuck

        return StoredLuck(setup.game, setup.config, self.store, setup.progress.warn)

    def _bands(self) -> "Bands | None":
        """Give the order for a tournament of more isolated bots than a worker keeps."""
        settings, setup = self.settings, self.setup
        if not setup.config.isolate or self.cluster or not isinstance(settings, TournamentSettings):
            return None
        from battleboardz.arena.run.bands import Bands

        return Bands.if_needed(
            entrants=len(self.entrants),
            sides=setup.sides,
            workers=settings.workers or usable_cores(),
            in_pairs=settings.format in ("round-robin", "gauntlet"),
        )

    def _workers(
        self, pool: Pool, games: int | None, bands: "Bands | None"
    ) -> contextlib.AbstractContextManager[None]:
        setup, most = self.setup, self.settings.workers
        config = structs.replace(setup.config, kept_processes=bands.kept) if bands else setup.config
        supervision = (config, self.entrants, setup.log.write)
        if self.cluster is not None:
            return self.cluster.supplying(pool, most, setup.progress.warn, *supervision)
        is_small = games is not None and games <= FEW_GAMES
        acquitted: set[int] = set()
        for number in range(most or usable_cores()):
            supervisor = Supervisor(*supervision, acquitted_anywhere=acquitted)
            pool.add(supervisor, delay=HEAD_START if number and is_small else 0)
        return contextlib.nullcontext()


@contextlib.contextmanager
def open_run(
    settings: RunSettings,
    setup: Setup,
    entrants: list[Entrant],
    *,
    command: str,
    folder: Path | None,
    anchor: tuple[str, float] | None = None,
    label: str = "",
) -> Iterator[Run]:
    """Lock the output folder and add a run to its store. With no folder the store is temporary."""
    path, config, cluster = folder and folder / STORE, setup.config, None
    manifest = Manifest(
        release=release(),
        command=command,
        kind=settings.kind,
        title=setup.game.title,
        game_id=config.game_id,
        game=portable(config.game, folder or Path()),
        options=config.options,
        limits=config.limits,
        strict=config.strict,
        isolate=config.isolate,
        sandbox=config.sandbox,
        anchor=anchor,
        teams=setup.game._bbz_teams,
        opening=config.opening,
        rank_by=settings.ranking(setup.game),
        label=label,
        seed=settings.seed,
        rules=rules_digest(config, setup.game.rules_version),
        bots=[manifest_bot(one, False, folder or Path()) for one in entrants],
    )
    with contextlib.ExitStack() as stack, explained(path):
        if settings.cluster is not None:
            if find_spec("distributed") is None:
                raise InputError('--cluster needs Dask: pip install "battleboardz[cluster]".')
            from battleboardz.arena.cluster.client import Cluster

            cluster = stack.enter_context(contextlib.closing(Cluster(settings.cluster)))
        if folder is not None:
            stack.enter_context(claimed(folder))
        store = Store(path, writing=True, warn=setup.progress.warn)
        if folder is not None:
            stack.callback(store.close)
            _refuse_other_kind(store, folder, manifest)
            setup.log.write(LogLine(logging.INFO, "", "run", command))
            setup.log.open(folder / "run.log")
            stack.callback(setup.log.close)
        try:
            run_id = store.add_run(manifest)
            yield Run(settings, setup, entrants, folder, store, run_id, manifest, cluster)
        except KeyboardInterrupt as error:
            if folder is not None and not isinstance(error, Interrupted):
                setup.progress.warn(
                    f"The games played are stored, but the reports in {folder} are not "
                    "up to date. Run the same command again, without --fresh, to go on."
                )
            raise


def _refuse_other_kind(store: Store, folder: Path, manifest: Manifest) -> None:
    """One command never replaces the reports of another, nor a sandboxed run's without one."""
    for latest in map(store.manifest, store.runs()[:1]):
        if latest.sandbox and not manifest.sandbox:
            raise InputError(f"The runs in {folder} are sandboxed: add --sandbox.")
        if latest.kind != manifest.kind:
            raise InputError(
                f"{folder} holds the results of `{shorten(latest.command, 80)}`, which this would "
                "replace. Give --out another folder."
            )


@contextlib.contextmanager
def _stopped_by_signals(runner: Runner) -> Iterator[None]:
    """Have Ctrl-C and SIGTERM ask the runner to stop, instead of raising wherever it is."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGINT, signal.SIGTERM] if on_main_thread else []
    before = {n: signal.signal(n, lambda *_: setattr(runner, "stopping", True)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


def _reuse_summary(runner: Runner) -> str:
    """The sentence that says how many games were reused, and why the others were played."""
    reasons = runner.reasons.copy()
    reused = reasons.pop("", 0)
    if not reused and reasons.keys() <= {NOT_PLAYED}:
        return f"Played {reasons.total():,} games."
    counts = f"Reused {reused:,} games and played {reasons.total():,}"
    if len(reasons) < 2:
        return counts + "".join(f", because {reason}" for reason in reasons) + "."
    why = "; ".join(f"{count:,} because {reason}" for reason, count in reasons.most_common(8))
    return f"{counts}: {why}."
