"""The one way in which a process is started.

This module imports little, so that a command can start a worker before it does its own imports.
"""

import atexit
import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

WORKER = "arena.workers.worker"
# With these, sets of strings keep their order, and NumPy has one thread.
STEADY_VARIABLES = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
OWN_GROUP: dict[str, Any] = (
    {"creationflags": 0x200} if os.name == "nt" else {"start_new_session": True}
)  # a group of its own, which Ctrl-C in the terminal does not reach


def python_command(module: str, *arguments: str) -> list[str]:
    """Make the command that runs a module's `main` from this install, and no user's folder."""
    start = (
        "import gc, sys; gc.disable(); "  # imports make many objects, and next to no garbage
        "sys.path.insert(0, sys.argv.pop(1)); import battleboardz; del sys.path[0]; "
        f"from battleboardz.{module} import main; gc.freeze(); gc.enable(); main()"
    )
    return [sys.executable, "-P", "-c", start, str(Path(__file__).parents[3]), *arguments]


def steady_environment() -> dict[str, str]:
    """Make the environment of a child that is not sandboxed."""
    return {**os.environ, **STEADY_VARIABLES}


def launch(
    command: list[str],
    *,
    folder: str | None = None,
    output: int = subprocess.PIPE,
    environment: dict[str, str] | None = None,
    descriptors: Sequence[int] = (),
) -> "subprocess.Popen[bytes]":
    """Start a process. Workers, isolated bots, programs, sandboxes and the reaper start here."""
    environment = steady_environment() if environment is None else environment
    if sys.platform == "win32" and command[0] == sys.executable:
        # A virtual environment's python.exe only starts the real one, which is to be watched.
        environment["__PYVENV_LAUNCHER__"] = sys.executable
        command = [getattr(sys, "_base_executable", sys.executable), *command[1:]]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        cwd=folder,
        env=environment,
        pass_fds=descriptors,
        **OWN_GROUP,
    )


class Spare:
    """A process that is started before it is needed, so that it has done its imports by then.

    It must do nothing until it is sent something, and end when its input closes.
    """

    def __init__(self) -> None:
        self._command: list[str] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._started_with: object = None
        self._lock = threading.Lock()

    def keep(self, command: list[str]) -> None:
        """Start one now. The last is ended when this process exits."""
        self._command = command
        atexit.register(self.end)
        self.renew()

    def renew(self) -> None:
        """Start another, if one was kept and has been taken."""
        # Whoever needs the process will meet the same error, and report it.
        with self._lock, contextlib.suppress(OSError):
            if self._command and self._process is None:
                self._started_with = self._command, Path.cwd(), steady_environment()
                self._process = launch(self._command)

    def take(self, command: list[str], folder: str | None) -> "subprocess.Popen[bytes] | None":
        """Take the process, if it is just what `launch` would give now."""
        with self._lock, contextlib.suppress(OSError):
            process, place = self._process, Path(folder or Path.cwd())
            if process and self._started_with == (command, place, steady_environment()):
                self._process = None
                return process
        return None

    def end(self) -> None:
        with self._lock:
            if process := self._process:
                with process:
                    process.kill()
            self._command, self._process = [], None


SPARE = Spare()
