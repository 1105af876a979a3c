"""A tournament's settings from a TOML file."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from battleboardz.arena.loading.bot_files import tournament_files
from battleboardz.arena.loading.games import is_file
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.files import read_toml, tidy_keys
from battleboardz.model.settings import TournamentSettings


def is_toml(bot: Any) -> bool:
    return (
        isinstance(bot, str | os.PathLike)
        and str(bot).lower().endswith(".toml")
        and ("=" not in str(bot) or Path(bot).exists())
    )


def read_settings(path: str | os.PathLike[str]) -> TournamentSettings:
    """The settings in a file, whose paths start from its folder, or else the working directory."""
    if not Path(path).exists() and (others := tournament_files()):
        raise unknown("tournament file", str(path), others)
    table, folder = tidy_keys(read_toml(path), str(path)), Path(path).parent
    try:
        if isinstance(table.get("game"), str) and is_file(table["game"]):
            table["game"] = _beside(folder, table["game"])
        if isinstance(table.get("names"), str):
            table["names"] = _beside(folder, table["names"])
        settings = TournamentSettings().update(table)
        settings.set = {
            key: _beside(folder, one) if is_toml(one) else one for key, one in settings.set.items()
        }
        settings.bots = [replace(bot, _base=folder) for bot in settings.bots]
        settings.each = [replace(bot, _base=folder) for bot in settings.each]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return settings


def _beside(folder: Path, name: str) -> str:
    return str(folder / name) if (folder / name.partition("::")[0]).is_file() else name


def settings_for(bots: Any, flags: Mapping[str, Any]) -> TournamentSettings:
    """The settings that BOTs or a TOML file give, with the flags, which override the file."""
    files = [bot for bot in bots if is_toml(bot)] if isinstance(bots, list | tuple) else []
    if not files:
        return TournamentSettings().update({"bots": bots, **flags})
    if len(files) > 1:
        raise InputError(f"Give one TOML file, not {len(files)}.")
    settings = read_settings(files[0])
    extra = TournamentSettings().update({"bots": [bot for bot in bots if not is_toml(bot)]}).bots
    settings.bots = [*settings.bots, *extra]
    if (
        flags.get("format")
        and TournamentSettings().update({"format": flags["format"]}).format != "ladder"
    ):
        settings.budget = None  # it went with the file's format
    return settings.update(flags)
