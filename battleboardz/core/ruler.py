"""The class that a bot's author subclasses."""

import logging
import random
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, ClassVar, Generic, Self, TypeVar

from battleboardz.core.events import Event
from battleboardz.core.seat import CURRENT_GAME, Seat, current_seat, seat_outside_games
from battleboardz.core.state import State

Value = TypeVar("Value")


class FromSeat(Generic[Value]):
    """This is a property of a ruler's seat. It is cached only for the ruler that sits there."""

    def __init__(self, read: Callable[[Any], Value]) -> None:
        self._read = read
        self.__doc__ = read.__doc__

    def __get__(self, ruler: Any, owner: type | None = None) -> Value:
        if ruler is None:
            return self  # type: ignore[return-value]
        value = self._read(ruler)
        if ruler._Ruler__seat.ruler_id == id(ruler):
            vars(ruler)[self._read.__name__] = value  # which hides this descriptor, for speed
        return value


def _seat_of(ruler: Any) -> Seat:
    """Return a ruler's seat. One that a bot keeps from game to game follows whoever is running."""
    seat: Seat = ruler._Ruler__seat
    if seat.ruler_id != id(ruler):
        context = CURRENT_GAME.get()
        if context is not None and context.active is not None and context.active is not seat:
            vars(ruler)["_Ruler__seat"] = seat = context.active
    return seat


def _state_handed_to(ruler: object) -> State | None:
    """Find the state among the arguments of the outermost running call to one of its methods.

    Reading the stack spares every call in a game the cost of a wrapper around `decide`.
    """
    found = None
    frame: FrameType | None = sys._getframe(2)
    while frame is not None:
        names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
        if len(names) > 1 and hasattr(type(ruler), frame.f_code.co_name):
            first, *others = map(frame.f_locals.get, names)
            if first is ruler:
                found = next((one for one in others if isinstance(one, State)), found)
        frame = frame.f_back
    return found


class Ruler:
    """A bot. Write `decide`; the keyword arguments of `__init__` are its parameters.

    Every game gets a new instance. A ruler used inside another shares its seat, chance and clock.
    """

    game: str | None = None
    """The id of the game that it plays, or None for any."""
    name: str = "Ruler"
    _slow: ClassVar[bool] = False
    """A built-in ruler that is slow plays only when it is named."""
    _bbz_searches: ClassVar[bool] = False
    """Whether it plays its views forward, and so cannot play where they are observations."""
    __seat: Seat

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError(f"{cls.__name__} takes no parameters")
        ruler = super().__new__(cls)
        vars(ruler)["_Ruler__seat"] = current_seat()  # past the guard of a frozen dataclass
        return ruler

    def decide(self, state: Any) -> Any:
        """Return an action, or a list of them to be played in order."""
        raise NotImplementedError(f"{type(self).__name__} must define decide(self, state)")

    def start(self, state: Any) -> None:
        """The referee calls this once, before the first turn."""

    def observe(self, event: Event) -> None:
        """The referee calls this for each thing that this seat sees happen."""

    def finish(self, state: Any) -> None:
        """The referee calls this once, when the game is over."""

    @FromSeat
    def seat(self) -> int:
        """This ruler's seat, from 0. Outside a game, it is the seat whose view it was given."""
        seat = _seat_of(self)
        if seat.context.active is None and (state := _state_handed_to(self)) is not None:
            if seat.in_game:  # its game is over, and that seat stays as it was
                vars(self)["_Ruler__seat"] = seat = seat_outside_games()
            seat.index = state.to_move if state.seat is None else state.seat
        return seat.index

    @FromSeat
    def rng(self) -> random.Random:
        """This ruler's own generator is seeded by the game's seed and the seat."""
        return _seat_of(self).rng()

    @FromSeat
    def log(self) -> logging.Logger:
        """What is logged here goes to `run.log`, tagged with the game and the turn."""
        return _seat_of(self).log()

    def time_left(self) -> float:
        """Return the seconds left in this turn, or of the set-up time before the first."""
        return _seat_of(self).time_left()

    def record(self, /, **values: float) -> None:
        """Keep numbers of your own with the game, for `metrics.csv`."""
        for key, value in values.items():
            _seat_of(self).record(key, value)
