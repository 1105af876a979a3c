"""Why a seat forfeits, in words that are the same on every run."""

import re
import traceback
from pathlib import Path
from types import TracebackType
from typing import Literal, NamedTuple

from battleboardz.core.errors import shorten

Kind = Literal["error", "illegal", "time", "memory", "crash"]

PACKAGE = Path(__file__).parent.parent
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
FOLDERS = re.compile(r"""(?<![\w.)\]])(?:[A-Za-z]:)?[\\/]+(?:[^\\/'"\s][^\\/'":]*[\\/]+)+(?=\S)""")
MOST_FRAMES = 40


class Fault(NamedTuple):
    seat: int
    turn: int
    played: int
    """How many actions the game had seen by then."""
    kind: Kind
    cause: str
    trace: str = ""

    def words(self, name: str) -> str:
        return f"{name} forfeits in turn {self.turn}: {self.cause}"


class Forfeit(Exception):
    """Raised for a seat by the referee, or by the stand-in of a bot in another process."""

    def __init__(self, kind: Kind, cause: str, trace: str = "") -> None:
        super().__init__(kind, cause, trace)
        self.kind = kind
        self.cause = cause
        self.trace = trace


def overran(call: str) -> Forfeit:
    limit = "move" if call in ("decide", "observe") else "set-up"
    return Forfeit("time", f"it ran out of {limit} time in {call}")


def raised(error: BaseException, call: str) -> Forfeit:
    """The forfeit for an exception from one of a bot's methods."""
    if isinstance(error, Forfeit):
        return error
    return Forfeit("error", f"{call} raised {describe(error)}", trace_of(error))


def describe(error: BaseException) -> str:
    try:
        message = normalised(error.msg if isinstance(error, SyntaxError) else str(error))
    except Exception:
        message = ""
    if isinstance(error, RecursionError):
        message = ""  # it tells where the stack ran out, which differs between the builds
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def normalised(text: str) -> str:
    """One line, without the addresses and folders that vary from run to run."""
    line = FOLDERS.sub("", ADDRESS.sub("", shorten(text, 1000)))
    return shorten(line.encode(errors="replace").decode(), 300)


def trace_of(error: BaseException) -> str:
    """The traceback, from the first frame that is the bot's own."""
    lines = traceback.format_exception(type(error), error, own_frames(error), limit=-MOST_FRAMES)
    return "".join(lines)[-20_000:].rstrip()


def own_frames(error: BaseException) -> TracebackType | None:
    frames = error.__traceback__
    while frames is not None and _is_ours(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    return frames


def _is_ours(filename: str) -> bool:
    path = Path(filename)
    if path.is_relative_to(PACKAGE):
        return path.relative_to(PACKAGE).parts[0] != "rulers"
    # Compiled frames carry a path relative to the source tree.
    return filename.startswith("<frozen") or path.parts[:2] == (PACKAGE.name, "core")
