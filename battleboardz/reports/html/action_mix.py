"""The report tells how each bot plays by its share of each kind of action, in a fair sample."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from battleboardz.core.actions import EndTurn
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult
from battleboardz.model.analysis import kind_of
from battleboardz.stats.game_arrays import Ints

# The report reads until it has enough of both, or the most of either, however many the bots are.
ENOUGH_GAMES, MOST_GAMES = 40, 300
ENOUGH_ACTIONS, MOST_ACTIONS = 12_000, 60_000
FEWEST_SEEDS = 5  # fewer give no margin of error
MOST_KINDS = 22
MOST_COMPARED = 64
FAR_MORE, SLIGHT = 1.25, 0.015
OTHERS = "all others"

SampledGame = tuple[GameResult, list[int]]
"""This is a game, with the bots for whose sample it was drawn."""


class FairSample:
    """This draws for each bot some recorded games that were not chosen by what happened in them.

    A run records its first seeds, and after that only odd games, such as forfeits. So a bot's
    sample is drawn from the games before its first unrecorded one.
    """

    def __init__(self) -> None:
        self._closed: set[int] = set()
        self._drawn: defaultdict[int, list[tuple[int, GameResult]]] = defaultdict(list)

    def add(self, games: Sequence[GameResult]) -> None:
        """Takes note of the run's next games."""
        if all(map(self._closed.issuperset, {played.seats for played in games})):
            return
        for played in games:
            if not played.recorded:
                self._closed.update(played.seats)
                continue
            lot = hash((played.seed, played.seats))  # of whole numbers, so the same on every run
            for bot in set(played.seats) - self._closed:
                drawn = self._drawn[bot]
                push = heapq.heappush if len(drawn) < MOST_GAMES else heapq.heappushpop
                push(drawn, (lot, played))

    def games(self) -> Iterator[SampledGame]:
        """Yields as many of the drawn games as the report has time to read."""
        games: dict[tuple[int, int], SampledGame] = {}
        for bot, drawn in self._drawn.items():
            for lot, played in drawn:
                games.setdefault((lot, played.row), (played, []))[1].append(bot)
        # Those that give some bot its first game go first.
        firsts, others = list[SampledGame](), list[SampledGame]()
        seen: set[int] = set()
        for _, (played, bots) in sorted(games.items(), reverse=True):
            (others if seen.issuperset(bots) else firsts).append((played, bots))
            seen.update(bots)
        actions = 0
        for count, (played, bots) in enumerate([*firsts, *others][:MOST_GAMES]):
            has_enough_games = count >= max(ENOUGH_GAMES, len(firsts))
            if actions >= (ENOUGH_ACTIONS if has_enough_games else MOST_ACTIONS):
                return
            actions += played.summary.decisions
            yield played, bots


class BotMix(NamedTuple):
    """This holds one bot's share of each kind of action, and the size of its sample."""

    bot: int
    games: int
    seeds: int
    shares: list[float]
    margin: float | None
    """This is the widest of the shares' 95% margins of error. Few seeds give none."""
    at_least: list[float]
    """Each share is taken less its margin, or else as the least of two or more seeds."""


class ActionMix(NamedTuple):
    """The mix has a column for each kind of action, and a row for each bot."""

    kinds: list[str]
    rows: list[BotMix]

    def marks(self, row: BotMix) -> list[bool]:
        """Says for each kind whether the bot surely plays it far more than the others do."""
        others = [one.shares for one in self.rows[:MOST_COMPARED] if one is not row]
        usual = [fmean(column) for column in zip(*others, strict=True)] or row.shares
        pairs = zip(row.at_least, usual, strict=True)
        return [share > FAR_MORE * typical + SLIGHT for share, typical in pairs]


def action_mix(
    sample: Iterable[tuple[BaseRecord, GameResult, list[int]]], games_played: Mapping[int, int]
) -> ActionMix:
    """Counts the actions of the sample's games, each of which comes after its record.

    The bots of `games_played` are the rows, in its order.
    """
    # Games on one seed share their dice, so the margins take them as a single observation.
    by_seed: dict[int, dict[int, Counter[str]]] = {bot: {} for bot in games_played}
    games: Counter[int] = Counter()
    for record, played, bots in sample:
        games.update(bots)
        counts = {bot: by_seed[bot].setdefault(played.seed, Counter()) for bot in bots}
        for state, action in record._decisions():
            bot = played.by_seat().seats[state.to_move]
            if bot in counts and not isinstance(action, EndTurn):
                counts[bot][kind_of(state, action)] += 1
    columns = _columns([_summed(seeds.values()) for seeds in by_seed.values()])
    rows = []
    for bot, seeds in by_seed.items():
        table = [[sum(own[kind] for kind in kinds) for kinds in columns] for own in seeds.values()]
        if any(map(any, table)):
            rows.append(_row(bot, np.array(table), games[bot], games_played[bot]))
    return ActionMix([OTHERS if kinds[1:] else kinds[0] for kinds in columns], rows)


def _summed(counters: Iterable[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for counter in counters:
        total.update(counter)
    return total


def _columns(totals: Sequence[Counter[str]]) -> list[list[str]]:
    """Gives each kind a column, the commonest first. The rarest may have to share the last."""
    usage: defaultdict[str, float] = defaultdict(float)
    for own in totals:
        actions = own.total()
        for kind, count in own.items():
            usage[kind] += count / actions
    kinds = sorted(usage, key=lambda kind: (-usage[kind], kind))
    columns = [[kind] for kind in kinds]
    if len(kinds) > MOST_KINDS:
        columns[MOST_KINDS - 1 :] = [kinds[MOST_KINDS - 1 :]]
    return columns


def _row(bot: int, counts: Ints, games: int, out_of: int) -> BotMix:
    """Estimates a bot's shares from its `counts`, which have a row for each of n seeds.

    The variance is a ratio estimator's in a cluster sample. With y of a seed's m actions of one
    kind, it is (1 - games / out_of) · n / (n - 1) · Σ(y - share · m)² / (Σm)².
    """
    n, sizes = len(counts), counts.sum(axis=1, keepdims=True)
    shares = counts.sum(axis=0) / sizes.sum()
    if games >= out_of:
        margin, at_least = 0.0, shares
    elif n == 1:
        margin, at_least = None, np.zeros_like(shares)
    elif n < FEWEST_SEEDS:
        margin, at_least = None, (counts / np.maximum(sizes, 1)).min(axis=0)
    else:
        t = 1.96 + 2.37 / (n - 1) + 3.6 / (n - 1) ** 2  # Student's 97.5% point, to within 0.01
        scale = t * math.sqrt((1 - games / out_of) * n / (n - 1)) / sizes.sum()
        margins = scale * np.linalg.norm(counts - shares * sizes, axis=0)
        margin, at_least = float(margins.max()), shares - margins
    return BotMix(bot, games, n, shares.tolist(), margin, at_least.tolist())
