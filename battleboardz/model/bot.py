"""A bot as the user gave it, before anything is looked up."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import UNSET, UnsetType

from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.files import tidy_keys
from battleboardz.core.ruler import Ruler
from battleboardz.model.flags import Flag, seconds

TABLE_KEYS = ["bot", "name", "params", "dir", "move_time"]


@dataclass(frozen=True)
class Bot:
    """A bot with its parameters and, if it has one of its own, its name."""

    bot: str | os.PathLike[str] | type[Ruler]
    name: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    _base: Path = field(default=Path(), repr=False)
    """Where a relative path is looked for before the working directory."""
    _dir: str = field(default="", repr=False)
    """The folder in which a program starts, as its table's `dir` gives it."""
    _move_time: float | UnsetType | None = field(default=UNSET, repr=False)
    """Its table's `move-time`, where None is no limit."""


def as_bot(given: Any) -> Bot:
    """A `Bot` from any form in which one may be given."""
    if isinstance(given, Bot):
        return given
    if isinstance(given, dict):
        table = tidy_keys(given, "A bot's table")
        for key in table.keys() - TABLE_KEYS:
            raise unknown("key in a bot's table", key, TABLE_KEYS)
        if "bot" not in table or not isinstance(table.get("params", {}), dict):
            raise InputError(f"A bot's table needs `bot`, and `params` as a table: {given}.")
        if not isinstance(folder := table.get("dir", ""), str | os.PathLike):
            raise InputError(f"A bot's `dir` must be the path of a folder, not {folder!r}.")
        bot = replace(as_bot(table["bot"]), _dir=os.fspath(folder))
        if "move_time" in table:
            limit = Flag(None, seconds, liftable=True).read("move_time", table["move_time"])
            bot = replace(bot, _move_time=limit)
        return replace(bot, name=table.get("name"), params=table.get("params", {}))
    if isinstance(given, Ruler):
        name = type(given).__name__
        raise InputError(
            f"Pass the class {name}, not an instance: every game gets a new one. "
            f"For parameters, write bbz.bot({name}, key=value)."
        )
    if isinstance(given, str | os.PathLike) or (
        isinstance(given, type) and issubclass(given, Ruler)
    ):
        return Bot(given)
    raise InputError(f"A bot is a Ruler class, a name or a path, not {shorten(repr(given), 80)}.")
