"""Playing a schedule: taking from the store what is there, and giving results back in order."""

import contextlib
import itertools
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from battleboardz.arena.errors import Interrupted
from battleboardz.arena.run.probation import PROBATION, Probation
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.schedules import ScheduledGame, game_seed
from battleboardz.arena.storage.fingerprints import NOT_PLAYED, Fingerprints, is_unsettled
from battleboardz.arena.storage.spot_check import StoredGame, spot_check
from battleboardz.arena.storage.store import Store
from battleboardz.arena.workers.messages import FinishedJob, Job
from battleboardz.arena.workers.pool import Pool
from battleboardz.core.summary import GameResult, Summary, read_summary
from battleboardz.core.teams import Teams, to_seats, to_sides
from battleboardz.model.entrants import Entrant
from battleboardz.model.settings import RunSettings

if TYPE_CHECKING:
    from battleboardz.arena.run.bands import Bands
    from battleboardz.arena.run.stored_luck import StoredLuck

MOST_AHEAD = 3000  # games for each worker that may be planned past the oldest unfinished one
PLANNED_AT_ONCE = 500
SAVE_EVERY = 0.5
SAMPLED = 200  # the first games, up to a fifth of a run, are recorded for the report to count


class PendingGame(Struct, gc=False):
    """A scheduled game, from when it is planned until its result is handed on."""

    number: int
    seed: int
    seats: tuple[int, ...]
    seating: int
    why: str
    """Why it has to be played; empty if it came from the store."""
    row: int = 0
    summary: Summary | bytearray | None = None
    """This is None until the game is played, and stays encoded until somebody asks for it."""
    recorded: bool = False

    def result(self) -> GameResult:
        assert self.summary is not None
        if not isinstance(self.summary, Summary):
            self.summary = read_summary(self.summary)
        return GameResult(self.row, self.seed, self.seats, self.summary, self.recorded)


class Runner:
    """Gets each scheduled game from the store or else from the pool, and stores what is new.

    Results are handed on in the schedule's order, whichever worker finished first, so nothing that
    follows from them depends on the number of workers.

    Callers deal in sides: a scheduled game has an entrant for each, and so has its result.
    """

    def __init__(
        self,
        settings: RunSettings,
        entrants: list[Entrant],
        store: Store,
        run: int,
        fingerprints: Fingerprints,
        pool: Pool,
        progress: Progress,
        own_game: bool,
        expected_games: int | None,
        teams: Teams = (),
        luck: "StoredLuck | None" = None,
        bands: "Bands | None" = None,
    ) -> None:
        self.withdrawn: set[int] = set()
        self.reasons: Counter[str] = Counter()
        """How many games were played for each reason, and under "" how many were reused."""
        self.stopping = False
        """Set by a signal. The run then stops at the next point where nothing is half done."""
        self.when_idle: Callable[[], object] | None = None
        """Work that is done once, the first time that the runner would wait for a worker."""
        self._settings = settings
        self._entrants = entrants
        self._store = store
        self._run = run
        self._fingerprints = fingerprints
        self._pool = pool
        self._progress = progress
        self._own_game = own_game
        self._teams = teams
        self._luck = luck
        self._bands = bands
        self._tickets = itertools.count(1)
        self._in_play: dict[int, PendingGame] = {}
        self._unlisted: list[tuple[int, tuple[int, ...]]] = []
        self._probation = Probation()
        self._always_kept: set[int] = set()
        self._saved_at = time.monotonic()
        self._number, self._seed = -1, 0
        self._left_to_sample = min(SAMPLED, expected_games // 5) if expected_games else SAMPLED
        self._seed_is_sampled = False
        self._enrolled = 0

    def play(self, scheduled: Iterable[ScheduledGame]) -> Iterator[GameResult]:
        """Each game's result, in order, but for those of withdrawn bots. The caller may stop."""
        with contextlib.closing(self._in_order(scheduled)) as games:
            for pending in games:
                yield pending.result().by_side(self._teams)

    def play_all(self, scheduled: Iterable[ScheduledGame]) -> None:
        """Get every game into the run, for a caller that has no use for the results yet."""
        deque(self._in_order(scheduled), maxlen=0)

    def _in_order(self, scheduled: Iterable[ScheduledGame]) -> Generator[PendingGame, None, None]:
        self._enrol()
        coming, window = iter(scheduled), deque[PendingGame]()
        more, passed, withdrawn = True, 0, self.withdrawn
        try:
            while more or window:
                room = more and len(window) < MOST_AHEAD * self._pool.size
                if room:
                    more = self._plan(coming, window)
                self._collect(wait=not room and window[0].summary is None)
                while window and (window[0].summary or self._is_dropped(window[0].seats)):
                    pending = window.popleft()
                    passed += not (self._bands and pending.why and pending.summary)
                    if not withdrawn or not self._is_dropped(pending.seats):
                        self._count(pending)
                        yield pending
                self._progress.advance(passed)
                passed = 0
        except Interrupted:
            for pending in window:
                if pending.summary and not self._is_dropped(pending.seats):
                    self._count(pending)
            raise
        finally:
            self._progress.advance(passed)
            self._in_play.clear()
            self._drop_unwanted()

    def versions(self) -> list[int]:
        """The ids under which the store knows the entrants as they are now."""
        self._enrol()
        return list(self._fingerprints.ids.values())

    def stored_seatings(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """The sides and the id of each stored seating of different bots that still holds."""
        self._enrol()
        for seats, seating in self._fingerprints.stored_seatings():
            sides = to_sides(self._teams, seats)
            if len(set(sides)) == len(sides):
                yield sides, seating

    def save(self) -> None:
        """Commit the games so far, and list them as the run's."""
        if self._unlisted:
            self._store.extend_run(self._run, self._unlisted)
            self._unlisted = []
        self._store.commit()
        self._saved_at = time.monotonic()

    def _enrol(self) -> None:
        """Find the stored versions of new entrants, and check that they still play as stored."""
        entrants, fingerprints = self._entrants, self._fingerprints
        if self._enrolled == len(entrants):
            return
        self._enrolled = len(entrants)
        new = [i for i, one in enumerate(entrants) if i not in fingerprints.ids and not one.error]
        for index in new:
            fingerprints.enrol(index, entrants[index])
            self._probation.forfeits[index] = 0
            if not entrants[index].reloadable and self._store.path is not None:
                self._always_kept.add(index)
        # The release's digest vouches for built-in rulers, if the game is built in too.
        own = {i for i in fingerprints.ids if self._own_game or not entrants[i].origin.is_builtin}
        changed, unchecked = spot_check(new, own, fingerprints, self._store, self._play_again)
        for index in changed:
            why = f"{entrants[index].name} no longer plays a stored game as it did"
            fingerprints.renew(index, entrants[index], why)
        if names := [
            entrants[i].name for i in sorted(unchecked) if not entrants[i].origin.is_builtin
        ]:
            self._progress.warn(
                f"The stored games of {', '.join(names)} could not be checked: played again, they "
                "go another way each time. They are reused, so add --fresh if a library or the "
                "environment has changed."
            )

    def _play_again(self, spot_checks: list[StoredGame]) -> list[Summary]:
        """Play stored games again. With no seating, they are not stored a second time."""
        jobs = [Job(next(self._tickets), one.seed, one.seats) for one in spot_checks]
        games = {job.ticket: PendingGame(0, job.seed, job.seats, 0, "") for job in jobs}
        self._in_play |= games
        self._submit(jobs)
        while self._in_play:
            self._collect(wait=True)
        return [game.result().summary for game in games.values() if game.summary]

    def _plan(self, coming: Iterator[ScheduledGame], window: deque[PendingGame]) -> bool:
        """Look up the next games, send off those not stored, and say whether more may come."""
        lot = self._bands.next_lot() if self._bands else PLANNED_AT_ONCE
        jobs, taken = [], list(itertools.islice(coming, lot))
        keep_all = self._settings.record == "all"
        withdrawn, kept = self.withdrawn, self._always_kept
        for game in taken:
            seats = to_seats(self._teams, game.seats) if self._teams else game.seats
            if game.number != self._number:
                self._number, self._seed = game.number, game_seed(self._settings.seed, game.number)
                self._seed_is_sampled = self._left_to_sample > 0
            self._left_to_sample -= 1
            seating, why = self._fingerprints.seating(seats)
            pending = PendingGame(game.number, self._seed, seats, seating, why)
            window.append(pending)
            keep = keep_all or game.keep or self._seed_is_sampled
            if not why:
                self._look_up(pending, keep_all, keep)
            if pending.why and (not withdrawn or withdrawn.isdisjoint(seats)):
                keep = keep or (not kept.isdisjoint(seats) if kept else False)
                ticket = next(self._tickets)
                jobs.append(Job(ticket, pending.seed, seats, keep))
                self._in_play[ticket] = pending
        self._submit(jobs)
        return len(taken) == lot

    def _submit(self, jobs: list[Job]) -> None:
        self._pool.submit(sorted(jobs, key=self._bands.visit) if self._bands else jobs)

    def _look_up(self, pending: PendingGame, needs_actions: bool, is_sampled: bool) -> None:
        found = self._store.find(pending.seating, pending.number, pending.seed)
        if found is None:
            pending.why = NOT_PLAYED
        elif found[1].faults and is_unsettled(found[1]):
            pending.why = "they were lost on time, on memory or by a crash"
        elif needs_actions and not found[2]:
            pending.why = "their actions had not been kept"
        elif not self._settle_luck(*found[:2], pending.seed, is_sampled):
            pending.why = "their luck had not been measured (--no-luck reuses them)"
        else:
            pending.row, pending.summary, pending.recorded = found

    def _settle_luck(self, row: int, summary: Summary, seed: int, is_sampled: bool) -> bool:
        """Give a stored game the luck that this run goes by, if any. False if that takes bots."""
        if self._luck is None:
            summary.luck = None
            return True
        if self.stopping:  # a slow judge may take long over many games
            raise Interrupted
        return self._luck.add_to(summary, row, seed, is_sampled)

    def _collect(self, wait: bool) -> None:
        """Store what the workers have finished. This is where a run stops after a signal."""
        if wait and self.when_idle is not None:
            work, self.when_idle = self.when_idle, None
            work()
        for results in self._pool.collect(0.1 if wait else 0):
            for index, files in results.files.items():
                self._fingerprints.note_files(index, files)
            self._finish(results.games)
        if self.stopping:
            raise Interrupted
        if (
            time.monotonic() - self._saved_at > SAVE_EVERY
            or len(self._unlisted) > 20 * PLANNED_AT_ONCE
        ):
            self.save()

    def _finish(self, games: list[FinishedJob]) -> None:
        """Store the games that are still wanted. One that has no seating gets no row."""
        take = self._in_play.pop
        wanted = [(one, game) for game in games if (one := take(game.ticket, None))]
        new = [(one.seating, one.number, one.seed, game) for one, game in wanted if one.seating]
        rows = itertools.count(self._store.add_games(new) if new else 0)
        if self._bands:  # they may wait long to be handed on
            self._progress.advance(len(new))
        for one, game in wanted:
            one.row = next(rows) if one.seating else 0
            one.summary, one.recorded = game.packed_summary, game.detail is not None

    def _count(self, pending: PendingGame) -> None:
        self.reasons[pending.why] += 1
        self._unlisted.append((pending.row, pending.seats))
        if self._probation.forfeits:
            for index, cause in self._probation.failed_by(pending.result()).items():
                self._withdraw(index, cause)

    def _withdraw(self, index: int, cause: str) -> None:
        self.withdrawn.add(index)
        name = self._entrants[index].name
        self._progress.warn(
            f"{name} is withdrawn: it failed in its first {PROBATION} games ({cause})."
        )
        self._in_play = {t: game for t, game in self._in_play.items() if index not in game.seats}
        self._drop_unwanted()

    def _is_dropped(self, seats: tuple[int, ...]) -> bool:
        return not self.withdrawn.isdisjoint(seats)

    def _drop_unwanted(self) -> None:
        self._pool.keep_only(lambda job: job.ticket in self._in_play)
