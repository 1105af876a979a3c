"""Choosing the tables whose games will do most to settle the order of the bots."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from battleboardz.core.dice import Dice
from battleboardz.stats.bradley_terry import PairTotals, difference_variances, fit, logistic
from battleboardz.stats.game_arrays import Floats, Ints, duels
from battleboardz.stats.scale import ELO

SPREAD = 400 / ELO
"""How far apart bots are taken to be until they have played."""
GROWTH = 0.2
"""A round's size, as a share of all the rounds before it."""
CHOICES = 2
"""Tables chosen in a round for each bot. A larger round repeats them."""
BLIND_ROUNDS, BLIND_EVERY = 4, 5
"""The first rounds, and one table in this many afterwards, take no notice of the results.

A gap that looks wide by luck is not played again, and one that looks narrow is. On their own,
chosen tables would therefore stretch the scale by a quarter, far beyond its intervals.
"""
INTRODUCTIONS = 2 * BLIND_ROUNDS
"""The blind tables of a bot that joins later: as many as each bot has in the blind rounds."""


class Ladder:
    """Spends a budget of games in rounds. A table plays one seed, once from each seat."""

    def __init__(self, bots: int, players: int, budget: int) -> None:
        self._players = players
        self._left = budget // players
        self._spent = self._rounds = 0
        self._dice = Dice(0)
        self._chain: list[tuple[int, ...]] = []
        self._introductions: list[tuple[int, ...]] = []
        self._games = np.zeros((bots, bots))
        self._points = np.zeros((bots, bots))

    def inherit(self, tables: Sequence[tuple[int, ...]], among: Sequence[int]) -> int:
        """Count tables that were played before toward the budget, and give the tables in all.

        A bot that sat at none of them first meets random opponents, as all do in the blind rounds.
        It gets those games, or its share of the budget if that is less, even if nothing is left.
        """
        budget, veterans = self._left, sorted({bot for table in tables for bot in table})
        if not tables:
            return budget
        newcomers = sorted(set(among).difference(veterans))
        for newcomer in newcomers * INTRODUCTIONS:
            self._dice.shuffle(veterans)
            self._introductions.append(tuple(sorted([newcomer, *veterans[: self._players - 1]])))
        share = max(1, min(INTRODUCTIONS, budget * self._players // len(among)))
        self._left = max(budget - len(tables), share * len(newcomers))
        self._spent, self._rounds = len(tables), BLIND_ROUNDS
        return self._spent + self._left

    def record(self, seats: Ints, ranks: Ints) -> None:
        for duel in duels(seats, ranks):
            np.add.at(self._games, (duel.bot, duel.other), 1)
            np.add.at(self._points, (duel.bot, duel.other), duel.points)

    def next_round(self, among: Sequence[int]) -> list[tuple[int, ...]]:
        """Tables of different bots, or none when the budget is spent. A table may come twice.

        Only the last round depends on the budget, so a larger one extends the same run.
        """
        if len(among) < max(2, self._players) or not self._left:
            return []
        introductions = [table for table in self._introductions if set(table).issubset(among)]
        self._introductions = []
        tables = introductions[: self._left] or self._round(among)
        self._left -= len(tables)
        self._spent += len(tables)
        return tables

    def _round(self, among: Sequence[int]) -> list[tuple[int, ...]]:
        size = max(len(among), round(self._spent * GROWTH))
        self._rounds += 1
        self._chain = [table for table in self._chain if set(table).issubset(among)]
        turns = range(self._spent, self._spent + size)
        blind = [self._rounds <= BLIND_ROUNDS or turn % BLIND_EVERY == 0 for turn in turns]
        wanted = size - sum(blind)
        repeats = max(1, wanted // (CHOICES * len(among)))
        chosen = cycle(self._choose(wanted // repeats, repeats * self._players, among))
        return [self._blind(among) if one else next(chosen) for one in blind[: self._left]]

    def _blind(self, among: Sequence[int]) -> tuple[int, ...]:
        """The next link of a chain of tables that runs through all the bots in a random order."""
        if not self._chain:
            ring, seats = list(among), self._players
            self._dice.shuffle(ring)
            starts = range(0, len(ring), seats - 1)
            ring *= 2
            self._chain = [tuple(sorted(ring[at : at + seats])) for at in reversed(starts)]
        return self._chain.pop()

    def _choose(self, count: int, games: int, among: Sequence[int]) -> list[tuple[int, ...]]:
        """Each choice allows for what the tables before it will have shown."""
        strength, covariance = self._belief()
        strength, covariance = strength[list(among)], covariance[np.ix_(among, among)]
        gap, variance = strength[:, None] - strength, difference_variances(covariance) + 1e-12
        information = games * self._information(gap, variance)
        # What is at stake in a direction: how far an error in it would scramble the order.
        stake = covariance @ _sensitivity(gap, variance) @ covariance
        tables = []
        for _ in range(count):
            shrink = information / (1 + information * difference_variances(covariance))
            table = _best_table(shrink * difference_variances(stake), self._players)
            tables.append(tuple(sorted(among[bot] for bot in table)))
            for place, one in enumerate(table):
                for two in table[:place]:
                    _learn(covariance, stake, one, two, information[one, two])
        return tables

    def _information(self, gap: Floats, variance: Floats) -> Floats:
        """What one game tells of the gap between each two bots."""
        expected = logistic(gap / np.sqrt(1 + np.pi / 8 * variance))
        return expected * (1 - expected)

    def _belief(self) -> tuple[Floats, Floats]:
        bot, other = np.nonzero(self._games)
        terms = np.array([bot, other, bot, bot])  # the seats' terms cancel
        cells = PairTotals(terms, self._games[bot, other], self._points[bot, other])
        found = fit(cells, np.eye(len(self._games)) / SPREAD**2, prior=0)
        return found.values, found.covariance


def _sensitivity(gap: Floats, variance: Floats) -> Floats:
    """The squared error of the places, as a quadratic form in the errors of the strengths.

    The variance is doubled, which spreads the games a little wider and stretches the scale less.
    """
    swaps = np.exp(-(gap**2) / (4 * variance)) / np.sqrt(variance) + 1e-9
    np.fill_diagonal(swaps, 0)
    places: Floats = np.diag(swaps.sum(axis=1)) - swaps
    return places @ places


def _best_table(gain: Floats, players: int) -> list[int]:
    # Rounded, so that the last bits of one machine's arithmetic do not break ties.
    gain = np.round(gain / max(gain.max(), 1e-300), 5)
    np.fill_diagonal(gain, -np.inf)
    table = list(divmod(int(gain.argmax()), len(gain)))
    while len(table) < players:
        table.append(int(gain[table].sum(axis=0).argmax()))
    return table


def _learn(covariance: Floats, stake: Floats, one: int, two: int, information: float) -> None:
    """Updates both matrices, in place, for games between two bots."""
    moved, staked = covariance[one] - covariance[two], stake[one] - stake[two]
    step = moved * information / (1 + information * (moved[one] - moved[two]))
    covariance -= np.outer(step, moved)
    change = np.outer(step, staked - step * (staked[one] - staked[two]) / 2)
    stake -= change + change.T
