"""The settings of a run, which the command line, TOML files and Python all fill in."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from battleboardz.arena.loading.bot_files import tournament_files
from battleboardz.arena.loading.bot_notation import as_bot, pairs, value
from battleboardz.arena.loading.games import is_file
from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.files import read_toml, tidy_keys
from battleboardz.games import DEFAULT

FORMATS = ("round-robin", "gauntlet", "ladder")
MOST_SEED = 10**15 - 1
MOST_WORKERS = 1024
Check = Callable[[str, Any], Any]


def _refuse(name: str, wanted: str, given: Any) -> InputError:
    return InputError(f"{name.replace('_', '-')} must be {wanted}, not {shorten(repr(given), 60)}.")


def whole(low: int, high: int) -> Check:
    def check(name: str, given: Any) -> int:
        number = value(given) if isinstance(given, str) else given
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        if (
            isinstance(number, bool)
            or not hasattr(number, "__index__")
            or not low <= number <= high
        ):
            raise _refuse(name, f"a whole number from {low:,} to {high:,}", given)
        return int(number)

    return check


def _seconds(name: str, given: Any) -> float:
    number = value(given) if isinstance(given, str) else given
    if isinstance(number, bool) or not isinstance(number, int | float) or not 0 < number < 1e9:
        raise _refuse(name, "a number of seconds above 0, or none", given)
    return float(number)


def _between(low: float, high: float) -> Check:
    def check(name: str, given: Any) -> float:
        number = value(given) if isinstance(given, str) else given
        if isinstance(number, bool) or not isinstance(number, int | float):
            number = math.nan
        if not low < number < high:
            raise _refuse(name, f"a number above {low:g} and below {high:g}", given)
        return float(number)

    return check


def _or_none(check: Check) -> Check:
    return lambda name, given: (
        None if str(given).strip().lower() in ("none", "inf") else check(name, given)
    )


def _one_of(*choices: str) -> Check:
    def check(name: str, given: Any) -> str:
        choice = str(given).strip().lower().replace("_", "-").replace(" ", "-")
        if choice not in choices:
            raise unknown(name.replace("_", "-"), given, choices)
        return choice

    return check


def _flag(name: str, given: Any) -> bool:
    if not isinstance(given, bool):
        raise _refuse(name, "true or false", given)
    return given


def _text(name: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike) or not str(given).strip() or "\0" in str(given):
        raise _refuse(name, "some text", given)
    return str(given)


def _bots(name: str, given: Any) -> list[Any]:
    many = isinstance(given, Iterable) and not isinstance(given, str | dict)
    return [as_bot(bot) for bot in (given if many else [given])]


def _options(name: str, given: Any) -> dict[str, Any]:
    """A table, or `KEY=VALUE` texts."""
    if isinstance(given, Mapping):
        return tidy_keys(dict(given), name)
    options: dict[str, Any] = {}
    for text in given if isinstance(given, list | tuple) else [given]:
        if not isinstance(text, str) or "=" not in text:
            raise _refuse(name, "KEY=VALUE", text)
        options |= tidy_keys(pairs([text]), name)
    return options


def as_anchor(name: str, given: Any) -> tuple[str, float]:
    """From `BOT=ELO`, a pair, or a table of one entry."""
    try:
        pair = given.rsplit("=", 1) if isinstance(given, str) else given
        ((bot, elo),) = pair.items() if isinstance(pair, Mapping) else [pair]
        if math.isfinite(float(elo)):
            return str(getattr(bot, "name", bot)).strip(), float(elo)
    except (TypeError, ValueError):
        pass
    raise _refuse(name, "BOT=ELO", given)


def _setting(default: Any, check: Check) -> Any:
    return field(default_factory=lambda: default, metadata={"check": check})


@dataclass
class Settings:
    """Named as the flags are. None leaves the choice to the game or the machine."""

    bots: list[Any] = _setting((), _bots)
    game: Any = _setting(DEFAULT, lambda name, given: given)
    set: dict[str, Any] = _setting({}, _options)
    players: int | None = _setting(None, whole(1, 1000))
    games: int | None = _setting(None, whole(1, 10**12))
    format: str = _setting(FORMATS[0], _one_of(*FORMATS))
    budget: int | None = _setting(None, whole(1, 10**12))
    seed: int = _setting(0, whole(0, MOST_SEED))
    workers: int | None = _setting(None, whole(1, MOST_WORKERS))
    move_time: float | None = _setting(1.0, _or_none(_seconds))
    setup_time: float | None = _setting(30.0, _or_none(_seconds))
    memory: int | None = _setting(2048, _or_none(whole(64, 2**24)))
    out: str | None = _setting(None, _text)
    fresh: bool = _setting(False, _flag)
    anchor: tuple[str, float] | None = _setting(None, as_anchor)
    name_by: str = _setting("class", _one_of("class", "file", "folder"))
    record: str = _setting("some", _one_of("some", "all"))
    isolate: bool = _setting(False, _flag)
    cluster: str | None = _setting(None, _text)
    strict: bool = _setting(False, _flag)
    fail_on_forfeit: bool = _setting(False, _flag)
    quiet: bool = _setting(False, _flag)
    json: bool = _setting(False, _flag)

    def update(self, given: Mapping[str, Any]) -> Self:
        """Check each value and take it. Options of the game add to those already set."""
        checks = {one.name: one.metadata["check"] for one in fields(self)}
        for name, new in given.items():
            if name not in checks:
                error = unknown("setting", name, checks)
                raise InputError(f"{error} A game's own options go under set.")
            if new is not None or name in ("move_time", "setup_time", "memory"):
                checked = checks[name](name, new)
                setattr(self, name, self.set | checked if name == "set" else checked)
        return self

    def game_options(self) -> dict[str, Any]:
        return self.set | ({} if self.players is None else {"players": self.players})


@dataclass
class CompareSettings(Settings):
    """`bots` is the new bot and the old one."""

    against: list[Any] = _setting((), _bots)
    elo0: float | None = _setting(None, _between(-1000, 1000))
    elo1: float | None = _setting(None, _between(-1000, 1000))
    not_worse: float | None = _setting(None, _between(0, 1000))
    alpha: float = _setting(0.05, _between(0, 0.5))
    beta: float = _setting(0.05, _between(0, 0.5))
    max_games: int = _setting(20_000, whole(1, 10**12))

    def hypotheses(self) -> tuple[float, float]:
        """The two leads, in Elo, that the test decides between."""
        if self.not_worse is not None:
            if (self.elo0, self.elo1) != (None, None):
                raise InputError("Give --not-worse, or --elo0 and --elo1, but not both.")
            return -self.not_worse, 0.0
        elo0, elo1 = self.elo0 or 0.0, 20.0 if self.elo1 is None else self.elo1
        if elo0 >= elo1:
            raise InputError(f"elo0 ({elo0:g}) must be below elo1 ({elo1:g}).")
        return elo0, elo1


@dataclass
class TuneSettings(Settings):
    """`bots` is the one bot to tune, and `games` is for each trial."""

    against: list[Any] = _setting((), _bots)
    param: list[str] = _setting((), lambda name, given: list(given))
    method: str = _setting("tpe", _one_of("tpe", "spsa"))
    trials: int | None = _setting(None, whole(1, 1500))
    final_games: int | None = _setting(None, whole(1, 10**12))


def as_prior(given: Any) -> float:
    return 0.0 if value(str(given)) == 0 else float(_between(0, 10**6)("prior", given))


def is_toml(bot: Any) -> bool:
    return (
        isinstance(bot, str | os.PathLike)
        and str(bot).lower().endswith(".toml")
        and ("=" not in str(bot) or Path(bot).exists())
    )


def read_settings(path: str | os.PathLike[str]) -> Settings:
    """A tournament's file. Its paths start from its own folder, or else the working directory."""
    if not Path(path).exists() and (others := tournament_files()):
        raise unknown("tournament file", str(path), others)
    table, folder = tidy_keys(read_toml(path), str(path)), Path(path).parent
    try:
        if isinstance(table.get("game"), str) and is_file(table["game"]):
            table["game"] = _beside(folder, table["game"])
        settings = Settings().update(table)
        settings.set = {
            key: _beside(folder, one) if is_toml(one) else one for key, one in settings.set.items()
        }
        settings.bots = [replace(bot, _base=folder) for bot in settings.bots]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return settings


def _beside(folder: Path, name: str) -> str:
    return str(folder / name) if (folder / name.partition("::")[0]).is_file() else name
