"""The trials of a search: each is the bot with one set of parameters, and a row of trials.csv."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import Any

from msgspec import structs

from battleboardz.api import paired_games
from battleboardz.api.paired_scores import ScoreLedger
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
from battleboardz.stats.adjusted import LuckAdjustment

# Where each stage's seed numbers begin. No tournament or comparison gets that far.
TRIAL_SEEDS, PLAY_OFF_SEEDS, FRESH_SEEDS = 10**13, 2 * 10**13, 3 * 10**13
WRITE_EVERY = 1.0  # seconds


@dataclass
class Stage:
    """How a trial has done on each seed of one stage of the search."""

    scores: list[float] = field(default_factory=list)
    """The search goes by these: points without the dice's luck, or else mean scores."""
    points: list[float] = field(default_factory=list)
    """These are the points that it really took. By score, there are none."""


@dataclass
class Trial:
    """The bot with one set of parameters, and how it has done."""

    number: int
    bot: int
    """Its index among the entrants."""
    params: dict[str, Any]
    state: str = "complete"
    """The other states are `dropped` and `failed`."""
    first: Stage = field(default_factory=Stage)
    play_off: Stage = field(default_factory=Stage)
    forfeits: int = 0

    @property
    def total(self) -> float:
        """The sum of its scores in both stages."""
        return sum(self.first.scores + self.play_off.scores)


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
    ledger: ScoreLedger | None
    """This is None unless trials are judged by their scores, and not by their share of points."""
    done: list[Trial] = field(default_factory=list)
    _adjustment: LuckAdjustment = field(default_factory=LuckAdjustment)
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

    def count(self, trial: Trial, stage: Stage, games: list[GameResult]) -> None:
        """Add to the stage how the trial did in one seed's games, and count its forfeits."""
        trial.forfeits += sum(
            one.seats[fault.seat] == trial.bot for one in games for fault in one.summary.faults
        )
        if self.ledger is None:
            stage.points.append(paired_games.points(games, trial.bot))
            luck = paired_games.luck(games, trial.bot)
            stage.scores.append(self._adjustment.adjust(stage.points[-1], luck))
        else:
            self.ledger.append_mean(stage.scores, games, trial.bot)

    @property
    def bounds(self) -> tuple[float, float]:
        """The worst and the best that a trial can really do on a seed, as far as is known."""
        rule = self.ledger.rule if self.ledger else None
        return (rule.worst, rule.best) if rule and rule.worst <= rule.best else (0.0, 1.0)

    def in_words(self, scores: list[float]) -> str:
        if self.ledger:
            return f"a mean of {fmean(scores):,.5g}"
        return f"{fmean(scores):.1%}{', luck aside' if self._adjustment.has_adjusted else ''}"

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
        columns += ["mean_score", "play_off_mean_score"] if self.ledger else []
        try:
            write_csv(self.run.folder / "trials.csv", columns, map(self._row, self.done))
        except OSError as error:  # on Windows, a spreadsheet that shows the file locks it
            self.progress.warn(
                f"Cannot write {error.filename}: {error.strerror}. The search goes on, and a "
                "second run will write the file from the stored games."
            )
        self._written = time.monotonic()

    def _row(self, trial: Trial) -> list[Any]:
        def games_and_rate(stage: Stage) -> list[Any]:
            rate = round(fmean(stage.points), 4) if stage.points else None
            return [len(stage.scores) * self.seed_games, rate]

        means = [
            float(f"{fmean(one):.8g}") if one else None
            for one in (trial.first.scores, trial.play_off.scores)
        ]
        values = [
            one if type(one) in (int, float, str) else value_text(one)
            for one in trial.params.values()
        ]
        return [
            trial.number,
            trial.state,
            *games_and_rate(trial.first),
            trial.forfeits,
            *games_and_rate(trial.play_off),
            *values,
            bot_text(self.spec, trial.params),
            *(means if self.ledger else []),
        ]
