"""Games as arrays, and the ways to walk through them in little memory."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

Ints = np.ndarray[Any, np.dtype[np.integer[Any]]]
Floats = np.ndarray[Any, np.dtype[np.floating[Any]]]
Bools = np.ndarray[Any, np.dtype[np.bool_]]

CHUNK = 1 << 16


class Games(NamedTuple):
    """The results that are rated, as arrays with a row for each game."""

    seats: Ints
    """This holds the bot in each seat, or -1 for an empty seat. One bot may sit twice."""
    ranks: Ints | Floats
    """This holds each seat's rank. Lower is better, and equal ranks tie."""
    seeds: Ints
    """Games with the same seed may share their luck, so they are one piece of evidence."""
    bots: int

    def where(self, keep: Bools) -> "Games":
        """Returns the games that the mask keeps."""
        return Games(self.seats[keep], self.ranks[keep], self.seeds[keep], self.bots)


class Duels(NamedTuple):
    """The results between two seats, in the games (`rows`) that filled both."""

    seat: int
    other_seat: int
    rows: Ints
    bot: Ints
    other: Ints
    points: Floats


def duels(seats: Ints, ranks: Ints | Floats) -> Iterator[Duels]:
    """Breaks the games into their pairs of seats. A win is a point, and a tie is half."""
    for one, two in combinations(range(seats.shape[1]), 2):
        rows = np.flatnonzero((seats[:, one] >= 0) & (seats[:, two] >= 0))
        mine, theirs = ranks[rows, one], ranks[rows, two]
        points = (mine < theirs) + 0.5 * (mine == theirs)
        bot, other = seats[rows, one].astype(np.intp), seats[rows, two].astype(np.intp)
        yield Duels(one, two, rows, bot, other, points)


def seed_blocks(seeds: Ints, most_seeds: int = CHUNK) -> Iterator[Ints]:
    """Yields matrices of game numbers, in which each row holds all the games of one seed."""
    if not len(seeds):
        return
    order = np.argsort(seeds, kind="stable")
    starts = np.flatnonzero(np.concatenate([[True], np.diff(seeds[order]) != 0]))
    sizes = np.diff(starts, append=len(seeds))
    for size in np.flatnonzero(np.bincount(sizes)):
        firsts = starts[sizes == size]
        step = max(1, min(most_seeds, CHUNK // int(size)))
        for at in range(0, len(firsts), step):
            yield order[firsts[at : at + step, None] + np.arange(size)]


def sum_by_key(keys: Ints, *amounts: Floats) -> tuple[Ints, Floats]:
    """Returns the distinct keys, and a row of their sums for each of the `amounts`."""
    if keys.max(initial=0) < 4 * len(keys):  # counting is then quicker than sorting
        found = np.flatnonzero(np.bincount(keys))
        return found, np.array([np.bincount(keys, amount)[found] for amount in amounts], float)
    found, which = np.unique(keys, return_inverse=True)
    return found, np.array([np.bincount(which, amount, len(found)) for amount in amounts], float)


def reachable(edges: Bools) -> Bools:
    """Returns whether a path, perhaps an empty one, leads from each row to each column."""
    known: Bools = edges | np.eye(len(edges), dtype=bool)
    while True:
        steps = known.astype(np.float32)
        further: Bools = steps @ steps > 0
        if (further == known).all():
            return known
        known = further
