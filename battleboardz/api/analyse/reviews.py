"""Getting a coach's findings on each game: from the store, or else from the workers."""

import contextlib
import itertools
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import msgpack, structs

from battleboardz.api.analyse.coach import UNCONFINED, Coach
from battleboardz.api.stored_run import StoredRun
from battleboardz.arena.errors import RunError
from battleboardz.arena.processes.machine import usable_cores
from battleboardz.arena.storage.analysis_tables import AnalysisTables
from battleboardz.arena.storage.fingerprints import Fingerprints
from battleboardz.arena.storage.store import Store
from battleboardz.arena.workers.messages import BatchResults, FinishedJob, Job
from battleboardz.arena.workers.pool import Pool
from battleboardz.arena.workers.supervisor import Supervisor
from battleboardz.core.errors import InputError
from battleboardz.core.judges import judge_version
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog, read_action_log
from battleboardz.model.analyse_settings import AnalyseSettings
from battleboardz.model.analysis import METHOD, CoachedGame, Coaching
from battleboardz.model.entrants import Entrant

# With no --games, it takes games until it has done this much work. Work is counted and not timed,
# so that every machine takes the same games. A unit is about a millisecond in BattleBoardz.
USUAL_WORK = 10_000
QUICK_DECISION, SLOW_DECISION, DISAGREEMENT = 2, 24, 4
REPLAY_STEP = 200  # playing a game again counts for its bots' milliseconds, in whole steps of this
FEWEST_GAMES, MOST_GAMES = 8, 200
# A game's mistakes are much alike, so where there are many seeds it sees less of each, and more.
MANY_SEEDS, DECISIONS_WITH_FEW, DECISIONS_WITH_MANY = 25, 32, 10
MOST_FAILURES = 3  # in a row


@dataclass
class GameInReview:
    """This is one of the bot's games, from when it is taken until its findings are handed on."""

    played: GameResult
    seats: tuple[int, ...]
    findings: CoachedGame | None = None
    is_done: bool = False
    is_new: bool = False
    """Whether it has been sent to the coach."""
    replay_ns: int = 0
    failure: str = ""


class TwoWorkers:
    """This runs the coach's jobs in one worker, and plays stored games again in another."""

    def __init__(self, coach: Supervisor, players: Supervisor) -> None:
        self._coach = coach
        self._players = players

    def play(self, jobs: list[Job], deliver: Callable[[BatchResults], None]) -> list[Job]:
        worker = self._coach if jobs[0].coaching else self._players
        return worker.play(jobs[:1], deliver) + jobs[1:]

    def close(self) -> None:
        self._coach.close()
        self._players.close()


class Reviews:
    """This has a coach go over one bot's games, and stores its findings as they come.

    They are handed on in the games' order, so the result does not depend on the number of workers.
    """

    def __init__(
        self,
        stored: StoredRun,
        store: Store,
        bot: int,
        games: list[GameResult],
        coach: Coach,
        settings: AnalyseSettings,
    ) -> None:
        self._stored = stored
        self._store = store
        self._bot = bot
        self._games = games
        has_many = len({played.seed for played in games}) >= MANY_SEEDS
        self._depth = DECISIONS_WITH_MANY if has_many else DECISIONS_WITH_FEW
        self._coach = coach
        self._settings = settings
        self._progress = coach.setup.progress
        self._pool = Pool()
        self._tickets = itertools.count(1)
        self._in_play: dict[int, GameInReview] = {}
        self._players: dict[int, Entrant] = {}
        self._unrepeatable: set[frozenset[int]] = set()
        """These are the sets of bots whose games without actions are of no use."""
        game = coach.setup.game
        self._fingerprints = fingerprints = Fingerprints(
            store, coach.setup.config, game.rules_version, settings.fresh, self._progress.warn
        )
        # Under a name of its own, it leaves the versions of the run's bots alone.
        named = structs.replace(coach.entrant, name=f"the coach {coach.entrant.name}")
        fingerprints.enrol(coach.index, named)
        versions = fingerprints.terms, fingerprints.ids[coach.index]
        parts = METHOD, self._depth, judge_version(game), *versions
        self.tables = AnalysisTables(store, " ".join(map(str, parts)))

    def findings(self) -> list[tuple[GameResult, CoachedGame]]:
        """Go over the first of the games that can be used, until there are enough."""
        config = self._stored.replayer.config
        for _ in range(self._settings.workers or usable_cores()):
            players = Supervisor(config, self._players, lambda line: None)
            self._pool.add(TwoWorkers(self._coach.supervisor(), players))
        self._progress.begin(self._settings.games)
        try:
            with contextlib.closing(self._pool):
                done = self._until_enough(self._games)
        finally:
            self._progress.end()
        if new := sum(one.is_new for one in done):
            reused = f", and reused its work on {len(done) - new:,}" if new < len(done) else ""
            self._progress.note(f"The coach went over {new:,} games{reused}.")
        elif done:
            self._progress.note(f"Reused the coach's work on {len(done):,} games.")
        return [(one.played, one.findings) for one in done if one.findings]

    def _until_enough(self, games: list[GameResult]) -> list[GameInReview]:
        coming, window = deque(games), deque[GameInReview]()
        done: list[GameInReview] = []
        wanted = self._settings.games or MOST_GAMES
        work, failures = 0, list[str]()
        while len(done) < wanted and (coming or window):
            if not window or not window[0].is_done:
                has_room = len(self._in_play) < self._pool.size and len(done) + len(window) < wanted
                if coming and has_room:
                    window.append(self._begin(coming.popleft()))
                else:
                    self._collect()
                continue
            game = window.popleft()
            if game.failure:
                failures.append(game.failure)
                if len(failures) == MOST_FAILURES:
                    break
                first_line = game.failure.partition("\n")[0]
                self._progress.warn(f"{first_line} Games in which it fails are left out.", self)
            elif game.findings is not None:
                done.append(game)
                failures.clear()
                work += self._work_of(game.findings)
                if self._settings.games is None:
                    needed = math.ceil(USUAL_WORK * len(done) / max(work, 1))
                    wanted = min(max(needed, FEWEST_GAMES), MOST_GAMES)
                self._progress.expect(max(len(done), min(wanted, len(games))))
                self._progress.advance(1)
        if len(failures) == MOST_FAILURES or (failures and not done):
            raise RunError(f"The coach cannot go on. {failures[0]}")
        return done

    def _work_of(self, findings: CoachedGame) -> int:
        asking = findings.decisions * (QUICK_DECISION if self._coach.is_quick else SLOW_DECISION)
        return asking + len(findings.disagreements) * DISAGREEMENT + findings.replay_work

    def _begin(self, played: GameResult) -> GameInReview:
        seats = tuple(seat for seat, bot in enumerate(played.seats) if bot == self._bot)
        game = GameInReview(played, seats, self.tables.find(played.row, seats))
        if game.findings is not None or self._is_of_no_use(played):
            game.is_done = True
        elif (log := self._store.detail(played.row)) is not None:
            self._send_to_coach(game, log)
        elif not self._coach.may_run(self._stored, played):
            self._pass_over(game, UNCONFINED)
        else:
            try:
                self._players |= {bot: self._stored.replayer.entrant(bot) for bot in played.seats}
            except InputError as error:
                self._pass_over(game, str(error))
            else:
                self._submit(game, Job(next(self._tickets), played.seed, played.seats, keep=True))
        return game

    def _is_of_no_use(self, played: GameResult) -> bool:
        return not played.recorded and frozenset(played.seats) in self._unrepeatable

    def _send_to_coach(self, game: GameInReview, log: ActionLog) -> None:
        self._stored.replayer.record(game.played, log)  # which raises if the rules have changed
        game.is_new = True
        coaching = Coaching(game.seats, log, game.played.summary.faults, self._depth)
        self._submit(game, self._coach.job(next(self._tickets), game.played, coaching))

    def _submit(self, game: GameInReview, job: Job) -> None:
        self._in_play[job.ticket] = game
        self._pool.submit([job])

    def _pass_over(self, game: GameInReview, why: str) -> None:
        game.is_done = True
        self._unrepeatable.add(frozenset(game.played.seats))
        self._progress.warn(
            f"Some games were stored without their actions, and are left out. {why}"
        )

    def _collect(self) -> None:
        for results in self._pool.collect(0.1):
            for index, files in results.files.items():
                if index not in self._players:
                    self._fingerprints.note_files(index, files)
            for done in results.games:
                game = self._in_play.pop(done.ticket)
                (self._take_findings if game.is_new else self._take_actions)(game, done)
        self._progress.advance(0)

    def _take_actions(self, game: GameInReview, done: FinishedJob) -> None:
        if done.detail is None or not done.summary.same_game(game.played.summary):
            self._pass_over(game, self._stored.replayer.why_different(game.played))
            return
        self.tables.keep_actions(game.played.row, done.detail)
        game.replay_ns = sum(game.played.summary.thinking_ns)
        self._send_to_coach(game, read_action_log(done.detail))

    def _take_findings(self, game: GameInReview, done: FinishedJob) -> None:
        game.is_done = True
        game.failure = self._coach.failure(done, self._stored.game_id(game.played))
        if done.notes is not None:
            game.findings = msgpack.decode(done.notes, type=CoachedGame)
            game.findings.replay_work = game.replay_ns // 10**6 // REPLAY_STEP * REPLAY_STEP
            self.tables.add(game.played.row, game.seats, game.findings)
            self._store.commit()
