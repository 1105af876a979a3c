"""Loading bots and games into this process."""

import copy
import inspect
import os
import pickle
import sys
import traceback
from pathlib import Path
from typing import Any

from msgspec import Struct

from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import ImportScope, is_installed, is_users_code
from battleboardz.core.errors import InputError, shorten
from battleboardz.core.faults import describe, trace_of
from battleboardz.core.game import Game
from battleboardz.core.ruler import Ruler
from battleboardz.games import builtin_game
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.rulers.catalogue import builtin_rulers


class RulerInfo(Struct):
    """A ruler class, as a process that has not imported it needs to know it."""

    member: str
    name: str
    game: str | None
    about: str
    params: list[str] | None
    """None if it takes any keyword."""
    required: list[str]
    defaults: dict[str, float]
    complete: bool
    """False for a base class, which does not define `decide`."""


class ImportResult(Struct, tag=True):
    """What importing a file gave."""

    rulers: list[RulerInfo] = []
    sources: dict[str, bytes] = {}
    files: dict[str, str] = {}
    error: str = ""
    trace: str = ""


class LoadedBot:
    """An entrant in this process. Its code is imported when it is first made."""

    def __init__(self, entrant: Entrant, game: Game, cls: type[Ruler] | None = None) -> None:
        self.entrant = entrant
        self.scope = ImportScope(entrant.origin) if entrant.origin.folders and cls is None else None
        self._cls = (
            builtin_rulers(type(game))[entrant.origin.member] if entrant.origin.is_builtin else cls
        )
        self._params: dict[str, Any] | None = None

    def make(self) -> Ruler:
        if self._cls is None:
            assert self.scope is not None
            self._cls = _import(self.entrant.origin, self.scope)[self.entrant.origin.member]
        if self._params is None:
            pickled = self.entrant.pickled_params
            self._params = pickle.loads(pickled) if pickled else self.entrant.params
        if self.entrant.pickled_params or not self._params:
            return self._cls(**self._params)
        return self._cls(**copy.deepcopy(self._params))  # a list that one game edits stays there


def _import(origin: Origin, scope: ImportScope) -> dict[str, type[Ruler]]:
    """The ruler classes that the origin defines, by their names there."""
    with IMPORT_HOOKS.loading(scope), GLOBAL_RNG.borrowed(0):
        if origin.is_pickled:
            return {origin.member: pickle.loads(origin.payload)}
        module = scope.run(origin.where)
    found: dict[str, type[Ruler]] = {}
    for member, value in vars(module).items():
        is_ruler = isinstance(value, type) and issubclass(value, Ruler)
        if is_ruler and value.__module__ == module.__name__ and value not in found.values():
            found[member] = value
    return found


def import_here(origin: Origin) -> ImportResult:
    scope = ImportScope(origin)
    try:
        rulers = [ruler_info(member, cls) for member, cls in _import(origin, scope).items()]
    except BaseException as error:
        problem = f"{_place(error, origin.where)}: {describe(error)}"
        return ImportResult([], scope.sources, {}, problem, trace_of(error))
    return ImportResult(rulers, scope.sources, scope.new_files())


def ruler_info(member: str, cls: type[Ruler]) -> RulerInfo:
    own_init = cls.__init__ is not object.__init__
    params = list(inspect.signature(cls.__init__).parameters.values())[1:] if own_init else []
    named = [one for one in params if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
    takes_any = any(one.kind is one.VAR_KEYWORD for one in params)
    return RulerInfo(
        member,
        cls.name if isinstance(cls.name, str) and cls.name.strip() else member,
        getattr(cls.game, "id", cls.game and str(cls.game)),
        shorten((cls.__doc__ or "").strip().partition("\n")[0]),
        None if takes_any else [one.name for one in named],
        [one.name for one in named if one.default is one.empty],
        {one.name: float(one.default) for one in named if _is_number(one.default)},
        cls.decide is not Ruler.decide and not inspect.isabstract(cls),
    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e15


def _place(error: BaseException, fallback: str) -> str:
    """The user's file and line at which an import failed."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{shown(error.filename)}, line {error.lineno}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if is_users_code(frame.filename):
            return f"{shown(frame.filename)}, line {frame.lineno}"
    return shown(fallback)


def shown(path: str | Path) -> str:
    """The path as the user would type it."""
    full = Path(os.path.abspath(path))  # noqa: PTH100
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


def game_class(origin: Origin) -> tuple[type[Game], ImportScope]:
    """The class, and the home that holds the sources of a game from a file."""
    if origin.is_builtin:
        return builtin_game(origin.member), ImportScope(origin)
    if origin.is_pickled:
        sys.path += [folder for folder in origin.folders if folder not in sys.path]
        return pickle.loads(origin.payload), ImportScope(origin)
    scope = ImportScope(origin)
    games = _games_in(origin.where, scope)
    if origin.member and origin.member not in games:
        raise InputError(f"{shown(origin.where)} defines no game {origin.member}.")
    if not origin.member and len(games) != 1:
        raise InputError(
            f"{shown(origin.where)} must define one Game subclass with a state_class, but defines "
            f"{', '.join(games) or 'none'}." + " Name one, as file.py::Class." * bool(games)
        )
    return games[origin.member or next(iter(games))], scope


def _games_in(path: str, scope: ImportScope) -> dict[str, type[Game]]:
    """The module keeps its plain name, so that bots that import it get the referee's classes."""
    name = Path(path).stem
    module: Any = sys.modules.get(name)
    if getattr(module, "__file__", None) == path and not _is_outdated(module):
        scope.sources |= getattr(module, "__bbz_sources__", {})
        scope.source(path)
    else:
        taken = name in sys.stdlib_module_names or is_installed(
            getattr(module, "__file__", None) or ""
        )
        try:
            with IMPORT_HOOKS.loading(scope):
                module = scope.run(path, "" if taken else name)
        except (Exception, SystemExit) as error:
            raise InputError(f"{_place(error, path)}: {describe(error)}") from None
        sys.modules.update(scope.modules)
        sys.path += [folder for folder in scope.path if folder not in sys.path]  # for later imports
        module.__bbz_sources__ = scope.sources
        module.__bbz_folder__ = scope.folders[0]
    return {
        member: value
        for member, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Game)
        if value.__module__ == module.__name__ and hasattr(value, "state_class")
    }


def _is_outdated(module: Any) -> bool:
    """Whether a game that this process loaded from a file has been edited since."""
    sources: dict[str, bytes] = getattr(module, "__bbz_sources__", {})
    paths = {name: Path(module.__bbz_folder__, name) for name in sources}
    return any(
        not path.is_file() or path.read_bytes() != sources[name] for name, path in paths.items()
    )
