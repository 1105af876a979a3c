"""A child process that can never block its parent, and never outlives it."""

import atexit
import contextlib
import functools
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, Any

from battleboardz.arena.processes.reaper import end_family
from battleboardz.arena.processes.watchdog import POLL, Watchdog
from battleboardz.core.faults import PACKAGE

THREAD_COUNTS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
APART: dict[str, Any] = (
    {"creationflags": 0x200} if os.name == "nt" else {"start_new_session": True}
)  # a group of its own, which Ctrl-C in the terminal does not reach
PIECE = 4096
_reaper_lock = threading.Lock()


class ChildExited(Exception):
    """The child has ended, or has stopped making sense."""


def python_command(module: str, *arguments: str) -> list[str]:
    """Run one of our modules' `main` from this very install, with no user's folder on the path."""
    start = (
        "import sys; sys.path.insert(0, sys.argv.pop(1)); import battleboardz; del sys.path[0]; "
        f"from battleboardz.{module} import main; main()"
    )
    return [sys.executable, "-P", "-c", start, str(PACKAGE.parent), *arguments]


def steady_environment() -> dict[str, str]:
    """Hashing is fixed, so that sets of strings keep their order; NumPy gets one thread."""
    threads = {f"{library}_NUM_THREADS": "1" for library in THREAD_COUNTS}
    return {**os.environ, **threads, "VECLIB_MAXIMUM_THREADS": "1", "PYTHONHASHSEED": "0"}


@functools.cache
def _reaper(owner: int) -> "subprocess.Popen[bytes]":
    reaper = subprocess.Popen(
        python_command("arena.processes.reaper"),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        **APART,
    )
    atexit.register(reaper.communicate)
    return reaper


def _tell_reaper(line: str) -> None:
    with _reaper_lock, contextlib.suppress(OSError, ValueError):
        pipe = _reaper(os.getpid()).stdin
        assert pipe is not None
        pipe.write(f"{line}\n".encode())


class Child:
    """Threads do all its input and output. `read` takes one message from a stream, or None."""

    def __init__(
        self,
        command: list[str],
        read: Callable[[IO[bytes]], bytes | None],
        on_output: Callable[[str], None],
        folder: str | None = None,
    ) -> None:
        pipe, environment = subprocess.PIPE, steady_environment()
        if sys.platform == "win32" and command[0] == sys.executable:
            # A virtual environment's python.exe only starts the real one, which is to be watched.
            environment["__PYVENV_LAUNCHER__"] = sys.executable
            command = [getattr(sys, "_base_executable", sys.executable), *command[1:]]
        self._process = process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=folder,
            env=environment,
            **APART,
        )
        _tell_reaper(f"+{process.pid}")
        self.watchdog = Watchdog(process.pid)
        self._inbox: queue.Queue[bytes | Exception] = queue.Queue(maxsize=256)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._ending = threading.Lock()
        self._ended = False
        self._spoke = threading.Event()
        self._talker = _thread(self._drain, process.stderr, on_output)
        self._reader = _thread(self._read, process.stdout, read)
        _thread(self._write, process.stdin)

    def send(self, data: bytes) -> None:
        self._outbox.put(data)

    def receive(self) -> bytes | None:
        """The next message; None after `POLL` seconds. Raises `ChildExited`, `OverflowError`."""
        try:
            message = self._inbox.get(timeout=POLL)
        except queue.Empty:
            if self._process.poll() is None:
                return None
            self._reader.join(0.2)  # a process that it started may hold the pipe open
            message = ChildExited() if self._inbox.empty() else self._inbox.get()
        if isinstance(message, Exception):
            raise message
        return message

    def show_stack(self) -> None:
        """Have a Python child write to its standard error where it is stuck."""
        if sys.platform != "win32":
            self._spoke.clear()
            self._process.send_signal(signal.SIGUSR1)
            if self._spoke.wait(0.5):
                time.sleep(0.05)  # for the rest of it

    def exit_status(self) -> int | None:
        """After `ChildExited`: negative for a signal, and None if it has only closed its output."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        return self._process.returncode

    def end(self) -> None:
        with self._ending:
            if not self._ended:
                self._ended = True
                end_family(self._process.pid, self.watchdog.family)
                self._process.wait()
                _tell_reaper(f"-{self._process.pid}")
                self._outbox.put(None)
                self._talker.join(0.2)

    def _read(self, stream: IO[bytes], read: Callable[[IO[bytes]], bytes | None]) -> None:
        with stream:
            try:
                while (message := read(stream)) is not None and not self._ended:
                    self._deliver(message)
                self._deliver(ChildExited())
            except OverflowError as error:
                self._deliver(error)

    def _deliver(self, message: bytes | Exception) -> None:
        while not self._ended:
            with contextlib.suppress(queue.Full):
                return self._inbox.put(message, timeout=0.1)
        return None

    def _write(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while (data := self._outbox.get()) is not None:
                stream.write(data)
                stream.flush()

    def _drain(self, stream: IO[bytes], on_output: Callable[[str], None]) -> None:
        """In whole lines, and slowly enough that a flood takes little of this process's time."""
        begun = b""
        with stream:
            while data := os.read(stream.fileno(), PIECE):
                whole, _, begun = (begun + data).rpartition(b"\n")
                if len(begun) > PIECE:
                    whole, begun = whole + begun, b""
                if whole:
                    on_output(whole.decode(errors="replace"))
                    self._spoke.set()
                time.sleep(0.0002)
        if begun:
            on_output(begun.decode(errors="replace"))


def _thread(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def ending(status: int | None) -> str:
    """How a process ended, in words."""
    if status is None:
        return "closed its output"
    if status >= 0xC0000000:  # an exception of Windows
        return f"crashed ({status:#x})"
    if status >= 0:
        return f"exited with status {status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"crashed ({names.get(-status, -status)})"
