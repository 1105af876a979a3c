"""Reading users' text files, however an editor or a spreadsheet saved them."""

import codecs
import os
import tomllib
from pathlib import Path
from typing import Any

from battleboardz.core.errors import InputError

MEGABYTE = 1 << 20
FORMULA_SIGNS = tuple("=+-@＝＋－＠\t\r\n")
"""A spreadsheet may run a cell that begins with one of these, unless an apostrophe is in front."""
BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def read_text(path: str | os.PathLike[str], most_mb: int = 1) -> str:
    """Returns the file's text with plain newlines, or raises `InputError`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(most_mb * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most_mb * MEGABYTE:
        raise InputError(f"{path} is larger than the limit of {most_mb} MB.")
    try:
        text = _decode(data)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    if "\r" in text:  # far quicker to look for than "\r\n"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff")


def _decode(data: bytes) -> str:
    """Decodes UTF-8, UTF-16 or UTF-32, and failing those Windows-1252."""
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252")


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Returns the file's TOML table. The error for a bad one names the likely cause."""
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path} nests its values too deeply.") from None
    except ValueError as error:
        hint = ""
        if any(quote in text for quote in "“”‘’"):
            hint = " It has curly quotes: TOML needs straight ones."
        elif "\xa0" in text:
            hint = " It has no-break spaces, as text copied from a web page may: type plain ones."
        elif "\\" in text:
            hint = " Write a Windows path in single quotes."
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None
    if not table:
        raise InputError(f"{path} is empty.")
    return table


def tidy_keys(table: dict[str, Any], where: str) -> dict[str, Any]:
    """Returns the TOML table with its keys in lower case, and `_` for each space or hyphen."""
    tidy: dict[str, Any] = {}
    for key, value in table.items():
        name = str(key).strip().lower().replace("-", "_").replace(" ", "_")
        if name in tidy:
            raise InputError(f"{where} gives {name} twice.")
        tidy[name] = value
    return tidy
