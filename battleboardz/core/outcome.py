"""How a game ended."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from battleboardz.core.teams import Teams, side_names, side_ranks, side_scores


class Outcome(NamedTuple):
    """An outcome has each seat's rank (1 is best, ties share) and score, and why the game ended."""

    ranks: tuple[int, ...]
    scores: tuple[float, ...]
    reason: str

    @property
    def winner_seat(self) -> int | None:
        """The seat that has rank 1 alone. It is None for a draw, and in a game for one."""
        return self.ranks.index(1) if self.ranks.count(1) == 1 < len(self.ranks) else None

    def _by_side(self, teams: Teams) -> "Outcome":
        """Return the outcome as if each team were one seat."""
        return Outcome(side_ranks(teams, self.ranks), side_scores(teams, self.scores), self.reason)


def result_words(outcome: Outcome, names: Sequence[str], teams: Teams = ()) -> str:
    """Say who won, given each seat's name. A game for one side has a score instead."""
    outcome, names = outcome._by_side(teams), side_names(teams, names)
    if len(names) == 1:
        return f"{names[0]} scores {outcome.scores[0]:,.10g}"
    return "a draw" if outcome.winner_seat is None else f"{names[outcome.winner_seat]} wins"


def ranked(merits: Sequence[Any]) -> tuple[int, ...]:
    """Rank the merits, highest first. Two seats that share rank 1 are followed by rank 3."""
    order = sorted(merits, reverse=True)
    return tuple([order.index(merit) + 1 for merit in merits])
