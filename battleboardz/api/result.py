"""The result of a run, read from its store as it is needed."""

import contextlib
import itertools
import json
import os
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from battleboardz.api.record import Record
from battleboardz.api.replay import Replayer
from battleboardz.arena.errors import RunError
from battleboardz.arena.storage.output_folder import claimed
from battleboardz.arena.storage.store import Store, explained
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult, game_id
from battleboardz.model.manifest import STORE
from battleboardz.reports import terminal
from battleboardz.reports.files import as_text, write_csv
from battleboardz.reports.html import framed
from battleboardz.reports.html.game_counts import GameCounts
from battleboardz.reports.html.report import EntrantInfo, Report, RunInfo
from battleboardz.reports.rows import BotRow, Matchup, Metric, Standing, game_row_type, game_values
from battleboardz.reports.scoreboard import Scoreboard, ScoreboardBuilder

if TYPE_CHECKING:
    from battleboardz.arena.run.run import Run

SHORTEST_ID = 5


class Result:
    """Rows are named tuples with the CSV files' columns. `print(result)` shows the standings."""

    def __init__(self, folder: Path | None, run: int, in_memory: Store | None = None) -> None:
        self._folder = folder
        self._path = folder and folder.resolve() / STORE
        self._run = run
        self._in_memory = in_memory
        with self._store() as store:
            self._manifest = store.manifest(run)
        self._names = [bot.name for bot in self._manifest.bots]
        self._players: int = self._manifest.options["players"]
        self._replayer = Replayer(self._manifest, (folder or Path()).resolve())

    @classmethod
    def _of(cls, run: "Run") -> Self:
        result = cls(run.folder, run.id, None if run.folder else run.store)
        result._replayer.live(run.game, run.config, run.entrants)
        return result

    @property
    def standings(self) -> list[Standing]:
        return self._scoreboard.standings

    @property
    def matchups(self) -> list[Matchup]:
        return self._scoreboard.matchups

    @cached_property
    def games(self) -> list[Any]:
        row, names = game_row_type(self._players), self._names
        return [row(*game_values(played, names, names)) for played in self._played()]

    @cached_property
    def metrics(self) -> list[Metric]:
        return list(self._metrics())

    @property
    def bots(self) -> list[BotRow]:
        return [BotRow(bot.name, bot.source, bot.params) for bot in self._manifest.bots]

    def replay(self, game_id: str) -> Record:
        """One of the games: from its stored actions, or played again and checked."""
        return self._record(self._find(game_id))

    def write(self, out: str | os.PathLike[str] | None = None) -> None:
        """Write the reports again from the store: in the run's folder, or in a new one."""
        folder = self._folder if out is None else Path(out)
        if folder is None:
            raise InputError("This run has no folder: give one.")
        with claimed(folder):
            self._write(folder)

    def __str__(self) -> str:
        return terminal.summary(self._scoreboard, self._folder)

    def __repr__(self) -> str:
        return f"<{self._manifest.game_id} result of {self._scoreboard.games} games>"

    def _repr_html_(self) -> str:
        """A notebook calls this unasked, so it imports no game's file that the store names."""
        counts, replayer = GameCounts(), self._replayer
        deque(counts.counting(self._played()), maxlen=0)
        trusted = replayer.config.game.is_builtin or replayer._game is not None
        return framed(self._report(counts, with_games=trusted).page())

    @contextlib.contextmanager
    def _store(self) -> Iterator[Store]:
        if self._in_memory is not None:
            yield self._in_memory
            return
        if self._path is None or not self._path.is_file():
            raise InputError(f"There is no {STORE} in {self._folder}.")
        with explained(self._path), contextlib.closing(Store(self._path)) as store:
            if self._run not in store.runs():
                raise InputError(f"Many later runs in {self._folder} have replaced this one.")
            yield store

    def _played(self) -> Iterator[GameResult]:
        with self._store() as store:
            yield from store.played(self._run)

    def _id(self, played: GameResult) -> str:
        return game_id(played.seed, [self._names[index] for index in played.seats])

    def _find(self, wanted: str) -> GameResult:
        """By its id, or the start of it."""
        start = str(wanted).strip().lower()
        games = self._played() if len(start) >= SHORTEST_ID else ()
        found = (played for played in games if self._id(played).startswith(start))
        first = next(found, None)
        if first is None:
            where = f" in {self._folder / 'games.csv'}" if self._folder else ""
            raise InputError(
                f"There is no game {wanted!r}. Take an id from the column game_id{where}."
            )
        if self._id(first) != start and any(self._id(one) != self._id(first) for one in found):
            raise InputError(f"Several games have ids that begin with {start}: give more of it.")
        return first

    def _record(self, played: GameResult) -> Record:
        with self._store() as store:
            detail = store.detail(played.row)
        return self._replayer.record(played, detail)

    def _metrics(self) -> Iterator[Metric]:
        with self._store() as store:
            for seed, seats, values in store.metrics(self._run):
                names = [self._names[index] for index in seats]
                game = game_id(seed, names)
                for seat, turn, key, value in values:
                    number = int(value) if value.is_integer() and abs(value) < 2**53 else value
                    yield Metric(game, seat, names[seat], turn, key, number)

    @cached_property
    def _scoreboard(self) -> Scoreboard:
        builder = ScoreboardBuilder(self._names, self._players)
        deque(builder.counting(self._played()), maxlen=0)
        return self._concluded(builder)

    def _concluded(self, builder: ScoreboardBuilder) -> Scoreboard:
        return builder.finish([bot.status for bot in self._manifest.bots], self._manifest.anchor)

    def _failures(self) -> str:
        """What `--fail-on-forfeit` fails on; empty if there is nothing."""
        failed = [row for row in self.standings if row.forfeits or row.status != "ok"]
        words = (f"{row.bot} ({row.forfeits or 'it did not load'})" for row in failed)
        return f"There were forfeits: {', '.join(words)}." if failed else ""

    def _json(self) -> str:
        rows = self._scoreboard.as_data()
        run = {"game": self._manifest.game_id, "games": self._scoreboard.games}
        folder = self._folder and str(self._folder)
        return json.dumps(
            {**run, "complete": self._manifest.complete, "out": folder, **rows}, indent=1
        )

    def _report(self, counts: GameCounts, with_games: bool = True) -> Report:
        known = self._manifest
        entrants = [EntrantInfo(bot.source, bot.error) for bot in known.bots]
        folder = None if self._folder is None else str(self._folder)
        run = RunInfo(
            known.title,
            known.options,
            known.command,
            known.release,
            known.complete,
            known.verdict,
            entrants,
            folder,
        )
        return Report(run, self._scoreboard, counts, self._record if with_games else None)

    def _write(self, folder: Path) -> None:
        try:
            counts = GameCounts()
            self._write_csv(folder, counts)
            self._report(counts).write(folder)
        except OSError as error:
            raise RunError(
                f"Cannot write {error.filename}: {error.strerror}. The games are stored. "
                "Make room, or close the program that has the file open, and run again."
            ) from None

    def _write_csv(self, folder: Path, counts: GameCounts) -> None:
        builder, names, shown = (
            ScoreboardBuilder(self._names, self._players),
            self._names,
            [*map(as_text, self._names)],
        )
        games = counts.counting(builder.counting(self._played()))
        rows = (game_values(played, names, shown) for played in games)
        write_csv(folder / "games.csv", game_row_type(self._players)._fields, rows, safe=True)
        self._scoreboard = self._concluded(builder)
        write_csv(folder / "standings.csv", Standing._fields, self.standings)
        write_csv(folder / "matchups.csv", Matchup._fields, self.matchups)
        metrics = self._metrics()
        if (first := next(metrics, None)) is None:
            (folder / "metrics.csv").unlink(missing_ok=True)
        else:
            write_csv(folder / "metrics.csv", Metric._fields, itertools.chain([first], metrics))


def load(folder: str | os.PathLike[str]) -> Result:
    """The latest run in an output folder. Loading runs no code of the bots' or the game's."""
    return next(runs_in(folder))


def runs_in(folder: str | os.PathLike[str]) -> Iterator[Result]:
    """The result of each run that the store still lists, the latest first."""
    folder = Path(folder).expanduser()
    folder = folder.parent if folder.name == STORE else folder
    if not (folder / STORE).is_file():
        raise InputError(f"There is no {STORE} in {folder}: give the output folder of a run.")
    with explained(folder / STORE), contextlib.closing(Store(folder / STORE)) as store:
        runs = store.runs()
    if not runs:
        raise InputError(f"No run has been stored in {folder} yet.")
    return (Result(folder, run) for run in runs)


def find_game_in(folder: str, game_id: str) -> tuple[Result, GameResult]:
    """In the latest run that has it, so that a command printed by an earlier run still works."""
    first_error = None
    for result in runs_in(folder):
        try:
            return result, result._find(game_id)
        except InputError as error:
            first_error = first_error or error
    assert first_error is not None
    raise first_error
