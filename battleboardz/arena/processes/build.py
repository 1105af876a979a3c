"""Running the command that builds a program, which is its author's code as much as the bot is."""

import os
import time
from pathlib import Path, PurePosixPath

import msgspec

from battleboardz.arena.processes.build_main import BuildEnd, BuildRequest, BuiltPiece
from battleboardz.arena.processes.launcher import Child, ChildLostError, ending
from battleboardz.arena.processes.spawning import python_command
from battleboardz.core.errors import escaped
from battleboardz.core.files import MEGABYTE
from battleboardz.model.entrants import Confinement
from battleboardz.wire.frames import frame, take_frame

BUILD_SECONDS = 120.0
MOST_MEGABYTES = 256  # in a sandboxed build's folder, and as much again in its scratch
MOST_FILES = 20_000
SOURCE = "/source"
TAIL = 2000
DECODER = msgspec.msgpack.Decoder(BuiltPiece | BuildEnd)


def run_build(command: list[str], folder: Path, *, sandbox: bool, memory: int | None) -> str:
    """Build in `folder`, a copy of a submission. Return "", or how it failed and its last output.

    A sandboxed build works on a copy in memory. Only plain files come back, and only as data.
    """
    folder = folder.resolve()
    child = _start(folder, sandbox, memory)
    try:
        child.send(frame(BuildRequest(command, SOURCE if sandbox else "")))
        fate = _see_through(child, folder, sandbox, memory)
    except ChildLostError as lost:
        fates = {
            "time": f"took over {BUILD_SECONDS:g} s",
            "memory": child.watchdog.excess(memory),
        }
        fate = fates.get(lost.kind) or ending(child.exit_status())
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError):
        fate = "sent something that is no file"
    finally:
        child.end()
    return fate and escaped(f"{fate}\n{child.last_output[-TAIL:]}".rstrip())


def _start(folder: Path, sandbox: bool, memory: int | None) -> Child:
    command = python_command("arena.processes.build_main")
    if not sandbox:
        return Child(command, _take, lambda text: None, str(folder))
    from battleboardz.arena.processes.sandbox.child import Sandbox, SandboxedChild

    size, name = str(MOST_MEGABYTES * MEGABYTE), str(folder)
    mounts = ["--ro-bind", name, SOURCE, "--size", size, "--tmpfs", name]
    plan = Sandbox(Confinement(hidden=(str(Path.cwd()),)), memory, MOST_MEGABYTES)
    return SandboxedChild(command, _take, lambda text: None, name, plan, mounts)


def _see_through(child: Child, folder: Path, sandbox: bool, memory: int | None) -> str:
    """Wait for the end, and store the files that come before it."""
    written: set[Path] = set()
    room, deadline = MOST_MEGABYTES * MEGABYTE, time.monotonic() + 5 * BUILD_SECONDS
    while time.monotonic() < deadline:
        message = DECODER.decode(child.receive(lambda: (folder, BUILD_SECONDS), memory))
        if isinstance(message, BuildEnd):
            return ending(message.status) if message.status else ""
        room -= len(message.data)
        if room < 0 or len(written) > MOST_FILES or not sandbox:
            return f"made more than {MOST_MEGABYTES} MB, or {MOST_FILES:,} files"
        try:
            _store(message, folder, written)
        except OSError as error:
            return f"made a file that cannot be stored: {error.strerror}"
    raise ChildLostError("time")


def _store(piece: BuiltPiece, folder: Path, written: set[Path]) -> None:
    """Write a piece of a file below the folder. A link that is in the way is replaced."""
    name = PurePosixPath(piece.name)
    if name.is_absolute() or ".." in name.parts or not name.parts:
        raise ValueError(piece.name)
    path = folder
    for part in name.parts[:-1]:
        path /= part
        if path.is_symlink() or path.is_file():
            path.unlink()
        path.mkdir(exist_ok=True)
    path /= name.name
    if path not in written:
        written.add(path)
        path.unlink(missing_ok=True)
    mode = 0o755 if piece.is_executable else 0o644
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW
    with os.fdopen(os.open(path, flags, mode), "wb") as file:
        file.write(piece.data)


def _take(received: bytearray, is_all: bool) -> bytes | None:
    return take_frame(received, is_all, 2 * MEGABYTE)
