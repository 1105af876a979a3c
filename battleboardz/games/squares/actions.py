# compiled
"""The actions: of a turn, of a landing on a battle square, and of a defence."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.actions import BaseAction, pack
from battleboardz.core.build import Unchecked, freeze
from battleboardz.core.convert import as_int, wrong_type
from battleboardz.games.squares.cards import Effect, Equipment


def as_equipment(value: Any) -> Equipment:
    if isinstance(value, Equipment):
        return value
    raise wrong_type("card", "one of state.me.equipment", value)


@mypyc_attr(acyclic=True)
class Action(BaseAction):
    """An action is one decision of a seat. Its cards hash by their ids."""


@mypyc_attr(acyclic=True)
class Roll(Action):
    """The racer goes on by the die plus its bonus. That ends the turn, unless it may fight."""

    def _code(self) -> i64:
        return pack(1)

    def __str__(self) -> str:
        return "roll"


@mypyc_attr(acyclic=True)
class Save(Action):
    """The racer marks its tile instead of rolling. That ends the turn."""

    def _code(self) -> i64:
        return pack(2)

    def __str__(self) -> str:
        return "save"


@mypyc_attr(acyclic=True)
class Play(Action):
    """This is the base of the four actions that play an effect card. The turn goes on after it."""

    def __init__(self, card: Unchecked[Effect]) -> None:
        if not isinstance(card, Effect):
            raise wrong_type("card", "one of state.me.effects", card)
        self.card: Final[Effect] = card

    def _arguments(self) -> tuple[object, ...]:
        return (self.card,)

    def __str__(self) -> str:
        return " ".join(["play", *[str(part) for part in self._arguments()]])


@mypyc_attr(acyclic=True, free_list_len=1)
class Move(Play):
    """The card moves any seat, yours too, by its steps."""

    def __init__(self, card: Unchecked[Effect], seat: Unchecked[int]) -> None:
        super().__init__(card)
        self.seat: Final[int] = as_int(seat, "seat")

    def _arguments(self) -> tuple[object, ...]:
        return self.card, self.seat

    def _code(self) -> i64:
        return pack(6, self.card.id, self.seat)


@mypyc_attr(acyclic=True, free_list_len=1)
class DeleteSave(Play):
    """The card deletes one save of any seat."""

    def __init__(self, card: Unchecked[Effect], seat: Unchecked[int], tile: Unchecked[int]) -> None:
        super().__init__(card)
        self.seat: Final[int] = as_int(seat, "seat")
        self.tile: Final[int] = as_int(tile, "tile")

    def _arguments(self) -> tuple[object, ...]:
        return self.card, self.seat, self.tile


@mypyc_attr(acyclic=True, free_list_len=1)
class PlantSave(Play):
    """The card saves on a tile before the next battle square, in a turn in which you stay put."""

    def __init__(self, card: Unchecked[Effect], tile: Unchecked[int]) -> None:
        super().__init__(card)
        self.tile: Final[int] = as_int(tile, "tile")

    def _arguments(self) -> tuple[object, ...]:
        return self.card, self.tile


@mypyc_attr(acyclic=True)
class Leap(Play):
    """The card takes you to the tile just after the next battle square."""


@mypyc_attr(acyclic=True)
class Fight(Action):
    """The racer attacks a seat with a card, which stays unseen until that seat has chosen."""

    def __init__(self, card: Unchecked[Equipment], seat: Unchecked[int]) -> None:
        self.card: Final[Equipment] = as_equipment(card)
        self.seat: Final[int] = as_int(seat, "seat")

    def _arguments(self) -> tuple[object, ...]:
        return self.card, self.seat

    def _code(self) -> i64:
        return pack(4, self.card.id, self.seat)

    def __str__(self) -> str:
        return f"fight {self.card} {self.seat}"


@mypyc_attr(acyclic=True)
class Decline(Action):
    """The racer fights nobody. That ends the turn."""

    def _code(self) -> i64:
        return pack(3)

    def __str__(self) -> str:
        return "decline"


@mypyc_attr(acyclic=True)
class Defend(Action):
    """The racer answers an attack with a card. Both cards are then shown."""

    def __init__(self, card: Unchecked[Equipment]) -> None:
        self.card: Final[Equipment] = as_equipment(card)

    def _arguments(self) -> tuple[object, ...]:
        return (self.card,)

    def _code(self) -> i64:
        return pack(5, self.card.id)

    def __str__(self) -> str:
        return f"defend {self.card}"


freeze(Roll, Save, Move, DeleteSave, PlantSave, Leap, Fight, Decline, Defend)
ROLL: Final = Roll()
SAVE: Final = Save()
DECLINE: Final = Decline()
