"""All the homes in one process: whose modules are in place, and who has opened which file."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import source_from_cache
from types import FrameType
from typing import Any

from battleboardz.arena.loading.import_scope import ImportScope, Loader, is_installed
from battleboardz.core.faults import PACKAGE
from battleboardz.core.seat import CURRENT_GAME, GameContext

FILE_EVENTS = ("open", "sqlite3.connect", "ctypes.dlopen", "subprocess.Popen")
EVENTS = frozenset([*FILE_EVENTS, "os.chdir"])


class ImportHooks:
    """An import finder, and a hook that hears what bots do to the process."""

    def __init__(self) -> None:
        self.game: ImportScope | None = None
        """That of a game from a file."""
        self.on_thread: Callable[[], None] = lambda: None
        self._seated: Sequence[ImportScope | None] = ()
        self._loading: ImportScope | None = None
        self._inside: ImportScope | None = None
        self._moving = self._listening = False
        self._shared = {PACKAGE.name, *sys.stdlib_module_names}

    def listen(self) -> None:
        """Start noting the files that bots open. It cannot be undone, so only workers do it."""

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in EVENTS:  # even id() is an event, so this must be quick
                self._audit(event, arguments)

        def start(thread: threading.Thread, plain: Any = threading.Thread.start) -> None:
            self._audit("thread", ())  # Python 3.11 has no event for it
            plain(thread)

        self._listening = True
        sys.addaudithook(hook)
        threading.Thread.start = start  # type: ignore[method-assign,assignment]

    @contextlib.contextmanager
    def loading(self, scope: ImportScope) -> Iterator[None]:
        outer, self._loading = self._loading, scope
        self.enter(None)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        scope.claim_names()
        if not self._listening:
            scope.before_chdir()
        self.enter(scope)
        try:
            yield
        finally:
            self._loading = outer
            self.enter(self._current())

    def seat(self, scopes: Sequence[ImportScope | None], context: GameContext) -> None:
        """Say who sits where in the game that begins.

        Switching costs a little on every turn, so a bot gets it in its first game, and then only
        if that has shown a need.
        """
        self._seated = scopes
        for scope in scopes:
            if scope is not None and (scope.has_own_state or scope.is_new):
                context.on_switch, scope.is_new = self.switch, False

    def end_game(self) -> None:
        self.enter(None)
        self._seated = ()

    def switch(self, seat: int) -> None:
        self.enter(self._seated[seat])

    def enter(self, scope: ImportScope | None) -> None:
        """Put that home's modules, and no other's, in place."""
        if scope is self._inside:
            return
        left, self._inside, self._moving = self._inside, scope, True
        try:
            if left is not None:
                left.deactivate()
            if scope is not None:
                scope.activate()
        finally:
            self._moving = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        scope, top = self._current(), name.partition(".")[0]
        if scope is None or top in self._shared:
            return None
        private = top.startswith("_bot")
        if path is None:
            spec = self._find_beside(scope, name)
        else:
            spec = _find_in(scope, name, path) if private or top in scope.names else None
        if spec is None:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = Loader(name, spec.loader.path, scope)
        elif spec.origin is not None:
            scope.note(spec.origin)
            if not private and not spec.origin.startswith(scope.folders[0] + os.sep):
                # A library with C code may refuse to be loaded twice, so all bots get this copy.
                self._shared.add(top)
                scope.names = {one for one in scope.names if one.partition(".")[0] != top}
                return spec
        else:  # a folder with no __init__.py, whose path Python would work out again later
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        if not private:
            self._keep_apart(scope)
            scope.names.add(name)
        return spec

    def _find_beside(self, scope: ImportScope, name: str) -> ModuleSpec | None:
        """A module beside the bot comes before an installed one; others come after."""
        spec = PathFinder.find_spec(name, list(scope.folders[:1]))
        if spec is not None and spec.origin is not None:
            return spec
        other = PathFinder.find_spec(name)
        if other is not None and is_installed(
            other.origin or next(iter(other.submodule_search_locations or ()), "")
        ):
            return None
        return _find_in(scope, name, scope.folders, sys.path)

    def _keep_apart(self, scope: ImportScope) -> None:
        """From now on, this bot's surroundings are changed at every change of seat."""
        self.enter(scope)
        scope.has_own_state = True
        context = CURRENT_GAME.get()
        if context is not None and self._seated:
            context.on_switch = self.switch

    def _current(self) -> ImportScope | None:
        if self._loading is not None:
            return self._loading
        context = CURRENT_GAME.get()
        if context is None or context.active is None or not self._seated:
            return self._inside if self._seated else None  # a thread that a bot has started
        return self._seated[context.active.index]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        scope = self._current()
        if event in FILE_EVENTS:
            scope = self.game if self._rules_are_running() else scope
            if scope is not None:
                _note_files(scope, event, arguments)
        elif scope is not None and not self._moving:
            self._keep_apart(scope)
            if event == "thread":
                self.on_thread()
            else:
                scope.before_chdir()

    def _rules_are_running(self) -> bool:
        frame: FrameType | None = sys._getframe()
        while self.game is not None and frame is not None:
            if frame.f_code.co_filename in self.game.code:
                return True
            frame = frame.f_back
        return False


def _find_in(
    scope: ImportScope, name: str, folders: Sequence[str], others: Sequence[str] = ()
) -> ModuleSpec | None:
    """A module that is missing is part of the fingerprint too: it may be written tomorrow."""
    spec = PathFinder.find_spec(name, [*folders, *others])
    for folder in folders if spec is None else ():
        scope.note(os.path.join(folder, f"{name.rpartition('.')[2]}.py"))  # noqa: PTH118
    return spec


def _note_files(scope: ImportScope, event: str, arguments: tuple[Any, ...]) -> None:
    names = arguments[1] if event == "subprocess.Popen" else arguments[:1]
    for name in names if isinstance(names, list | tuple) else ():
        if not isinstance(name, str | bytes | os.PathLike):
            continue
        path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
        with contextlib.suppress(ValueError):
            path = source_from_cache(path) if path.endswith(".pyc") else path
        if is_installed(path) or (event != "open" and not os.path.isfile(path)):  # noqa: PTH113
            continue
        if event == "open" and arguments[2] & (os.O_TRUNC | os.O_EXCL):
            scope.written.add(path)
        elif event != "open" or not arguments[2] & os.O_WRONLY:
            scope.note(path)


IMPORT_HOOKS = ImportHooks()
