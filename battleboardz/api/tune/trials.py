"""The trials of a search: each is the bot with one set of parameters, and a row of trials.csv."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import Any

from msgspec import structs

from battleboardz.api import paired_games
from battleboardz.api.tune.space import bot_text, value_text
from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.bot_notation import BotSpec
from battleboardz.arena.loading.parameters import with_params
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.run import Run
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.schedules import FixedOpponents, ScheduledGame
from battleboardz.core.summary import GameResult
from battleboardz.model.entrants import Entrant
from battleboardz.reports.files import write_csv

# Where each stage's seed numbers begin. No tournament or comparison gets that far.
TRIAL_SEEDS, PLAY_OFF_SEEDS, FRESH_SEEDS = 10**13, 2 * 10**13, 3 * 10**13
WRITE_EVERY = 1.0  # seconds


@dataclass
class Trial:
    """The bot with one set of parameters, and how it has done."""

    number: int
    bot: int
    """Its index among the entrants."""
    params: dict[str, Any]
    state: str = "complete"
    """Or `dropped`, or `failed`."""
    scores: list[float] = field(default_factory=list)
    """For each seed."""
    play_off: list[float] = field(default_factory=list)
    forfeits: int = 0

    def score(self, games: list[GameResult]) -> float:
        """Its points in one seed's games, whose forfeits are counted too."""
        self.forfeits += sum(
            one.seats[fault.seat] == self.bot for one in games for fault in one.summary.faults
        )
        return paired_games.points(games, self.bot)


@dataclass
class Trials:
    """The trials of one search: it enters them in the run, plays them and writes trials.csv."""

    run: Run
    runner: Runner
    spec: BotSpec
    bot: Entrant
    opponents: FixedOpponents
    seed_games: int
    """A trial's games on one seed."""
    done: list[Trial] = field(default_factory=list)
    _entered: int = 0
    _written: float = 0.0

    @property
    def progress(self) -> Progress:
        return self.run.setup.progress

    def enter(self, params: dict[str, Any]) -> Trial:
        self._entered += 1
        entrants, entrant = self.run.entrants, with_params(self.bot, self.spec.params | params)
        entrants.append(structs.replace(entrant, name=f"{entrant.name}(trial {self._entered})"))
        return Trial(self._entered, len(entrants) - 1, params)

    def finish(self, trial: Trial) -> None:
        self.done.append(trial)
        if time.monotonic() - self._written > WRITE_EVERY:
            self.write()

    def has_failed(self, trial: Trial) -> bool:
        return trial.bot in self.runner.withdrawn

    def failure(self, what: str) -> RunError:
        folder = self.run.folder
        return RunError(f"{what}. See {folder / 'run.log'}." if folder else f"{what}.")

    def how_to_go_on(self) -> str:
        """What to tell someone who has interrupted the search."""
        if self.run.folder is None:
            return "Interrupted. With out=DIR, a search goes on from where it stopped."
        return (
            f"Interrupted after {len(self.done)} trials, which are in "
            f"{self.run.folder / 'trials.csv'}. "
            "Run the same command again, without --fresh, to go on."
        )

    def against_opponents(self, bot: int, numbers: range) -> Iterator[list[GameResult]]:
        scheduled = (one for number in numbers for one in self.opponents.scheduled(bot, number))
        return self.play(scheduled, self.opponents.games)

    def play(self, scheduled: Iterable[ScheduledGame], size: int) -> Iterator[list[GameResult]]:
        """The games of each seed, until a bot is withdrawn."""
        yield from paired_games.by_seed(self.runner, scheduled, size)
        for index in self.runner.withdrawn.intersection(chain(*self.opponents.tables)):
            name = self.run.entrants[index].name
            raise self.failure(f"The opponent {name} failed in every game")

    def write(self) -> None:
        if not self.done or self.run.folder is None:
            return
        columns = ["trial", "state", "games", "points_rate", "forfeits"]
        columns += ["play_off_games", "play_off_points_rate"]
        columns += [*(f"param_{name}" for name in self.done[0].params), "bot"]
        try:
            write_csv(self.run.folder / "trials.csv", columns, map(self._row, self.done))
        except OSError as error:  # on Windows, a spreadsheet that shows the file locks it
            self.progress.warn(
                f"Cannot write {error.filename}: {error.strerror}. The search goes on, and a "
                "second run will write the file from the stored games."
            )
        self._written = time.monotonic()

    def _row(self, trial: Trial) -> list[Any]:
        def games_and_rate(scores: list[float]) -> list[Any]:
            return [len(scores) * self.seed_games, round(fmean(scores), 4) if scores else None]

        values = [
            one if type(one) in (int, float, str) else value_text(one)
            for one in trial.params.values()
        ]
        return [
            trial.number,
            trial.state,
            *games_and_rate(trial.scores),
            trial.forfeits,
            *games_and_rate(trial.play_off),
            *values,
            bot_text(self.spec, trial.params),
        ]
