"""The rule by which a bot that fails in all of its first games is withdrawn."""

from battleboardz.core.summary import GameResult

PROBATION = 6
"""The games that a bot may forfeit in a row, from its first on."""


class Probation:
    """The entrants that have not yet got through a game, with their forfeits so far."""

    def __init__(self) -> None:
        self.forfeits: dict[int, int] = {}

    def failed_by(self, played: GameResult) -> dict[int, str]:
        """Count a game, and give the entrants that it withdraws, each with its last cause.

        A game that ended by someone else's forfeit proves nothing either way.
        """
        causes = {played.seats[fault.seat]: fault.cause for fault in played.summary.faults}
        for index in self.forfeits.keys() & played.seats:
            if index in causes:
                self.forfeits[index] += 1
            elif played.summary.reason != "forfeit":
                del self.forfeits[index]
        return {i: cause for i, cause in causes.items() if self.forfeits.get(i) == PROBATION}
