"""The time banks of a worker's game, as far as its supervisor can tell from outside."""

from collections import defaultdict


class WatchedBanks:
    """This takes from a seat's bank what the watchdog has seen its calls use beyond the move time.

    So a bot that hangs gets only what is left, and one that sleeps cannot use the bank each turn.
    It misses brief calls, which the seat's own clock charges.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._drawn: defaultdict[int, float] = defaultdict(float)
        self._ticket = self._call = 0
        self._timed: tuple[int, float] | None = None
        """The seat whose turn is being timed, and its move time."""

    def note(self, ticket: int, call: int, used: float) -> None:
        """Take note of what is running now. `used` is the time of what ran at the last look."""
        if ticket != self._ticket:
            self._drawn.clear()
        elif call != self._call and self._timed is not None:
            seat, move_time = self._timed
            self._drawn[seat] += max(0.0, used - move_time)
        self._ticket, self._call, self._timed = ticket, call, None

    def limit(self, seat: int, move_time: float) -> float:
        """Return the limit of the running call, which is part of that seat's turn."""
        self._timed = seat, move_time
        return move_time + max(0.0, self._seconds - self._drawn[seat])
