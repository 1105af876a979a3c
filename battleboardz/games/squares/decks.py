"""Reading a deck from TOML, and checking it."""

import functools
import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.core.files import read_toml, tidy_keys
from battleboardz.core.plain import plain
from battleboardz.games.squares.cards import PILES, Card, Effect, EffectKind, Equipment, Special

Deck = dict[str, list[dict[str, Any]]]

STANDARD = "standard"
MOST_KINDS = 200
MOST = 1000
LONGEST_NAME = 40
KEYS = {
    "equipment": ("name", "count", "attack", "defence", "special", "limit"),
    "effects": ("name", "count", "kind", "steps"),
}
SPELLINGS = {"defense": "defence", "quantity": "count", "effect": "effects"}


def read(value: Any) -> Deck:
    """The checked contents of the standard deck, of a file, or of a table in the files' form."""
    if isinstance(value, Mapping):
        return _checked(plain(value), "The option deck")
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise InputError(f"The option deck must name a TOML file, not {shorten(repr(value))}.")
    if str(value).lower() == STANDARD:
        return _checked(_standard(), "The standard deck")
    try:
        table = read_toml(value)
    except InputError as error:
        raise InputError(f"The option deck: {error}") from None
    return _checked(table, f"The deck {value}")


def cards(deck: Deck) -> list[Card]:
    """Equipment first, so that a card's id is its place in the deck."""
    found: list[Card] = [Equipment(id, **entry) for id, entry in enumerate(deck["equipment"])]
    return found + [Effect(id, **entry) for id, entry in enumerate(deck["effects"], len(found))]


def one_word(name: str) -> str:
    """In lower case with `_` between words, so that it is one word in an action's text."""
    text = unicodedata.normalize("NFKC", name).lower()
    return "_".join(text.replace("’", "'").replace("-", " ").split())


@functools.cache
def _standard() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("standard.toml"))


def _checked(table: dict[str, Any], where: str) -> Deck:
    table = _known_keys(table, PILES, where)
    deck: Deck = {}
    names: set[str] = set()
    for pile in PILES:
        entries = table.get(pile, [])
        if not isinstance(entries, list) or not all(isinstance(one, dict) for one in entries):
            raise InputError(f"{where}: {pile} must be a list of cards, each under [[{pile}]].")
        if len(entries) > MOST_KINDS:
            raise InputError(f"{where}: {pile} has more than the limit of {MOST_KINDS} entries.")
        deck[pile] = []
        for number, entry in enumerate(entries, 1):
            card = _card(entry, pile, f"{where}, {pile} entry {number}")
            if card["name"] in names:
                raise InputError(f"{where}: two entries have the name {card['name']!r}.")
            names.add(card["name"])
            deck[pile].append(card)
    if not table:
        raise InputError(f"{where} has no cards: write each under [[equipment]] or [[effects]].")
    return deck


def _card(entry: dict[str, Any], pile: str, where: str) -> dict[str, Any]:
    entry = _known_keys(entry, KEYS[pile], where)
    name = _word(entry, "name", where)
    if not (
        name[:1].isalpha() and name.replace("'", "").isidentifier() and len(name) <= LONGEST_NAME
    ):
        raise InputError(
            f"{where}: name must be up to {LONGEST_NAME} letters, digits and spaces, beginning "
            f"with a letter, not {shorten(repr(entry['name']), 60)}."
        )
    where += f" ({name})"
    card: dict[str, Any] = {"name": name, "count": _number(entry, "count", 0, where)}
    if pile == "equipment":
        for key in ("attack", "defence"):
            card[key] = _number({key: 0} | entry, key, 0, where)
        if entry.get("special") not in (None, ""):
            card["special"] = _choice(entry, "special", get_args(Special), where)
        key, owner, low = "limit", "win_if_attack_below", 1
    else:
        card["kind"] = _choice(entry, "kind", get_args(EffectKind), where)
        key, owner, low = "steps", "move", -MOST
    if owner in (card.get("special"), card.get("kind")):
        card[key] = _number(entry, key, low, where)
        if card[key] == 0:
            raise InputError(f"{where}: {key} must not be 0.")
    elif key in entry:
        raise InputError(f"{where}: {key} belongs only to a card with {owner!r}.")
    return card


def _known_keys(table: dict[str, Any], keys: tuple[str, ...], where: str) -> dict[str, Any]:
    known: dict[str, Any] = {}
    for written, value in tidy_keys(table, where).items():
        key = SPELLINGS.get(written, written)
        if key not in keys:
            raise InputError(f"{where}: {unknown('key', written, keys)}")
        if key in known:
            raise InputError(f"{where} gives {key} twice.")
        known[key] = value
    return known


def _given(entry: dict[str, Any], key: str, where: str) -> Any:
    if key not in entry:
        raise InputError(f"{where}: {key} is missing.")
    return entry[key]


def _word(entry: dict[str, Any], key: str, where: str) -> str:
    value = _given(entry, key, where)
    if not isinstance(value, str):
        raise InputError(f"{where}: {key} must be text in quotes, not {shorten(repr(value), 60)}.")
    return one_word(value)


def _choice(entry: dict[str, Any], key: str, choices: tuple[str, ...], where: str) -> str:
    word = _word(entry, key, where)
    if word not in choices:
        raise InputError(f"{where}: {unknown(key, entry[key], choices)}")
    return word


def _number(entry: dict[str, Any], key: str, low: int, where: str) -> int:
    value = _given(entry, key, where)
    if type(value) not in (int, float) or not low <= value <= MOST or value % 1:
        raise InputError(
            f"{where}: {key} must be a whole number from {low} to {MOST}, "
            f"not {shorten(repr(value), 60)}."
        )
    return int(value)
