"""Who plays whom. A schedule is lazy, and goes seed by seed, so that any start of it is fair.

A table is a set of bots that meet in one game, and a seating is one order of them in the seats.
A team counts as one seat here: the runner gives its entrant all of that team's.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from battleboardz.core.dice import Dice, stream_key

SAMPLE = 30
"""About how many tables of three or more seats play each seed, if there are over twice that."""
RECORDED_SEEDS = 2


class ScheduledGame(Struct, frozen=True, gc=False):
    """A game that is to be played, or else found in the store."""

    number: int
    """Which of the run's seeds it is played on."""
    seats: tuple[int, ...]
    """Indexes into the run's entrants."""
    keep: bool
    """Whether its actions are kept, as they are for a table's first seeds."""


def game_seed(run_seed: int, number: int) -> int:
    """The run's seed of that number. It is short enough for a spreadsheet to keep every digit."""
    return stream_key(run_seed, f"seed {number}") % 10**15


class Schedule:
    """A round robin of every table, or of a balanced sample. With `host`, it is a gauntlet."""

    def __init__(
        self,
        names: dict[int, str],
        players: int,
        games: int,
        run_seed: int,
        host: int | None = None,
    ) -> None:
        self._names = names
        self._run_seed = run_seed
        self._hosts = () if host is None else (host,)
        self._guests = [index for index in names if index != host]
        self._places = players - len(self._hosts)
        self.seeds = -(-games // players)
        self.all_tables = math.comb(len(self._guests), self._places)
        self.sampled = self._places > 1 and players > 2 and self.all_tables > 2 * SAMPLE
        self.tables = len(self._sample(0)) if self.sampled else self.all_tables
        self.games = self.seeds * self.tables * players

    def __iter__(self) -> Iterator[ScheduledGame]:
        for number in range(self.seeds):
            every = itertools.combinations(self._guests, self._places)
            for guests in self._sample(number) if self.sampled else every:
                yield from rotations((*self._hosts, *guests), self._names, self._run_seed, number)

    def _sample(self, number: int) -> list[tuple[int, ...]]:
        """Tables cut from shuffled rings of the bots, each ring used until all have sat equally."""
        ring = sorted(self._guests, key=self._names.__getitem__)
        dice = Dice(stream_key(self._run_seed, f"tables {number}"))
        length = math.lcm(len(ring), self._places)
        wanted = max(1, SAMPLE // (length // self._places))
        tables: dict[frozenset[int], tuple[int, ...]] = {}
        for _ in range(wanted):
            for _ in range(1000):  # the same table twice on one seed would be the same games
                dice.shuffle(ring)
                seats = list(itertools.islice(itertools.cycle(ring), length))
                cut = [
                    tuple(seats[at : at + self._places]) for at in range(0, length, self._places)
                ]
                if tables.keys().isdisjoint(map(frozenset, cut)):
                    tables |= {frozenset(table): table for table in cut}
                    break
        return list(tables.values())


def rotations(
    table: Sequence[int], names: dict[int, str], run_seed: int, number: int
) -> list[ScheduledGame]:
    """One seed's games of a table: each bot once in each seat.

    With three or more, the order round the table is shuffled, by the seed and the names alone.
    """
    if len(table) == 2:
        (one, other), keep = table, number < RECORDED_SEEDS
        return [
            ScheduledGame(number, (one, other), keep),
            ScheduledGame(number, (other, one), keep),
        ]
    order = sorted(table, key=names.__getitem__)
    Dice(stream_key(run_seed, f"order {number}")).shuffle(order)
    return _round_the_table(order, number)


def _round_the_table(order: list[int], number: int) -> list[ScheduledGame]:
    keep, places = number < RECORDED_SEEDS, range(len(order))
    return [ScheduledGame(number, (*order[first:], *order[:first]), keep) for first in places]


def mirrored(one: int, other: int, players: int, run_seed: int, number: int) -> list[ScheduledGame]:
    """One seed's games of two bots that fill the table between them, and then swap every seat."""
    sides = [seat % 2 for seat in range(players)]
    if players > 2:
        Dice(stream_key(run_seed, f"order {number}")).shuffle(sides)
    return [
        ScheduledGame(number, tuple(pair[side] for side in sides), number < RECORDED_SEEDS)
        for pair in ((one, other), (other, one))
    ]


def against_itself(bot: int, players: int, number: int) -> ScheduledGame:
    """One seed's game of a bot in every seat."""
    return ScheduledGame(number, (bot,) * players, number < RECORDED_SEEDS)


class FixedOpponents:
    """Opponents that any bot meets in the same seats on the same seeds, each equally often.

    If they are too few for the table, they sit more than once.
    """

    def __init__(self, opponents: Sequence[int], players: int, run_seed: int) -> None:
        self._run_seed = run_seed
        count = len(opponents)
        cuts = (
            tuple(sorted(opponents[(first + place) % count] for place in range(players - 1)))
            for first in range(count)
        )
        self.tables = list(dict.fromkeys(cuts))
        self.games = len(self.tables) * players
        """The games of one bot on one seed."""

    def scheduled(self, bot: int, number: int) -> Iterator[ScheduledGame]:
        """One seed's games of a bot: table by table, with the bot once in each seat."""
        for table in self.tables:
            others = list(table)
            if len(others) > 1:
                Dice(stream_key(self._run_seed, f"order {number}")).shuffle(others)
            yield from _round_the_table([bot, *others], number)
