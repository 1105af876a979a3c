"""The search for a few parameters: Optuna proposes the trials, and the best meet in a play-off.

The study lives in memory. It is seeded, so on a second run the stored games lead it through the
same trials, and it goes on from where it was.
"""

import warnings
from typing import TYPE_CHECKING, Any

from battleboardz.api.tune.space import Range, Space, params_text, size_of
from battleboardz.api.tune.trials import PLAY_OFF_SEEDS, TRIAL_SEEDS, Stage, Trial, Trials
from battleboardz.core.dice import stream_key
from battleboardz.core.errors import InputError
from battleboardz.model.settings import TuneSettings
from battleboardz.stats.early_stopping import EarlyStopping

if TYPE_CHECKING:
    from optuna import Trial as Proposal
    from optuna.distributions import BaseDistribution

MOST_REPEATS = 5000
FINALISTS = 5
PLAY_OFF_LENGTH = 2
"""The play-off is this many times as long as a trial."""


class TpeSearch:
    """A search by a tree-structured Parzen estimator, which judges each trial on its own games."""

    def __init__(self, space: Space, settings: TuneSettings) -> None:
        self._proposals = Proposals(space, settings.seed)
        self._most = int(min(settings.most_trials(), size_of(space)))

    def seeds_in_all(self, seeds: int) -> int:
        return seeds * (self._most + FINALISTS * PLAY_OFF_LENGTH)

    def run(self, trials: Trials, seeds: int) -> Trial:
        best: Trial | None = None
        progress = trials.progress
        while len(trials.done) < self._most and (params := self._proposals.ask()):
            trial = trials.enter(params)
            progress.status(f"trial {trial.number} of {self._most}")
            stop = EarlyStopping(best.first.scores if best else [])
            trial.state = _play_until_behind(trials, trial, trial.first, stop, TRIAL_SEEDS, seeds)
            self._proposals.tell(trials.bounds[0] if trial.state == "failed" else stop.estimate())
            if trial.state == "complete" and (not best or trial.total > best.total):
                best = trial
                progress.note(
                    f"Trial {trial.number} leads with {trials.in_words(trial.first.scores)}: "
                    f"{params_text(params)}"
                )
            trials.finish(trial)
        return _play_off(trials, PLAY_OFF_LENGTH * seeds)


def _play_until_behind(
    trials: Trials, trial: Trial, stage: Stage, stop: EarlyStopping, first: int, seeds: int
) -> str:
    """Add to the stage until the seeds are played or it falls behind, and give the state."""
    state, scores = "complete", stage.scores
    for games in trials.against_opponents(trial.bot, range(first, first + seeds)):
        trials.count(trial, stage, games)
        stop.add(scores[-1])
        worst, best = trials.bounds
        if len(scores) < seeds and stop.is_behind(best - worst):
            state = "dropped"
            break
    trials.progress.advance((seeds - len(scores)) * trials.seed_games)
    return "failed" if trials.has_failed(trial) else state


def _play_off(trials: Trials, seeds: int) -> Trial:
    """The best trials were also the luckiest, so they meet again on other seeds."""
    sound = [one for one in trials.done if one.state == "complete" and not trials.has_failed(one)]
    if not sound:
        raise trials.failure("The bot failed in every trial")
    finalists = sorted(sound, key=lambda trial: -trial.total)[:FINALISTS]
    best = finalists[0]
    trials.progress.status("the play-off")
    for trial in finalists if len(finalists) > 1 else ():
        stop = EarlyStopping([] if trial is best else best.play_off.scores)
        state = _play_until_behind(trials, trial, trial.play_off, stop, PLAY_OFF_SEEDS, seeds)
        if state == "complete" and trial.total > best.total:
            best = trial
    absent = FINALISTS - sum(bool(trial.play_off.scores) for trial in finalists)
    trials.progress.advance(absent * seeds * trials.seed_games)
    return best


class Proposals:
    """Optuna's study, made to propose no set of parameters twice."""

    _trial: "Proposal"

    def __init__(self, space: Space, seed: int) -> None:
        try:
            import optuna
        except ImportError:
            raise InputError(
                "The default method of bbz tune needs Optuna. Install it with: "
                'pip install "battleboardz[tune]". Or use --method spsa, which does without it.'
            ) from None
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        seed = stream_key(seed, "tune") % 2**32
        with warnings.catch_warnings(action="ignore"):  # some releases call it experimental
            self._guided = optuna.samplers.TPESampler(seed=seed, multivariate=True)
        self._blind = optuna.samplers.RandomSampler(seed + 1 & 0xFFFFFFFF)
        self._study = optuna.create_study(direction="maximize")
        self._space = space
        self._distributions = {name: _distribution(one) for name, one in space.items()}
        self._tried: set[str] = set()

    def ask(self) -> dict[str, Any] | None:
        """Parameters that have not been tried, or None if there are none left."""
        from optuna.trial import TrialState

        for attempt in range(MOST_REPEATS if len(self._tried) < size_of(self._space) else 0):
            self._study.sampler = self._guided if attempt < 3 else self._blind
            self._trial = self._study.ask(self._distributions)
            drawn = self._trial.params
            params = {
                name: one.rounded(drawn[name]) if isinstance(one, Range) else one[drawn[name]]
                for name, one in self._space.items()
            }
            if repr(params) not in self._tried:
                self._tried.add(repr(params))
                return params
            self._study.tell(self._trial, state=TrialState.FAIL)
        return None

    def tell(self, score: float) -> None:
        self._study.tell(self._trial, score)


def _distribution(values: Range | list[Any]) -> "BaseDistribution":
    from optuna import distributions

    if isinstance(values, list):
        return distributions.CategoricalDistribution(range(len(values)))
    if values.whole:
        return distributions.IntDistribution(int(values.low), int(values.high), values.log)
    return distributions.FloatDistribution(values.low, values.high, values.log)
