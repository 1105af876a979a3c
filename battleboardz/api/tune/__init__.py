"""Searching a bot's parameters by one of two methods, and measuring the winner on fresh seeds."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from battleboardz.api import paired_games
from battleboardz.api.tune.space import Range, bot_text, read_space
from battleboardz.api.tune.spsa import SpsaSearch
from battleboardz.api.tune.tpe import TpeSearch
from battleboardz.api.tune.trials import FRESH_SEEDS, Trial, Trials
from battleboardz.arena.errors import Interrupted
from battleboardz.arena.loading.bot_notation import parse
from battleboardz.arena.loading.naming import told_apart
from battleboardz.arena.loading.roster import Roster
from battleboardz.arena.run.run import Run
from battleboardz.arena.run.schedules import FixedOpponents
from battleboardz.arena.run.settings import TuneSettings
from battleboardz.core.errors import InputError
from battleboardz.model.entrants import Entrant
from battleboardz.stats.common_opponents import CommonOpponentsTest

FINAL_LENGTH = 5
"""As a multiple of a trial's games."""
SPSA_HASTE = 5
"""SPSA's trials are this many times shorter, but its measurement is not."""


@dataclass(frozen=True)
class Tuned:
    """The winner, and how it did on the fresh seeds. With no untuned bot there is no gain."""

    bot: str
    params: dict[str, Any]
    trial: int | None
    """None if the winner lies among the trials, and is none of them."""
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
    def __init__(self, settings: TuneSettings, command: str) -> None:
        self._settings = settings
        self._space = space = read_space(settings.param)
        tpe = TpeSearch(space, settings) if settings.method == "tpe" else None
        self._run = run = Run(settings, command)
        self._spec = parse(settings.bots[0])
        with run.roster() as roster:
            self._bot, untuned = self._find(roster)
            rivals = paired_games.opponents(roster, settings.against)
        self._search = tpe or SpsaSearch(space, settings, self._bot.defaults | self._spec.params)
        run.entrants += told_apart([untuned, *rivals] if untuned else rivals)
        self._untuned = 0 if untuned else None
        rivals_at = range(len(run.entrants) - len(rivals), len(run.entrants))
        self._fixed_opponents = fixed_opponents = FixedOpponents(
            rivals_at or [0], run.game.players, settings.seed
        )
        self._seed_games = (
            fixed_opponents.games if tpe or rivals else 2
        )  # or else the trials meet in pairs
        haste = 1 if tpe else SPSA_HASTE
        games = settings.games or -(-run.game.default_games // haste)
        self._seeds = -(-games // self._seed_games)
        final_games = settings.final_games or FINAL_LENGTH * haste * games
        self._fresh = range(FRESH_SEEDS, FRESH_SEEDS + -(-final_games // fixed_opponents.games))
        name = re.sub(r"[^\w-]+", "_", self._bot.name)[:40]
        run.folder = run.folder or Path("results", f"{run.game.id}-tune-{name}")
        self._folder = run.folder

    def run(self) -> Tuned:
        run, fixed_opponents = self._run, self._fixed_opponents
        sides = 2 if self._settings.against and self._untuned is not None else 1
        games = self._search.seeds_in_all(self._seeds) * self._seed_games
        with run.open():
            paired_games.check_folder(run, "tune")
            with run.running(games + sides * len(self._fresh) * fixed_opponents.games) as runner:
                trials = Trials(
                    run,
                    runner,
                    self._folder,
                    self._spec,
                    self._bot,
                    fixed_opponents,
                    self._seed_games,
                )
                try:
                    return self._measure(self._search.run(trials, self._seeds), trials)
                except Interrupted:
                    raise Interrupted(
                        f"Interrupted after {len(trials.done)} trials, which are in "
                        f"{self._folder / 'trials.csv'}. "
                        "Run the same command again, without --fresh, to go on."
                    ) from None
                finally:
                    trials.write()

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

    def _measure(self, winner: Trial, trials: Trials) -> Tuned:
        def on_fresh_seeds(bot: int) -> list[list[float]]:
            seeds = trials.against_opponents(bot, self._fresh)
            return [paired_games.points_by_table(games, bot) for games in seeds]

        trials.write()
        self._run.progress.status("the winner on fresh seeds")
        new, old = on_fresh_seeds(winner.bot), None
        if not self._settings.against:
            old = [[0.5]] * len(new)  # what the untuned bot scores against itself
        elif self._untuned is not None:
            old = on_fresh_seeds(self._untuned)
        if trials.has_failed(winner):
            raise trials.failure("The winner failed in every game")
        if self._untuned in trials.runner.withdrawn:
            old = None
        gain = (
            [round(elo, 1) + 0.0 for elo in CommonOpponentsTest.measure(new, old)] if old else None
        )
        elo, low, high = gain or (None, None, None)
        states = [trial.state for trial in trials.done]
        return Tuned(
            bot_text(self._spec, winner.params),
            self._spec.params | winner.params,
            winner.number if winner in trials.done else None,
            len(states),
            states.count("dropped"),
            states.count("failed"),
            len(new) * self._fixed_opponents.games,
            round(fmean(map(fmean, new)), 4),
            round(fmean(map(fmean, old)), 4) if old else None,
            elo,
            low,
            high,
            str(self._folder),
        )
