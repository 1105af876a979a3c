"""Searching a bot's parameters: trials, a play-off of the best, and a measure on fresh seeds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec import structs

from battleboardz.api import sparring
from battleboardz.api.search import Search
from battleboardz.api.space import (
    Range,
    bot_text,
    params_text,
    read_space,
    size_of,
    value_text,
)
from battleboardz.arena.bots.entrants import Entrant
from battleboardz.arena.bots.naming import told_apart
from battleboardz.arena.bots.roster import Roster, with_params
from battleboardz.arena.bots.specs import parse
from battleboardz.arena.errors import Interrupted, RunError
from battleboardz.arena.runner import Runner
from battleboardz.arena.schedules import Panel
from battleboardz.arena.session import Arena
from battleboardz.arena.settings import TuneSettings
from battleboardz.core.errors import InputError
from battleboardz.core.summary import Played
from battleboardz.reports.files import write_csv
from battleboardz.stats.against import AgainstTest
from battleboardz.stats.racing import Race

# Where each stage's seed numbers begin. No tournament or comparison gets that far.
TRIAL_SEEDS, PLAY_OFF_SEEDS, FRESH_SEEDS = 10**13, 2 * 10**13, 3 * 10**13
FINALISTS = 5
PLAY_OFF_LENGTH, FINAL_LENGTH = 2, 5
"""As multiples of a trial's games."""


@dataclass
class Trial:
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


@dataclass(frozen=True)
class Tuned:
    """The winner, and how it did on the fresh seeds. With no untuned bot there is no gain."""

    bot: str
    params: dict[str, Any]
    trial: int
    trials: int
    dropped: int
    failed: int
    games: int
    points_rate: float
    untuned_points_rate: float | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    out: str


class Tuning:
    _runner: Runner

    def __init__(self, settings: TuneSettings, command: str) -> None:
        self._settings = settings
        self._space = read_space(settings.param)
        self._search = Search(self._space, settings.seed)
        self._arena = arena = Arena(settings, command)
        self._spec = parse(settings.bots[0])
        with arena.roster() as roster:
            self._bot, untuned = self._find(roster)
            rivals = sparring.opponents(roster, settings.against)
        arena.entrants += told_apart([untuned, *rivals] if untuned else rivals)
        self._untuned = 0 if untuned else None
        rivals_at = range(len(arena.entrants) - len(rivals), len(arena.entrants))
        self._panel = Panel(rivals_at or [0], arena.game.players, settings.seed)
        games = settings.games or arena.game.default_games
        self._seeds = -(-games // self._panel.games)
        self._fresh_seeds = -(-(settings.final_games or FINAL_LENGTH * games) // self._panel.games)
        self._most_trials = int(min(settings.trials, size_of(self._space)))
        name = re.sub(r"[^\w-]+", "_", self._bot.name)[:40]
        arena.folder = arena.folder or Path("results", f"{arena.game.id}-tune-{name}")
        self._folder = arena.folder
        self._trials: list[Trial] = []

    def run(self) -> Tuned:
        arena = self._arena
        seeds = self._seeds * (self._most_trials + FINALISTS * PLAY_OFF_LENGTH)
        seeds += self._fresh_seeds * self._fresh_sides()
        with arena.open():
            sparring.check_folder(arena, "tune")
            try:
                with arena.running(seeds * self._panel.games) as self._runner:
                    self._try_all()
                    return self._measure(self._play_off())
            except Interrupted:
                raise Interrupted(
                    f"Interrupted after {len(self._trials)} trials, which are in "
                    f"{self._folder / 'trials.csv'}. "
                    "Run the same command again, without --fresh, to go on."
                ) from None

    def _find(self, roster: Roster) -> tuple[Entrant, Entrant | None]:
        """The bot, checked to take the parameters; and the bot as given, if it can do without."""
        if self._spec.command:
            raise InputError("A cmd: program takes no parameters, so it cannot be tuned.")
        given, space = self._settings.bots[0], self._space
        some = {name: one.low if isinstance(one, Range) else one[0] for name, one in space.items()}
        bot = roster.only(replace(given, params=given.params | some))
        try:
            return bot, roster.only(given)
        except InputError as error:
            if self._settings.against:
                return bot, None
            raise InputError(f"{error} Or give it opponents, with --against.") from None

    def _try_all(self) -> None:
        best: Trial | None = None
        voice = self._arena.voice
        while len(self._trials) < self._most_trials and (params := self._search.ask()):
            trial = self._enter(params)
            race = Race(best.scores if best else [])
            trial.state = self._race(trial, trial.scores, race, TRIAL_SEEDS, self._seeds)
            self._search.tell(0.0 if trial.state == "failed" else race.estimate())
            if trial.state == "complete" and (not best or sum(trial.scores) > sum(best.scores)):
                best = trial
                voice.note(
                    f"Trial {trial.number} leads with {fmean(trial.scores):.1%}: "
                    f"{params_text(params)}"
                )
            self._trials.append(trial)
            self._write()

    def _enter(self, params: dict[str, Any]) -> Trial:
        number, entrants = len(self._trials) + 1, self._arena.entrants
        self._arena.voice.status(f"trial {number} of {self._most_trials}")
        entrant = with_params(self._bot, self._spec.params | params)
        entrants.append(structs.replace(entrant, name=f"{entrant.name}(trial {number})"))
        return Trial(number, len(entrants) - 1, params)

    def _race(self, trial: Trial, scores: list[float], race: Race, first: int, seeds: int) -> str:
        """Add to `scores` until the seeds are played or the race is lost, and give the state."""
        state = "complete"
        for games in self._play(trial.bot, first, seeds):
            scores.append(sparring.points(games, trial.bot))
            trial.forfeits += sum(
                one.seats[fault.seat] == trial.bot for one in games for fault in one.summary.faults
            )
            race.add(scores[-1])
            if len(scores) < seeds and race.is_lost():
                state = "dropped"
                break
        self._arena.voice.advance((seeds - len(scores)) * self._panel.games)
        return "failed" if trial.bot in self._runner.withdrawn else state

    def _play_off(self) -> Trial:
        """The best trials were also the luckiest, so they meet again on other seeds."""
        finished = [trial for trial in self._trials if trial.state == "complete"]
        finished = [trial for trial in finished if trial.bot not in self._runner.withdrawn]
        if not finished:
            raise RunError(f"The bot failed in every trial. See {self._folder / 'run.log'}.")
        finalists = sorted(finished, key=lambda trial: -sum(trial.scores))[:FINALISTS]
        best, seeds = finalists[0], PLAY_OFF_LENGTH * self._seeds
        self._arena.voice.status("the play-off")
        for trial in finalists if len(finalists) > 1 else ():
            race = Race([] if trial is best else best.play_off)
            state = self._race(trial, trial.play_off, race, PLAY_OFF_SEEDS, seeds)
            if state == "complete" and sum(trial.scores + trial.play_off) > sum(
                best.scores + best.play_off
            ):
                best = trial
            self._write()
        absent = FINALISTS - sum(bool(trial.play_off) for trial in finalists)
        self._arena.voice.advance(absent * seeds * self._panel.games)
        return best

    def _fresh_sides(self) -> int:
        return 2 if self._settings.against and self._untuned is not None else 1

    def _measure(self, winner: Trial) -> Tuned:
        self._arena.voice.status("the winner on fresh seeds")
        new, old = self._on_fresh_seeds(winner.bot), None
        if not self._settings.against:
            old = [[0.5]] * len(new)  # what the untuned bot scores against itself
        elif self._untuned is not None:
            old = self._on_fresh_seeds(self._untuned)
        if winner.bot in self._runner.withdrawn:
            raise RunError(f"The winner failed in every game. See {self._folder / 'run.log'}.")
        if self._untuned in self._runner.withdrawn:
            old = None
        gain = [round(elo, 1) + 0.0 for elo in AgainstTest.measure(new, old)] if old else None
        elo, low, high = gain or (None, None, None)
        states = [trial.state for trial in self._trials]
        return Tuned(
            bot_text(self._spec, winner.params),
            self._spec.params | winner.params,
            winner.number,
            len(states),
            states.count("dropped"),
            states.count("failed"),
            len(new) * self._panel.games,
            round(fmean(map(fmean, new)), 4),
            round(fmean(map(fmean, old)), 4) if old else None,
            elo,
            low,
            high,
            str(self._folder),
        )

    def _on_fresh_seeds(self, bot: int) -> list[list[float]]:
        seeds = self._play(bot, FRESH_SEEDS, self._fresh_seeds)
        return [sparring.points_by_table(games, bot) for games in seeds]

    def _play(self, bot: int, first: int, seeds: int) -> Iterator[list[Played]]:
        panel, numbers = self._panel, range(first, first + seeds)
        fixtures = (one for number in numbers for one in panel.fixtures(bot, number))
        yield from sparring.by_seed(self._runner, fixtures, panel.games)
        for index in self._runner.withdrawn.intersection(chain(*panel.tables)):
            raise RunError(
                f"The opponent {self._arena.entrants[index].name} failed in every game. "
                f"See {self._folder / 'run.log'}."
            )

    def _write(self) -> None:
        columns = ["trial", "state", "games", "points_rate", "forfeits"]
        columns += ["play_off_games", "play_off_points_rate"]
        columns += [*(f"param_{name}" for name in self._space), "bot"]
        try:
            write_csv(self._folder / "trials.csv", columns, map(self._row, self._trials))
        except OSError as error:  # on Windows, a spreadsheet that shows the file locks it
            self._arena.voice.warn(
                f"Cannot write {error.filename}: {error.strerror}. The search goes on, and a "
                "second run will write the file from the stored games."
            )

    def _row(self, trial: Trial) -> list[Any]:
        def games_and_rate(scores: list[float]) -> list[Any]:
            return [len(scores) * self._panel.games, round(fmean(scores), 4) if scores else None]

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
            bot_text(self._spec, trial.params),
        ]
