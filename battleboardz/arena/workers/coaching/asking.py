"""Rulers are asked about positions that are not their game's, by the referee's own rules."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from battleboardz.core.referee import Referee
from battleboardz.core.seat import CURRENT_GAME
from battleboardz.core.state import State


class CoachFailedError(Exception):
    """The coach has forfeited. Its referee holds the fault."""


@contextlib.contextmanager
def running(referee: Referee) -> Iterator[None]:
    """Make the referee's game the one in which rulers find their seats."""
    token = CURRENT_GAME.set(referee.context)
    try:
        yield
    finally:
        CURRENT_GAME.reset(token)


def answer(referee: Referee, state: State) -> list[Any]:
    """Have the ruler that is to move in `state` decide once, play that there, and return it.

    The ruler gets its seat's view, and is held to its clock. Nobody is told of these actions,
    and the referee's own game stays as it is.
    """
    seat, ruler = referee.seats[state.to_move], referee._rulers[state.to_move]
    if ruler is None:
        raise CoachFailedError
    real = referee.state, referee._watched, len(referee.actions)
    referee.state, referee._watched = state, False
    try:
        referee._ask(seat, ruler)
        actions = referee.actions[real[2] :]
    finally:
        referee.state, referee._watched = real[:2]
        del referee.actions[real[2] :]
    if referee.faults:
        raise CoachFailedError
    return actions


def seat_rulers(referee: Referee, seats: Iterable[int]) -> None:
    """Make and start the rulers of those seats."""
    referee.before_forfeit = None
    for seat in (referee.seats[index] for index in seats):
        referee._set_up(seat, referee._view(seat))
        if referee.faults:
            raise CoachFailedError
