"""Loading bots and games into this process."""

import contextlib
import copy
import inspect
import os
import pickle
import sys
import traceback
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.digests import digest
from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import ImportScope, is_installed, is_users_code
from battleboardz.arena.loading.observations import lacking_at_revision, outdated
from battleboardz.core.errors import InputError, escaped, shorten
from battleboardz.core.faults import PACKAGE, describe, trace_of
from battleboardz.core.game import Game
from battleboardz.core.ruler import Ruler
from battleboardz.games import builtin_game
from battleboardz.libraries import is_library_id, library_game
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.rulers.catalogue import builtin_rulers

NOT_USERS = {PACKAGE.name, *sys.stdlib_module_names}


class RulerInfo(Struct):
    """A ruler class, as a process that has not imported it needs to know it."""

    member: str
    """The class's name in its module."""
    name: str
    game: str | None
    about: str
    params: list[str] | None
    """The names of its parameters, or None if it takes any keyword."""
    required: list[str]
    defaults: dict[str, float]
    complete: bool
    """Whether it defines `decide`, as a base class does not."""
    searches: bool = False


class ImportResult(Struct, tag=True):
    """What importing a file gave."""

    rulers: list[RulerInfo] = []
    sources: dict[str, bytes] = {}
    files: dict[str, str] = {}
    error: str = ""
    trace: str = ""


class LoadedBot:
    """An entrant in this process. Its code is imported when it is first made."""

    def __init__(
        self,
        entrant: Entrant,
        game: Game,
        cls: type[Ruler] | None = None,
        scope: ImportScope | None = None,
    ) -> None:
        """Give `cls` if this process has the class already, and `scope` if it has one."""
        origin = entrant.origin
        self.entrant = entrant
        self.scope = ImportScope(origin) if origin.folders and cls is None else scope
        self._cls = builtin_rulers(type(game))[origin.member] if origin.is_builtin else cls
        self._params: dict[str, Any] | None = None
        if self.scope is not None:
            weakref.finalize(self, self.scope.close)

    def make(self) -> Ruler:
        """A new instance of the ruler, for one game."""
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
    if origin.sandbox is not None:  # inside its sandbox, the origin has no such mark
        raise RunError(f"{shown(origin.where)} is sandboxed, and may not run in this process.")
    with GLOBAL_RNG.borrowed(0), IMPORT_HOOKS.loading(scope):
        if origin.is_pickled:
            return {origin.member: pickle.loads(origin.payload)}
        module = scope.run(origin.where)
    rulers: dict[type[Ruler], str] = {}
    for member, value in vars(module).items():
        if isinstance(value, type) and issubclass(value, Ruler):
            rulers.setdefault(value, member)
    found = {member: cls for cls, member in rulers.items() if cls.__module__ == module.__name__}
    if found or not origin.is_entry:
        return found
    own = {scope.package, *scope.names}
    return {member: cls for cls, member in rulers.items() if cls.__module__.split(".")[0] in own}


def import_here(origin: Origin) -> ImportResult:
    """Import a file or a pickle, to learn what it defines and reads, and let go of it again."""
    with contextlib.closing(ImportScope(origin)) as scope:
        result, _ = _examine(origin, scope)
        result.files = scope.observer.new_answers()
    if result.error and (absent := lacking_at_revision(origin, result.files)):
        result.error += f" (git does not hold {', '.join(absent[:3])} at that revision)"
    return result


class LocalImporter:
    """An importer for one game in this process. The import that finds a bot also serves to play."""

    def __init__(self) -> None:
        self._unused: dict[str, tuple[ImportScope, dict[str, type[Ruler]]]] = {}

    def __call__(self, origin: Origin) -> ImportResult:
        scope = ImportScope(origin)
        result, classes = _examine(origin, scope)
        self._unused[origin.where] = scope, classes
        return result

    def load(self, entrant: Entrant, game: Game) -> LoadedBot:
        """The first seat of a file gets the module already imported, and any other its own."""
        if entrant.origin.file not in self._unused:
            return LoadedBot(entrant, game)
        scope, classes = self._unused.pop(entrant.origin.file)
        return LoadedBot(entrant, game, classes[entrant.origin.member], scope)

    def close(self) -> None:
        """Let go of the files in which no entrant was found."""
        while self._unused:
            self._unused.popitem()[1][0].close()


def _examine(origin: Origin, scope: ImportScope) -> tuple[ImportResult, dict[str, type[Ruler]]]:
    try:
        classes = _import(origin, scope)
        rulers = [ruler_info(member, cls) for member, cls in classes.items()]
    except BaseException as error:
        problem = f"{_place(error, origin.where)}: {describe(error)}"
        trace = trace_of(error).encode(errors="backslashreplace").decode()
        return ImportResult(sources=scope.sources, error=problem, trace=trace), {}
    return ImportResult(rulers=rulers, sources=scope.sources), classes


def ruler_info(member: str, cls: type[Ruler]) -> RulerInfo:
    """Describe the class as plain data, whatever its author has put in its attributes."""
    own_init = cls.__init__ is not object.__init__
    params = list(inspect.signature(cls.__init__).parameters.values())[1:] if own_init else []
    named = [one for one in params if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
    takes_any = any(one.kind is one.VAR_KEYWORD for one in params)
    return RulerInfo(
        member=member,
        name=_encodable(cls.name) if isinstance(cls.name, str) and cls.name.strip() else member,
        game=_game_named(cls),
        about=escaped(shorten(str(cls.__doc__ or "").strip().partition("\n")[0])),
        params=None if takes_any else [one.name for one in named],
        required=[one.name for one in named if one.default is one.empty],
        defaults={one.name: float(one.default) for one in named if _is_number(one.default)},
        complete=cls.decide is not Ruler.decide and not inspect.isabstract(cls),
        searches=cls._bbz_searches,
    )


def _game_named(cls: type[Ruler]) -> str | None:
    game = getattr(cls.game, "id", cls.game)
    if game is not None and not isinstance(game, str):
        raise TypeError(f"{cls.__name__}.game must be a game's id, its class or None, not {game!r}")
    return game and escaped(game)


def _encodable(name: str) -> str:
    """Join surrogates that make a pair, as an emoji copied from JSON has, and escape the rest."""
    joined = str(name).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return joined.encode(errors="backslashreplace").decode()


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
    return escaped(str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full))


def game_class(origin: Origin) -> tuple[type[Game], ImportScope]:
    """The game's class, and the scope that holds its sources and its observations."""
    if origin.kind == "module" or (origin.is_builtin and is_library_id(origin.member)):
        return _library_class(origin)
    if origin.is_builtin:
        return builtin_game(origin.member), ImportScope(origin)
    if origin.is_pickled:
        sys.path += [folder for folder in origin.folders if folder not in sys.path]
        scope = ImportScope(origin)
        with _loading_for_all(scope):
            cls = pickle.loads(origin.payload)
        classes = [*cls.__mro__, *cls.state_class.__mro__]
        own = [one for one in classes if one.__module__.partition(".")[0] not in NOT_USERS]
        scope.classes = tuple(f"{one.__qualname__}." for one in own)
        return cls, scope
    scope = ImportScope(origin)
    games = _games_in(origin.where, scope)
    if origin.member and origin.member not in games:
        raise InputError(f"{shown(origin.where)} defines no game {origin.member}.")
    if not origin.member and len(games) != 1:
        hint = " Name one, as file.py::Class." if games else ""
        raise InputError(
            f"{shown(origin.where)} must define one Game subclass with a state_class, but defines "
            f"{', '.join(games) or 'none'}.{hint}"
        )
    return games[origin.member or next(iter(games))], scope


def _library_class(origin: Origin) -> tuple[type[Game], ImportScope]:
    """Find a library's game, and refuse it if the origin asks for another version."""
    scope = ImportScope(origin)
    if origin.is_builtin:
        cls = library_game(origin.member, own_modules=False).cls
    else:
        sys.path += [folder for folder in origin.folders if folder not in sys.path]
        with _loading_for_all(scope):
            cls = library_game(origin.member).cls
    if origin.library not in ("", cls._version):
        raise InputError(f"The run uses {origin.library}, but this machine has {cls._version}.")
    return cls, scope


@contextlib.contextmanager
def _loading_for_all(scope: ImportScope) -> Iterator[None]:
    """Import a game, whose modules and folders then stay in place for the whole process."""
    with IMPORT_HOOKS.loading(scope):
        yield
    sys.modules.update(scope.modules)
    sys.path += [folder for folder in scope.path if folder not in sys.path]


def _games_in(path: str, scope: ImportScope) -> dict[str, type[Game]]:
    """The games that a file defines, by their names there.

    The module keeps its plain name, so that bots that import it get the referee's classes.
    """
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
            with _loading_for_all(scope):
                module = scope.run(path, "" if taken else name)
        except (Exception, SystemExit) as error:
            raise InputError(f"{_place(error, path)}: {describe(error)}") from None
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
    digests = {name: digest(source) for name, source in sources.items()}
    return bool(digests and outdated(digests, module.__bbz_folder__))
