"""Bots and games as data that another process can load."""

import functools
import hashlib
import os
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

import battleboardz

MISSING = "missing"
UNSTEADY = "changed during the run"


class Origin(Struct, frozen=True):
    """Where a class comes from."""

    kind: Literal["builtin", "file", "pickle", "cmd"]
    where: str = ""
    """The file, or the command."""
    member: str = ""
    """The class's name there."""
    folders: tuple[str, ...] = ()
    """Where its own modules are looked for. Its files are known relative to the first."""
    payload: bytes = b""
    """The pickle. It is never stored."""
    sources: dict[str, bytes] = {}
    """Its modules as they were when the run began, so that an edit meanwhile changes nothing."""
    passing: bool = False
    """Its files are a temporary copy of a git revision."""


class Entrant(Struct, frozen=True):
    name: str
    origin: Origin
    source: str
    """The BOT text that names it, for people."""
    params: dict[str, Any] = {}
    """As JSON data."""
    pickled_params: bytes = b""
    """The real parameters, where JSON cannot hold them."""
    files: dict[str, str] = {}
    """The digest of each file that it is known to read."""
    about: str = ""
    error: str = ""
    """Why it could not be loaded."""
    defaults: dict[str, float] = {}
    """Those of its parameters that are numbers."""

    @property
    def reloadable(self) -> bool:
        """Whether a replay can load it from what the store holds. It runs no stored command."""
        origin = self.origin
        return origin.kind in ("builtin", "file") and not (origin.passing or self.pickled_params)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: str | Path) -> str:
    try:
        if not Path(path).is_file():
            return MISSING
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return MISSING


def relative(path: str, folder: str) -> str:
    """The name by which a bot's file is known, so that a project can be moved."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path


@functools.cache
def release() -> str:
    """The version, and a digest of all that can change a game, which is the same in both builds."""
    package = Path(battleboardz.__file__).parent
    files = [
        path
        for part in ("core", "games", "rulers", "arena")
        for path in (package / part).rglob("*")
        if path.suffix in (".py", ".toml")
    ]
    text = b"".join(path.read_bytes() for path in sorted(files, key=Path.as_posix))
    return f"{battleboardz.__version__}+{digest(text.replace(bytes([13]), b''))[:12]}"
