"""Seeding the global generators, so that bots that use them are repeatable too."""

import contextlib
import random
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

NUMPY = "numpy.random"


class GlobalRngSeeder:
    """Also an import finder, to seed NumPy when a bot first imports it in the middle of a game."""

    def __init__(self) -> None:
        self._seed: int | None = None

    def seed(self, seed: int) -> None:
        self._seed = seed
        random.seed(seed)
        self._seed_numpy()

    @contextlib.contextmanager
    def borrowed(self, seed: int) -> Iterator[None]:
        """Seed both generators for a while, and leave them as they were."""
        before, python = self._seed, random.getstate()
        numpy = sys.modules[NUMPY].get_state() if NUMPY in sys.modules else None
        self.seed(seed)
        try:
            yield
        finally:
            self._seed = before
            random.setstate(python)
            if numpy is not None:
                sys.modules[NUMPY].set_state(numpy)
            elif NUMPY in sys.modules:
                self._seed_numpy()

    def _seed_numpy(self) -> None:
        if NUMPY in sys.modules:
            sys.modules[NUMPY].seed(None if self._seed is None else self._seed % 2**32)
        elif self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == NUMPY else None
        if spec is not None:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                run(module)
                self._seed_numpy()

            loader.exec_module = run_and_seed
        return spec


GLOBAL_RNG = GlobalRngSeeder()
