# compiled
"""The legal actions: listing them all, and drawing one without making the list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import mypyc_attr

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
from battleboardz.games.squares.cards import EFFECTS, EQUIPMENT, Effect, Equipment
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


@mypyc_attr(acyclic=True)
class Collector:
    """A collector is told of each legal action. One makes a list of them, and another a mask."""

    def add_plain(self, action: Action) -> None:
        """Add `ROLL`, `SAVE` or `DECLINE`."""
        raise NotImplementedError

    def add_play(self, card: Effect, seat: int, tile: int) -> None:
        """Add an effect card. It ignores the seat or the tile if it takes none."""
        raise NotImplementedError

    def add_fight(self, card: Equipment, seat: int) -> None:
        raise NotImplementedError

    def add_defence(self, card: Equipment) -> None:
        raise NotImplementedError


@mypyc_attr(acyclic=True, free_list_len=1)
class ActionList(Collector):
    """This collector makes the actions."""

    def __init__(self) -> None:
        self.actions: Final[list[Action]] = []

    def add_plain(self, action: Action) -> None:
        self.actions.append(action)

    def add_play(self, card: Effect, seat: int, tile: int) -> None:
        self.actions.append(play_of(card, seat, tile))

    def add_fight(self, card: Equipment, seat: int) -> None:
        self.actions.append(Fight(card, seat))

    def add_defence(self, card: Equipment) -> None:
        self.actions.append(Defend(card))


def play_of(card: Effect, seat: int, tile: int) -> Play:
    """Return the action that plays the card, on the seat and the tile if it takes them."""
    if card.kind == "move":
        return Move(card, seat)
    if card.kind == "delete_save":
        return DeleteSave(card, seat, tile)
    return PlantSave(card, tile) if card.kind == "plant_save" else Leap(card)


def add_plays(state: State, card: Effect, found: Collector) -> None:
    if card.kind == "move":
        for racer in state._racers:
            if not racer.out and not against_steps(state, racer.seat, card.steps):
                found.add_play(card, racer.seat, 0)
    elif card.kind == "delete_save":
        for racer in state._racers:
            for tile in racer.saves:
                found.add_play(card, racer.seat, tile)
    elif card.kind == "plant_save":
        here = state._racers[state.active].tile
        for tile in range(here + 1, state.board._ahead[here]):
            if not against_planting(state, tile):
                found.add_play(card, state.active, tile)
    elif not against_leaping(state):
        found.add_play(card, state.active, 0)


def collect(state: State, kind: type, found: Collector) -> None:
    """Tell the collector of the legal actions of that class."""
    every = kind is Action
    if state.phase == "turn":
        if (every or kind is Roll) and not against_moving(state):
            found.add_plain(ROLL)
        if every or kind is Save:
            found.add_plain(SAVE)
        for card in candidate_cards(state, EFFECTS):
            assert isinstance(card, Effect)
            if every or kind is Play or kind is PLAYED_BY[card.kind]:
                add_plays(state, card, found)
    elif state.phase == "challenge":
        if every or kind is Decline:
            found.add_plain(DECLINE)
        for racer in state._racers:
            if (every or kind is Fight) and not against_fighting(state, racer.seat):
                for card in candidate_cards(state, EQUIPMENT):
                    found.add_fight(as_equipment(card), racer.seat)
    elif every or kind is Defend:
        for card in candidate_cards(state, EQUIPMENT):
            found.add_defence(as_equipment(card))


def listed(state: State, kind: type) -> list[Action]:
    """Return the legal actions of that class."""
    found = ActionList()
    collect(state, kind, found)
    return found.actions


def draw(state: State, dice: Dice) -> Action:
    """Draw a random action.

    It is mostly a roll, since a uniform choice would spend half of a game's turns on saving.
    """
    if state.phase != "turn":
        return dice.choice(listed(state, Action))
    if state._racers[state.to_move].effect_count and dice.below(2):
        card = dice.choice(candidate_cards(state, EFFECTS))
        assert isinstance(card, Effect)
        plays = ActionList()
        add_plays(state, card, plays)
        if plays.actions:
            return dice.choice(plays.actions)
    return SAVE if against_moving(state) or dice.below(RANDOM_SAVE_ONE_IN) == 0 else ROLL
