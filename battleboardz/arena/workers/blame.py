"""Who is to blame for a forfeit or a lost worker. These are the decisions, and start no process.

Bots that share a worker can make each other fail in more ways than anyone can list. So a forfeit
there stands only if the accused also fails alone, in a retrial. A bot that does not is separated:
from then on it plays in a process of its own, and the game is played again.
"""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from battleboardz.arena.workers.messages import Job
from battleboardz.arena.workers.worker_death import Death
from battleboardz.core.faults import Fault
from battleboardz.model.entrants import Entrant

MOST_LOSSES = 3
LEAST_REPEATS = 50
REPEATS_PER_GAME = 10
NUMBERS = re.compile(r"\d+")

Entrants = Sequence[Entrant] | Mapping[int, Entrant]
FailsAlone = Callable[[int], bool]
"""Plays the game up to that many times with the accused alone, and says if it failed as before."""


class Accusation(NamedTuple):
    """An accusation is a forfeit that another bot in the same process may have caused."""

    bot: int
    fault: Fault
    games: int
    """How many games the accused had begun in that process."""


def symptom(kind: str, cause: str) -> tuple[str, str]:
    """Reduce a fault to what makes two of them alike."""
    return kind, NUMBERS.sub("", cause)


class Blame:
    """This keeps what one supervisor knows of who shared its worker, and who failed alone."""

    def __init__(self, entrants: Entrants, acquitted_anywhere: set[int] | None = None) -> None:
        """A run's supervisors share `acquitted_anywhere`, so that a bot is not forgiven in each."""
        self._acquitted_anywhere = set() if acquitted_anywhere is None else acquitted_anywhere
        self.separated: set[int] = set()
        self.acquitted: set[int] = set()
        self._entrants = entrants
        self._games: Counter[int] = Counter()
        """For each bot inside the present worker, the games that it has been given there."""
        self._residents: set[int] = set()
        """Those of them that are the user's own, and so may have disturbed the process."""
        self._unrepeatable: set[tuple[int, tuple[str, str]]] = set()
        self._losses = self._losses_in_a_row = 0

    @property
    def has_residents(self) -> bool:
        return bool(self._residents)

    def new_worker(self) -> None:
        self._games, self._residents = Counter(), set()

    def note_progress(self) -> None:
        """Note that the worker has finished a game."""
        self._losses_in_a_row = 0

    def admit(self, jobs: Iterable[Job]) -> None:
        """Note the jobs that the worker is to play with their bots inside it."""
        self.separated |= self._acquitted_anywhere  # only between batches
        counts = Counter(itertools.chain.from_iterable([job.seats for job in jobs]))
        for bot in counts.keys() - self.separated:
            origin = self._entrants[bot].origin
            if not origin.is_program:
                self._games[bot] += counts[bot]
                if not origin.is_builtin:
                    self._residents.add(bot)

    def shared_games(self, bot: int) -> int:
        """Count a bot's games in the worker, or give 0 if nobody there can have harmed it."""
        has_company = len(self._residents) > (bot in self._residents)
        return self._games[bot] if has_company and bot not in self.separated else 0

    def accusations(self, job: Job, faults: Sequence[Fault]) -> list[Accusation]:
        """List the forfeits of a finished game that need a retrial."""
        earlier = {one.seat: one for one in job.forced if not one.finishing}
        found = []
        for fault in faults:
            bot, forced = job.seats[fault.seat], earlier.get(fault.seat)
            is_forced = forced is not None and forced.cause == fault.cause
            games = forced.shared_games if forced and is_forced else self.shared_games(bot)
            if games and not job.probe:
                found.append(Accusation(bot, fault, games))
        return found

    def stands(self, accusation: Accusation, fails_alone: FailsAlone) -> bool:
        """Decide on an accusation.

        A bot that passes one retrial may still be guilty: it fails by chance, or in its nth game,
        or once a leak has grown. So it plays the game many times over. If that shows the fault, its
        later faults of that kind are taken as proved.
        """
        bot, fault = accusation.bot, accusation.fault
        precedent = bot, symptom(fault.kind, fault.cause)
        if bot in self.acquitted:
            return False  # the game was played before it was separated
        if precedent not in self._unrepeatable and not fails_alone(1):
            if not fails_alone(LEAST_REPEATS + REPEATS_PER_GAME * accusation.games):
                self.acquitted.add(bot)
                self._acquitted_anywhere.add(bot)
                self.separated.add(bot)
                return False
            self._unrepeatable.add(precedent)
        if fault.kind in ("time", "crash"):
            # Retrials of these are dear, and a precedent would cover what a neighbour causes.
            self.separated.add(bot)
        return True

    def after_loss(self, death: Death, job: Job | None) -> set[int] | None:
        """Decide on a death that points to no bot. Give the bots separated, or None to end the run.

        The first such game is only played again, isolated. After that each loss separates some
        bots, so the losses come to an end. With none left inside, the rules are at fault.
        """
        self._losses += 1
        self._losses_in_a_row += 1
        if death.final:
            return None
        if not self._residents:
            tries = job.losses + 1 if job else self._losses_in_a_row
            return None if death.kind == "failure" or tries >= MOST_LOSSES else set()
        if self._losses == 1:
            return set()
        suspects = self._residents.intersection(job.seats if job else ()) or self._residents
        self.separated |= suspects
        return set(suspects)
