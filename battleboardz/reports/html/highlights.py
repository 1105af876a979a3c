"""Which of a run's games are worth watching."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from battleboardz.core.summary import Played

UPSET, FORFEIT, DRAW, LOSS = range(4)


class Highlight(NamedTuple):
    """A game from the side of the bot that has most to learn from it. They sort best first."""

    kind: int
    shortfall: float
    """The rating of the bot that got the better of it, less its own."""
    decisions: int
    row: int
    bot: int
    played: Played

    @property
    def is_upset(self) -> bool:
        return self.kind == UPSET


def highlights(games: Iterable[Played], elo: Sequence[float], most: int) -> list[Highlight]:
    """Each bot's most telling game comes before any bot's second, so that all get their turn."""
    taken: Counter[tuple[int, bool]] = Counter()
    ranked = []
    for one in sorted(_judged(played, elo) for played in games):
        key = one.bot, one.kind == FORFEIT
        ranked.append((taken[key], one))
        taken[key] += 1
    return [one for _, one in heapq.nsmallest(most, ranked)]


def _judged(played: Played, elo: Sequence[float]) -> Highlight:
    summary, seats = played.summary, played.seats
    if summary.faults:
        kind, shortfall, bot = FORFEIT, 0.0, seats[summary.faults[0].seat]
    else:
        placed = list(zip(seats, summary.ranks, strict=True))
        kind, shortfall, bot = min(
            _compared(bot, other, other_rank < rank, elo)
            for seat, (bot, rank) in enumerate(placed)
            for other_seat, (other, other_rank) in enumerate(placed)
            if other_seat != seat and other_rank <= rank
        )
    return Highlight(kind, shortfall, summary.decisions, played.row, bot, played)


def _compared(bot: int, other: int, lost: bool, elo: Sequence[float]) -> tuple[int, float, int]:
    shortfall = round(elo[other]) - round(elo[bot]) if math.isfinite(elo[other] + elo[bot]) else 0
    return DRAW if not lost else UPSET if shortfall < 0 else LOSS, shortfall, bot
