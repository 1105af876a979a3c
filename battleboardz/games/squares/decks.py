"""Reading a deck from TOML, and checking it."""

import unicodedata
from pathlib import Path
from typing import Any, get_args

from battleboardz.core import schema
from battleboardz.core.checks import wrong_value
from battleboardz.core.errors import InputError
from battleboardz.core.schema import Check, Data, whole
from battleboardz.games.squares.cards import PILES, Card, Effect, EffectKind, Equipment, Special

Deck = dict[str, list[Data]]

STANDARD = "standard"
MOST_KINDS = 200
MOST = 1000
LONGEST_NAME = 40
SPELLINGS = {"defense": "defence", "quantity": "count", "effect": "effects"}
# These keys are needed by the cards of one special or kind, and refused for all others.
ONLY_FOR = {"limit": "win_if_attack_below", "steps": "move"}


def read(value: Any) -> Deck:
    """Return the checked contents of the standard deck, a file, or a table in the files' form."""
    table, where = schema.load("deck", value, Path(__file__).with_name(f"{STANDARD}.toml"))
    table = schema.known_keys(table, PILES, where, SPELLINGS)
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


def cards(deck: Deck) -> list[Card]:
    """Return the deck's cards, equipment first. A card's id is its place in that list."""
    found: list[Card] = [Equipment(id, **entry) for id, entry in enumerate(deck["equipment"])]
    return found + [Effect(id, **entry) for id, entry in enumerate(deck["effects"], len(found))]


def one_word(name: str) -> str:
    """Return a name as one word of an action's text: in lower case, with `_` for each space."""
    text = unicodedata.normalize("NFKC", name).lower()
    return "_".join(text.replace("’", "'").replace("-", " ").split())


def _card(written: Data, pile: str, where: str) -> Data:
    given = schema.known_keys(written, CHECKS[pile], where, SPELLINGS)
    if given.get("special") in (None, ""):
        given.pop("special", None)
    where += f" ({schema.checked_values(given, {'name': _name}, where, ['name'])['name']})"
    given = {"attack": 0, "defence": 0} | given
    card = schema.checked_values(given, CHECKS[pile], where, required=("count", "kind"))
    for key, owner in ONLY_FOR.items():
        needed = owner in (card.get("special"), card.get("kind"))
        if needed and not card.get(key):
            raise InputError(f"{where}: {key} {'must not be 0' if key in card else 'is missing'}.")
        if key in card and not needed:
            raise InputError(f"{where}: {key} belongs only to a card with {owner!r}.")
    return card


def _word(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise wrong_value(name, "text in quotes", value)
    return one_word(value)


def _name(name: str, value: Any) -> str:
    word = _word(name, value)
    if len(word) > LONGEST_NAME or not (
        word[:1].isalpha() and word.replace("'", "").isidentifier()
    ):
        wanted = f"up to {LONGEST_NAME} letters, digits and spaces, beginning with a letter"
        raise wrong_value(name, wanted, value)
    return word


def _among(choices: tuple[str, ...]) -> Check:
    def check(name: str, value: Any) -> str:
        where, _, key = name.rpartition(": ")
        return schema.require_among(key, _word(name, value), choices, where)

    return check


CHECKS: dict[str, dict[str, Check]] = {
    "equipment": {
        "name": _name,
        **dict.fromkeys(("count", "attack", "defence"), whole(0, MOST)),
        "special": _among(get_args(Special)),
        "limit": whole(1, MOST),
    },
    "effects": {
        "name": _name,
        "count": whole(0, MOST),
        "kind": _among(get_args(EffectKind)),
        "steps": whole(-MOST, MOST),
    },
}
