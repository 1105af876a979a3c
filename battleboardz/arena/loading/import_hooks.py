"""All the import scopes of one process: whose modules are in place, and who is running."""

import contextlib
import os
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from types import FrameType
from typing import Any, NamedTuple

from battleboardz.arena.loading.disk_hooks import DISK_EVENTS, DiskHooks
from battleboardz.arena.loading.import_scope import ImportScope, ScopeLoader
from battleboardz.arena.loading.module_search import files_of_package, find_in, find_top_level
from battleboardz.arena.loading.observation_recorder import unheard
from battleboardz.arena.loading.observations import CONTENTS
from battleboardz.core.faults import PACKAGE
from battleboardz.core.seat import CURRENT_GAME, GameContext

EVENTS = DISK_EVENTS | {"os.chdir"}
Seated = Sequence[ImportScope | None]


class OuterGame(NamedTuple):
    """What was in place when a bot began a game of its own, as with `bbz.play`."""

    seated: Seated
    loading: ImportScope | None
    host: ImportScope | None
    """The bot that began it."""


NONE = OuterGame((), None, None)


class NamespacePath(list[str]):
    """The folders of a package with no `__init__.py`, which do not follow `sys.path`."""

    def __repr__(self) -> str:
        return f"NamespacePath({super().__repr__()})"  # `importlib.resources` looks for this name


class ImportHooks:
    """An import finder that gives each bot its own modules, and hooks that hear what bots do."""

    def __init__(self) -> None:
        self.game: ImportScope | None = None
        """The scope of the game, if the game is the user's."""
        self._seated: Seated = ()
        self._loading: ImportScope | None = None
        self._inside: ImportScope | None = None
        self._outer_games: list[OuterGame] = []
        self._is_switching = self._is_listening = False
        self._shared = {PACKAGE.name, *sys.stdlib_module_names}
        self._shared_files: dict[str, list[str]] = {}
        self._starters = weakref.WeakKeyDictionary[threading.Thread, ImportScope]()
        self._disk = DiskHooks(self._asker)

    def listen(self) -> None:
        """Start noting what bots learn from the disk. It cannot be undone."""
        if self._is_listening:
            return

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in EVENTS:  # even id() is an event, so this must be quick
                if event == "os.chdir":
                    self._before_chdir()
                else:
                    self._disk.hear(event, arguments)

        def start(thread: threading.Thread, plain: Any = threading.Thread.start) -> None:
            if (scope := self._current()) is not None:  # Python 3.11 has no event for this
                self._starters[thread] = scope
                self._keep_apart(scope)
            plain(thread)

        self._is_listening = True
        self._disk.install()
        sys.addaudithook(hook)
        threading.Thread.start = start  # type: ignore[method-assign,assignment]

    @contextlib.contextmanager
    def loading(self, scope: ImportScope) -> Iterator[None]:
        """Put the scope in place while its code is imported."""
        if host := self._host() or self._current():
            scope.observer = host.observer  # a bot depends on the bots that it loads itself
        outer, self._loading = self._loading, scope
        self.enter(None)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        if scope.revision:
            self.listen()
            self._disk.redirect_whole_paths()
        scope.claim_names()
        if not self._is_listening:
            scope.before_chdir()
        self.enter(scope)
        try:
            yield
        finally:
            self._note_shared_packages(scope)
            self._loading = outer
            self.enter(self._current())

    def seat(self, scopes: Seated, context: GameContext) -> None:
        """Say who sits where in the game that begins. A bot may begin one inside another.

        Switching costs a little on every turn, so a bot gets it in its first game, and then only
        if that has shown a need.
        """
        outer = CURRENT_GAME.get()
        if self._loading or (outer is not None and outer is not context and outer.active):
            self._outer_games.append(OuterGame(self._seated, self._loading, self._current()))
        self._seated, self._loading = scopes, None
        for scope in scopes:
            if scope is not None and (scope.has_own_state or scope.is_new):
                context.on_switch, scope.is_new = self.switch, False
                if self._shared_files:
                    self._note_shared_packages(scope)

    def end_game(self) -> None:
        """Go back to what was in place before `seat`."""
        self._seated, self._loading, host = self._outer_games.pop() if self._outer_games else NONE
        self.enter(host)

    def switch(self, seat: int) -> None:
        self.enter(self._seated[seat])

    def enter(self, scope: ImportScope | None) -> None:
        """Put that scope's modules, and no other's, in place."""
        if scope is self._inside:
            return
        left, self._inside, self._is_switching = self._inside, scope, True
        try:
            if left is not None:
                left.deactivate()
            if scope is not None:
                scope.activate()
        finally:
            self._is_switching = False
        self._disk.in_place = scope

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Find a module of the user's for the bot that is running. Python finds all others."""
        scope, top = self._current(), name.partition(".")[0]
        if scope is None or top in self._shared:
            return None
        is_private = top == scope.package
        if path is not None and not is_private and top not in scope.names:
            return None
        if scope.revision and not self._loading and self._asker() is self.game:
            return None  # the rules are today's, in whoever's turn they import something
        with unheard():
            if path is None:
                spec = find_top_level(scope, name, [f for f in sys.meta_path if f is not self])
            else:
                spec = find_in(scope, name, path)
        if spec is None:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = ScopeLoader(name, spec.loader.path, scope)
        elif spec.origin is None:  # a folder with no __init__.py, whose path must stay as found
            spec.submodule_search_locations = NamespacePath(spec.submodule_search_locations or ())
        else:
            scope.note(CONTENTS, getattr(spec.loader, "archive", spec.origin))
            is_beside = is_private or spec.origin.startswith(scope.folders[0] + os.sep)
            if isinstance(spec.loader, ExtensionFileLoader) and not (is_beside or scope.revision):
                self._share(scope, top, spec.origin)
                return spec
        if not is_private:
            self._keep_apart(scope)
            scope.names.add(name)
        return spec

    def _share(self, scope: ImportScope, top: str, extension: str) -> None:
        """Give all bots this copy of a package, since its C code may refuse to be loaded twice."""
        self._shared.add(top)
        with unheard():
            self._shared_files[top] = [extension, *files_of_package(top)]
        scope.names = {one for one in scope.names if one.partition(".")[0] != top}
        for path in self._shared_files[top]:
            scope.note(CONTENTS, path)

    def _note_shared_packages(self, scope: ImportScope) -> None:
        """Note the packages that the bot names: no finder hears an import of one that is loaded."""
        for top, paths in self._shared_files.items():
            for path in paths if scope.mentions(top) else ():
                scope.note(CONTENTS, path)

    def _before_chdir(self) -> None:
        scope = self._current()
        if scope is not None and not self._is_switching:
            self._keep_apart(scope)
            scope.before_chdir()

    def _keep_apart(self, scope: ImportScope) -> None:
        """Have this bot's surroundings changed at every change of seat from now on."""
        self.enter(scope)
        scope.has_own_state = True
        context = CURRENT_GAME.get()
        if context is not None and self._seated:
            context.on_switch = self.switch

    def _current(self) -> ImportScope | None:
        """The scope of the bot that is being imported, or whose turn it is."""
        if self._loading is not None:
            return self._loading
        context = CURRENT_GAME.get()
        if context is None or context.active is None or not self._seated:
            return self._inside if self._seated else None  # a thread that a bot has started
        return self._seated[context.active.index]

    def _asker(self) -> ImportScope | None:
        """The scope whose fingerprint gets what this thread is now learning from the disk."""
        starter = self._starters.get(threading.current_thread()) if self._starters else None
        for scope in (self.game, starter):
            if scope is not None and _is_on_stack(scope):
                return scope
        return self._current() or self._host() or starter

    def _host(self) -> ImportScope | None:
        return self._outer_games[0].host if self._outer_games else None


def _is_on_stack(scope: ImportScope) -> bool:
    """Whether that scope's code is running in this thread."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        code = frame.f_code
        if code.co_filename in scope.code_files or code.co_qualname.startswith(scope.classes):
            return True
        frame = frame.f_back
    return False


IMPORT_HOOKS = ImportHooks()
