"""Taking an output folder for one run, without touching anyone else's files."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from battleboardz.arena.loading.observations import LOCK
from battleboardz.arena.storage.store import reading
from battleboardz.core.errors import InputError
from battleboardz.model.manifest import STORE

EMPTY_STORE = 4096  # bytes


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold the folder for one run. The system frees the lock when this process ends."""
    try:
        if folder.exists() and not any((folder / name).exists() for name in (STORE, LOCK)):
            _refuse_unless_empty(folder)
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder / LOCK, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the output folder: {error.strerror}.") from None
    try:
        _lock(descriptor, folder)
        yield
    finally:
        os.close(descriptor)


def was_sandboxed(folder: Path) -> bool:
    """Whether the folder's latest run was sandboxed. It is asked before any bot is imported."""
    path = folder / STORE
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    try:
        with reading(path) as store:
            return any(store.manifest(run).sandbox for run in store.runs()[:1])
    except InputError:
        if path.stat().st_size > EMPTY_STORE:
            raise
        return False  # a run was killed as it made the store


def _refuse_unless_empty(folder: Path) -> None:
    names = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    if names:
        raise InputError(
            f"{folder} holds files that no run of ours wrote, such as {names[0]}. "
            "Give --out a new or empty folder."
        )


def _lock(descriptor: int, folder: Path) -> None:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(
            f"Another run is using {folder}. Wait for it to end, or give --out another folder."
        ) from None
    except OSError:
        pass  # some network drives have no locks
