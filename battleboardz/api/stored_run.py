"""One run in a store: its games, its standings and its reports, each read when it is needed."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from battleboardz.api.record import Record
from battleboardz.api.replay import Replayer
from battleboardz.arena.errors import RunError
from battleboardz.arena.storage.analysis_tables import advice_on, analyses_of
from battleboardz.arena.storage.stages import kept_runs, runs_by_label
from battleboardz.arena.storage.store import Store, reading
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.outcome import Outcome, result_words
from battleboardz.core.summary import GameResult, game_id
from battleboardz.model.analysis import StoredAnalysis
from battleboardz.model.manifest import STORE
from battleboardz.reports.bracket import BracketRow, ShownBracket
from battleboardz.reports.files import write_csv
from battleboardz.reports.html import framed
from battleboardz.reports.html.game_counts import GameCounts
from battleboardz.reports.html.report import Report
from battleboardz.reports.rows import Matchup, Metric, Standing, game_row_type, game_values
from battleboardz.reports.scoreboard import Scoreboard, ScoreboardBuilder

if TYPE_CHECKING:
    from battleboardz.arena.run.run import Run

SHORTEST_ID = 5
MOST_OTHER_GAMES = 5
GAMES_AT_ONCE = 250


class StoredRun:
    """What the commands know of a run. Users get the smaller `Result`, which wraps it.

    A run with no folder lives in a `temporary` store.
    """

    def __init__(self, folder: Path | None, run_id: int, temporary: Store | None = None) -> None:
        self.folder = folder
        self._path = folder and folder.resolve() / STORE
        self._id = run_id
        self._temporary = temporary
        with self._store() as store:
            self.manifest = store.manifest(run_id)
        self.names = [bot.name for bot in self.manifest.bots]
        self.players: int = self.manifest.options["players"]
        self.teams = self.manifest.teams
        self.sides = len(self.teams) or self.players
        self.replayer = Replayer(self.manifest, (folder or Path()).resolve())

    @classmethod
    def finish(cls, run: "Run") -> Self:
        """The run that has just been played, with its reports written if it has a folder."""
        stored = cls(run.folder, run.id, None if run.folder else run.store)
        stored.replayer.live(run.setup.game, run.setup.config, run.entrants)
        if run.folder is not None:
            stored.write(run.folder)
        return stored

    @property
    def id(self) -> int:
        """The run's row in the store."""
        return self._id

    def games(self) -> Iterator[GameResult]:
        with self._store() as store:
            yield from store.played(self._id)

    def games_by_side(self) -> Iterator[GameResult]:
        """The games as statistics and reports take them."""
        return (one.by_side(self.teams) for one in self.games()) if self.teams else self.games()

    def in_parts(self) -> Iterator[list[GameResult]]:
        """The games by side, some at a time, since they are counted much faster so."""
        games = self.games_by_side()
        while part := list(itertools.islice(games, GAMES_AT_ONCE)):
            yield part

    def game_id(self, played: GameResult) -> str:
        return game_id(played.seed, [self.names[index] for index in played.by_seat().seats])

    def find(self, wanted: str) -> GameResult:
        """The game with that id, or the only one whose id begins so."""
        start = str(wanted).strip().lower()
        games = self.games() if len(start) >= SHORTEST_ID else ()
        found = (played for played in games if self.game_id(played).startswith(start))
        first = next(found, None)
        if first is None:
            where = f" in {self.folder / 'games.csv'}" if self.folder else ""
            raise InputError(
                f"There is no game {wanted!r}. Take an id from the column game_id{where}."
            )
        whole_id = self.game_id(first)
        if whole_id != start and any(self.game_id(one) != whole_id for one in found):
            raise InputError(f"Several games have ids that begin with {start}: give more of it.")
        return first

    def other_game_warning(self, played: GameResult) -> str:
        """Says so if an earlier run played another game under this game's id."""
        names = [self.names[index] for index in played.seats]
        with self._store() as store:
            others = [
                (store.run_with(row), summary)
                for row, summary in store.games_of(played.seed, names)
                if not summary.same_game(played.summary)
            ]
        if not others:
            return ""
        lines = [
            f"Warning: {self.game_id(played)} has stood for other games too, before a bot or the "
            f"settings changed. This is the game of run {self._id}, the latest that has the id."
        ]
        for run_id, summary in sorted(others, key=lambda one: -(one[0] or 0))[:MOST_OTHER_GAMES]:
            outcome = Outcome(summary.ranks, summary.scores, summary.reason)
            result = result_words(outcome, names, self.teams).replace("a draw", "A draw")
            result += f" in turn {summary.turns} ({summary.reason})"
            forfeits = "; ".join(fault.words(names[fault.seat]) for fault in summary.faults)
            way = f"With --run {run_id}" if run_id else "No longer in any listed run"
            lines.append(f"  {way}: {forfeits or result}")
        return "\n".join(lines)

    def record(self, played: GameResult) -> Record:
        """A game with all its actions: the stored ones, or else those of playing it again."""
        with self._store() as store:
            action_log = store.detail(played.row)
            recorded, advice = store.metrics_of(played.row), advice_on(store, played.row)
        record = self.replayer.record(played.by_seat(), action_log)
        return replace(record, _recorded=recorded, _advice=advice)

    def analyses(self) -> list[StoredAnalysis]:
        """What `bbz analyse` last found of each bot, on games that are all among this run's."""
        with self._store() as store:
            return analyses_of(store, self._id)

    def metrics(self) -> Iterator[Metric]:
        with self._store() as store:
            for seed, seats, values in store.metrics(self._id):
                names = [self.names[index] for index in seats]
                game = game_id(seed, names)
                for seat, turn, key, value in values:
                    number = int(value) if value.is_integer() and abs(value) < 2**53 else value
                    yield Metric(game, seat, names[seat], turn, key, number)

    @cached_property
    def scoreboard(self) -> Scoreboard:
        builder = self._builder()
        for games in self.in_parts():
            builder.add(games)
        return self._finished(builder)

    @property
    def bracket(self) -> ShownBracket | None:
        """The bracket, if this run is a knockout."""
        return ShownBracket.of(self.manifest)

    def forfeits_in_words(self) -> str:
        """What `--fail-on-forfeit` fails on. It is empty if there is nothing."""
        failed = [row for row in self.scoreboard.standings if row.forfeits or row.status != "ok"]
        words = (f"{row.bot} ({row.forfeits or 'it did not load'})" for row in failed)
        return f"There were forfeits: {', '.join(words)}." if failed else ""

    def how_to_go_on(self) -> str:
        """What to tell someone who has interrupted the run."""
        if self.folder is None:
            return "Interrupted. With out=DIR, a run goes on from where it stopped."
        return (
            f"Interrupted after {self.scoreboard.games:,} games, whose reports are in "
            f"{self.folder}. Run the same command again, without --fresh, to go on."
        )

    def as_data(self) -> dict[str, Any]:
        """What `bbz tournament --json` prints."""
        return {
            "game": self.manifest.game_id,
            "games": self.scoreboard.games,
            "complete": self.manifest.complete,
            "out": self.folder and str(self.folder),
            **self.scoreboard.as_data(),
            **({"bracket": [row._asdict() for row in self.bracket.rows()]} if self.bracket else {}),
        }

    def notebook_page(self) -> str:
        """The report for a notebook, which asks unbidden, so no stored game's file is imported."""
        trusted = self.replayer.config.game.is_builtin or self.replayer._game is not None
        return framed(self.report(self.counts(), with_games=trusted).page())

    def counts(self) -> GameCounts:
        counts = GameCounts()
        for games in self.in_parts():
            counts.add(games)
        return counts

    def report(self, counts: GameCounts, with_games: bool = True) -> Report:
        read = self.record if with_games else None
        with self._store() as store:
            stages = [runs[0] for runs in runs_by_label(store, until=self._id).values()]
            season = None
            if stages:
                from battleboardz.api.season import read_season

                season = read_season(store, stages)
            label = next((name for name, run in kept_runs(store).items() if run == self._id), "")
        analyses = self.analyses()
        rows = {habit.example.row for found in analyses for habit in found.named_habits()}
        return Report(
            self.manifest,
            self.folder,
            self.scoreboard,
            counts,
            read,
            season=season,
            label=label,
            analyses=analyses,
            analysed=[one for one in self.games_by_side() if one.row in rows] if rows else [],
        )

    def write(self, folder: Path) -> None:
        """Write the CSV files and the HTML report, with one pass over the games."""
        try:
            counts = GameCounts()
            self._write_csv(folder, counts)
            self.report(counts).write(folder)
        except OSError as error:
            raise RunError(
                f"Cannot write {error.filename}: {error.strerror}. The games are stored. "
                "Make room, or close the program that has the file open, and run again."
            ) from None

    def _write_csv(self, folder: Path, counts: GameCounts) -> None:
        builder = self._builder()

        def counted(games: list[GameResult]) -> Iterator[tuple[Any, ...]]:
            builder.add(games)
            counts.add(games)
            return game_values(games, self.names, self.teams)

        rows = itertools.chain.from_iterable(map(counted, self.in_parts()))
        write_csv(folder / "games.csv", game_row_type(self.players, bool(self.teams))._fields, rows)
        self.scoreboard = self._finished(builder)
        write_csv(folder / "standings.csv", Standing._fields, self.scoreboard.standings)
        write_csv(folder / "matchups.csv", Matchup._fields, self.scoreboard.matchups)
        if self.bracket is not None:
            write_csv(folder / "bracket.csv", BracketRow._fields, self.bracket.rows())
        else:
            _remove_old_bracket(folder / "bracket.csv")
        metrics = self.metrics()
        if (first := next(metrics, None)) is None:
            (folder / "metrics.csv").unlink(missing_ok=True)
        else:
            write_csv(folder / "metrics.csv", Metric._fields, itertools.chain([first], metrics))

    def _builder(self) -> ScoreboardBuilder:
        """A built-in game's scores only break ties, so they are not held against its winners."""
        keep_scores = self.manifest.rank_by == "score" or not self.manifest.game.is_builtin
        return ScoreboardBuilder(self.names, self.sides, keep_scores)

    def _finished(self, builder: ScoreboardBuilder) -> Scoreboard:
        manifest = self.manifest
        statuses, by_score = [bot.status for bot in manifest.bots], manifest.rank_by == "score"
        finished = builder.finish(statuses, manifest.anchor, by_score=by_score, host=manifest.host)
        return replace(finished, teams=self.teams)

    @contextlib.contextmanager
    def _store(self) -> Iterator[Store]:
        if self._temporary is not None:
            yield self._temporary
            return
        if self._path is None or not self._path.is_file():
            raise InputError(f"There is no {STORE} in {self.folder}.")
        with reading(self._path) as store:
            if self._id not in store.runs():
                raise InputError(f"Many later runs in {self.folder} have replaced this one.")
            yield store


def _remove_old_bracket(path: Path) -> None:
    """Delete the file if a knockout wrote it. One of the user's may have the same name."""
    with contextlib.suppress(OSError):
        if path.read_bytes().startswith(",".join(BracketRow._fields).encode()):
            path.unlink()


def listed_runs(folder: Path) -> list[int]:
    """The ids of the runs that the folder's store still lists, the latest first."""
    with reading(folder / STORE) as store:
        return store.runs()


def _labelled_run(folder: Path, label: str) -> int:
    with reading(folder / STORE) as store:
        runs = kept_runs(store)
    if not runs:
        raise InputError(f"No run in {folder} has a label: leave it out for the latest run.")
    if label not in runs:
        raise unknown(f"label in {folder}", label, runs)
    return runs[label]


def runs_in(folder: str | Path, label: str | None = None) -> Iterator[StoredRun]:
    """Each run that an output folder's store still lists, the latest first, or a label's alone."""
    folder = Path(folder).expanduser()
    folder = folder.parent if folder.name == STORE else folder
    if not (folder / STORE).is_file():
        raise InputError(f"There is no {STORE} in {folder}: give the output folder of a run.")
    run_ids = listed_runs(folder) if label is None else [_labelled_run(folder, str(label).strip())]
    if not run_ids:
        raise InputError(f"No run has been stored in {folder} yet.")
    return (StoredRun(folder, run_id) for run_id in run_ids)


def find_game_in(
    folder: str, game_id: str, run_id: int | None = None, label: str | None = None
) -> tuple[StoredRun, GameResult]:
    """A game of that run, or else of the latest that has it, so that an older command works."""
    errors = []
    for stored in runs_in(folder, label):
        if run_id not in (None, stored._id):
            continue
        try:
            return stored, stored.find(game_id)
        except InputError as error:
            errors.append(error)
    if not errors:
        raise InputError(f"{folder} lists no run {run_id}. Leave out --run for the latest.")
    raise errors[0]
