# compiled
"""Card counting: which card a rival is likely to fight with, and how each of ours fares.

Cards go by their ids, and the id past the last stands for no card. A mix is the chance of each.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.squares import Equipment

STRONG: Final = 0.25  # the share of a deck that is worth attacking with
WHIM: Final = 0.05  # how often a rival fights with just any of its cards
USUAL_HAND: Final = 3
LARGE_HAND: Final = 20  # more cards than this change little
SHORTLIST: Final = 6  # of our own cards, for each role


@mypyc_attr(acyclic=True)
class Threat:
    """An attack wins with the chance `high` if the attacker is `armed`, and otherwise `low`."""

    def __init__(self, armed: float, high: float, low: float) -> None:
        self.armed: Final = armed
        self.high: Final = high
        self.low: Final = low


@mypyc_attr(acyclic=True)
class Odds:
    """A rival is expected to use the card of its hand that beats most of the deck.

    The tables go first by `behind`: 1 if the defender is behind the attacker, or else 0.
    """

    def __init__(self, cards: list[Equipment]) -> None:
        self.none: Final = len(cards)
        self.deck: Final = [card.count for card in cards]
        defences: list[Equipment | None] = [*cards, None]
        self.wins: Final = [
            [[card.beats(other, behind) for other in defences] for card in cards]
            for behind in (False, True)
        ]
        ids = range(len(cards))
        self.attacks: Final = [
            ranking([sum([self.deck[d] for d in ids if wins[a][d]]) for a in ids])
            for wins in self.wins
        ]
        self.defences: Final = [
            ranking([sum([self.deck[a] for a in ids if not wins[a][d]]) for d in ids])
            for wins in self.wins
        ]
        self.strong: Final = [False] * len(cards)
        left = STRONG * sum(self.deck)
        for card in self.attacks[0]:
            self.strong[card] = left > 0
            left -= self.deck[card]

    def mix(self, order: list[int], unseen: list[int], held: int) -> list[float]:
        """How likely each card is to be the first in that order, in a hand of unseen cards."""
        mix = [0.0] * (self.none + 1)
        total = worse = sum(unseen)
        held = min(held, total, LARGE_HAND)
        if held == 0:
            mix[self.none] = 1.0
            return mix
        before = 1.0
        for card in order:
            worse -= unseen[card]
            all_worse = 1.0
            for drawn in range(held):
                all_worse *= max(worse - drawn, 0) / (total - drawn)
            mix[card] = (1 - WHIM) * (before - all_worse) + WHIM * unseen[card] / total
            before = all_worse
        return mix

    def attack(self, card: int, defences: list[float], behind: int) -> float:
        """The chance that the card wins against that mix."""
        chance, wins = 0.0, self.wins[behind][card]
        for other in range(self.none + 1):
            if wins[other]:
                chance += defences[other]
        return chance

    def attacked(self, card: int, attacks: list[float], behind: int) -> float:
        """The chance that the card loses to that mix."""
        chance, wins = 0.0, self.wins[behind]
        for other in range(self.none):
            if wins[other][card]:
                chance += attacks[other]
        return chance

    def ours(self, hand: list[int], unseen: list[int], held: int) -> Threat:
        """The threat of our hand to a rival who holds that many cards."""
        defences, best = self.mix(self.defences[0], unseen, held), 0.0
        for card in shortlist(self.attacks[0], hand):
            best = max(best, self.attack(card, defences, 0))
        return Threat(1.0, best, 0.0)

    def theirs(self, hand: list[int], unseen: list[int], held: int) -> Threat:
        """The threat of that rival to our hand."""
        attacks, least = self.mix(self.attacks[0], unseen, held), Threat(1.0, 2.0, 0.0)
        for card in shortlist(self.defences[0], hand) or [self.none]:
            threat = self.threat(attacks, [1.0 if wins[card] else 0.0 for wins in self.wins[0]])
            if threat.high < least.high:
                least = threat
        return least

    def usual(self) -> Threat:
        """The threat of one ordinary hand to another."""
        defences = self.mix(self.defences[0], self.deck, USUAL_HAND)
        chances = [self.attack(card, defences, 0) for card in range(self.none)]
        return self.threat(self.mix(self.attacks[0], self.deck, USUAL_HAND), chances)

    def threat(self, attacks: list[float], chances: list[float]) -> Threat:
        armed = high = low = 0.0
        for card in range(self.none):
            if self.strong[card]:
                armed += attacks[card]
                high += attacks[card] * chances[card]
            else:
                low += attacks[card] * chances[card]
        return Threat(armed, high / max(armed, 1e-9), low / max(1 - armed, 1e-9))


@mypyc_attr(acyclic=True)
class Hand:
    """Our equipment, and the threats between it and that of rivals who hold `sizes` cards."""

    def __init__(self, odds: Odds, cards: list[int], unseen: list[int], sizes: list[int]) -> None:
        self.odds: Final = odds
        self.cards: Final = cards
        self.unseen: Final = unseen
        self.sizes: Final = sizes
        # The threats are of battles to come, by when a rival will have some card.
        self.ours: Final = [odds.ours(cards, unseen, max(size, 1)) for size in sizes]
        self.theirs: Final = [odds.theirs(cards, unseen, max(size, 1)) for size in sizes]

    def after(self, card: int, rival: int) -> Hand:
        """What is left after a battle with that card."""
        cards, sizes = self.cards.copy(), self.sizes.copy()
        cards.remove(card)
        sizes[rival] = max(sizes[rival] - 1, 0)
        return Hand(self.odds, cards, self.unseen, sizes)


def ranking(merits: list[int]) -> list[int]:
    """The indices, best first."""
    return sorted(range(len(merits)), key=lambda index: -merits[index])


def shortlist(order: list[int], hand: list[int]) -> list[int]:
    held = set(hand)
    return [card for card in order if card in held][:SHORTLIST]
