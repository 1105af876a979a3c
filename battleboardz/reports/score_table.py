"""What a set of games shows of the bots' mean scores, where those are what ranks them."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from statistics import NormalDist

import numpy as np
from msgspec import Struct

from battleboardz.stats.game_arrays import Floats, Games, Ints
from battleboardz.stats.mean_scores import MeanScores, mean_scores
from battleboardz.stats.ratings import Ratings
from battleboardz.stats.repeats import Seating, copies_of
from battleboardz.stats.scale import Z
from battleboardz.stats.score_rule import LARGEST, RawScores, ScoreRule

FALSE_ALARMS = 0.005
"""At most this share of runs is told, by chance alone, that scores and wins disagree."""


class ScoreTable(Struct, frozen=True, dict=True):
    """The bots' mean scores, and what a reader must know of how they were counted."""

    fit: MeanScores
    rule: ScoreRule
    pool: Ints
    """Pools are numbered from 0. A bot with no score has -1."""
    host: int | None
    """In a gauntlet, this bot met all the others, and is not ranked among them."""
    against: Floats
    """This is the plain mean of the row's bot in its games with the column's."""
    forfeits: Ints
    unfinished: Ints
    """This counts each bot's games that another's forfeit cut short."""
    not_finite: int
    """This many scores were infinite, or no number at all."""

    @cached_property
    def decimals(self) -> int:
        """The decimals that show the first two digits of a typical interval's width."""
        fit = self.fit
        widths = (fit.high - fit.low)[fit.high > fit.low]
        sizes = np.abs(fit.mean[np.abs(fit.mean) > 0])
        typical = widths if len(widths) else sizes / 100
        return decimals_for(float(np.median(typical))) if len(typical) else 0

    def rounded(self, score: float) -> float | None:
        """Returns a score as the CSV files have it."""
        return None if math.isnan(score) else round(float(score), max(4, self.decimals + 1)) + 0.0


def decimals_for(width: float) -> int:
    """Returns the decimals that show the first two digits of this width."""
    return max(0, 1 - math.floor(math.log10(width))) if 0 < width < math.inf else 0


def score_table(
    games: Games,
    raw: RawScores,
    pool: Ints,
    *,
    host: int | None = None,
    repeated: Sequence[Seating] = (),
    seat_term: bool = True,
) -> ScoreTable:
    """Counts and fits the scores. `pool` numbers the sets of bots that games connect."""
    rule, seated, bots = ScoreRule(), games.seats >= 0, games.bots
    rule.see(raw)
    scores = np.where(seated, rule.counted(raw), np.nan)
    if games.seats.shape[1] == 1:
        pool = np.zeros(bots, int)
    if host is not None and host not in games.seats:
        host = None
    repeats = copies_of(games, repeated) if repeated else None
    fit = mean_scores(games, scores, pool=pool, host=host, repeats=repeats, seat_term=seat_term)
    totals, counts = np.zeros((2, bots * bots))
    for one, other in permutations(range(games.seats.shape[1]), 2):
        rows = ~np.isnan(scores[:, one]) & seated[:, other]
        pairs = games.seats[rows, one].astype(np.intp) * bots + games.seats[rows, other]
        np.add.at(totals, pairs, scores[rows, one])
        np.add.at(counts, pairs, 1)
    cut_short = raw.cut_short[:, None] & seated
    return ScoreTable(
        fit=fit,
        rule=rule,
        pool=np.where(np.isnan(fit.mean), -1, pool),
        host=host,
        against=(totals / np.where(counts, counts, np.nan)).reshape(bots, bots),
        forfeits=np.bincount(games.seats[raw.forfeited & seated], minlength=bots),
        unfinished=np.bincount(games.seats[cut_short & ~raw.forfeited], minlength=bots),
        not_finite=int(np.sum(~(np.abs(raw.scores) < LARGEST) & seated & ~raw.forfeited)),
    )


def other_story(
    games: Games,
    raw: RawScores,
    ratings: Ratings,
    *,
    host: int | None,
    repeated: Sequence[Seating],
) -> tuple[int, float, int, float] | None:
    """Finds a bot that is surely rated above another and surely scores less, with both means.

    Games with a forfeit are left out. A game that every seed repeats has no noise to allow for.
    """
    sound = np.asarray(~raw.forfeited.any(axis=1))
    games, raw = games.where(sound), raw.where(sound)
    is_known = (np.abs(raw.scores) < LARGEST) & (games.seats >= 0)
    sums, counts = (
        np.bincount(games.seats[is_known], weights, games.bots)
        for weights in (raw.scores[is_known], None)
    )
    plain, elo, pool = sums / np.where(counts, counts, np.nan), ratings.elo, ratings.pool
    # The fit gives no z where only clean sweeps join two bots.
    is_sure = (ratings.z_scores > Z) | (ratings.z_scores == 0) | bool(repeated)
    above = is_sure & (elo[:, None] > elo + 1) & (pool[:, None] == pool) & (pool >= 0)
    if host is not None:
        above[host] = above[:, host] = False
    if not (above & (plain[:, None] < plain)).any():  # as in most runs, which so need no fit
        return None
    fit = score_table(games, raw, pool, host=host, repeated=repeated).fit
    contrary = above & (fit.z_by_seeds < NormalDist().inv_cdf(FALSE_ALARMS / above.sum()))
    gaps = np.where(contrary, np.nan_to_num(fit.mean - fit.mean[:, None]), 0)
    winner, scorer = divmod(int(np.isclose(gaps, gaps.max(), atol=0).argmax()), games.bots)
    return (winner, fit.mean[winner], scorer, fit.mean[scorer]) if gaps.any() else None
