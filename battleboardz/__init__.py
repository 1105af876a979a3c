"""Tournaments between game-playing bots: write a Ruler, learn whether it got better."""

import importlib

TYPE_CHECKING = False  # importing `typing` for it would slow every command's start
if TYPE_CHECKING:
    from battleboardz.api.analyse import analyse as analyse
    from battleboardz.api.check import check as check
    from battleboardz.api.compare import compare as compare
    from battleboardz.api.play import bot as bot
    from battleboardz.api.play import make as make
    from battleboardz.api.play import play as play
    from battleboardz.api.publish import publish as publish
    from battleboardz.api.rate import rate as rate
    from battleboardz.api.result import load as load
    from battleboardz.api.tournament import tournament as tournament
    from battleboardz.api.tune import tune as tune
    from battleboardz.core.actions import EndTurn as EndTurn
    from battleboardz.core.attributes import Cache as Cache
    from battleboardz.core.attributes import Opaque as Opaque
    from battleboardz.core.errors import IllegalAction as IllegalAction
    from battleboardz.core.game import Game as Game
    from battleboardz.core.game import Option as Option
    from battleboardz.core.observed import ObservationView as ObservationView
    from battleboardz.core.observed import ObservedState as ObservedState
    from battleboardz.core.outcome import Outcome as Outcome
    from battleboardz.core.ruler import Ruler as Ruler
    from battleboardz.core.simultaneous import SimultaneousState as SimultaneousState
    from battleboardz.core.state import State as State

__version__ = "0.1.0"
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
    "analyse": "api.analyse",
    "bot": "api.play",
    "check": "api.check",
    "compare": "api.compare",
    "load": "api.result",
    "make": "api.play",
    "play": "api.play",
    "publish": "api.publish",
    "rate": "api.rate",
    "tournament": "api.tournament",
    "tune": "api.tune",
}

if not TYPE_CHECKING:
    __all__ = list(_MODULES)

    def __getattr__(name):
        """Each name is imported when it is first used."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
