"""Finding the seatings in which every seed gave the very same game."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from battleboardz.core.summary import GameResult
from battleboardz.stats.game_arrays import Floats, Games, Ints
from battleboardz.stats.matchups import HeadToHead, head_to_head

Seating = tuple[int, ...]
"""The bot in each seat, as an index into the run's entrants."""


class _Alike(Struct):
    """The games of a seating that have all been the same so far."""

    first: GameResult
    has_other_seeds: bool = False


class RepeatedGames:
    """A detector of seatings whose seeds added nothing, since neither dice nor bots varied.

    One game that differs clears its seating for good, so games that merely coincide stay evidence.
    """

    def __init__(self) -> None:
        self._seatings: dict[Seating, _Alike | None] = {}
        self._any_varied = False

    def add(self, played: GameResult) -> None:
        """Takes note of a game. The order of the games does not matter."""
        if played.seats not in self._seatings:
            self._seatings[played.seats] = _Alike(played)
        elif (alike := self._seatings[played.seats]) is not None:
            if played.summary.same_game(alike.first.summary):
                alike.has_other_seeds |= played.seed != alike.first.seed
            else:
                self._seatings[played.seats], self._any_varied = None, True

    def update(self, games: Sequence[GameResult]) -> None:
        """Takes note of many games, which is quick once their seatings have been cleared."""
        seatings = self._seatings
        for played in [played for played in games if seatings.get(played.seats, True)]:
            self.add(played)

    def seatings(self) -> list[Seating]:
        """Returns the seatings that played two or more seeds, and the same game on each.

        A forfeit can end a game before its seed has shown. So where seeds do change other games,
        a bot that forfeits alike on every seed has really failed that many times.
        """
        return sorted(
            seating
            for seating, alike in self._seatings.items()
            if alike and alike.has_other_seeds
            if not (alike.first.summary.faults and self._any_varied)
        )


def _labels(games: Games, seatings: Sequence[Seating]) -> tuple[Ints, Ints]:
    """Numbers these seatings and those of the games, alike where they are the same."""
    _, labels = np.unique(np.vstack([seatings, games.seats]), axis=0, return_inverse=True)
    return labels.ravel()[: len(seatings)], labels.ravel()[len(seatings) :]


def copies_of(games: Games, seatings: Sequence[Seating]) -> Floats:
    """Returns how many games each game's seating has if it is one of these, and otherwise 0."""
    repeated, seating = _labels(games, seatings)
    return np.where(np.isin(seating, repeated), np.bincount(seating)[seating], 0.0)


def without_repeats(games: Games, seatings: Sequence[Seating]) -> tuple[Games, HeadToHead]:
    """Counts the seeds of each of these seatings as one.

    Returns the games to rate, which keep only the lowest seed of such a seating, and the
    head-to-head scores. Those still count every game played, but all on that one seed.
    """
    repeated, seating = _labels(games, seatings)
    lowest = np.full(seating.max() + 1, games.seeds.max())
    np.minimum.at(lowest, seating, games.seeds)
    seeds = np.where(np.isin(seating, repeated), lowest[seating], games.seeds)
    distinct = games.where(seeds == games.seeds)
    scores = head_to_head(games._replace(seeds=seeds))
    # A clean sweep's Elo grows with its length, to which repeats add nothing.
    is_sweep = np.maximum(scores.wins, scores.losses) == scores.games
    elo_diff = np.where(is_sweep, head_to_head(distinct).elo_diff, scores.elo_diff)
    return distinct, scores._replace(elo_diff=elo_diff)
