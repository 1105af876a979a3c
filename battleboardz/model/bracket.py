"""What the store says of a knockout: its seeding, and each match with its result."""

from typing import Literal

from msgspec import Struct

Decider = Literal["", "bye", "walkover", "points", "score", "forfeits", "seeding"]


class Match(Struct):
    """One match of a knockout. Its pairs are in the order of `bots`."""

    bots: tuple[int | None, int | None]
    """These are indexes into the run's entrants. None leaves the other side a bye."""
    games: int = 0
    points: tuple[float, float] = (0.0, 0.0)
    scores: tuple[float | None, float | None] = (None, None)
    """These are mean scores, or None where no game gave one."""
    winner: int | None = None
    """None if the match is still to be played, or if nobody is left in it."""
    decided_by: Decider = ""
    """This is empty until the match has been played."""


class Bracket(Struct):
    """A knockout, as far as it has been played."""

    standings: list[str]
    """These names, the best first, seeded it. There are none if the order given did."""
    seeding: list[int]
    """The entrants that take part, as indexes, the best first."""
    rounds: list[list[Match]] = []
    """Each round's matches go from the top of the bracket down."""

    @property
    def depth(self) -> int:
        """How many rounds the whole knockout has."""
        return (len(self.seeding) - 1).bit_length()

    @property
    def champion(self) -> int | None:
        return self.rounds[-1][0].winner if len(self.rounds) == self.depth else None
