"""Bots and games as data that another process can load."""

import os
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct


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


def relative(path: str, folder: str) -> str:
    """The name by which a bot's file is known, so that a project can be moved."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path
