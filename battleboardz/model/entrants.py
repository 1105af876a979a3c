"""Bots and games as data that another process can load."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from msgspec import UNSET, Struct, UnsetType, structs


class Revision(NamedTuple):
    """Where the files are of a bot that plays as it was at a git revision."""

    repository: str
    """The root of today's files, by which the bot's whole paths are recognised."""
    copy: str
    """The root of a temporary copy of the revision."""
    directory: str
    """The bot's working directory."""


class Confinement(Struct, frozen=True):
    """This is what a sandboxed bot sees of the user's files. All of it is read-only."""

    shown: tuple[str, ...] = ()
    """Files and whole folders."""
    hidden: tuple[str, ...] = ()
    """What stays out of sight, even inside those or inside the Python installation."""

    def with_paths(self, translate: Callable[[str], str]) -> "Confinement":
        return Confinement(tuple(map(translate, self.shown)), tuple(map(translate, self.hidden)))


class Origin(Struct, frozen=True):
    """Where a bot or a game comes from: the package, a file, a script's pickle or a command."""

    kind: Literal["builtin", "file", "pickle", "cmd", "module"]
    """A library's game is `builtin`, unless its rules are in a `module` outside the library."""
    where: str = ""
    """The file, or the command."""
    member: str = ""
    """The class's name there, or a game's id."""
    folders: tuple[str, ...] = ()
    """Where its own modules are looked for. Its files are known relative to the first."""
    payload: bytes = b""
    """The pickle. It is never stored."""
    sources: dict[str, bytes] = {}
    """Its modules as they were when the run began, so that an edit meanwhile changes nothing."""
    revision: Revision | None = None
    library: str = ""
    """The library that holds a game's rules, with its version."""
    home: str = ""
    """The whole folder of the submission that it belongs to, if it belongs to one."""
    directory: str = ""
    """Its working directory, if that is not the user's."""
    inputs: tuple[str, ...] = ()
    """The files and folders that `--each` has given it."""
    sandbox: Confinement | None = None
    """If this is set, the bot's code runs only in a sandbox."""
    is_entry: bool = False
    """Whether `--entry` named the file, which may then import its ruler from one beside it."""

    @property
    def is_builtin(self) -> bool:
        return self.kind == "builtin"

    @property
    def is_pickled(self) -> bool:
        """Whether the class was defined in a script or a notebook, and so travels as a pickle."""
        return self.kind == "pickle"

    @property
    def is_program(self) -> bool:
        return self.kind == "cmd"

    @property
    def file(self) -> str:
        """The Python file that defines the class, or "" if it has none."""
        return self.where if self.kind == "file" else ""

    def with_paths(self, translate: Callable[[str], str]) -> Self:
        """The same origin, with its file and its folders passed through `translate`."""
        where = translate(self.where) if self.file else self.where
        folders, revision = tuple(map(translate, self.folders)), self.revision
        if revision is not None:
            revision = Revision(revision.repository, *map(translate, revision[1:]))
        return structs.replace(
            self,
            where=where,
            folders=folders,
            revision=revision,
            home=self.home and translate(self.home),
            directory=self.directory and translate(self.directory),
            inputs=tuple(map(translate, self.inputs)),
            sandbox=self.sandbox and self.sandbox.with_paths(translate),
        )


class Entrant(Struct, frozen=True):
    name: str
    origin: Origin
    source: str
    """The BOT text that names it, for people."""
    params: dict[str, Any] = {}
    """The parameters are held as JSON data."""
    pickled_params: bytes = b""
    """The real parameters, where JSON cannot hold them."""
    files: dict[str, str] = {}
    """What it learned from the disk as it was imported: the answer to each observation."""
    about: str = ""
    error: str = ""
    """Why it could not be loaded."""
    defaults: dict[str, float] = {}
    """Those of its parameters that are numbers."""
    move_time: float | UnsetType | None = UNSET
    """Its own move time, where None is no limit. If it is unset, the run's applies."""

    @property
    def reloadable(self) -> bool:
        """Whether a replay can load it from what the store holds. It runs no stored command."""
        origin = self.origin
        return bool(origin.is_builtin or origin.file) and not (
            origin.revision or self.pickled_params
        )


def relative(path: str, folder: str) -> str:
    """The name by which a bot's file is known, so that a project can be moved."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path
