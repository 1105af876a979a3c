"""Adjusting a module once somebody imports it, without the cost of importing it ourselves."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


class AfterImport:
    """This import finder calls `then` with the named submodule, as soon as that has been run."""

    def __init__(self, name: str, then: Callable[[Any], None]) -> None:
        self._name = name
        self._then = then

    def apply(self) -> None:
        """Call `then` now if the module is there, and otherwise when it is imported."""
        if self._name in sys.modules:
            self._then(sys.modules[self._name])
        elif self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == self._name else None
        if spec is not None:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_adjust(module: ModuleType) -> None:
                run(module)
                self._then(module)

            loader.exec_module = run_and_adjust
        return spec
