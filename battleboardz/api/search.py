"""Optuna's part in `tune`: which parameters to try next.

The study lives in memory. It is seeded, so on a second run the stored games lead it through the
same trials, and it goes on from where it was.
"""

import warnings
from typing import TYPE_CHECKING, Any

from battleboardz.api.space import Range, Space, size_of
from battleboardz.core.dice import stream_key
from battleboardz.core.errors import InputError

if TYPE_CHECKING:
    from optuna import Trial
    from optuna.distributions import BaseDistribution

MOST_REPEATS = 5000


class Search:
    _trial: "Trial"

    def __init__(self, space: Space, seed: int) -> None:
        try:
            import optuna
        except ImportError:
            raise InputError(
                'bbz tune needs Optuna. Install it with: pip install "battleboardz[tune]"'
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
