"""Which of a run's games are worth watching."""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from battleboardz.core.summary import GameResult

UPSET, FORFEIT, DRAW, LOSS = range(4)
LEAST_UPSET = 25  # Elo; a smaller gap leaves a game to the toss of a coin


class Highlight(NamedTuple):
    """A game from the side of a bot that did not win it. They sort most telling first."""

    kind: int
    shortfall: int
    """The rating of the bot that got the better of it, less its own."""
    decisions: int
    row: int
    bot: int
    rival: int
    played: GameResult

    @property
    def is_upset(self) -> bool:
        return self.kind == UPSET

    @property
    def is_draw(self) -> bool:
        return self.kind == DRAW


def highlights(games: Iterable[GameResult], elo: Sequence[float]) -> list[Highlight]:
    """The most telling first, but with new losers, winners and pairings before old ones."""
    best = sorted(min(_sides(played, elo)) for played in games)
    varied = _in_turn(best, lambda one: [(one.bot, one.rival, one.kind == FORFEIT)])
    return _in_turn(varied, lambda one: [(one.bot, one.kind == FORFEIT), one.rival])


def losses(
    games: Iterable[GameResult], elo: Sequence[float], linked: Container[int], most: int
) -> dict[int, list[Highlight]]:
    """For each bot, a loss to each bot that beat it before a second to any; linked ones first."""
    found: dict[int, list[Highlight]] = {}
    sides = (one for played in games for one in _sides(played, elo) if one.kind in (UPSET, LOSS))
    for one in sorted(sides, key=lambda one: (one.row not in linked, one)):
        found.setdefault(one.bot, []).append(one)
    return {bot: _in_turn(own, lambda one: [one.rival])[:most] for bot, own in found.items()}


def _in_turn(
    games: list[Highlight], keys: Callable[[Highlight], list[Hashable]]
) -> list[Highlight]:
    """In rounds: each game goes into the first in which none of its keys has come up."""
    taken: defaultdict[Hashable, int] = defaultdict(int)  # a bit for each round
    rounds = []
    for place, one in enumerate(games):
        own, busy = keys(one), 0
        for key in own:
            busy |= taken[key]
        free = ~busy & (busy + 1)
        for key in own:
            taken[key] |= free
        rounds.append((free.bit_length(), place))
    return [games[place] for _, place in sorted(rounds)]


def _sides(played: GameResult, elo: Sequence[float]) -> Iterator[Highlight]:
    summary, seats, ranks = played.summary, played.seats, played.summary.ranks
    if summary.faults:
        bot = seats[summary.faults[0].seat]
        yield Highlight(FORFEIT, 0, summary.decisions, played.row, bot, bot, played)
        return
    first = [seat for seat, rank in enumerate(ranks) if rank == 1]
    for seat, bot in enumerate(seats):
        # In a comparison, one bot may hold several seats.
        for rival in [seats[other] for other in first if seats[other] != bot][:1]:
            rated = math.isfinite(elo[rival] + elo[bot])
            gap = round(elo[rival]) - round(elo[bot]) if rated else 0
            kind = DRAW if seat in first else UPSET if gap <= -LEAST_UPSET else LOSS
            yield Highlight(kind, gap, summary.decisions, played.row, bot, rival, played)
