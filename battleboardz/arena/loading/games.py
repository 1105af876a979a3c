"""From the name of a game, or the game itself, to one that workers can load too."""

import contextlib
import re
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from msgspec import structs

from battleboardz.arena.loading.import_scope import ImportScope, is_installed
from battleboardz.arena.loading.importer import game_class
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.games import builtin_game, game_ids
from battleboardz.libraries import is_library_id, library_game
from battleboardz.libraries.base import Found, LibraryGame
from battleboardz.model.entrants import Origin


def find_game(given: Any, options: dict[str, Any]) -> Game:
    """Make the game from an id, a title, a file, a class, or a game with other options."""
    if isinstance(given, Game):
        cls, options = type(given), given.options | options
    elif isinstance(given, type) and issubclass(given, Game):
        cls = given
    elif isinstance(given, str) and is_library_id(given) and not is_file(given):
        cls, in_name = _in_library(given)
        options = in_name | options
    elif isinstance(given, str | Path):
        cls = _named(str(given))
    else:
        raise InputError(f"A game is an id, a file or a Game, not {given!r}.")
    try:
        if issubclass(cls, LibraryGame) and options != getattr(given, "options", None):
            cls._try_elsewhere(options)
        return cls(**options)
    except ValueError as error:
        raise InputError(str(error)) from None


def is_file(text: str) -> bool:
    """Whether the text names a game by its Python file, and not by its id."""
    return text.partition("::")[0].lower().endswith(".py")


def _named(text: str) -> type[Game]:
    if not is_file(text):
        if text not in game_ids() and Path(f"{text}.py").is_file():
            raise InputError(f"A game of your own is named by its file: use {text}.py.")
        return builtin_game(text)
    file, _, member = text.partition("::")
    if not Path(file).is_file():
        advice = " A library's id names a module, without .py." if is_library_id(file) else ""
        raise InputError(f"There is no game file {file}.{advice}")
    return game_class(_file_origin(Path(file).resolve(), member))[0]


def _in_library(id: str) -> Found:
    with contextlib.suppress(InputError):
        return library_game(id, own_modules=False)
    game_class(_module_origin(id))  # which imports it as a game of the user's own
    return library_game(id)


def _module_origin(id: str) -> Origin:
    """The origin of a library's game whose id names a module, which may be one of the project's."""
    package = re.split("[.:]", id.partition(":")[2])[0]
    folders = (str(Path.cwd()), *project_folders())
    folder = next((one for one in folders if PathFinder.find_spec(package, [one])), folders[0])
    origin = Origin("module", member=id, folders=(folder,))
    scope = ImportScope(origin)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None) if name.partition(".")[0] == package else None
        if file and file.endswith(".py") and not is_installed(file) and Path(file).is_file():
            scope.source(file)
    return structs.replace(origin, sources=scope.sources)


def _file_origin(path: Path, member: str) -> Origin:
    return Origin("file", str(path), member, (str(path.parent),))


def origin_of(game: Game) -> Origin:
    """Say how another process can load the game's class."""
    cls = type(game)
    if issubclass(cls, LibraryGame):
        origin = _module_origin(cls.id) if cls._has_own_module else Origin("builtin", member=cls.id)
        return structs.replace(origin, library=cls._version)
    if cls.id in game_ids() and builtin_game(cls.id) is cls:
        return Origin("builtin", member=cls.id)
    module = sys.modules.get(cls.__module__)
    if getattr(module, cls.__qualname__, None) is cls and _has_own_file(module):
        origin = _file_origin(Path(getattr(module, "__file__", "")), cls.__qualname__)
        return structs.replace(origin, sources=game_class(origin)[1].sources)
    from battleboardz.arena.loading.pickling import dumps

    payload = dumps(cls, f"The game {cls.__name__}", [cls, cls.state_class])
    return Origin("pickle", member=cls.__qualname__, folders=project_folders(), payload=payload)


def _has_own_file(module: Any) -> bool:
    """Whether the module is a plain file that any process could import, and not a script."""
    if hasattr(module, "__bbz_sources__"):
        return "." not in module.__name__
    spec = None if "." in module.__name__ else PathFinder.find_spec(module.__name__)
    found = spec and spec.origin
    return module.__name__ != "__main__" and bool(found) and found == module.__file__


def project_folders() -> tuple[str, ...]:
    """Where this process finds the user's own modules."""
    folders = [str(Path(entry).resolve()) for entry in sys.path if Path(entry).is_dir()]
    return tuple(
        dict.fromkeys([*(one for one in folders if not is_installed(one)), str(Path.cwd())])
    )
