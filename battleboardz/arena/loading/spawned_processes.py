"""Letting a bot's `multiprocessing` children import the bot, though they are not forks of it.

A bot's file is imported inside a private package that exists only in memory. With `spawn` and
`forkserver`, a child would not find the functions that it is sent.
"""

import sys
from types import ModuleType
from typing import Any

from battleboardz.arena.loading.after_import import AfterImport


class PrivatePackages:
    """Unpickling this object makes the pickling process's private packages importable."""

    def __reduce__(self) -> tuple[object, ...]:
        folders = {
            name: list(vars(module)["__path__"])
            for name, module in sys.modules.copy().items()
            if type(module) is ModuleType and module.__spec__ is None and "__path__" in vars(module)
        }
        return _add_packages, (folders,)


def _add_packages(folders: dict[str, list[str]]) -> None:
    for name, path in folders.items():
        if path and name not in sys.modules:
            sys.modules[name] = ModuleType(name)
            sys.modules[name].__path__ = path
    share_private_packages()  # for its own children


def _extend(spawn: Any) -> None:
    prepare = spawn.get_preparation_data
    spawn.get_preparation_data = lambda name: prepare(name) | {"packages": PrivatePackages()}


def share_private_packages() -> None:
    """Send the private packages along with the first data that every such child reads."""
    AfterImport("multiprocessing.spawn", _extend).apply()
