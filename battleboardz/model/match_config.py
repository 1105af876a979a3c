"""What all the games of a run share: the game, its options and the limits."""

from typing import Any

from msgspec import UNSET, Struct

from battleboardz.model.entrants import Entrant, Origin

GAME = -1  # stands for the game among the indexes of entrants


class Limits(Struct, frozen=True):
    move_time: float | None
    setup_time: float | None
    memory: int | None
    time_bank: float = 0.0
    """The seconds that each seat may draw on in a game, when a turn overruns."""

    def move_time_of(self, entrant: Entrant) -> float | None:
        """The entrant's own move time, or else the run's."""
        return self.move_time if entrant.move_time is UNSET else entrant.move_time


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
    sandbox: bool = False
    """Whether the user's bots are sandboxed. It goes with `isolate`."""
    kept_processes: int = 64
    """How many bots' processes a worker keeps between games. It changes no game."""
    judge: str = ""
    """The version of the judge, if each game's luck is to be measured. It changes no game."""
