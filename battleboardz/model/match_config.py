"""What all the games of a run share: the game, its options and the limits."""

from typing import Any

from msgspec import Struct

from battleboardz.model.entrants import Origin

GAME = -1  # stands for the game among the indexes of entrants


class Limits(Struct, frozen=True):
    move_time: float | None
    setup_time: float | None
    memory: int | None


class MatchConfig(Struct, frozen=True, tag=True):
    """What all the games of a run share. It is the first thing that a worker is sent."""

    game: Origin
    game_id: str
    options: dict[str, Any]
    limits: Limits
    strict: bool = False
    isolate: bool = False
    opening: int = 0
    """How many random actions each seed begins with."""
