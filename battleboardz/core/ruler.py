"""The class that a bot's author subclasses."""

import logging
import random
import sys
from functools import cached_property
from types import FrameType
from typing import Any, ClassVar, Self

from battleboardz.core.events import Event
from battleboardz.core.seat import Seat, current_seat
from battleboardz.core.state import State


class SeatNumber:
    """This is `Ruler.seat`. Outside a game it follows the state that the ruler was handed."""

    def __get__(self, ruler: Any, owner: type) -> int:
        if ruler is None:
            return self  # type: ignore[return-value]
        seat: Seat = ruler._Ruler__seat
        if seat.in_game:
            vars(ruler)["seat"] = seat.index  # which hides this descriptor, for speed
        elif (state := _state_handed_to(ruler)) is not None:
            seat.index = state.to_move if state.seat is None else state.seat
        return seat.index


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

    Every game gets a new instance. A ruler made inside another shares its seat, chance and clock.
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

    seat = SeatNumber()
    """This ruler's seat, from 0. Outside a game, it is the seat whose view the ruler was given."""

    @cached_property
    def rng(self) -> random.Random:
        """This ruler's own generator is seeded by the game's seed and the seat."""
        return self.__seat.rng()

    @cached_property
    def log(self) -> logging.Logger:
        """What is logged here goes to `run.log`, tagged with the game and the turn."""
        return self.__seat.log()

    def time_left(self) -> float:
        """Return the seconds left in this turn, or of the set-up time before the first."""
        return self.__seat.time_left()

    def record(self, /, **values: float) -> None:
        """Keep numbers of your own with the game, for `metrics.csv`."""
        for key, value in values.items():
            self.__seat.record(key, value)
