"""The format `ladder`: rounds of games, each chosen from the results of those before it."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from battleboardz.arena.run.schedules import RECORDED_SEEDS, ScheduledGame, rotations
from battleboardz.core.dice import stream_key
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.stats.game_arrays import CHUNK
from battleboardz.stats.ladder import Ladder

SEED_BLOCK = 100


class LadderSchedule:
    def __init__(self, names: dict[int, str], players: int, budget: int, run_seed: int) -> None:
        least = players * -(-(len(names) - 1) // (players - 1))
        if budget < least:
            raise InputError(
                f"A budget of {budget:,} games cannot connect {len(names)} bots: "
                f"give at least {least:,}."
            )
        self.games = budget - budget % players
        self._names = names
        self._run_seed = run_seed
        self._ladder = Ladder(max(names) + 1, players, budget)
        self._meetings = Counter[tuple[int, ...]]()

    def next_round(self, withdrawn: Collection[int]) -> Iterator[ScheduledGame] | None:
        """None when the budget is spent."""
        tables = self._ladder.next_round([bot for bot in self._names if bot not in withdrawn])
        return itertools.chain.from_iterable(map(self._meet, tables)) if tables else None

    def record(self, games: Iterable[GameResult]) -> None:
        results = ((played.seats, played.summary.ranks) for played in games)
        while some := list(itertools.islice(results, CHUNK)):
            self._ladder.record(*np.array(some).swapaxes(0, 1))

    def _meet(self, table: tuple[int, ...]) -> Iterator[ScheduledGame]:
        """Every table goes through the same seeds, so that stored games serve again.

        Each begins at a place of its own, or the many that meet once would all play one board.
        """
        start = stream_key(self._run_seed, "\n".join(sorted(self._names[bot] for bot in table)))
        block, place = divmod(self._meetings[table], SEED_BLOCK)
        keep = self._meetings[table] < RECORDED_SEEDS
        self._meetings[table] += 1
        number = block * SEED_BLOCK + (start + place) % SEED_BLOCK
        scheduled = rotations(table, self._names, self._run_seed, number)
        return (ScheduledGame(number, one.seats, keep) for one in scheduled)
