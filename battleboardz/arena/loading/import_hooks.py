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

from battleboardz.arena.loading.import_scope import Home, Loader, is_installed
from battleboardz.core.faults import PACKAGE
from battleboardz.core.seat import TABLE, Table

FILE_EVENTS = ("open", "sqlite3.connect", "ctypes.dlopen", "subprocess.Popen")
EVENTS = frozenset([*FILE_EVENTS, "os.chdir"])


class Street:
    """An import finder, and a hook that hears what bots do to the process."""

    def __init__(self) -> None:
        self.game: Home | None = None
        """That of a game from a file."""
        self.on_thread: Callable[[], None] = lambda: None
        self._seated: Sequence[Home | None] = ()
        self._loading: Home | None = None
        self._inside: Home | None = None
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
    def loading(self, home: Home) -> Iterator[None]:
        outer, self._loading = self._loading, home
        self.enter(None)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        home.claim_names()
        if not self._listening:
            home.may_wander()
        self.enter(home)
        try:
            yield
        finally:
            self._loading = outer
            self.enter(self._current())

    def seat(self, homes: Sequence[Home | None], table: Table) -> None:
        """Say who sits where in the game that begins.

        Switching costs a little on every turn, so a bot gets it in its first game, and then only
        if that has shown a need.
        """
        self._seated = homes
        for home in homes:
            if home is not None and (home.is_furnished or home.is_new):
                table.on_switch, home.is_new = self.switch, False

    def rise(self) -> None:
        self.enter(None)
        self._seated = ()

    def switch(self, seat: int) -> None:
        self.enter(self._seated[seat])

    def enter(self, home: Home | None) -> None:
        """Put that home's modules, and no other's, in place."""
        if home is self._inside:
            return
        left, self._inside, self._moving = self._inside, home, True
        try:
            if left is not None:
                left.move_out()
            if home is not None:
                home.move_in()
        finally:
            self._moving = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        home, top = self._current(), name.partition(".")[0]
        if home is None or top in self._shared:
            return None
        private = top.startswith("_bot")
        if path is None:
            spec = self._find_beside(home, name)
        else:
            spec = _find_in(home, name, path) if private or top in home.names else None
        if spec is None:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = Loader(name, spec.loader.path, home)
        elif spec.origin is not None:
            home.note(spec.origin)
            if not private and not spec.origin.startswith(home.folders[0] + os.sep):
                # A library with C code may refuse to be loaded twice, so all bots get this copy.
                self._shared.add(top)
                home.names = {one for one in home.names if one.partition(".")[0] != top}
                return spec
        else:  # a folder with no __init__.py, whose path Python would work out again later
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        if not private:
            self._furnish(home)
            home.names.add(name)
        return spec

    def _find_beside(self, home: Home, name: str) -> ModuleSpec | None:
        """A module beside the bot comes before an installed one; others come after."""
        spec = PathFinder.find_spec(name, list(home.folders[:1]))
        if spec is not None and spec.origin is not None:
            return spec
        other = PathFinder.find_spec(name)
        if other is not None and is_installed(
            other.origin or next(iter(other.submodule_search_locations or ()), "")
        ):
            return None
        return _find_in(home, name, home.folders, sys.path)

    def _furnish(self, home: Home) -> None:
        """From now on, this bot's surroundings are changed at every change of seat."""
        self.enter(home)
        home.is_furnished = True
        table = TABLE.get()
        if table is not None and self._seated:
            table.on_switch = self.switch

    def _current(self) -> Home | None:
        if self._loading is not None:
            return self._loading
        table = TABLE.get()
        if table is None or table.active is None or not self._seated:
            return self._inside if self._seated else None  # a thread that a bot has started
        return self._seated[table.active.index]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        home = self._current()
        if event in FILE_EVENTS:
            home = self.game if self._rules_are_running() else home
            if home is not None:
                _note_files(home, event, arguments)
        elif home is not None and not self._moving:
            self._furnish(home)
            if event == "thread":
                self.on_thread()
            else:
                home.may_wander()

    def _rules_are_running(self) -> bool:
        frame: FrameType | None = sys._getframe()
        while self.game is not None and frame is not None:
            if frame.f_code.co_filename in self.game.code:
                return True
            frame = frame.f_back
        return False


def _find_in(
    home: Home, name: str, folders: Sequence[str], others: Sequence[str] = ()
) -> ModuleSpec | None:
    """A module that is missing is part of the fingerprint too: it may be written tomorrow."""
    spec = PathFinder.find_spec(name, [*folders, *others])
    for folder in folders if spec is None else ():
        home.note(os.path.join(folder, f"{name.rpartition('.')[2]}.py"))  # noqa: PTH118
    return spec


def _note_files(home: Home, event: str, arguments: tuple[Any, ...]) -> None:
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
            home.written.add(path)
        elif event != "open" or not arguments[2] & os.O_WRONLY:
            home.note(path)


STREET = Street()
