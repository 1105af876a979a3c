"""The exceptions that users meet, and the wording that their messages share."""

import difflib
import re
from collections.abc import Iterable

UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Controls but for tab and newline, overrides of the writing direction, and lone surrogates."""


class IllegalAction(ValueError):
    """The rules do not allow this action here. The message says why."""


class InputError(ValueError):
    """A wrong name, option or file. The command line shows the message and no traceback."""


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is none of the choices, with the nearest of them."""
    by_lower = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(str(name).lower(), by_lower, n=1)
    if near:
        advice = f"Did you mean {by_lower[near[0]]!r}?"
    else:
        advice = f"Choose from: {', '.join(by_lower.values())}." if by_lower else "There is none."
    return InputError(f"Unknown {what} {shorten(repr(name))}. {advice}")


class LuckError(InputError):
    """A game's actions do not give the same game again, so its luck cannot be measured."""


def shorten(text: str, most: int = 200) -> str:
    """One line of bounded length, for text that a bot or a file supplied."""
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else line[: most - 3] + "..."


def escaped(text: str) -> str:
    """The text with Python escapes for what a terminal would obey, or UTF-8 cannot hold."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
