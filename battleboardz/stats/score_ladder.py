"""Choosing a ladder's tables where bots are ranked by their mean scores."""

import numpy as np

from battleboardz.stats.game_arrays import Floats, Games, Ints
from battleboardz.stats.ladder import SPREAD, Ladder
from battleboardz.stats.mean_scores import mean_scores
from battleboardz.stats.score_rule import RawScores, ScoreRule

INFORMATION = 0.25
"""Scores are scaled so that a game tells as much as one between equals does in log-odds."""


class ScoreLadder(Ladder):
    """A ladder that spends its games where the order of the mean scores is in doubt."""

    def __init__(self, bots: int, players: int, budget: int) -> None:
        super().__init__(bots, players, budget)
        self._rule = ScoreRule()
        self._seats: list[Ints] = []
        self._raw: list[RawScores] = []

    def record_scores(self, seats: Ints, raw: RawScores) -> None:
        """Takes the scores of the games that `record` was given."""
        self._rule.see(raw)
        self._seats.append(seats)
        self._raw.append(raw)

    def _information(self, gap: Floats, variance: Floats) -> Floats:
        return np.full(gap.shape, INFORMATION)

    def _belief(self) -> tuple[Floats, Floats]:
        met, bots = self._games + self._games.T, len(self._games)
        precision = INFORMATION * (np.diag(met.sum(axis=1)) - met) + np.eye(bots) / SPREAD**2
        covariance = np.linalg.inv(precision)
        if not self._seats:
            return np.zeros(bots), covariance
        seats = np.vstack(self._seats)
        scores = np.vstack([self._rule.counted(raw) for raw in self._raw])
        found = mean_scores(Games(seats, seats, np.arange(len(seats)), bots), scores)
        known = found.mean[~np.isnan(found.mean)]
        if not len(known):
            return np.zeros(bots), covariance
        unit = max(found.noise, known.std() / 100) * INFORMATION**0.5 or 1.0
        return np.nan_to_num((found.mean - known.mean()) / unit), covariance
