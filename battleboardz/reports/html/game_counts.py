"""The report counts a run's games in one pass, with little memory."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from battleboardz.core.faults import Fault
from battleboardz.core.summary import GameResult
from battleboardz.reports.html.action_mix import FairSample
from battleboardz.reports.rows import Standing

MOST_CAUSES = 8  # for each bot; any others are counted together
MOST_EXAMPLES = 50_000
ALIKE = 4  # games kept for each seating and result, if they are recorded or the run is small
FEW_KINDS = 100
WON, DRAWN, LOST = range(3)
NUMBERS = re.compile(r"\d+")


class ForfeitCause(Struct):
    """This counts a bot's forfeits whose messages differ only in numbers, and holds the first."""

    played: GameResult
    fault: Fault
    count: int = 0


class GameCounts:
    """This holds what the report needs beyond the standings: counts, and some games to show."""

    def __init__(self) -> None:
        self.lengths: Counter[tuple[str, int]] = Counter()
        """Games are counted here by their reason and turns."""
        self.results: Counter[tuple[str, tuple[int, ...]]] = Counter()
        """Games are counted here by their reason and ranks."""
        self._by_bot: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
        self.causes: dict[int, dict[str, ForfeitCause]] = {}
        self.sample = FairSample()
        self._examples: dict[object, list[GameResult]] = {}
        self._seen: set[int] = set()

    def add(self, games: Sequence[GameResult]) -> None:
        """Counts the run's next games."""
        summaries, examples = [played.summary for played in games], self._examples
        self.lengths.update([(one.reason, one.turns) for one in summaries])
        self.results.update([(one.reason, one.ranks) for one in summaries])
        self.sample.add(games)
        for played in games:
            seats, summary = played.seats, played.summary
            if len(seats) > 2:  # only then can a bot hold several seats
                self._count_result(played)
            key = seats, summary.ranks, played.recorded, not summary.faults
            alike = examples.get(key)
            if alike is None:
                if len(examples) < MOST_EXAMPLES or not self._seen.issuperset(seats):
                    examples[key] = [played]
                    self._seen.update(seats)
            elif len(alike) < ALIKE and (played.recorded or len(examples) < FEW_KINDS):
                alike.append(played)
            if summary.faults:
                for fault in summary.faults:
                    self._count_forfeit(played, fault)

    def examples(self) -> list[GameResult]:
        """Returns some games of each seating and result, recorded or not."""
        return [played for alike in self._examples.values() for played in alike]

    def by_games(self, bot: int, row: Standing) -> Standing:
        """Returns the bot's row with each game counted once, however many seats it held."""
        if bot not in self._by_bot:
            return row
        wins, draws, losses = self._by_bot[bot]
        return row._replace(games=wins + draws + losses, wins=wins, draws=draws, losses=losses)

    def _count_result(self, played: GameResult) -> None:
        seats = played.seats
        first = {seats[seat] for seat, rank in enumerate(played.summary.ranks) if rank == 1}
        for bot in set(seats):
            self._by_bot[bot][LOST if bot not in first else WON if len(first) == 1 else DRAWN] += 1

    def _count_forfeit(self, played: GameResult, fault: Fault) -> None:
        causes = self.causes.setdefault(played.seats[fault.seat], {})
        key = NUMBERS.sub("", fault.cause)
        if key not in causes:
            key = key if len(causes) < MOST_CAUSES else ""
            causes.setdefault(key, ForfeitCause(played, fault))
        causes[key].count += 1
