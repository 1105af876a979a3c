"""Tournaments between game-playing bots: write a Ruler, learn whether it got better."""

import importlib

TYPE_CHECKING = False  # importing `typing` for it would slow every command's start
if TYPE_CHECKING:
    from battleboardz.api.check import check
    from battleboardz.api.compare import compare
    from battleboardz.api.play import bot, make, play
    from battleboardz.api.rate import rate
    from battleboardz.api.result import load
    from battleboardz.api.tournament import tournament
    from battleboardz.api.tune import tune
    from battleboardz.core.actions import EndTurn
    from battleboardz.core.attributes import Cache, Opaque
    from battleboardz.core.errors import IllegalAction
    from battleboardz.core.game import Game, Option
    from battleboardz.core.observed import ObservationView, ObservedState
    from battleboardz.core.outcome import Outcome
    from battleboardz.core.ruler import Ruler
    from battleboardz.core.simultaneous import SimultaneousState
    from battleboardz.core.state import State

__version__ = "0.1.0"
__all__ = [
    "Cache",
    "EndTurn",
    "Game",
    "IllegalAction",
    "ObservationView",
    "ObservedState",
    "Opaque",
    "Option",
    "Outcome",
    "Ruler",
    "SimultaneousState",
    "State",
    "bot",
    "check",
    "compare",
    "load",
    "make",
    "play",
    "rate",
    "tournament",
    "tune",
]

_MODULES = {
    "Cache": "core.attributes",
    "EndTurn": "core.actions",
    "Game": "core.game",
    "IllegalAction": "core.errors",
    "ObservationView": "core.observed",
    "ObservedState": "core.observed",
    "Opaque": "core.attributes",
    "Option": "core.game",
    "Outcome": "core.outcome",
    "Ruler": "core.ruler",
    "SimultaneousState": "core.simultaneous",
    "State": "core.state",
    "bot": "api.play",
    "check": "api.check",
    "compare": "api.compare",
    "load": "api.result",
    "make": "api.play",
    "play": "api.play",
    "rate": "api.rate",
    "tournament": "api.tournament",
    "tune": "api.tune",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        """Each name is imported when it is first used."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
