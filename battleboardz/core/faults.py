"""Why a seat forfeits, in words that are the same on every run."""

import re
import traceback
from pathlib import Path
from types import TracebackType
from typing import Literal, NamedTuple

from battleboardz.core.errors import escaped, shorten

Kind = Literal["error", "illegal", "time", "memory", "crash"]

PACKAGE = Path(__file__).parent.parent
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
FOLDERS = re.compile(r"""(?<![\w.)\]])(?:[A-Za-z]:)?[\\/]+(?:[^\\/'"\s][^\\/'":]*[\\/]+)+(?=\S)""")
STACK_FRAME = re.compile(r' *File "(.+)", line (\d+),? in ')
MOST_FRAMES = 40


class Fault(NamedTuple):
    """One seat's forfeit, as a game's record keeps it."""

    seat: int
    turn: int
    played: int
    """How many actions the game had seen by then."""
    kind: Kind
    cause: str
    trace: str = ""
    """What may differ between runs: the traceback, or the time used and where the bot was stuck."""

    def words(self, name: str) -> str:
        return f"{name} forfeits in turn {self.turn}: {self.cause}"


class Forfeit(Exception):
    """A seat has failed. The referee raises this, as does the proxy of a bot in another process."""

    def __init__(self, kind: Kind, cause: str, trace: str = "") -> None:
        super().__init__(kind, cause, trace)
        self.kind = kind
        self.cause = cause
        self.trace = trace


class EndlessGameError(RuntimeError):
    """A game has passed the limit on actions, which is the fault of its rules."""


def overran(call: str, used: float, limit: float, stack: str = "") -> Forfeit:
    """Make the forfeit for a call out of time. The figures vary, so they go in its trace."""
    period = "move" if call in ("decide", "observe") else "set-up"
    trace = f"It had used {max(used, limit):.4g} s of its {limit:g} s.\n{stack}".rstrip()
    return Forfeit("time", f"it ran out of {period} time in {call}", trace)


def raised(error: BaseException, call: str) -> Forfeit:
    """Make the forfeit for an exception from one of a bot's methods."""
    if isinstance(error, Forfeit):
        return error
    return Forfeit("error", f"{call} raised {describe(error)}", trace_of(error))


def describe(error: BaseException) -> str:
    """Give an exception's class and message in one line."""
    try:
        message = normalised(error.msg if isinstance(error, SyntaxError) else str(error))
    except Exception:
        message = ""
    if isinstance(error, RecursionError):
        message = ""  # it tells where the stack ran out, which differs between the builds
    name = escaped(type(error).__name__)
    return f"{name}: {message}" if message else name


def normalised(text: str) -> str:
    """Make the text one safe line, without the addresses and folders that vary from run to run."""
    line = FOLDERS.sub("", ADDRESS.sub("", shorten(text, 1000)))
    return shorten(escaped(line), 300)


def trace_of(error: BaseException, whole_if_ours: bool = False) -> str:
    """Format the traceback, from the first frame that is the user's own."""
    frames = own_frames(error) or (error.__traceback__ if whole_if_ours else None)
    lines = traceback.format_exception(type(error), error, frames, limit=-MOST_FRAMES)
    return escaped("".join(lines)[-20_000:].rstrip())


def own_stack(dump: str) -> str:
    """Cut what `faulthandler` wrote down to its last stack, less the frames that are ours."""
    _, heading, stack = dump.rpartition("(most recent call first):")
    frames = [
        line
        for line in stack.splitlines()
        if (found := STACK_FRAME.match(line)) and not _is_ours(found[1])
    ]
    return escaped("\n".join([f"Stack {heading}", *frames[:MOST_FRAMES]])) if frames else ""


def own_frames(error: BaseException) -> TracebackType | None:
    """Skip the traceback's leading frames that belong to this package."""
    frames = error.__traceback__
    while frames is not None and _is_ours(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    return frames


def _is_ours(filename: str) -> bool:
    path = Path(filename)
    if path.is_relative_to(PACKAGE):
        return path.relative_to(PACKAGE).parts[0] != "rulers"
    # Compiled frames carry a path relative to the source tree.
    is_compiled = path.parts[:2] in ((PACKAGE.name, "core"), (PACKAGE.name, "wire"))
    return is_compiled or filename.startswith(("<frozen", "<string>"))
