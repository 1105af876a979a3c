"""Values as they are typed on a command line: TOML, or else a bare word."""

import re
import tomllib
from typing import Any

from battleboardz.core.errors import InputError, shorten


def pairs(parts: list[str]) -> dict[str, Any]:
    """The values of `key=value` texts. One cut inside quotes or brackets goes on in the next."""
    found: dict[str, Any] = {}
    while parts:
        key, _, text = parts[0].partition("=")
        taken = 1
        if text.strip().startswith(("'", '"', "[", "{")):
            joined = (",".join([text, *parts[1:n]]) for n in range(1, len(parts) + 1))
            whole = [(n, one) for n, one in enumerate(joined, 1) if value(one) != one.strip()]
            if not whole:
                raise InputError(f"The value of {key.strip()} is not valid TOML: {shorten(text)}")
            taken, text = whole[0]
        if key.strip() in found:
            raise InputError(f"{key.strip()} is given twice.")
        found[key.strip()] = value(text)
        parts = parts[taken:]
    return found


def value(text: str) -> Any:
    """The text as a TOML value, or else a string. `True` and `.5` are read as they were meant."""
    text = text.strip()
    mended = (
        text.lower() if text in ("True", "False") else re.sub(r"^(-?)\.(?=\d)", r"\g<1>0.", text)
    )
    try:
        parsed = tomllib.loads(f"value = {mended}")["value"]
    except (ValueError, RecursionError):
        return text
    return parsed if isinstance(parsed, bool | int | float | str | list | dict) else text
