"""The values that `tune` may give a bot's parameters, and the BOT text for a choice of them."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from battleboardz.arena.loading.bot_notation import BotSpec
from battleboardz.core.errors import InputError, shorten
from battleboardz.model.toml_values import value

FORMS = "Write NAME=0.0..2.0, NAME=1..4, NAME=0.01..10.0:log or NAME=rush,turtle."
RANGE = re.compile(r"([-+]?[\d.][\w.+-]*?)\s*\.\.\s*([-+]?\d[\w.+-]*)\s*(:\s*log)?")


class Range(NamedTuple):
    """A parameter's range of numbers, which are whole if both ends are written as such."""

    low: float
    high: float
    log: bool

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def rounded(self, number: float) -> float:
        """The number to about a thousandth of the range, so that it is short enough to paste."""
        if self.whole:
            return number
        span = min(self.high - self.low, number if self.log else math.inf)
        short = round(number, 2 - math.floor(math.log10(span)))
        return float(min(max(short, self.low), self.high)) + 0.0

    @property
    def grain(self) -> float:
        """The widest share of the range that lies between two neighbouring values."""
        return self.share(self.low + 1) if self.whole else 0.0

    def share(self, number: float) -> float:
        """How far along the range the number is, from 0 to 1."""
        number = min(max(self.low, number), self.high)
        if self.log:
            return math.log(number / self.low) / math.log(self.high / self.low)
        return (number - self.low) / (self.high - self.low)

    def at(self, share: float) -> float:
        low, high = self.low, self.high
        number = low * (high / low) ** share if self.log else low + share * (high - low)
        return self.rounded(math.floor(number + 0.5) if self.whole else number)


Space = dict[str, Range | list[Any]]


def read_space(given: Sequence[str] | Mapping[str, Any]) -> Space:
    """Each parameter's values, from `NAME=VALUES` texts, or from a mapping of names to values."""
    if not given:
        raise InputError(f"Name at least one parameter to tune, with --param. {FORMS}")
    texts = [given] if isinstance(given, str) else given
    named = (
        given.items() if isinstance(given, Mapping) else [str(t).partition("=")[::2] for t in texts]
    )
    space: Space = {}
    for key, values in named:
        name = str(key).strip()
        try:
            if not name.isidentifier():
                raise InputError(FORMS)
            if name in space:
                raise InputError(f"{name} is given twice.")
            space[name] = _values(values)
        except InputError as error:
            raise InputError(f"--param {shorten(f'{key}={values}', 80)}: {error}") from None
    return space


def _values(given: Any) -> Range | list[Any]:
    if isinstance(given, list):
        return _distinct(given)
    if not isinstance(given, str):  # a pair might be two choices, or the ends of a range
        raise InputError('give a range as text, such as "1..4", or a list to choose from.')
    if not given.strip():
        raise InputError(FORMS)
    found = RANGE.fullmatch(given.strip())
    return _range(found) if found else _distinct(_choices(given.strip()))


def _range(found: re.Match[str]) -> Range:
    low, high = value(found[1]), value(found[2])
    if not all(type(end) in (int, float) and abs(end) < 1e15 for end in (low, high)):
        raise InputError(f"both ends must be numbers. {FORMS}")
    if low >= high:
        raise InputError("the first end must be below the second.")
    if found[3] and low <= 0:
        raise InputError("a range on the log scale must begin above 0.")
    return Range(low, high, bool(found[3]))


def _choices(text: str) -> list[Any]:
    """TOML values, or else bare words and numbers, between commas."""
    choices = value(f"[{text}]")
    if not isinstance(choices, list):
        parts = [part.strip() for part in text.split(",")]
        if not all(parts) or any(re.search(r"\d\s*\.\.|\.\.\s*\d", part) for part in parts):
            raise InputError(FORMS)
        choices = [value(part) for part in parts]
    return choices


def _distinct(choices: list[Any]) -> list[Any]:
    distinct = list({repr(choice): choice for choice in choices}.values())
    if len(distinct) < 2:
        raise InputError(f"there is nothing to choose between. {FORMS}")
    return distinct


def size_of(space: Space) -> float:
    """How many different choices there are."""
    return math.prod(
        len(one) if isinstance(one, list) else one.high - one.low + 1 if one.whole else math.inf
        for one in space.values()
    )


def params_text(params: dict[str, Any]) -> str:
    return ",".join(f"{name}={value_text(one, bare=True)}" for name, one in params.items())


def bot_text(spec: BotSpec, params: dict[str, Any]) -> str:
    """The BOT that names the bot with these parameters."""
    name = f"{spec.name}=" if spec.name else ""
    quote = "'" if '"' in spec.command else '"'
    bot = f"cmd:{quote}{spec.command}{quote}" if spec.command else spec.text
    return f"{name}{bot}:{params_text(spec.params | params)}"


def value_text(one: Any, bare: bool = False) -> str:
    """The value as TOML. A `bare` word has no quotes, unless it could be misread."""
    if isinstance(one, list):
        return f"[{','.join(map(value_text, one))}]"
    if isinstance(one, dict):
        return f"{{{','.join(f'{value_text(k)}={value_text(v)}' for k, v in one.items())}}}"
    if bare and isinstance(one, str) and one.isidentifier() and value(one) == one:
        return one
    return json.dumps(one, ensure_ascii=False) if isinstance(one, str | bool) else str(one)
