"""Ratings on one scale for the stages of a season. docs/seasons.md gives the method.

Each version of an entrant is a bot of its own. A version that played in two stages is one bot in
both, and so carries the scale from one to the other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from battleboardz.stats.game_arrays import Floats, Games, Ints, duels, reachable
from battleboardz.stats.mean_scores import mean_scores
from battleboardz.stats.ratings import rate
from battleboardz.stats.repeats import Seating, copies_of, without_repeats
from battleboardz.stats.score_rule import RawScores, ScoreRule


class StageGames(NamedTuple):
    """One stage's games. Its bots are versions, numbered alike in all the stages."""

    games: Games
    scores: RawScores | None
    """These are there if the stage ranks by score."""
    repeated: Sequence[Seating] = ()
    anchor: tuple[int, float] | None = None

    def versions(self) -> Ints:
        return np.unique(self.games.seats)


class ScaleFit(NamedTuple):
    """The fit of the stages that share a scale. NaN stands for unknown, or for an open end."""

    places: dict[int, int]
    """This gives each rated version's place in the arrays."""
    value: Floats
    low: Floats
    high: Floats
    z_scores: Floats
    anchor: tuple[int, float] | None


def scales(stages: Sequence[StageGames]) -> list[int]:
    """Labels each stage of one game by the first stage whose scale it shares.

    A stage belongs to the group that most of its versions are in. Within a group, a chain of
    results leads from every version to every other, so that each gap has two bounds. A version that
    only won or only lost is in no group, and links nothing.
    """
    if stages[0].games.seats.shape[1] == 1:
        return [0] * len(stages)  # a score made alone means the same in every stage
    versions, games, _ = _merged(stages)
    group = _groups(games, by_score=stages[0].scores is not None)
    homes = []
    for number, stage in enumerate(stages):
        counts = np.bincount(group[np.searchsorted(versions, stage.versions())], minlength=1)
        homes.append(int(counts.argmax()) if counts.max() > 1 else ~number)
    return [homes.index(home) for home in homes]


def fit_scale(stages: Sequence[StageGames]) -> ScaleFit:
    """Fits all the games of stages that share a scale. The latest anchor holds for them all."""
    versions, games, raw = _merged(stages)
    places = {version: place for place, version in enumerate(versions.tolist())}
    seatings = {seating for stage in stages for seating in stage.repeated}
    repeated = [tuple(places[version] for version in seating) for seating in sorted(seatings)]
    anchor = next((stage.anchor for stage in stages[::-1] if stage.anchor), None)
    if raw is None:
        rated = without_repeats(games, repeated)[0] if repeated else games
        ratings = rate(rated, anchors={places[anchor[0]]: anchor[1]} if anchor else {})
        low = np.where(ratings.open_below, np.nan, ratings.low)
        high = np.where(ratings.open_above, np.nan, ratings.high)
        pool, found = ratings.pool, ScaleFit({}, ratings.elo, low, high, ratings.z_scores, anchor)
    else:
        is_alone, rule = games.seats.shape[1] == 1, ScoreRule()
        pool = np.zeros(games.bots, int) if is_alone else _groups(games, by_score=True)
        rule.see(raw)
        repeats = copies_of(games, repeated) if repeated else None
        means = mean_scores(games, rule.counted(raw), pool=pool, repeats=repeats)
        found = ScaleFit({}, means.mean, means.low, means.high, means.z_scores, None)
    is_rated = (pool == np.bincount(pool).argmax()) & ~np.isnan(found.value)
    return found._replace(places={version: at for version, at in places.items() if is_rated[at]})


def _merged(stages: Sequence[StageGames]) -> tuple[Ints, Games, RawScores | None]:
    """Returns the stages' versions, and their games and scores with the versions numbered from 0.

    A game that several stages have is one piece of evidence, so only its latest is kept.
    """
    seats, ranks, seeds = (
        np.concatenate([stage.games[column] for stage in stages]) for column in range(3)
    )
    versions, numbers = np.unique(seats, return_inverse=True)
    games = Games(numbers.reshape(seats.shape), ranks, seeds, len(versions))
    _, latest = np.unique(np.column_stack([seeds, seats])[::-1], axis=0, return_index=True)
    keep = np.zeros(len(seeds), bool)
    keep[len(seeds) - 1 - latest] = True
    scores = [stage.scores for stage in stages if stage.scores is not None]
    raw = RawScores(*map(np.concatenate, zip(*scores, strict=True))) if scores else None
    return versions, games.where(keep), raw and raw.where(keep)


def _groups(games: Games, by_score: bool) -> Ints:
    """Labels each version by the first of its group. By score, any game joins its players."""
    took_points = np.zeros((games.bots, games.bots), bool)
    for duel in duels(games.seats, games.ranks):
        won, lost = by_score | (duel.points > 0), by_score | (duel.points < 1)
        took_points[duel.bot[won], duel.other[won]] = True
        took_points[duel.other[lost], duel.bot[lost]] = True
    above = reachable(took_points)
    group: Ints = (above & above.T).argmax(axis=1)
    return group
