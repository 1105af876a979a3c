"""Which built-in rulers play a game."""

import importlib

from battleboardz import rulers
from battleboardz.core.game import Game
from battleboardz.core.ruler import Ruler
from battleboardz.games import builtin_game, game_ids


def builtin_rulers(game: type[Game]) -> dict[str, type[Ruler]]:
    """By name: those that `rulers` exports, then those that `rulers.<the game's id>` does."""
    modules = [rulers]
    if game.id in game_ids() and issubclass(game, builtin_game(game.id)):
        modules.append(importlib.import_module(f"{rulers.__name__}.{game.id}"))
    exports = [getattr(module, name) for module in modules for name in module.__all__]
    return {cls.name: cls for cls in exports if isinstance(cls, type) and issubclass(cls, Ruler)}
