"""The search for many numbers: pairs of short trials, after each of which all the numbers move."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from battleboardz.api.tune.space import Range, Space
from battleboardz.api.tune.trials import TRIAL_SEEDS, Trial, Trials
from battleboardz.arena.run.schedules import mirrored
from battleboardz.core.dice import stream_key
from battleboardz.core.errors import InputError
from battleboardz.model.settings import TuneSettings
from battleboardz.stats.spsa import Point, Spsa

FIRST_TRIALS = 10
"""The search is given up if the bot fails in all of these."""


class SpsaSearch:
    """A search by simultaneous perturbation, which starts from the untuned bot's values."""

    def __init__(
        self, space: Space, settings: TuneSettings, untuned: Mapping[str, Any], duel: bool
    ) -> None:
        self._ranges: dict[str, Range] = {}
        start = []
        for name, values in space.items():
            if not isinstance(values, Range):
                raise InputError(
                    f"--method spsa tunes ranges of numbers, and {name} is a list of choices."
                )
            self._ranges[name] = values
            now = untuned.get(name)
            start.append(values.share(now) if isinstance(now, int | float) else 0.5)
        grains = [one.grain for one in self._ranges.values()]
        self._spsa = Spsa(start, grains, stream_key(settings.seed, "tune"))
        self._steps = -(-settings.most_trials() // 2)
        self._seed = settings.seed
        self._duel = duel
        """Whether a pair of trials meet each other, and not common opponents."""

    def seeds_in_all(self, seeds: int) -> int:
        return self._steps * seeds * (1 if self._duel else 2)

    def run(self, trials: Trials, seeds: int) -> Trial:
        for step in range(self._steps):
            trials.progress.status(f"trial {2 * step + 1} of {2 * self._steps}")
            pair = [trials.enter(self._params(point)) for point in self._spsa.ask()]
            first = TRIAL_SEEDS + step * seeds
            self._play(trials, pair, range(first, first + seeds))
            for trial in pair:
                trial.state = "failed" if trials.has_failed(trial) else "complete"
                trials.finish(trial)
            if len(trials.done) == FIRST_TRIALS and _is_hopeless(trials.done):
                raise trials.failure(f"The bot failed in all of its first {FIRST_TRIALS} trials")
            one, other = (_merit(trial, *trials.bounds) for trial in pair)
            self._spsa.tell(one - other)
        if moving := [list(self._ranges)[axis] for axis in self._spsa.unsettled()]:
            trials.progress.warn(
                f"The search was still moving {', '.join(moving)} one way when it ended. "
                "Run it again with more --trials."
            )
        return trials.enter(self._params(self._spsa.best()))

    def _play(self, trials: Trials, pair: list[Trial], numbers: range) -> None:
        if self._duel:
            sides = pair[0].bot, pair[1].bot, trials.run.setup.sides, self._seed
            scheduled = (one for number in numbers for one in mirrored(*sides, number))
            for games in trials.play(scheduled, trials.seed_games):
                for trial in pair:
                    trials.count(trial, trial.first, games)
        else:
            for trial in pair:
                for games in trials.against_opponents(trial.bot, numbers):
                    trials.count(trial, trial.first, games)

    def _params(self, point: Point) -> dict[str, Any]:
        ranges = zip(self._ranges.items(), point, strict=True)
        return {name: values.at(share) for (name, values), share in ranges}


def _is_hopeless(done: list[Trial]) -> bool:
    """Whether every pair had a trial withdrawn, and the other trial forfeited games too."""
    failed = sum(trial.state == "failed" for trial in done)
    return 2 * failed >= len(done) and all(one.state == "failed" or one.forfeits for one in done)


def _merit(trial: Trial, worst: float, best: float) -> float:
    """A trial's mean over its seeds. One whose opponent was withdrawn at once has the best."""
    return worst if trial.state == "failed" else fmean(trial.first.scores or [best])
