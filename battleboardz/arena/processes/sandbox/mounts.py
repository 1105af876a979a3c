"""The files and the environment of a sandbox, as bubblewrap's arguments.

A sandbox starts empty, and each thing that it is shown keeps its path. So nothing is there unless
it is listed here or in the bot's `Confinement`.
"""

import functools
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from battleboardz.arena.loading.import_scope import is_installed
from battleboardz.arena.processes.spawning import STEADY_VARIABLES
from battleboardz.core.faults import PACKAGE
from battleboardz.core.files import MEGABYTE
from battleboardz.model.entrants import Confinement

SCRATCH = Path("/tmp")
# A prefix may be a home or a project, and /usr/src often holds one, so only these parts are shown.
PARTS_OF_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg")
SYSTEM = ("/usr/share", "/usr/local/share", "/usr/local/go", "/nix/store")
SYSTEM_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "crypto-policies", "mono", "R")
DEVICES = ("null", "zero", "full", "random", "urandom")
PYTHON = Path(os.path.normpath(sys.executable))  # a `..` would lead through a folder not shown
SEARCH_PATH = os.pathsep.join(
    [str(PYTHON.parent), "/usr/local/bin", "/usr/local/go/bin", "/usr/bin", "/bin"]
)


def environment() -> dict[str, str]:
    """Make a sandbox's whole environment."""
    scratch = str(SCRATCH)
    variables = {"PATH": SEARCH_PATH, "HOME": scratch, "TMPDIR": scratch, "USER": "bot"}
    if site.ENABLE_USER_SITE:
        variables["PYTHONUSERBASE"] = site.getuserbase()
    on_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if packages := [folder for folder in on_path if folder in _package_folders()]:
        variables["PYTHONPATH"] = os.pathsep.join(packages)
    return {**variables, "LANG": "C.UTF-8", **STEADY_VARIABLES}


def mounts(
    confinement: Confinement, directory: str, scratch_megabytes: int, more: Sequence[str] = ()
) -> list[str]:
    """List the arguments that lay out a sandbox's files, with `directory` as the working one."""
    words = ["--proc", "/proc", "--size", str(scratch_megabytes * MEGABYTE), "--tmpfs", "/tmp"]
    for device in DEVICES:
        # /dev/full reads as zeros too, but cannot be mapped to get memory that no one counts.
        words += ["--dev-bind", f"/dev/{'full' if device == 'zero' else device}", f"/dev/{device}"]
    links = {"shm": "/tmp", "fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1"}
    for name, target in (links | {"stderr": "fd/2"}).items():
        words += ["--symlink", target, f"/dev/{name}"]
    shown = {*installation(), *filter(Path.exists, map(Path, confinement.shown))}
    hidden = set(filter(Path.exists, map(Path, confinement.hidden)))
    # The folders that lead to a path under /tmp must not pass for the bot's to write in.
    under_scratch = [one for one in (*shown, Path(directory)) if SCRATCH in one.parents]
    hidden |= {Path(*one.parts[:3]) for one in under_scratch if one.parent != SCRATCH}
    read_only = ["/proc", "/"]
    for path, is_shown in layers(shown, hidden):
        name = str(path)
        if is_shown and path.is_symlink():
            words += ["--symlink", str(path.resolve()), name]
        elif is_shown or not path.is_dir():
            words += ["--ro-bind", name if is_shown else os.devnull, name]
        else:
            words += ["--tmpfs", name]
            read_only.append(name)
    words += [*more, "--dir", directory, "--chdir", directory]
    return words + [word for name in read_only for word in ("--remount-ro", name)]


def layers(shown: set[Path], hidden: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Yield, outermost first, each path that differs from what is around it, and if it is shown."""
    laid: dict[Path, bool] = {}
    for path in sorted((shown | hidden) - {SCRATCH}):
        around = next((one for one in path.parents if one in laid), None)
        is_in_sight = around is not None and laid[around]
        if (path in shown) != is_in_sight or path.parent == SCRATCH:
            laid[path] = path in shown
            yield path, path in shown


@functools.cache
def installation() -> frozenset[Path]:
    """Find the system's libraries and compilers, Python, its packages, and this package alone."""
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, sys.base_exec_prefix}
    paths = [Path(prefix, part) for prefix in prefixes for part in PARTS_OF_A_PREFIX]
    paths += [found for pattern in SYSTEM_SETTINGS for found in Path("/etc").glob(pattern)]
    paths += [PACKAGE, *map(Path, [*SYSTEM, *_package_folders(), sysconfig.get_path("stdlib")])]
    paths += _hops(PYTHON)
    return frozenset(one for path in paths if path.exists() for one in (path, path.resolve()))


@functools.cache
def _package_folders() -> list[str]:
    """An editable install puts a project's folder on the path too, which is not among these."""
    return [entry for entry in sys.path if entry and is_installed(entry) and not _is_own(entry)]


def _is_own(folder: str) -> bool:
    """Whether a folder is a project that holds packages, as `pip install --target .` makes one."""
    return Path.cwd().is_relative_to(folder) and not folder.endswith("-packages")


def _hops(path: Path) -> Iterable[Path]:
    """Yield a path, and each link on the way from it to the real file."""
    yield path
    while path.is_symlink():
        yield (path := Path(os.path.normpath(path.parent / path.readlink())))
