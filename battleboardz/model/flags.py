"""How a flag is declared: once, as a field with its default, its check and its help.

The command line makes its options from these fields. TOML files and Python keywords fill in the
same fields, so all three take the same values and give the same errors.
"""

import math
import os
from collections.abc import Callable, Mapping
from typing import Any, Self

from msgspec import Struct

from battleboardz.core import checks
from battleboardz.core.errors import InputError, unknown
from battleboardz.model.toml_values import value

Check = Callable[[str, Any], Any]
"""Takes a flag's name and what was given, and returns the value or raises `InputError`."""


class Flag(Struct, frozen=True):
    """One setting of a command."""

    default: Any
    check: Check
    metavar: str = ""
    """What stands for the value in the help. A switch has none."""
    help: str = ""
    """A setting with no help is a positional argument on the command line."""
    unset: str = ""
    """What happens, in words, while the value is None."""
    liftable: bool = False
    """Whether it is a limit that `none` lifts."""
    repeats: bool = False
    takes_rest: bool = False
    """Whether it takes every word up to the next flag."""

    def read(self, name: str, given: Any) -> Any:
        """The checked value."""
        if self.liftable and str(given).strip().lower() in ("none", "inf"):
            return None
        return self.check(name.replace("_", "-"), given)

    def help_with_default(self) -> str:
        default = f"{self.default:g}" if type(self.default) is float else self.default
        shown = self.unset or (default if isinstance(default, str) or type(default) is int else "")
        return self.help if shown == "" else f"{self.help}  [{shown}]"


def flag(default: Any, check: Check, metavar: str = "", help: str = "", **traits: Any) -> Any:
    """Declare a field of a `Settings` class. The `traits` are those of `Flag`."""
    return Flag(default, check, metavar, help, **traits)


def switch(help: str) -> Any:
    """Declare a flag that takes no value, and is off unless it is given."""
    return flag(False, checks.boolean, help=help)


class Settings:
    """The base of every command's settings, whose fields are named as its flags are."""

    def __init__(self, **values: Any) -> None:
        """Take these values unchecked, and the defaults for the rest."""
        vars(self).update({name: one.default for name, one in self.flags().items()}, **values)

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        """Every setting by name: those of this command alone, and then those that it shares."""
        every = {name: one for base in reversed(cls.__mro__) for name, one in vars(base).items()}
        in_order = sorted(every, key=lambda name: name not in vars(cls))
        return {name: every[name] for name in in_order if isinstance(every[name], Flag)}

    def replace(self, **values: Any) -> Self:
        """A copy with these values, which are not checked."""
        return type(self)(**vars(self) | values)

    def update(self, given: Mapping[str, Any]) -> Self:
        """Check each value and take it. A table is added to the table that is already set."""
        flags = self.flags()
        for name, new in given.items():
            if name not in flags:
                hint = " A game's own options go under set." if "set" in flags else ""
                raise InputError(f"{unknown('setting', name, flags)}{hint}")
            if new is not None or flags[name].liftable:
                checked, old = flags[name].read(name, new), getattr(self, name)
                setattr(self, name, old | checked if isinstance(old, dict) else checked)
        return self


def whole(low: int, high: int) -> Check:
    """A check for a whole number from `low` to `high`."""
    return lambda name, given: checks.whole_number(name, _typed(given), low, high)


def between(low: float, high: float) -> Check:
    """A check for a number above `low` and below `high`."""
    return lambda name, given: checks.number(name, _typed(given), low, high, exclusive=True)


def seconds(name: str, given: Any) -> float:
    """A check for a limit on time."""
    try:
        return float(between(0, 10**9)(name, given))
    except InputError:
        raise checks.wrong_value(name, "a number of seconds above 0, or none", given) from None


def one_of(*choices: str) -> Check:
    """A check for one of some words, in any letter case."""
    return lambda name, given: checks.one_of(name, given, choices)


def _typed(given: Any) -> Any:
    """The number that a text from the command line stands for."""
    return value(given) if isinstance(given, str) else given


def text(name: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike) or not str(given).strip() or "\0" in str(given):
        raise checks.wrong_value(name, "some text", given)
    return str(given)


def anything(name: str, given: Any) -> Any:
    """No check: the code that uses the value says what is wrong with it."""
    return given


def as_anchor(name: str, given: Any) -> tuple[str, float]:
    """A bot and its rating, from `BOT=ELO`, a pair, or a table of one entry."""
    try:
        pair = given.rsplit("=", 1) if isinstance(given, str) else given
        ((bot, elo),) = pair.items() if isinstance(pair, Mapping) else [pair]
        if math.isfinite(float(elo)):
            return str(getattr(bot, "name", bot)).strip(), float(elo)
    except (TypeError, ValueError):
        pass
    raise checks.wrong_value(name, "BOT=ELO", given)
