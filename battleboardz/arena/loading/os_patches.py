"""Objects that take the place of the standard library's, and behave as the originals do."""

import functools
import os
import stat
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, Self

from battleboardz.arena.loading.observations import STAT_FIELDS

PATH_KEYWORDS = ("path", "file", "filename", "s", "pathname", "database")
# The import system calls these modules directly, and has an observation of its own.
LEFT_ALONE = ("posix", "nt")
FIELDS_BY_INDEX = {stat.ST_SIZE: "st_size", stat.ST_MTIME: "st_mtime", stat.ST_CTIME: "st_ctime"}


class StandIn:
    """A function that passes its calls to `handler`, with the real function and the path first.

    Like a built-in function, it does not become a method when a class holds it.
    """

    def __init__(self, real: Callable[..., Any], handler: Callable[..., Any]) -> None:
        functools.update_wrapper(self, real)
        self.real = real
        self._handler = handler

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if not arguments:
            arguments = tuple(options.pop(word) for word in PATH_KEYWORDS if word in options)
        return self._handler(self.real, *arguments, **options)

    def __reduce__(self) -> str:
        return self.real.__name__


def put_in_place(stand_ins: Iterable[StandIn]) -> None:
    """Replace the real functions in every module that has been imported."""
    by_id = {id(stand_in.real): stand_in for stand_in in stand_ins}
    for name, module in list(sys.modules.items()):
        if type(module) is ModuleType and name not in LEFT_ALONE:
            for key in [key for key, value in vars(module).items() if id(value) in by_id]:
                vars(module)[key] = stand_in = by_id[id(vars(module)[key])]
                if stand_in.__module__ in LEFT_ALONE and key == stand_in.real.__name__:
                    stand_in.__module__ = name  # where pickle can find it
    # From Python 3.13 on, the classes behind `Path.glob` keep functions of their own.
    for cls in [value for value in vars(sys.modules["glob"]).values() if isinstance(value, type)]:
        for key, value in list(vars(cls).items()):
            if isinstance(value, staticmethod) and id(value.__func__) in by_id:
                setattr(cls, key, staticmethod(by_id[id(value.__func__)]))
    for supported in [value for key, value in vars(os).items() if key.startswith("supports_")]:
        if isinstance(supported, set):
            supported.update([by_id[id(real)] for real in supported if id(real) in by_id])


class Proxy:
    """An object that passes for another, even with `isinstance`."""

    _real: Any

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._real)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def __repr__(self) -> str:
        return repr(self._real)


class WatchedStat(Proxy):
    """A result of `stat` that tells which fields are read.

    So a bot that only asks whether a file exists does not come to depend on the file's times.
    """

    def __init__(self, real: os.stat_result, note: Callable[[str], None]) -> None:
        self._real = real
        self._note = note

    def __getattr__(self, name: str) -> Any:
        field = name.removesuffix("_ns").replace("stx_", "st_")
        if field in STAT_FIELDS:
            self._note(field)
        return getattr(self._real, name)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self._real))[index]
        for place, field in FIELDS_BY_INDEX.items():
            if place in (chosen if isinstance(chosen, range) else [chosen]):
                self._note(field)
        return self._real[index]

    def __len__(self) -> int:
        return len(self._real)

    def __eq__(self, other: object) -> bool:
        return bool(other == self[:])

    def __hash__(self) -> int:
        return hash(self[:])

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._real.__reduce__()


class WatchedEntry(Proxy):
    """An entry from `os.scandir` whose `stat` goes through the stand-in."""

    def __init__(self, real: "os.DirEntry[Any]", folder: Any) -> None:
        self._real = real
        self.name = real.name
        self.path = os.path.join(folder, real.name)  # noqa: PTH118

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)  # noqa: PTH116

    def __fspath__(self) -> Any:
        return self.path


class WatchedListing(Proxy):
    """The iterator that `os.scandir` gives, with watched entries."""

    def __init__(self, real: Any, folder: Any) -> None:
        self._real = real
        self._folder = folder

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> WatchedEntry:
        return WatchedEntry(next(self._real), self._folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._real.close()
