"""One bot's own modules, search path and working directory.

Bots share a process, and two of them may each have a `helpers.py`. So a bot's modules, its
`sys.path` and its working directory are in place only while it runs. Its modules are always
compiled from source, since a cached `.pyc` can hide an edit made within the same second.
"""

import contextlib
import functools
import itertools
import os
import site
import sys
import sysconfig
import time
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from battleboardz.arena.loading.bot_files import as_python, is_notebook, read_source
from battleboardz.arena.loading.observation_recorder import Observer, unheard
from battleboardz.arena.loading.observations import CONTENTS, answer, name_of
from battleboardz.core.faults import PACKAGE
from battleboardz.model.entrants import Origin

SYSTEM = ("/proc", "/sys", "/dev/fd", "/etc", "/usr/lib", "/usr/share", "/System")
SETTLED_SECONDS = 3  # some file systems keep times to no better than two seconds
_numbers = itertools.count()


def _installed_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [one for one in site.getsitepackages() if one != sys.prefix]  # as on Windows
    folders += [one for one in sys.path if one not in folders and _holds_packages(Path(one))]
    folders += [site.getusersitepackages(), str(PACKAGE), *SYSTEM]
    folders += [entry for entry in sys.path if Path(entry).match("python3*.zip")]
    folders += filter(None, [sys.pycache_prefix, os.environ.get("SYSTEMROOT")])
    return tuple(os.path.join(folder, "") for folder in folders)  # noqa: PTH118


def _holds_packages(folder: Path) -> bool:
    """Whether a folder that a `.pth` file or PYTHONPATH has added holds installed packages."""
    if not folder.is_absolute() or Path.cwd().is_relative_to(folder):
        return False
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))


# Not on first use: sysconfig imports and opens files, which the hooks that ask here would hear.
INSTALLED = _installed_folders()


def is_installed(path: str) -> bool:
    """Whether the path belongs to Python, a package or the system, and not to the user."""
    return (path + os.sep).startswith(INSTALLED)


def is_users_code(filename: str) -> bool:
    """Whether a frame's file belongs to the user's project.

    Compiled, frozen and generated code have names that are not whole paths.
    """
    return Path(filename).is_absolute() and not is_installed(filename)


class ImportScope:
    """The modules, search path and working directory of one bot or game, and what it observes."""

    def __init__(self, origin: Origin) -> None:
        self.folders = origin.folders
        self.revision = origin.revision
        self.sources = dict(origin.sources)
        self.payload = origin.payload
        self.observer = Observer(origin.folders[0] if origin.folders else "", self.sources)
        self.package = f"_bbz_bot{next(_numbers)}"
        """The name of the private package that holds its file."""
        self.modules: dict[str, ModuleType] = {}
        """Its own modules, while they are out of `sys.modules`."""
        self.names: set[str] = set()
        """The names of its own modules."""
        self.code_files: set[str] = set()
        """The paths of its modules."""
        self.classes: tuple[str, ...] = ()
        """The qualified names of its classes, each with a dot, if it came as a pickle."""
        self.is_new = True
        self.has_own_state = False
        """Whether it has modules, a path, a working directory or threads of its own."""
        # Its folder is on the path for the sake of the processes that it starts.
        self.path = [*map(self.as_it_was, sys.path), *self.folders[:1]]
        self._outer_directory = ""
        self._first_path = self.path.copy()
        self._directory = ""
        self._outside: tuple[list[str], dict[str, ModuleType]] = [], {}
        if directory := origin.directory or (self.revision and self.revision.directory):
            self._directory = directory
            self.before_chdir()

    def as_it_was(self, path: str) -> str:
        """The path in the copy of the bot's revision, if it is one of today's repository."""
        if self.revision is None or not os.path.isabs(path) or is_installed(path):  # noqa: PTH117
            return path
        repository = self.revision.repository
        with unheard():
            for whole in (Path(path), Path(os.path.realpath(path))):
                if whole.is_relative_to(self.revision.copy) or _is_in_environment(whole):
                    break
                if whole.is_relative_to(repository):
                    return str(self.revision.copy / whole.relative_to(repository))
        return path

    def as_it_is(self, path: str) -> str:
        """The path in today's repository, if it is one in the copy of the bot's revision."""
        if self.revision is None or not Path(path).is_relative_to(self.revision.copy):
            return path
        return str(self.revision.repository / Path(path).relative_to(self.revision.copy))

    def claim_names(self) -> None:
        """Give the bot its own copy of a module where the game or a script has another version."""
        with contextlib.suppress(OSError), unheard():
            beside = _stems_in(self.folders[0])
            for name in list(sys.modules) if self.revision else beside.intersection(sys.modules):
                theirs = getattr(sys.modules[name], "__file__", None)
                if not isinstance(theirs, str) or name == "__main__" or is_installed(theirs):
                    continue
                top = name.partition(".")[0]
                if hasattr(sys.modules.get(top), "__bbz_sources__"):  # the game is the referee's
                    continue
                spec = PathFinder.find_spec(name, [self.folders[0]]) if name in beside else None
                ours = (spec and spec.origin) or self.as_it_was(theirs)
                if ours != theirs and (
                    self.revision or answer(CONTENTS, ours) != answer(CONTENTS, theirs)
                ):
                    self.names |= {one for one in sys.modules if one.partition(".")[0] == top}
                    self.has_own_state = True

    def activate(self) -> None:
        """Put its modules, its path and its working directory in place."""
        self._outside = sys.path, self._take_modules() if self.names else {}
        sys.modules.update(self.modules)
        sys.path = self.path
        if self._directory:
            with contextlib.suppress(OSError), unheard():
                os.chdir(self._directory)

    def deactivate(self) -> None:
        """Put back what `activate` replaced."""
        if self.names:
            self.modules = self._take_modules()
        self.path, (sys.path, modules) = sys.path, self._outside
        sys.modules.update(modules)
        if self._outer_directory:
            with contextlib.suppress(OSError):
                self._directory = os.getcwd()  # noqa: PTH109 (on every turn)
            if self._directory == self._outer_directory:
                self._directory = ""
            else:
                with unheard():
                    os.chdir(self._outer_directory)
        self.has_own_state = self.has_own_state or self.path != self._first_path

    def before_chdir(self) -> None:
        """Remember the working directory, which costs too much to ask for on every turn."""
        self._outer_directory = self._outer_directory or str(Path.cwd())
        self.has_own_state = True

    def close(self) -> None:
        """Let go of its private package, so that its modules can be freed."""
        for name in [name for name in list(sys.modules) if name.partition(".")[0] == self.package]:
            sys.modules.pop(name, None)

    def _take_modules(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in self.names if name in sys.modules}

    def run(self, path: str, name: str = "") -> ModuleType:
        """Import a file. With no `name` it goes in a private package, so `random.py` will do."""
        if not name:
            sys.modules[self.package] = package = ModuleType(self.package)
            package.__path__ = [str(Path(path).parent)]
            name = f"{self.package}.{Path(path).stem.replace('.', '_')}"
        loader = ScopeLoader(name, path, self)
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
        """The source of one of its modules, as it was when the run first read it."""
        name = name_of(path, self.folders[0])
        self.note(CONTENTS, path)
        if name not in self.sources:
            with unheard():
                self.sources[name] = read_source(path)
        self.code_files.add(path)
        return self.sources[name]

    def mentions(self, word: str) -> bool:
        """Whether its code holds that word."""
        return any(word.encode() in code for code in [self.payload, *self.sources.values()])

    def note(self, question: str, path: str) -> None:
        with unheard():
            self.observer.note(question, path)


def _stems_in(folder: str) -> frozenset[str]:
    """The names in a folder, less their suffixes. One listing serves all the bots that share it."""
    changed = Path(folder).stat().st_mtime
    is_settled = time.time() - changed > SETTLED_SECONDS
    return (_listed_stems if is_settled else _listed_stems.__wrapped__)(folder, changed)


@functools.lru_cache(maxsize=8)
def _listed_stems(folder: str, changed: float) -> frozenset[str]:
    return frozenset(name.rpartition(".")[0] or name for name in os.listdir(folder))  # noqa: PTH208


def _is_in_environment(path: Path) -> bool:
    """Whether the path is in this virtual environment, which may lie inside a repository."""
    is_apart = sys.prefix != sys.base_prefix and not Path(sys.prefix, ".git").exists()
    return is_apart and path.is_relative_to(sys.prefix)


class ScopeLoader(SourceFileLoader):
    """A loader that compiles the source that a scope holds, and never uses a `.pyc`."""

    def __init__(self, name: str, path: str, scope: ImportScope) -> None:
        super().__init__(name, path)
        self.scope = scope

    def get_code(self, fullname: str | None) -> CodeType:
        source = as_python(self.scope.source(self.path))
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        if not is_notebook(self.path):
            return super().exec_module(module)
        from battleboardz.arena.loading.notebooks import compiled_cells

        for code in compiled_cells(self.scope.source(self.path), self.path):
            self.scope.code_files.add(code.co_filename)
            exec(code, vars(module))
        return None
