"""The format `ladder`: rounds of games, each chosen from the results of those before it.

A ladder first takes over every stored game that still holds. But a ladder that is run again with
the same bots must go through its own games round by round, as an unbroken run would have. So the
manifest notes where in the store it began, and such a run takes over only what lies before that.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from battleboardz.arena.run.run import Run
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.schedules import RECORDED_SEEDS, ScheduledGame, game_seed, rotations
from battleboardz.core.dice import stream_key
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.model.manifest import LadderStart
from battleboardz.stats.ladder import Ladder
from battleboardz.stats.score_ladder import ScoreLadder
from battleboardz.stats.score_rule import raw_scores

SEED_BLOCK = 100
AT_ONCE = 4096
"""How many results are held before the ladder takes them."""

Table = tuple[int, ...]
"""The bots that meet in a game, as sorted indexes into the run's entrants."""


class LadderSchedule:
    """Plays a budget of games among the entrants that `names` has, by index."""

    def __init__(
        self,
        names: dict[int, str],
        players: int,
        budget: int,
        run_seed: int,
        by_score: bool = False,
    ) -> None:
        least = players * -(-(len(names) - 1) // (players - 1))
        if budget < least:
            raise InputError(
                f"A budget of {budget:,} games cannot connect {len(names)} bots: "
                f"give at least {least:,}."
            )
        self.games = budget - budget % players
        self._names = names
        self._players = players
        self._run_seed = run_seed
        self._ladder = (ScoreLadder if by_score else Ladder)(max(names) + 1, players, budget)
        self._meetings = Counter[Table]()
        self._inherited: defaultdict[Table, set[int]] = defaultdict(set)
        """The numbers of the seeds that each table had played before this ladder began."""

    def play(self, run: Run, runner: Runner) -> None:
        """Take over the stored games, and spend the rest of the budget."""
        self._inherit(run, runner)
        inherited = sorted((n, table) for table, seeds in self._inherited.items() for n in seeds)
        games = self._players * self._ladder.inherit([t for _, t in inherited], list(self._names))
        if games > self.games:
            run.setup.progress.expect(games)
            run.setup.progress.note(
                f"The {len(inherited) * self._players:,} stored games all count, so the ladder has "
                f"{games:,} games, more than its budget. For more still, raise --budget above that."
            )
        stored = (rotations(table, self._names, self._run_seed, n) for n, table in inherited)
        self._record(runner.play(itertools.chain.from_iterable(stored)))
        while tables := self._ladder.next_round(sorted(self._names.keys() - runner.withdrawn)):
            self._record(runner.play(itertools.chain.from_iterable(map(self._meet, tables))))

    def _inherit(self, run: Run, runner: Runner) -> None:
        """Find the games that were in the store when this ladder first began."""
        start = LadderStart(runner.versions(), self._run_seed, self.games, run.store.last_game())
        earlier = _latest_ladder(run)
        if earlier is not None and start.goes_on_from(earlier):
            start.last_inherited = earlier.last_inherited
        run.manifest.ladder = start
        run.save(runner)
        seeds: dict[int, int] = {}
        for seats, seating in runner.stored_seatings():
            for number, seed in run.store.seeds_of(seating, start.last_inherited):
                if number not in seeds:
                    seeds[number] = game_seed(self._run_seed, number)
                if seed == seeds[number]:  # or else it was played under another --seed
                    self._inherited[tuple(sorted(seats))].add(number)

    def _record(self, games: Iterator[GameResult]) -> None:
        while some := list(itertools.islice(games, AT_ONCE)):
            seats, ranks = np.array([(one.seats, one.summary.ranks) for one in some]).swapaxes(0, 1)
            self._ladder.record(seats, ranks)
            if isinstance(self._ladder, ScoreLadder):
                self._ladder.record_scores(seats, raw_scores(some, self._players))

    def _meet(self, table: Table) -> Iterator[ScheduledGame]:
        """The games of the table's next seed.

        Each table begins at a seed of its own, or the many that meet once would all play one board.
        """
        start = stream_key(self._run_seed, "\n".join(sorted(self._names[bot] for bot in table)))
        keep = self._meetings[table] < RECORDED_SEEDS
        while True:
            block, place = divmod(self._meetings[table], SEED_BLOCK)
            self._meetings[table] += 1
            number = block * SEED_BLOCK + (start + place) % SEED_BLOCK
            if number not in self._inherited.get(table, ()):
                scheduled = rotations(table, self._names, self._run_seed, number)
                return (ScheduledGame(number, one.seats, keep) for one in scheduled)


def _latest_ladder(run: Run) -> LadderStart | None:
    """How the folder's last run began, if it was a ladder. One that did nothing does not count."""
    for run_id in run.store.runs()[1:]:
        start = run.store.manifest(run_id).ladder
        if start is not None or next(run.store.played(run_id), None) is not None:
            return start
    return None
