"""The state as JSON data and as a NumPy array."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from battleboardz.games.squares import dealing
from battleboardz.games.squares.cards import PILES, Card
from battleboardz.games.squares.racers import Racer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.squares.state import State


def data(state: State) -> dict[str, Any]:
    unseen = dealing.unseen(state, state._bbz_viewer())
    return {
        "board": state.board._letters,
        "active": state.active,
        "phase": state.phase,
        "attack_card": state.attack_card and state.attack_card.name,
        "moved": state.moved,
        "planted": state.planted,
        "racers": [racer_data(racer) for racer in state._racers],
        **{
            name: {
                "discards": names(state._discards, pile),
                "unseen": {
                    card.name: unseen[card.id] for card in state._cards if card._pile == pile
                },
                "held_by_rivals": names(state.me._known, pile),
            }
            for pile, name in enumerate(PILES)
        },
    }


def racer_data(racer: Racer) -> dict[str, Any]:
    return {
        "seat": racer.seat,
        "tile": racer.tile,
        "bonus": racer.bonus,
        "saves": list(racer.saves),
        "reached": racer.reached,
        "out": racer.out,
        "equipment_count": racer.equipment_count,
        "effect_count": racer.effect_count,
        **{
            name: None if racer._hidden() and racer._count(pile) else names(racer._cards, pile)
            for pile, name in enumerate(PILES)
        },
    }


def names(cards: Iterable[Card], pile: int) -> list[str]:
    return [card.name for card in cards if card._pile == pile]


def array(state: State) -> NDArray[np.float32]:
    """Return one row of values from 0 to 1, which holds only what the viewing seat sees."""
    from battleboardz.core.indices import encoder_of, observe

    encoder: Any = encoder_of(state.game)
    return observe(state)[: encoder.array_size]
