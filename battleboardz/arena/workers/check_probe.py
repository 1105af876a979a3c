"""A close look at one side of one game, in the worker, for `bbz check`."""

import cProfile
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from battleboardz.core.referee import Referee, RulerMethods
from battleboardz.core.ruler import Ruler
from battleboardz.core.seat import Seat
from battleboardz.core.teams import team_of

# A profiled game is sent with this many times the move time, for the watchdog alone.
PROFILE_SLACK = 10

Function = tuple[str, int, str]
"""A function is known by its file, line and name."""


class ProfiledCall(Struct, array_like=True):
    """This sums up the calls from one function to another. Times are in seconds."""

    caller: Function
    callee: Function
    count: int
    own: float
    total: float


class Notes(Struct, array_like=True):
    """These are what a probe has found out about its side."""

    trace: str
    warnings: list[str]
    first_skip: str
    slowest_ns: int
    slowest_turn: int
    read_clock: bool
    effort: int
    """How often the bot copied the state or read the clock: a measure of how far it searched."""
    calls: list[ProfiledCall]


class Probe:
    """A probe watches the rulers of one seat's side. It is made before the game is played."""

    def __init__(self, referee: Referee, seat: int, profile: bool) -> None:
        team = team_of(referee.state.game._bbz_teams, seat)
        self._seats = [referee.seats[index] for index in team]
        self._effort = 0
        self._profile = cProfile.Profile() if profile else None
        if profile:
            referee.context.enforce = False
            referee.context.move_ns //= PROFILE_SLACK
        for one in self._seats:
            if not one.remote:
                referee.makers[one.index] = partial(self._watched, referee.makers[one.index], one)

    def notes(self) -> Notes:
        seats = self._seats
        slowest = max(seats, key=lambda seat: seat.slowest_ns)
        return Notes(
            trace=next((seat.fault.trace for seat in seats if seat.fault), ""),
            warnings=[warning for seat in seats for warning in seat.warnings],
            first_skip=next((seat.first_skip for seat in seats if seat.first_skip), ""),
            slowest_ns=slowest.slowest_ns,
            slowest_turn=slowest.slowest_turn,
            read_clock=any(seat.read_clock for seat in seats),
            effort=self._effort,
            calls=self._calls(),
        )

    def _watched(self, make: Callable[[], Ruler], seat: Seat) -> RulerMethods:
        ruler = make()
        if self._profile is None and type(ruler).time_left is Ruler.time_left:
            vars(ruler)["time_left"] = partial(self._time_left, seat)
        methods = RulerMethods(lambda: ruler)
        for name in ("start", "decide", "observe", "finish"):
            if (method := getattr(methods, name)) is not None:
                setattr(methods, name, self._counted(method))
        return methods

    def _time_left(self, seat: Seat) -> float:
        self._effort += 1
        return seat.time_left()

    def _counted(self, method: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def call(given: Any) -> Any:
            if self._profile is not None:
                self._profile.enable()
            try:
                return method(given)
            finally:
                if self._profile is not None:
                    self._profile.disable()
                self._effort += getattr(given, "_bbz_copies", 0)

        return call

    def _calls(self) -> list[ProfiledCall]:
        if self._profile is None:
            return []
        self._profile.create_stats()
        stats: Any = self._profile.stats
        calls = []
        for callee, (_, count, own, total, callers) in stats.items():
            edges = callers or {("", 0, ""): (count, count, own, total)}
            calls += [
                ProfiledCall(caller, callee, edge[0], *edge[2:]) for caller, edge in edges.items()
            ]
        return [call for call in calls if "_lsprof" not in call.callee[2]]
