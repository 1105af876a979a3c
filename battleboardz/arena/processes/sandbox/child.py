"""Starting a child inside bubblewrap, and finding out whether this machine can."""

import contextlib
import functools
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from battleboardz.arena.errors import RunError
from battleboardz.arena.processes.launcher import (
    Child,
    ChildLostError,
    ending,
)
from battleboardz.arena.processes.sandbox.mounts import PYTHON, environment, mounts
from battleboardz.arena.processes.sandbox.patrol import (
    MOST_THREADS,
    PATROL,
    SandboxWatchdog,
    children,
)
from battleboardz.arena.processes.sandbox.syscalls import seccomp_filter
from battleboardz.arena.processes.spawning import launch
from battleboardz.arena.processes.watchdog import Watchdog
from battleboardz.core.errors import InputError, escaped, shorten
from battleboardz.model.entrants import Confinement, Origin

SCRATCH_MEGABYTES = 64
START_SECONDS = 60.0
APART = ("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL")
WAYS_OUT = "Use Linux, in a virtual machine or WSL 2 if need be. No bot was run."


class Sandbox(NamedTuple):
    """This says how to make one sandbox."""

    confinement: Confinement
    memory: int | None
    scratch_megabytes: int = SCRATCH_MEGABYTES

    @classmethod
    def of(cls, origin: Origin, memory: int | None) -> "Sandbox":
        """Describe the sandbox of a bot that has been confined."""
        assert origin.sandbox is not None
        shown = (*origin.sandbox.shown, *origin.inputs)
        return cls(Confinement(shown, origin.sandbox.hidden), memory)


class SandboxedChild(Child):
    """This child runs in a sandbox of its own, which ends with it.

    It raises `RunError` if the sandbox cannot be made, which is no fault of the command in it.
    """

    watchdog: SandboxWatchdog

    def __init__(
        self,
        command: list[str],
        take: Callable[[bytearray, bool], bytes | None],
        on_output: Callable[[str], None],
        folder: str | None,
        sandbox: Sandbox,
        more_mounts: Sequence[str] = (),
    ) -> None:
        self._sandbox = sandbox
        self._more_mounts = more_mounts
        command = [str(PYTHON) if word == sys.executable else word for word in command]
        super().__init__(command, take, on_output, folder)
        PATROL.add(self.watchdog)

    def exit_status(self) -> int | None:
        """Bubblewrap passes a signal on as a shell does, by adding 128."""
        status = super().exit_status()
        return 128 - status if status is not None and 128 < status < 128 + signal.NSIG else status

    def end(self) -> None:
        PATROL.discard(self.watchdog)
        if not self._ended:
            self.watchdog.end_sandbox()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)  # by then the kernel has ended all that was inside
        super().end()

    def _next_message(self) -> bytes | None:
        if self.watchdog.breach:
            raise ChildLostError("memory")
        try:
            return Child._next_message(self)
        except ChildLostError as lost:
            raise (ChildLostError("memory") if self.watchdog.breach else lost) from None

    def _start(
        self, command: list[str], folder: str | None
    ) -> tuple["subprocess.Popen[bytes]", Watchdog]:
        """Bubblewrap says who its first process is, and that waits at a gate to get its limits."""
        with contextlib.ExitStack() as stack:
            (news, news_end), (gate_end, gate), (rules_end, rules) = (_pipe(stack) for _ in "123")
            words = ["--info-fd", str(news_end.fileno()), "--block-fd", str(gate_end.fileno())]
            if rules.write(seccomp_filter()):
                words += ["--seccomp", str(rules_end.fileno())]
            rules.close()
            process = launch(
                [*self._bubblewrap(folder or str(Path.cwd())), *words, "--", *command],
                folder="/",
                environment={},  # `--clearenv` would leave this one readable in /proc
                descriptors=[end.fileno() for end in (news_end, gate_end, rules_end)],
            )
            news_end.close()
            try:
                first = psutil.Process(json.loads(news.read())["child-pid"])
                _limit(first.pid)
                gate.write(b"\0")
                watchdog = self._watch(process, first)
                os.set_blocking(gate_end.fileno(), False)
                if not gate_end.read(1):  # it passed the gate, which comes after all else
                    return process, watchdog
            except (ValueError, psutil.Error, OSError):
                pass
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            said = shorten(escaped(process.communicate()[1].decode(errors="replace")), 300)
            raise RunError(f"Cannot make a sandbox: {said or 'bubblewrap did not start'}")

    def _bubblewrap(self, directory: str) -> list[str]:
        confinement, _, scratch = self._sandbox
        words = [_program(), *APART, "--hostname", "sandbox"]
        if threading.current_thread() is threading.main_thread():
            words.append("--die-with-parent")  # which means with the thread
        for name, value in environment().items():
            words += ["--setenv", name, value]
        return words + mounts(confinement, directory, scratch, self._more_mounts)

    def _watch(self, process: "subprocess.Popen[bytes]", first: psutil.Process) -> SandboxWatchdog:
        """Wait for the command's process. If it has come and gone, bubblewrap's stands for it."""
        deadline = time.monotonic() + START_SECONDS
        while not _has_exited(process) and time.monotonic() < deadline:
            with contextlib.suppress(psutil.Error):
                if pids := children(first):
                    eldest = min(pids, key=_id_inside)
                    return SandboxWatchdog(first, eldest, self._sandbox.memory)
            time.sleep(0.002)
        return SandboxWatchdog(first, process.pid, self._sandbox.memory)


def _pipe(stack: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return (
        stack.enter_context(os.fdopen(reading, "rb", buffering=0)),
        stack.enter_context(os.fdopen(writing, "wb", buffering=0)),
    )


def _has_exited(process: "subprocess.Popen[bytes]") -> bool:
    """Unlike `poll`, this leaves the process to be waited for, so its id stays its own."""
    return os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _id_inside(pid: int) -> int:
    """Read the id that a process has in its sandbox, where they are given out in order."""
    with contextlib.suppress(OSError):
        if found := re.search(
            rb"^NSpid:.*\s(\d+)$", Path(f"/proc/{pid}/status").read_bytes(), re.M
        ):
            return int(found[1])
    return sys.maxsize


def _limit(pid: int) -> None:
    """Have the kernel hold the limits that the watchdog could be too slow for."""
    import resource

    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
    # An older kernel would count all the user's threads against this, and root is never held to it.
    if [*map(int, re.findall(r"\d+", platform.release())[:2])] >= [5, 14]:
        with contextlib.suppress(PermissionError):  # the user's own limit is lower
            resource.prlimit(pid, resource.RLIMIT_NPROC, (MOST_THREADS + 1,) * 2)
    with contextlib.suppress(OSError):  # if memory runs out, the kernel ends a bot first
        Path(f"/proc/{pid}/oom_score_adj").write_text("1000")


def _program() -> str:
    if sys.platform != "linux":
        raise InputError(f"The sandbox needs bubblewrap, which runs only on Linux. {WAYS_OUT}")
    found = shutil.which("bwrap")
    if found is None:
        raise InputError(
            "The sandbox needs bubblewrap, and there is no bwrap on the PATH. Install it, with "
            "`apt install bubblewrap` or `conda install -c conda-forge bubblewrap`. No bot was run."
        )
    return str(Path(found).absolute())


@functools.cache
def require_sandbox() -> None:
    """Raise `InputError`, with what to do, unless Python finds its packages in a sandbox."""
    _program()
    command = [sys.executable, "-P", "-c", "import msgspec"]
    try:
        empty = Sandbox(Confinement(), None)
        child = SandboxedChild(command, lambda *_: None, lambda text: None, "/", empty)
    except (RunError, OSError) as error:
        raise InputError(
            f"{error}\nThe sandbox needs bubblewrap 0.8 or later, and the right to make user "
            "namespaces. Ubuntu 24.04 withholds that until AppArmor has a profile for bwrap, and "
            "Docker does by default: see docs/sandbox.md. No bot was run."
        ) from None
    with contextlib.suppress(ChildLostError):
        child.receive(lambda: (command, START_SECONDS), None)
    status = child.exit_status()
    child.end()
    if status != 0:
        said = shorten(escaped(child.last_output.strip().rpartition("\n")[2]), 300)
        raise InputError(
            f"Python {ending(status)} in the sandbox: {said}\nInstall battleboardz in a virtual or "
            "conda environment whose Python needs no environment variable. No bot was run."
        )
