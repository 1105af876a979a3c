"""Each bot's own modules, and the files that it reads.

Bots share a process, and two of them may each have a `helpers.py`. So a bot's modules, its
`sys.path` and its working directory are in place only while it runs. Its modules are always
compiled from source, since a cached `.pyc` can hide an edit made within the same second.
"""

import contextlib
import itertools
import os
import site
import stat
import sys
import sysconfig
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from battleboardz.arena.loading.digests import UNSTEADY, digest, file_digest
from battleboardz.core.faults import PACKAGE
from battleboardz.model.entrants import Origin, relative

MOST_FILES = 10_000
SYSTEM = ("/proc", "/sys", "/etc", "/usr/lib", "/usr/share")
_numbers = itertools.count()


def _installed_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [one for one in site.getsitepackages() if one != sys.prefix]  # as on Windows
    folders += [entry for entry in sys.path if _holds_packages(Path(entry))]
    folders += [site.getusersitepackages(), str(PACKAGE), *SYSTEM]
    return tuple(os.path.join(folder, "") for folder in folders)  # noqa: PTH118


def _holds_packages(folder: Path) -> bool:
    """As one does that a `.pth` file or PYTHONPATH has added."""
    if not folder.is_absolute() or Path.cwd().is_relative_to(folder):
        return False
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))


# Not on first use: sysconfig imports and opens files, which the hooks that ask here would hear.
INSTALLED = _installed_folders()


def is_installed(path: str) -> bool:
    """Whether it belongs to Python, a package or the system, and not to the user's project."""
    return (path + os.sep).startswith(INSTALLED)


def is_users_code(filename: str) -> bool:
    """Of a frame. Compiled, frozen and generated code have names that are not whole paths."""
    return Path(filename).is_absolute() and not is_installed(filename)


class ImportScope:
    """One bot's modules and files."""

    def __init__(self, origin: Origin) -> None:
        self.folders = origin.folders
        self.sources = dict(origin.sources)
        self.modules: dict[str, ModuleType] = {}
        self.names: set[str] = set()
        self.code: set[str] = set()
        """The paths of its modules."""
        self.written: set[str] = set()
        """Files that it made itself, which say nothing about it."""
        self.is_new = True
        self.has_own_state = False
        """Whether it has modules, a path, a working directory or threads of its own."""
        # Its folder is on the path for the sake of the processes that it starts.
        self.path = [*sys.path, *self.folders[:1]]
        self._first_path = self.path.copy()
        self._cwd = self._outer_cwd = ""
        self._outside: tuple[list[str], dict[str, ModuleType]] = [], {}
        self._opened: dict[str, tuple[int, int] | None] = {}
        self._unreported: list[str] = []

    def claim_names(self) -> None:
        """A module beside the bot is its own, even if the game or a script has one of that name."""
        with contextlib.suppress(OSError):
            for name in {
                path.stem for path in Path(self.folders[0]).iterdir()
            } & sys.modules.keys():
                theirs = getattr(sys.modules[name], "__file__", None)
                ours = PathFinder.find_spec(name, [self.folders[0]])
                is_game = hasattr(sys.modules[name], "__bbz_sources__")
                if not theirs or not ours or is_game or name == "__main__" or is_installed(theirs):
                    continue
                if ours.origin and Path(ours.origin).read_bytes() != Path(theirs).read_bytes():
                    self.names |= {one for one in sys.modules if one.partition(".")[0] == name}
                    self.has_own_state = True

    def activate(self) -> None:
        self._outside = sys.path, self._take_modules() if self.names else {}
        sys.modules.update(self.modules)
        sys.path = self.path
        if self._cwd:
            with contextlib.suppress(OSError):
                os.chdir(self._cwd)

    def deactivate(self) -> None:
        if self.names:
            self.modules = self._take_modules()
        self.path, (sys.path, modules) = sys.path, self._outside
        sys.modules.update(modules)
        if self._outer_cwd:
            with contextlib.suppress(OSError):
                self._cwd = os.getcwd()  # noqa: PTH109 (on every turn)
            if self._cwd == self._outer_cwd:
                self._cwd = ""
            else:
                os.chdir(self._outer_cwd)
        self.has_own_state = self.has_own_state or self.path != self._first_path

    def before_chdir(self) -> None:
        """Before it changes the working directory. Asking for that costs too much otherwise."""
        self._outer_cwd = self._outer_cwd or str(Path.cwd())
        self.has_own_state = True

    def _take_modules(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in self.names if name in sys.modules}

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
        self.code.add(path)
        self.note(path)
        return self.sources[name]

    def note(self, path: str) -> None:
        known = path in self._opened or path in self.written
        if not known and len(self._opened) < MOST_FILES:
            self._opened[path] = _stamp(path)
            self._unreported.append(path)

    def has_new_files(self) -> bool:
        """Whether `new_files` has anything to give. Asking is quick."""
        return bool(self._unreported)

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
    return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, scope: ImportScope) -> None:
        super().__init__(name, path)
        self.scope = scope

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.scope.source(self.path), self.path, "exec", dont_inherit=True)
