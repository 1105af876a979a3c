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
    """The other states are `dropped` and `failed`."""
    scores: list[float] = field(default_factory=list)
    """It has a score for each seed."""
    play_off: list[float] = field(default_factory=list)
    forfeits: int = 0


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

    def count(self, trial: Trial, scores: list[float], games: list[GameResult]) -> None:
        """Add to `scores` how the trial did in one seed's games, and count its forfeits."""
        trial.forfeits += sum(
            one.seats[fault.seat] == trial.bot for one in games for fault in one.summary.faults
        )
        if self.ledger is None:
            scores.append(paired_games.points(games, trial.bot))
        else:
            self.ledger.append_mean(scores, games, trial.bot)

    @property
    def bounds(self) -> tuple[float, float]:
        """The worst and the best that a trial can do on a seed, as far as is known."""
        rule = self.ledger.rule if self.ledger else None
        return (rule.worst, rule.best) if rule and rule.worst <= rule.best else (0.0, 1.0)

    def in_words(self, scores: list[float]) -> str:
        return f"a mean of {fmean(scores):,.5g}" if self.ledger else f"{fmean(scores):.1%}"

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
        def games_and_rate(scores: list[float]) -> list[Any]:
            rate = round(fmean(scores), 4) if scores and not self.ledger else None
            return [len(scores) * self.seed_games, rate]

        means = [
            float(f"{fmean(one):.8g}") if one else None for one in (trial.scores, trial.play_off)
        ]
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
            *(means if self.ledger else []),
        ]
