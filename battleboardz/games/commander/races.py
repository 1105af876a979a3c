"""Reading a race from TOML, and checking it."""

import functools
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.files import read_toml, tidy_keys
from battleboardz.core.plain import plain
from battleboardz.games.commander.numbers import LARGEST
from battleboardz.games.commander.stats import WEAPON

Data = dict[str, Any]

APES = "apes"
MOST_KINDS = 100
MOST_DAMAGE = 12
SKILLS = ("infiltrate", "sabotage", "demolish", "repair")
SHARED = ("cost", "defence", "radius", "damage", "range", "load", "mines", "constructs", "letter")
KEYS = {
    "units": (*SHARED, "move", "infantry", "organic", "skills", "needs"),
    "buildings": (*SHARED, "builds", "slots", "wall"),
    "modules": ("cost",),
}
REQUIRED = {
    "units": ("cost", "move", "defence", "radius"),
    "buildings": ("cost", "defence", "radius"),
    "modules": ("cost",),
}
WHOLE = {"cost": (1, 1000), "defence": (1, MOST_DAMAGE), "load": (0, 100)}
WHOLE |= {"mines": (0, 100), "constructs": (0, 100), "slots": (0, 10)}
INCHES = {"radius": (0.2, LARGEST), "move": (0.5, 48), "range": (0.5, 100)}
# The stats' names in the published game, and another spelling.
SPELLINGS = {"res": "cost", "mov": "move", "def": "defence", "defense": "defence"}
SPELLINGS |= {"dam": "damage", "rng": "range", "req": "needs", "spc": "skills"}


def read(value: Any) -> Data:
    """The checked contents of the Apes' file, of another file, or of a table in their form."""
    if isinstance(value, Mapping):
        return _checked(plain(value), "The race")
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise InputError(f"A race is 'apes' or a TOML file, not {shorten(repr(value))}.")
    if str(value).lower() == APES:
        return _checked(_apes(), "The Apes")
    try:
        table = read_toml(value)
    except InputError as error:
        raise InputError(f"A race is 'apes' or a TOML file. {error}") from None
    return _checked(table, f"The race {value}")


def read_rival(value: Any) -> Data | None:
    return None if value is None or value == "" else read(value)


@functools.cache
def _apes() -> Data:
    return read_toml(Path(__file__).with_name("apes.toml"))


def _checked(table: Data, where: str) -> Data:
    table = _known_keys(table, ("name", "standard", *KEYS), where)
    if "name" not in table:
        raise InputError(f'{where} has no name: begin the file with a line like name = "elves".')
    race: Data = {"name": _word(table["name"], f"{where}: name")}
    kinds: set[str] = set()
    for category in KEYS:
        race[category] = {}
        for kind, entry in _section(table, category, where).items():
            if kind in kinds:
                raise InputError(f"{where} has two things named {kind}.")
            kinds.add(kind)
            race[category][kind] = _entry(entry, category, f"{where}, [{category}.{kind}]")
    if not race["units"]:
        raise InputError(f"{where} has no units: write each under a line like [units.archer].")
    _check_names(race, where)
    race["standard"] = {}
    for kind, count in _section(table, "standard", where).items():
        _require_among(kind, [*race["units"], *race["buildings"]], "kind", f"{where}, [standard]")
        race["standard"][kind] = _whole(count, 0, 100, f"{where}, [standard]: {kind}")
    return race


def _section(table: Data, name: str, where: str) -> Data:
    section = table.get(name, {})
    if not isinstance(section, dict):
        example = "[standard]" if name == "standard" else f"[{name}.NAME]"
        raise InputError(f"{where}: {name} must be written under {example}, in single brackets.")
    if len(section) > MOST_KINDS:
        raise InputError(f"{where}: {name} has more than the limit of {MOST_KINDS} entries.")
    tidy = tidy_keys(section, f"{where}, [{name}]")
    return {_word(kind, f"{where}: a name in {name}"): value for kind, value in tidy.items()}


def _entry(written: Any, category: str, where: str) -> Data:
    if not isinstance(written, dict):
        raise InputError(f"{where} must be a table, with a line like cost = 5 under that heading.")
    given = _known_keys(written, KEYS[category], where)
    for key in REQUIRED[category]:
        if key not in given:
            raise InputError(f"{where}: {key} is missing.")
    keys = [key for key in KEYS[category] if key in given]
    entry = {key: _value(key, given[key], f"{where}: {key}") for key in keys}
    if ("damage" in entry) != ("range" in entry):
        raise InputError(f"{where}: a weapon needs both damage and range.")
    if entry.get("infantry") and entry.get("load"):
        raise InputError(f"{where}: infantry cannot have a load.")
    if (entry.get("builds") or entry.get("slots")) and not entry.get("constructs"):
        raise InputError(f"{where}: a factory needs constructs, the R that it spends in a turn.")
    return entry


def _value(key: str, value: Any, where: str) -> Any:
    if key in WHOLE:
        return _whole(value, *WHOLE[key], where)
    if key in INCHES:
        low, high = INCHES[key]
        if type(value) not in (int, float) or not low <= value <= high:
            raise _wrong(where, f"a number of inches from {low:g} to {high:g}", value)
        return round(float(value), 2)
    if key == "damage":
        return _weapon(value, where)
    if key == "letter":
        if not isinstance(value, str) or len(value) != 1 or not value.isalpha():
            raise _wrong(where, "one letter in quotes", value)
        return value.lower()[0]
    if key in ("infantry", "organic", "wall"):
        if type(value) is not bool:
            raise _wrong(where, "true or false", value)
        return value
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list):
        raise _wrong(where, 'a list of names such as ["one", "two"]', value)
    return list(dict.fromkeys(_word(name, where) for name in names))


def _weapon(value: Any, where: str) -> str:
    found = WEAPON.fullmatch("".join(str(value).upper().split()))
    marks = re.findall("A.|I|T", found[2]) if found else []
    if not found or len({mark[0] for mark in marks}) < len(marks):
        raise _wrong(where, 'written like 3, "2+2", "4 T" or "3 A2 I"', value)
    shots = [_whole(int(shot), 1, MOST_DAMAGE, where) for shot in found[1].split("+")]
    return " ".join(["+".join(map(str, shots)), *sorted(marks)])


def _check_names(race: Data, where: str) -> None:
    lists = {
        "skills": ("skill", SKILLS),
        "needs": ("module", race["modules"]),
        "builds": ("unit", race["units"]),
    }
    for category in ("units", "buildings"):
        for kind, entry in race[category].items():
            for key, (what, choices) in lists.items():
                for name in entry.get(key, ()):
                    _require_among(name, choices, what, f"{where}, [{category}.{kind}]")


def _require_among(name: str, choices: Any, what: str, where: str) -> None:
    if name not in choices:
        raise InputError(f"{where}: {unknown(what, name, choices)}")


def _known_keys(table: Data, keys: tuple[str, ...], where: str) -> Data:
    known: Data = {}
    for written, value in tidy_keys(table, where).items():
        key = SPELLINGS.get(written, written)
        _require_among(key, keys, "key", where)
        if key in known:
            raise InputError(f"{where} gives {key} twice.")
        known[key] = value
    return known


def _word(value: Any, where: str) -> str:
    """In lower case with `_` between words, so that it is one word in an action's text."""
    text = unicodedata.normalize("NFC", value) if isinstance(value, str) else ""
    word = "_".join(text.lower().replace("-", " ").split())
    if not re.fullmatch(r"[^\W\d]\w{0,39}", word):
        raise _wrong(where, "up to 40 letters, digits and spaces, beginning with a letter", value)
    return word


def _whole(value: Any, low: int, high: int, where: str) -> int:
    if type(value) not in (int, float) or not low <= value <= high or value % 1:
        raise _wrong(where, f"a whole number from {low} to {high}", value)
    return int(value)


def _wrong(where: str, wanted: str, value: object) -> InputError:
    return InputError(f"{where} must be {wanted}, not {shorten(repr(value), 60)}.")
