"""The registry of other libraries' games, whose ids are `LIBRARY:NAME`.

Each library has an adapter here, which is imported, with the library, only when it is used. An
adapter is a module with `names()`, and `find(name, own_modules)`, which returns a `Found`.
"""

import importlib
import re
from importlib.util import find_spec
from typing import Any, NamedTuple

from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game
from battleboardz.games import builtin_game
from battleboardz.libraries.base import Found, LibraryGame


class Library(NamedTuple):
    """A library of games. Its key in `LIBRARIES` names its adapter and its extra too."""

    title: str
    module: str
    example: str


LIBRARIES = {
    "openspiel": Library("OpenSpiel", "pyspiel", "kuhn_poker"),
    "pettingzoo": Library("PettingZoo", "pettingzoo", "classic/connect_four-v3"),
}


def is_library_id(text: str) -> bool:
    """Whether the text has the form of a library's id, even if the library's name is wrong."""
    return text.lower() in LIBRARIES or bool(re.match(r"[A-Za-z_]{2,}:(?![:/\\])", text))


def library_game(text: str, own_modules: bool = True) -> Found:
    """Find a library's game. Without `own_modules`, no code is imported but the library's."""
    prefix, _, name = text.partition(":")
    adapter = _adapter(prefix := prefix.lower())
    if not name.strip():
        raise InputError(
            f"Name one of {LIBRARIES[prefix].title}'s games, as {prefix}:"
            f"{LIBRARIES[prefix].example}. `bbz list --game {prefix}` shows them."
        )
    found: Found = adapter.find(name.strip(), own_modules)
    return found


def game_by_id(text: str) -> Game:
    """Return the built-in game or the library's game that has that id."""
    if not is_library_id(text):
        return builtin_game(text)()
    cls, options = library_game(text)
    return cls(**options)


def library_ids(prefix: str) -> list[str]:
    """Return the ids of all the games that the library lists."""
    return [f"{prefix}:{name}" for name in _adapter(prefix).names()]


def names_game(text: str, game: Game) -> bool:
    """Whether the text is one of the ways to write that game's id, if it is a library's."""
    prefix = game.id.partition(":")[0]
    if not isinstance(game, LibraryGame) or not text.lower().startswith(f"{prefix}:"):
        return False
    try:
        return library_game(text, own_modules=False).cls is type(game)
    except InputError:
        return False


def folder_name(game: Game) -> str:
    """Return the game's id as the name of a folder, which on Windows cannot hold a colon."""
    return re.sub(r"[^\w.-]", "-", game.id) if isinstance(game, LibraryGame) else game.id


def _adapter(prefix: str) -> Any:
    if prefix not in LIBRARIES:
        raise unknown("library of games", prefix, LIBRARIES)
    library = LIBRARIES[prefix]
    if find_spec(library.module) is None:
        raise InputError(
            f'{library.title} is not installed. Add it with: pip install "battleboardz[{prefix}]"'
        )
    return importlib.import_module(f"{__name__}.{prefix}")
