"""What the report counts of a run's games, in one pass and little memory."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from battleboardz.core.faults import Fault
from battleboardz.core.summary import GameResult

MOST_CAUSES = 4  # for each bot; any others are counted together
MOST_EXAMPLES = 50_000
ALIKE = 4  # games kept for each seating and result, if they are recorded or the run is small
FEW_KINDS = 100
NUMBERS = re.compile(r"\d+")


@dataclass(slots=True)
class Cause:
    """Forfeits of one bot whose messages differ only in their numbers, and the first of them."""

    played: GameResult
    fault: Fault
    count: int = 0


class GameCounts:
    def __init__(self) -> None:
        self.lengths: Counter[tuple[str, int]] = Counter()
        """By reason and turns."""
        self.results: Counter[tuple[str, tuple[int, ...]]] = Counter()
        """By reason and ranks."""
        self.causes: dict[int, dict[str, Cause]] = {}
        self._examples: dict[object, list[GameResult]] = {}
        self._seen: set[int] = set()

    def counting(self, games: Iterable[GameResult]) -> Iterator[GameResult]:
        """Count each game as it passes through."""
        lengths, results, examples = self.lengths, self.results, self._examples
        for played in games:
            summary = played.summary
            lengths[summary.reason, summary.turns] += 1
            results[summary.reason, summary.ranks] += 1
            key = played.seats, summary.ranks, played.recorded, bool(summary.faults)
            alike = examples.get(key)
            if alike is None:
                if len(examples) < MOST_EXAMPLES or not self._seen.issuperset(played.seats):
                    examples[key] = [played]
                    self._seen.update(played.seats)
            elif len(alike) < ALIKE and (played.recorded or len(examples) < FEW_KINDS):
                alike.append(played)
            for fault in summary.faults:
                self._count_forfeit(played, fault)
            yield played

    def examples(self) -> list[GameResult]:
        """Some games of each seating and result, recorded or not."""
        return [played for alike in self._examples.values() for played in alike]

    def _count_forfeit(self, played: GameResult, fault: Fault) -> None:
        causes = self.causes.setdefault(played.seats[fault.seat], {})
        key = NUMBERS.sub("", fault.cause)
        if key not in causes:
            key = key if len(causes) < MOST_CAUSES else ""
            causes.setdefault(key, Cause(played, fault))
        causes[key].count += 1
