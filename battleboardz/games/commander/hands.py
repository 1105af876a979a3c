# compiled
"""What a state knows of the battlecards, and the hiding and dealing of their secrets."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.dice import Dice

HIDDEN: Final = "?"
NONE: Final = -1


@mypyc_attr(acyclic=True)
class Hands:
    """This holds the seats' battlecards, and what those in play must remember.

    The deck has no order to hide: it is whatever is in no hand and has not been played.
    """

    def __init__(self, held: list[str]) -> None:
        self.held = held  # by seat: a card, HIDDEN, or "" for none
        self.played: tuple[tuple[int, str], ...] = ()
        self.spent = 0  # of the Traitors' credit
        self.mob: tuple[int, ...] = ()  # the cars' ids, until the bomb goes off
        self.bomb = NONE
        self.avenger = NONE  # the seat that places a new monster in its next turn
        self.bid = 0
        self.passed = False
        self.placing = ""

    def copy(self) -> Hands:
        twin = Hands(self.held.copy())
        twin.played = self.played
        twin.spent = self.spent
        twin.mob = self.mob
        twin.bomb = self.bomb
        twin.avenger = self.avenger
        twin.bid = self.bid
        twin.passed = self.passed
        twin.placing = self.placing
        return twin

    def fields(self) -> Any:
        cards = self.held.copy(), self.played, self.spent, self.mob, self.bomb
        return cards, (self.avenger, self.bid, self.passed, self.placing)

    def player_of(self, card: str) -> int:
        for seat, played in self.played:
            if played == card:
                return seat
        return NONE

    def draw(self, deck: list[str], dice: Dice) -> str:
        left = [card for card in deck if card not in self.held and self.player_of(card) == NONE]
        return left[int(dice.below(len(left)))] if left else ""

    def hide(self, seat: int) -> None:
        """Hide the other seat's card and bomb. The Traitors, once played, stay in hand face up."""
        card = self.held[1 - seat]
        if card and self.player_of(card) == NONE:
            self.held[1 - seat] = HIDDEN
        if self.bomb != NONE and self.player_of("mad_mob") != seat:
            self.bomb = NONE

    def deal(self, deck: list[str], dice: Dice) -> None:
        for seat in range(2):
            if self.held[seat] == HIDDEN:
                self.held[seat] = self.draw(deck, dice)
        if self.mob and self.bomb == NONE:
            self.bomb = self.mob[int(dice.below(len(self.mob)))]


def restored(fields: Any) -> Hands:
    hands = Hands(list(fields[0][0]))
    hands.played, hands.spent, hands.mob, hands.bomb = fields[0][1:]
    hands.avenger, hands.bid, hands.passed, hands.placing = fields[1]
    return hands
