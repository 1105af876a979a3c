"""Seeding the global generators, so that bots that use them are repeatable too."""

import contextlib
import random
import sys
import threading
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from battleboardz.arena.loading.after_import import AfterImport

NUMPY = "numpy.random"

NumpyState = tuple[bytes, int, int, float]


class GlobalRngState(NamedTuple):
    """This is where the global generators stand, as data that another process can take up."""

    seed: int | None
    python: tuple[int, tuple[int, ...], float | None]
    numpy: NumpyState | None
    """None if NumPy has not been imported, and so stands at the seed."""


class GlobalRng:
    """This seeds `random` and `numpy.random`, even if a bot imports NumPy in mid-game."""

    def __init__(self) -> None:
        self._seed: int | None = None
        self._numpy_state: NumpyState | None = None
        self._numpy = AfterImport(NUMPY, self._set_numpy)
        self._lock = threading.RLock()
        self._borrower: int | None = None

    def seed(self, seed: int) -> None:
        self._seed, self._numpy_state = seed, None
        random.seed(seed)
        self._numpy.apply()

    def state(self) -> GlobalRngState:
        numpy = self._numpy_state
        if NUMPY in sys.modules:
            found = sys.modules[NUMPY].get_state(legacy=False)
            if found["bit_generator"] == "MT19937":
                key, position = found["state"]["key"].tobytes(), found["state"]["pos"]
                numpy = key, position, found["has_gauss"], found["gauss"]
        return GlobalRngState(self._seed, random.getstate(), numpy)

    def restore(self, state: GlobalRngState) -> None:
        self._seed, self._numpy_state = state.seed, state.numpy
        random.setstate(state.python)
        self._numpy.apply()

    @contextlib.contextmanager
    def borrowed(self, seed: int) -> Iterator[None]:
        """Seed both generators for a while, and leave them as they were. Threads take turns."""
        with self._turn():
            before = self.state()
            self.seed(seed)
            try:
                yield
            finally:
                self.restore(before)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """Wait for the thread that has borrowed the generators, unless it may wait for this one."""
        while not self._lock.acquire(timeout=0.05):
            frame = sys._current_frames().get(self._borrower or 0)
            # A bot has threads of its own play games, or this process is a fork without it.
            if self._borrower and (frame is None or _waits_for_threads(frame.f_code)):
                yield
                return
        outer, self._borrower = self._borrower, threading.get_ident()
        try:
            yield
        finally:
            self._borrower = outer
            self._lock.release()

    def _set_numpy(self, generator: Any) -> None:
        if self._numpy_state is None:
            generator.seed(None if self._seed is None else self._seed % 2**32)
        else:
            key, *rest = self._numpy_state
            generator.set_state(("MT19937", memoryview(key).cast("I").tolist(), *rest))


def _waits_for_threads(code: CodeType) -> bool:
    is_waiting = code.co_name in ("wait", "join", "_wait_for_tstate_lock")
    return is_waiting and code.co_filename == threading.__file__


GLOBAL_RNG = GlobalRng()
