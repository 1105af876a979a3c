"""Checking a game's data file, such as a race or a deck, against a table of its keys."""

import functools
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from battleboardz.core.checks import whole_number, wrong_value
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.files import read_toml, tidy_keys
from battleboardz.core.plain import plain

Data = dict[str, Any]
Check = Callable[[str, Any], Any]
"""A function of a name and a value, like those in `checks`."""

_read_built_in = functools.cache(read_toml)


def load(what: str, value: Any, built_in: Path) -> tuple[Data, str]:
    """Return the data that an option gives, and the words that begin each message about it.

    The option is a table, the path of a TOML file, or the stem of the `built_in` file.
    """
    if isinstance(value, Mapping):
        return plain(value), f"The {what}"
    wanted = f"{built_in.stem!r} or a TOML file"
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise wrong_value(f"A {what}", wanted, value)
    if str(value).lower() == built_in.stem:
        return _read_built_in(built_in), f"The {what} {value}"
    try:
        return read_toml(value), f"The {what} {value}"
    except InputError as error:
        raise InputError(f"A {what} is {wanted}. {error}") from None


def known_keys(
    table: Data, keys: Collection[str], where: str, spellings: Mapping[str, str]
) -> Data:
    """Return the table with each key in its standard spelling, and refuse any other key."""
    known: Data = {}
    for written, value in tidy_keys(table, where).items():
        key = require_among("key", spellings.get(written, written), keys, where)
        if key in known:
            raise InputError(f"{where} gives {key} twice.")
        known[key] = value
    return known


def checked_values(
    table: Data, checks: Mapping[str, Check], where: str, required: Collection[str]
) -> Data:
    """Return the table's values for the keys of `checks`, checked and in that order."""
    for key in checks:
        if key in required and key not in table:
            raise InputError(f"{where}: {key} is missing.")
    given = [key for key in checks if key in table]
    return {key: checks[key](f"{where}: {key}", table[key]) for key in given}


def require_among(what: str, name: str, choices: Collection[str], where: str) -> str:
    if name not in choices:
        raise InputError(f"{where}: {unknown(what, name, choices)}")
    return name


def whole(low: int, high: int) -> Check:
    """Return the check of a whole number in that range."""
    return functools.partial(whole_number, low=low, high=high)
