"""The order in which a crowd of isolated bots plays, so that few processes have to be started.

A worker cannot keep a process for each of 200 bots, and starting one costs as much as many games.
So it keeps a band of bots, and each of the others comes once and plays them all. Results are still
handed on in the schedule's order.
"""

from typing import Self

from battleboardz.arena.run.probation import PROBATION
from battleboardz.arena.workers.messages import Job

ALL_KEPT = 96  # the bots' processes that all workers keep between them
FEWEST_KEPT, MOST_KEPT = 6, 32  # by one worker
CROWD = 64
SORTED_AT_ONCE = 50_000


class Bands:
    """This puts the jobs of one run in order, for workers that each keep `kept` processes."""

    def __init__(self, entrants: int, sides: int, workers: int) -> None:
        self.kept = max(FEWEST_KEPT, sides + 2, min(ALL_KEPT // workers, MOST_KEPT))
        self._width = self.kept - 2  # which leaves room for the visitor, and for the last one
        self._next_lot = PROBATION * entrants

    @classmethod
    def if_needed(cls, entrants: int, sides: int, workers: int, in_pairs: bool) -> Self | None:
        """Only pairs that are all known beforehand sort well, so other runs wait for a crowd."""
        bands = cls(entrants, sides, workers)
        return bands if entrants > (bands.kept if in_pairs and sides <= 2 else CROWD) else None

    def next_lot(self) -> int:
        """Say how many games to sort next. The first lot is enough to withdraw the hopeless."""
        lot, self._next_lot = self._next_lot, SORTED_AT_ONCE
        return lot

    def visit(self, job: Job) -> tuple[int, ...]:
        """Give the band and the visitors of a job. One worker should play all of a visit."""
        first, *visitors = sorted(set(job.seats))
        return first // self._width, *(visitors or [first])
