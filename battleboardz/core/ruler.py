"""The class that a bot's author subclasses."""

import logging
import random
from functools import cached_property
from typing import Any, ClassVar, Self

from battleboardz.core.events import Event
from battleboardz.core.seat import Seat, current_seat


class Ruler:
    """A bot. Write `decide`; the keyword arguments of `__init__` are its parameters.

    Every game gets a new instance. A ruler made inside another shares its seat, chance and clock.
    """

    game: str | None = None
    """The id of the game that it plays, or None for any."""
    name: str = "Ruler"
    _slow: ClassVar[bool] = False
    """A built-in ruler that is slow plays only when it is named."""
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
        """Called once, before the first turn."""

    def observe(self, event: Event) -> None:
        """Called for each thing that this seat sees happen."""

    def finish(self, state: Any) -> None:
        """Called once, when the game is over."""

    @cached_property
    def seat(self) -> int:
        """This ruler's seat, from 0."""
        return self.__seat.index

    @cached_property
    def rng(self) -> random.Random:
        """Chance of its own, seeded by the game's seed and the seat."""
        return self.__seat.rng()

    @cached_property
    def log(self) -> logging.Logger:
        """What is logged here goes to `run.log`, tagged with the game and the turn."""
        return self.__seat.log()

    def time_left(self) -> float:
        """The seconds left in this turn, or of the set-up time before the first."""
        return self.__seat.time_left()

    def record(self, /, **values: float) -> None:
        """Keep numbers of your own with the game, for `metrics.csv`."""
        for key, value in values.items():
            self.__seat.record(key, value)
