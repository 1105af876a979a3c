"""Reading a race from TOML, and checking it."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from battleboardz.core import schema
from battleboardz.core.checks import boolean, number, whole_number, wrong_value
from battleboardz.core.errors import InputError
from battleboardz.core.files import tidy_keys
from battleboardz.core.schema import Check, Data, whole
from battleboardz.games.commander.numbers import LARGEST
from battleboardz.games.commander.stats import WEAPON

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
REQUIRED = ("cost", "move", "defence", "radius")
# The stats' names in the published game, and another spelling.
SPELLINGS = {"res": "cost", "mov": "move", "def": "defence", "defense": "defence"}
SPELLINGS |= {"dam": "damage", "rng": "range", "req": "needs", "spc": "skills"}


def read(value: Any) -> Data:
    """Return the checked contents of the Apes' file, another file, or a table in their form."""
    table, where = schema.load("race", value, Path(__file__).with_name(f"{APES}.toml"))
    table = schema.known_keys(table, ("name", "standard", *KEYS), where, SPELLINGS)
    if "name" not in table:
        raise InputError(f'{where} has no name: begin the file with a line like name = "elves".')
    race: Data = {"name": _word(f"{where}: name", table["name"])}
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
        schema.require_among(
            "kind", kind, race["units"] | race["buildings"], f"{where}, [standard]"
        )
        race["standard"][kind] = whole_number(f"{where}, [standard]: {kind}", count, 0, 100)
    return race


def read_rival(value: Any) -> Data | None:
    return None if value is None or value == "" else read(value)


def _section(table: Data, name: str, where: str) -> Data:
    section = table.get(name, {})
    if not isinstance(section, dict):
        example = "[standard]" if name == "standard" else f"[{name}.NAME]"
        raise InputError(f"{where}: {name} must be written under {example}, in single brackets.")
    if len(section) > MOST_KINDS:
        raise InputError(f"{where}: {name} has more than the limit of {MOST_KINDS} entries.")
    tidy = tidy_keys(section, f"{where}, [{name}]")
    return {_word(f"{where}: a name in {name}", kind): value for kind, value in tidy.items()}


def _entry(written: Any, category: str, where: str) -> Data:
    if not isinstance(written, dict):
        raise InputError(f"{where} must be a table, with a line like cost = 5 under that heading.")
    given = schema.known_keys(written, KEYS[category], where, SPELLINGS)
    checks = {key: CHECKS[key] for key in KEYS[category]}
    entry = schema.checked_values(given, checks, where, REQUIRED)
    if ("damage" in entry) != ("range" in entry):
        raise InputError(f"{where}: a weapon needs both damage and range.")
    if entry.get("infantry") and entry.get("load"):
        raise InputError(f"{where}: infantry cannot have a load.")
    if (entry.get("builds") or entry.get("slots")) and not entry.get("constructs"):
        raise InputError(f"{where}: a factory needs constructs, the R that it spends in a turn.")
    return entry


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
                    schema.require_among(what, name, choices, f"{where}, [{category}.{kind}]")


# The checks of single values


def _inches(low: float, high: float) -> Check:
    return lambda name, value: round(number(f"{name}, in inches,", value, low, high), 2)


def _letter(name: str, value: Any) -> str:
    if not isinstance(value, str) or len(value) != 1 or not value.isalpha():
        raise wrong_value(name, "one letter in quotes", value)
    return value.lower()[0]


def _words(name: str, value: Any) -> list[str]:
    words = [value] if isinstance(value, str) else value
    if not isinstance(words, list):
        raise wrong_value(name, 'a list of names such as ["one", "two"]', value)
    return list(dict.fromkeys(_word(name, word) for word in words))


def _weapon(name: str, value: Any) -> str:
    found = WEAPON.fullmatch("".join(str(value).upper().split()))
    marks = re.findall("A.|I|T", found[2]) if found else []
    if not found or len({mark[0] for mark in marks}) < len(marks):
        raise wrong_value(name, 'written like 3, "2+2", "4 T" or "3 A2 I"', value)
    shots = [whole_number(name, int(shot), 1, MOST_DAMAGE) for shot in found[1].split("+")]
    return " ".join(["+".join(map(str, shots)), *sorted(marks)])


def _word(name: str, value: Any) -> str:
    """Return a name as one word of an action's text: in lower case, with `_` for each space."""
    text = unicodedata.normalize("NFC", value) if isinstance(value, str) else ""
    word = "_".join(text.lower().replace("-", " ").split())
    if not re.fullmatch(r"[^\W\d]\w{0,39}", word):
        raise wrong_value(
            name, "up to 40 letters, digits and spaces, beginning with a letter", value
        )
    return word


CHECKS: dict[str, Check] = {
    "cost": whole(1, 1000),
    "defence": whole(1, MOST_DAMAGE),
    "slots": whole(0, 10),
    "radius": _inches(0.2, LARGEST),
    "move": _inches(0.5, 48),
    "range": _inches(0.5, 100),
    "damage": _weapon,
    "letter": _letter,
    **dict.fromkeys(("load", "mines", "constructs"), whole(0, 100)),
    **dict.fromkeys(("infantry", "organic", "wall"), boolean),
    **dict.fromkeys(("skills", "needs", "builds"), _words),
}
