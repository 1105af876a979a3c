# compiled
"""The legal actions: listing them all, and drawing one without making the list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.core.dice import Dice
from battleboardz.games.squares.actions import (
    DECLINE,
    ROLL,
    SAVE,
    Action,
    Decline,
    Defend,
    DeleteSave,
    Fight,
    Leap,
    Move,
    PlantSave,
    Play,
    Roll,
    Save,
    as_equipment,
)
from battleboardz.games.squares.cards import EFFECTS, EQUIPMENT, Effect
from battleboardz.games.squares.legality import (
    PLAYED_BY,
    against_fighting,
    against_leaping,
    against_moving,
    against_planting,
    against_steps,
    candidate_cards,
)

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State

RANDOM_SAVE_ONE_IN: Final = 6


def add_plays(state: State, card: Effect, found: list[Action]) -> None:
    if card.kind == "move":
        for racer in state._racers:
            if not racer.out and not against_steps(state, racer.seat, card.steps):
                found.append(Move(card, racer.seat))
    elif card.kind == "delete_save":
        for racer in state._racers:
            for tile in racer.saves:
                found.append(DeleteSave(card, racer.seat, tile))
    elif card.kind == "plant_save":
        here = state._racers[state.active].tile
        for tile in range(here + 1, state.board._ahead[here]):
            if not against_planting(state, tile):
                found.append(PlantSave(card, tile))
    elif not against_leaping(state):
        found.append(Leap(card))


def listed(state: State, kind: type) -> list[Action]:
    """Return the legal actions of that class."""
    found: list[Action] = []
    every = kind is Action
    if state.phase == "turn":
        if (every or kind is Roll) and not against_moving(state):
            found.append(ROLL)
        if every or kind is Save:
            found.append(SAVE)
        for card in candidate_cards(state, EFFECTS):
            assert isinstance(card, Effect)
            if every or kind is Play or kind is PLAYED_BY[card.kind]:
                add_plays(state, card, found)
    elif state.phase == "challenge":
        if every or kind is Decline:
            found.append(DECLINE)
        for racer in state._racers:
            if (every or kind is Fight) and not against_fighting(state, racer.seat):
                for card in candidate_cards(state, EQUIPMENT):
                    found.append(Fight(as_equipment(card), racer.seat))
    elif every or kind is Defend:
        for card in candidate_cards(state, EQUIPMENT):
            found.append(Defend(as_equipment(card)))
    return found


def draw(state: State, dice: Dice) -> Action:
    """Draw a random action.

    It is mostly a roll, since a uniform choice would spend half of a game's turns on saving.
    """
    if state.phase != "turn":
        return dice.choice(listed(state, Action))
    if state._racers[state.to_move].effect_count and dice.below(2):
        card = dice.choice(candidate_cards(state, EFFECTS))
        assert isinstance(card, Effect)
        plays: list[Action] = []
        add_plays(state, card, plays)
        if plays:
            return dice.choice(plays)
    return SAVE if against_moving(state) or dice.below(RANDOM_SAVE_ONE_IN) == 0 else ROLL
