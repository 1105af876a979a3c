"""The game in words: the board and the cards as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from battleboardz.games.squares.cards import Card, Effect, Equipment
from battleboardz.games.squares.racers import Racer

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State

TILES_IN_A_ROW = 20
KEY = "R equipment, B effect, X battle"
SPECIALS = {
    None: "",
    "win": "always wins",
    "win_if_attack_below": ", beats attack under {}",
    "win_if_behind": ", wins from behind",
}


def board(state: State) -> str:
    """Return the track in rows, with the seats under their tiles, and a line for each seat."""
    lines = [". ".join([state._bbz_headline(), *situation(state)])]
    letters = state.board._letters.replace("Y", ".")
    for first in range(0, state.board.end, TILES_IN_A_ROW):
        last_row = first + TILES_IN_A_ROW >= state.board.end
        tiles = range(first, len(letters) if last_row else first + TILES_IN_A_ROW)
        seats = [
            "".join(str(one.seat) for one in state._racers if one.tile == tile and not one.out)
            for tile in tiles
        ]
        widths = [max(3, len(here) + 1) for here in seats]
        lines.append(f"{first:>4}  " + row([letters[tile] for tile in tiles], widths))
        if any(seats):
            lines.append(" " * 6 + row(seats, widths))
    lines.append(" " * 6 + KEY)
    lines += map(summary, state._racers)
    if state._discards:
        lines.append(f"Discards: {tally(sorted(state._discards, key=lambda card: card.id))}")
    return "\n".join(lines)


def row(cells: list[str], widths: list[int]) -> str:
    return "".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()


def situation(state: State) -> list[str]:
    if state.phase == "challenge":
        return ["It may fight"]
    if state.phase == "defence":
        card = state.attack_card or "an unseen card"
        return [f"Seat {state.active} attacks it with {card}"]
    done = {"It has moved": state.moved, "It has planted a save": state.planted}
    return [words for words, holds in done.items() if holds]


def summary(racer: Racer) -> str:
    if racer.out:
        return f"Seat {racer.seat}: out"
    words = [f"Seat {racer.seat}: at {racer.tile}"]
    if racer.saves:
        words.append(f"saves {' '.join(map(str, racer.saves))}")
    if racer.bonus:
        words.append(f"bonus {racer.bonus}")
    if racer.reached > racer.tile:
        words.append(f"reached {racer.reached}")
    if racer._hidden():
        words.append(
            f"holds {racer.equipment_count} equipment and {racer.effect_count} effect cards"
        )
    else:
        words.append(f"holds {tally(racer._cards) or 'nothing'}")
    return ", ".join(words)


def tally(cards: Iterable[Card]) -> str:
    return ", ".join(
        face(card) if count == 1 else f"{count} x {face(card)}"
        for card, count in Counter(cards).items()
    )


def face(card: Card) -> str:
    return f"{card} ({text})" if (text := legend(card)) else card.name


def legend(card: Card) -> str:
    """Say what the card does, unless its name says it."""
    if isinstance(card, Equipment):
        numbers = "" if card.special == "win" else f"{card.attack}/{card.defence}"
        return numbers + SPECIALS[card.special].format(card.limit)
    assert isinstance(card, Effect)
    if card.kind == "move":
        return f"{card.steps:+}"
    return "" if card.kind.startswith(card.name) else card.kind.replace("_", " ")
