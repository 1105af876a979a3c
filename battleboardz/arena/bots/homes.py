"""Each bot's own modules, and the files that it reads.

Bots share a process, and two of them may each have a `helpers.py`. So a bot's modules are in
`sys.modules` only while it runs. They are always compiled from source, since a cached `.pyc` can
hide an edit made within the same second.
"""

import contextlib
import functools
import itertools
import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from battleboardz.arena.bots.entrants import UNSTEADY, Origin, digest, file_digest, relative
from battleboardz.core.faults import PACKAGE
from battleboardz.core.seat import TABLE

MOST_FILES = 10_000
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share")
_numbers = itertools.count()


@functools.cache
def _installed_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages(), str(PACKAGE), *SYSTEM]
    return tuple(os.path.join(folder, "") for folder in folders)  # noqa: PTH118


def is_installed(path: str) -> bool:
    """Whether it belongs to Python, a package or the system, and not to the user's project."""
    return (path + os.sep).startswith(_installed_folders())


class Home:
    """One bot's modules and files."""

    def __init__(self, origin: Origin) -> None:
        self.folders = origin.folders
        self.sources = dict(origin.sources)
        self.modules: dict[str, ModuleType] = {}
        self.names: set[str] = set()
        self._opened: dict[str, tuple[int, int] | None] = {}
        self._unreported: list[str] = []

    def run(self, path: str, name: str = "") -> ModuleType:
        """Import a file. With no `name` it goes in a private package, so `random.py` will do."""
        if not name:
            package = ModuleType(f"_bot{next(_numbers)}")
            package.__path__ = [str(Path(path).parent)]
            sys.modules[package.__name__] = package
            name = f"{package.__name__}.{Path(path).stem.replace('.', '_')}"
        loader = Loader(name, path, self)
        spec = spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        sys.modules[name] = module = module_from_spec(spec)
        try:
            loader.exec_module(module)
        except BaseException:
            sys.modules.pop(name, None)
            raise
        return module

    def source(self, path: str) -> bytes:
        name = relative(path, self.folders[0])
        if name not in self.sources:
            self.sources[name] = Path(path).read_bytes()
        self.note(path)
        return self.sources[name]

    def note(self, path: str) -> None:
        if path not in self._opened and len(self._opened) < MOST_FILES:
            self._opened[path] = _stamp(path)
            self._unreported.append(path)

    def new_files(self) -> dict[str, str]:
        """The digests of the files read since the last call. Hashing is on no bot's clock."""
        found = {}
        while self._unreported:
            path = self._unreported.pop()
            name = relative(path, self.folders[0])
            if name in self.sources:
                found[name] = digest(self.sources[name])
            else:
                found[name] = file_digest(path) if _stamp(path) == self._opened[path] else UNSTEADY
        return found


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, home: Home) -> None:
        super().__init__(name, path)
        self.home = home

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.home.source(self.path), self.path, "exec", dont_inherit=True)


class Street:
    """All the homes in this process: an import finder, and a hook that hears files being opened."""

    def __init__(self) -> None:
        self.seated: Sequence[Home | None] = ()
        self._loading: Home | None = None
        self._inside: Home | None = None

    def listen(self) -> None:
        """Start noting the files that bots open. It cannot be undone, so only workers do it."""
        sys.addaudithook(self._audit)

    @contextlib.contextmanager
    def loading(self, home: Home) -> Iterator[None]:
        outer, self._loading = self._loading, home
        self.enter(home)
        try:
            yield
        finally:
            self._loading = outer
            self.enter(self._current())
            if home.names:
                self._follow_seats()

    def switch(self, seat: int) -> None:
        self.enter(self.seated[seat])

    def enter(self, home: Home | None) -> None:
        """Put that home's modules, and no other's, in `sys.modules`."""
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        left = self._inside
        if home is left:
            return
        if left is not None:
            left.modules = {
                name: sys.modules.pop(name) for name in left.names if name in sys.modules
            }
        if home is not None:
            sys.modules.update(home.modules)
        self._inside = home

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        home, top = self._current(), name.partition(".")[0]
        if home is None or top in sys.stdlib_module_names or top == PACKAGE.name:
            return None
        private = top.startswith("_bot")
        if path is None:
            spec = self._find_beside(home, name)
        else:
            spec = PathFinder.find_spec(name, path) if private or top in home.names else None
        if spec is None:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = Loader(name, spec.loader.path, home)
        elif spec.origin is not None:
            home.note(spec.origin)
        else:  # a folder with no __init__.py, whose path Python would work out again later
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        if not private:
            self.enter(home)
            home.names.add(name)
            self._follow_seats()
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
        return PathFinder.find_spec(name, [*home.folders, *sys.path])

    def _follow_seats(self) -> None:
        """Switching costs a little on every turn, so it starts only once a bot has a module."""
        table = TABLE.get()
        if table is not None and self.seated:
            table.on_switch = self.switch

    def _current(self) -> Home | None:
        if self._loading is not None:
            return self._loading
        table = TABLE.get()
        if table is None or table.active is None or not self.seated:
            return self._inside if self.seated else None  # a thread that a bot has started
        return self.seated[table.active.index]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        home = self._current()
        if home is not None and not arguments[2] & (os.O_WRONLY | os.O_CREAT):
            path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
            if not is_installed(path) and not path.endswith(".pyc"):
                home.note(path)


STREET = Street()
