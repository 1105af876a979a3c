"""What `compare` and `tune` make of each seed's games, where bots are judged by their scores."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from battleboardz.core.summary import GameResult
from battleboardz.stats.game_arrays import Bools, Floats
from battleboardz.stats.score_rule import LARGEST, ScoreRule, raw_scores

Measure = Callable[[Floats, Bools], float]
"""This makes one number of the scores that count in some games, and of who forfeited them."""


class ScoreLedger:
    """Turns each seed's games into a number, and keeps the numbers true as the run goes on.

    What a forfeit counts for depends on the worst score so far. So the numbers of seeds with a
    forfeit are worked out again, in place, whenever that changes.
    """

    def __init__(self) -> None:
        self.rule = ScoreRule()
        self.revisions = 0
        """How often earlier numbers have been changed."""
        self.has_forfeits = False
        self.not_finite = 0
        self._recounts: list[Callable[[], None]] = []
        self._count, self._mean, self._squares = 0, 0.0, 0.0

    @property
    def spread(self) -> float:
        """The standard deviation of the measured bots' scores in finished games."""
        return math.sqrt(self._squares / max(1, self._count - 1))

    def append_mean(self, means: list[float], games: Sequence[GameResult], bot: int) -> None:
        """Add the bot's mean score. If none of the games counts, it gets an ordinary score."""
        seats = np.array([played.seats for played in games]) == bot

        def mean(scores: Floats, forfeited: Bools) -> float:
            known = scores[seats & ~np.isnan(scores)]
            return float(known.mean()) if len(known) else self._mean

        self._append(means, games, seats, mean)

    def append_gain(
        self, gains: list[float], bot: int, own: Sequence[GameResult], other: Sequence[GameResult]
    ) -> None:
        """Add how much more the bot scored than another did in its place, or NaN if unknown.

        `other` has a game for each of `own`; or the one game of the other bot against itself; or
        none, where the scores sum to a constant, of which that game would give it an even share.
        """
        games, count = [*own, *other], len(own)
        rows, places = np.arange(count), [played.seats.index(bot) for played in own]
        twins = count + rows % len(other) if other else rows
        seats = np.zeros((len(games), len(own[0].seats)), bool)
        seats[rows, places] = seats[twins, places] = True

        def gain(scores: Floats, forfeited: Bools) -> float:
            if not other:
                return float(scores[rows, places].mean() - scores.mean())
            pairs = scores[[rows, twins], places]
            # A forfeit must cost its bot, even where the game beside it does not count.
            pairs[np.isnan(pairs) & forfeited[[twins, rows], places]] = self._mean
            gaps = (pairs[0] - pairs[1])[~np.isnan(pairs).any(axis=0)]
            return float(gaps.mean()) if len(gaps) else math.nan

        self._append(gains, games, seats, gain)

    def _append(
        self, values: list[float], games: Sequence[GameResult], seats: Bools, measure: Measure
    ) -> None:
        rule, raw, at = self.rule, raw_scores(games, seats.shape[1]), len(values)
        before = rule.worst, rule.best, rule.total is None
        rule.see(raw)
        is_finite = np.abs(raw.scores) < LARGEST
        for score in raw.scores[seats & is_finite & ~raw.cut_short[:, None]].tolist():
            self._count += 1
            step = score - self._mean  # Welford's update
            self._mean += step / self._count
            self._squares += step * (score - self._mean)
        if self._recounts and before != (rule.worst, rule.best, rule.total is None):
            self.revisions += 1
            for earlier in self._recounts:
                earlier()

        def recount() -> None:
            values[at] = measure(rule.counted(raw), raw.forfeited)

        values.append(math.nan)
        recount()
        if raw.forfeited.any() or not is_finite.all():
            self.has_forfeits |= bool(raw.forfeited.any())
            self.not_finite += int(np.sum(~is_finite))
            self._recounts.append(recount)
