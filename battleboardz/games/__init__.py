"""The built-in games. Each is a package here, named by its id, that exports its `Game`."""

import functools
import importlib
import pkgutil

from battleboardz.core.errors import unknown
from battleboardz.core.game import Game

__all__: list[str] = []

DEFAULT = "boardz"


@functools.cache
def game_ids() -> tuple[str, ...]:
    found = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return tuple(sorted(found, key=lambda id: (id != DEFAULT, id)))


def builtin_game(name: str) -> type[Game]:
    """Return the class of the built-in game with that id or title, in any letter case."""
    ids, wanted = game_ids(), _squeezed(name)
    if wanted in ids:
        return _exported(wanted)
    for game in map(_exported, ids):
        if _squeezed(game.title) == wanted:
            return game
    raise unknown("game", name, ids)


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _exported(id: str) -> type[Game]:
    exports = vars(importlib.import_module(f"{__name__}.{id}")).values()
    return next(value for value in exports if isinstance(value, type) and issubclass(value, Game))
