"""These functions choose which of a run's games are worth watching."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from battleboardz.core.summary import GameResult
from battleboardz.reports.scoreboard import Scoreboard

UPSET, DRAW, LOSS, LOW_SCORE = range(4)
LEAST_UPSET = 25  # Elo; a smaller gap leaves a game to the toss of a coin


class Highlight(NamedTuple):
    """A highlight is a game seen by a bot that did badly in it. The most telling sort first."""

    kind: int
    shortfall: float
    """This is its rival's rating less its own; or, for a low score, that score less its mean."""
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

    @property
    def is_score(self) -> bool:
        return self.kind == LOW_SCORE

    @property
    def is_setback(self) -> bool:
        """Whether the bot lost, or scored under its mean."""
        return self.shortfall < 0 if self.is_score else not self.is_draw

    @property
    def score(self) -> float:
        """The bot's score, in its worst seat if it held several."""
        by_seat = zip(self.played.seats, self.played.summary.scores, strict=True)
        return min(score for bot, score in by_seat if bot == self.bot)


Finder = Callable[[GameResult], Iterator[Highlight]]
"""A finder yields the highlights of one game."""


def finder(scoreboard: Scoreboard) -> Finder:
    """Returns the finder that suits what the bots are ranked by."""
    if scoreboard.scores is None:
        return functools.partial(not_won, scoreboard.ratings.elo.tolist())
    return functools.partial(low_scores, scoreboard.scores.fit.mean.tolist())


def highlights(games: Iterable[GameResult], find: Finder) -> list[Highlight]:
    """Lists the most telling first, but with new losers, winners and pairings before old ones."""
    best = sorted(min(found) for played in games if (found := list(find(played))))
    varied = _in_rounds(best, lambda one: [(one.bot, one.rival)])
    return _in_rounds(varied, lambda one: [("loser", one.bot), ("winner", one.rival)])


def losses(
    games: Iterable[GameResult], find: Finder, linked: Container[int], most: int
) -> dict[int, list[Highlight]]:
    """Lists for each bot a loss to each rival before a second to any, with linked ones first."""
    found: dict[int, list[Highlight]] = {}
    lost = (one for played in games for one in find(played) if one.is_setback)
    for one in sorted(lost, key=lambda one: (one.row not in linked, one)):
        found.setdefault(one.bot, []).append(one)
    return {bot: _in_rounds(own, lambda one: [one.rival])[:most] for bot, own in found.items()}


def _in_rounds(
    games: list[Highlight], keys: Callable[[Highlight], list[Hashable]]
) -> list[Highlight]:
    """Sorts games into rounds: each goes into the first in which none of its keys has come up."""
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


def low_scores(means: Sequence[float], played: GameResult) -> Iterator[Highlight]:
    """Yields a game with no forfeit once for each bot, with how it did beside its mean."""
    summary, seats = played.summary, played.seats
    for bot in () if summary.faults else dict.fromkeys(seats):
        rival = next((other for other in seats if other != bot), bot)
        one = Highlight(LOW_SCORE, 0, summary.decisions, played.row, bot, rival, played)
        if not math.isnan(one.score - means[bot]):
            yield one._replace(shortfall=one.score - means[bot])


def not_won(elo: Sequence[float], played: GameResult) -> Iterator[Highlight]:
    """Yields the game once for each bot that played it out and did not win it alone.

    In a comparison, one bot may hold several seats. Its best seat counts.
    """
    summary, seats = played.summary, played.seats
    first = [bot for bot, rank in zip(seats, summary.ranks, strict=True) if rank == 1]
    forfeited = [fault.seat for fault in summary.faults]
    for bot in dict.fromkeys(bot for seat, bot in enumerate(seats) if seat not in forfeited):
        for rival in [other for other in first if other != bot][:1]:
            rated = math.isfinite(elo[rival] + elo[bot])
            gap = round(elo[rival]) - round(elo[bot]) if rated else 0
            kind = DRAW if bot in first else UPSET if gap <= -LEAST_UPSET else LOSS
            yield Highlight(kind, gap, summary.decisions, played.row, bot, rival, played)
