"""What a forfeited game, or a score that is no finite number, counts for in a mean score."""

import math
from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from battleboardz.core.summary import GameResult, Summary
from battleboardz.stats.game_arrays import Bools, Floats

LARGEST = 1e60
"""A score beyond this is taken to be infinite, since its powers would overflow."""
ROUNDING = 1e-6
"""Sums are equal if they differ by less than this share of the scores' range."""


class RawScores(NamedTuple):
    """The scores as the games gave them, with a row for each game and a column for each seat."""

    scores: Floats
    """A seat that forfeited has the lower of what it had, and what random play went on to."""
    forfeited: Bools
    cut_short: Bools
    """For each game, this says whether a forfeit ended it."""

    def where(self, keep: Bools) -> "RawScores":
        """Returns the games that the mask keeps."""
        return RawScores(self.scores[keep], self.forfeited[keep], self.cut_short[keep])


class ScoreCollector:
    """A collector of games' scores as they stream past, which keeps eight bytes a seat."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._scores, self._forfeited, self._cut_short = array("d"), array("q"), array("q")

    def add(self, summary: Summary) -> None:
        first = len(self._scores)
        self._scores.extend(summary.scores)
        if summary.faults:
            self._forfeited.extend(first + fault.seat for fault in summary.faults)
            if summary.reason == "forfeit":
                self._cut_short.append(first // self._players)
            for seat in [fault.seat for fault in summary.faults] if summary.played_out else ():
                self._scores[first + seat] = min(summary.scores[seat], summary.played_out[seat])

    def raw(self) -> RawScores:
        scores = np.array(self._scores).reshape(-1, self._players)
        forfeited, cut_short = np.zeros(scores.shape, bool), np.zeros(len(scores), bool)
        forfeited.flat[np.asarray(self._forfeited)] = True
        cut_short[np.asarray(self._cut_short)] = True
        return RawScores(scores, forfeited, cut_short)


def raw_scores(games: Iterable[GameResult], players: int) -> RawScores:
    """Returns the scores of these games."""
    collector = ScoreCollector(players)
    for played in games:
        collector.add(played.summary)
    return collector.raw()


class ScoreRule:
    """The rule that turns raw scores into those that count. It learns from the games it sees.

    A seat that forfeits gets the worst score of any finished game, or its own if that is lower.
    Where its forfeit ended the game, the other seats' scores are unfinished. They share what is
    left if scores sum to a constant, and otherwise they are left out.
    """

    def __init__(self) -> None:
        self.worst, self.best = math.inf, -math.inf
        self._sums = math.inf, -math.inf
        self._lowest_top = math.inf
        """This is the lowest score that was the best of its game."""

    def see(self, raw: RawScores) -> None:
        """Takes note of some more games."""
        finished = raw.scores[~raw.cut_short]
        is_finite = np.abs(finished) < LARGEST
        self.worst = float(finished[is_finite].min(initial=self.worst))
        self.best = float(finished[is_finite].max(initial=self.best))
        whole = finished[is_finite.all(axis=1)]
        sums, (low, high) = whole.sum(axis=1), self._sums
        self._sums = float(sums.min(initial=low)), float(sums.max(initial=high))
        self._lowest_top = float(whole.max(axis=1).min(initial=self._lowest_top))

    @property
    def reach(self) -> float:
        """The range of the finished games' scores."""
        return max(0.0, self.best - self.worst)

    @property
    def total(self) -> float | None:
        """The sum of every finished game's scores, or None if it is not a constant.

        Games that all had the same scores show nothing, unless what one won the others lost.
        """
        low, high = self._sums
        tolerance = ROUNDING * self.reach
        if not (tolerance > 0 and 0 <= high - low <= tolerance):
            return None
        return high if self._lowest_top < self.best or abs(high) <= tolerance else None

    def counted(self, raw: RawScores) -> Floats:
        """Returns the scores that count, with NaN for those that are left out."""
        worst, best = (self.worst, self.best) if self.worst <= self.best else (np.nan, np.nan)
        scores = np.where(raw.scores >= LARGEST, best, raw.scores)
        scores[scores <= -LARGEST] = worst
        scores[raw.forfeited] = np.fmin(scores[raw.forfeited], worst)
        out, short = raw.forfeited[raw.cut_short], scores[raw.cut_short]
        left = (np.nan if self.total is None else self.total) - (short * out).sum(axis=1)
        shares = left / np.maximum((~out).sum(axis=1), 1)
        scores[raw.cut_short] = np.where(out, short, shares[:, None])
        return scores
