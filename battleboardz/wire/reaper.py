"""Ending a process with all that it started, even after the process that started it is killed.

Run as a program, this reads `+PID` and `-PID` lines. When its input closes, as it does however its
parent dies, it ends those that are left.
"""

import contextlib
import os
import signal
import sys

TYPE_CHECKING = False  # importing `typing` for it would take a third of this program's time
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def is_childless(pid: int) -> bool:
    """Whether the process surely has no children. Only Linux can say so, and it does quickly."""
    try:
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208 (pathlib is slow to import)
            with open(f"/proc/{pid}/task/{thread}/children", "rb") as children:  # noqa: PTH123
                if children.read(1):
                    return False
    except OSError:
        return False
    return True


def end_process_tree(pid: int, known: "Iterable[Any]" = ()) -> None:
    """Kill the process, its descendants, those `known` to be so once, and their process groups."""
    import psutil

    processes = list(known)
    with contextlib.suppress(psutil.Error):
        head = psutil.Process(pid)
        processes += [head] if is_childless(pid) else [*head.children(recursive=True), head]
    if sys.platform != "win32":
        # Every child leads a session of its own, so none of these groups holds anyone else.
        groups = {pid}
        for member in processes:
            with contextlib.suppress(OSError):
                if member.is_running():
                    groups.add(os.getpgid(member.pid))
        own = os.getpgid(0)
        last = [own] if pid == own == os.getpid() else []
        for group in [*(groups - {own}), *last]:
            with contextlib.suppress(OSError):
                os.killpg(group, signal.SIGKILL)
    for member in processes:
        with contextlib.suppress(psutil.Error):
            member.kill()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    alive = set()
    for line in sys.stdin:
        if line.startswith("+"):
            alive.add(int(line[1:]))
        else:
            alive.discard(int(line[1:]))
    for pid in alive:
        end_process_tree(pid)
    os._exit(0)  # its parent waits for this, and there is nothing to tidy
