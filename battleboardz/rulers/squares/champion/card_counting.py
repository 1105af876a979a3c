# compiled
"""Card counting: which card a rival is likely to fight with, and how each of ours fares.

Cards go by their ids, and the id past the last stands for no card.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.squares import Equipment

STRONG_SHARE: Final = 0.25  # the share of a deck that is worth attacking with
RANDOM_CARD_SHARE: Final = 0.05  # how often a rival fights with just any of its cards
USUAL_HAND: Final = 3
LARGE_HAND: Final = 20  # more cards than this change little
SHORTLIST: Final = 6  # of our own cards, for each role


@mypyc_attr(acyclic=True)
class Threat:
    """The odds of one hand's attack on another.

    It wins with the chance `high` if the attacker has a strong card, and otherwise `low`. `armed`
    is the chance that it has one.
    """

    def __init__(self, armed: float, high: float, low: float) -> None:
        self.armed: Final = armed
        self.high: Final = high
        self.low: Final = low


@mypyc_attr(acyclic=True)
class CardCounter:
    """Works out the odds of battles with one deck of equipment.

    A rival is expected to use the card of its hand that beats most of the deck. The tables go first
    by `behind`: 1 if the defender is behind the attacker, or else 0.
    """

    def __init__(self, cards: list[Equipment]) -> None:
        self.no_card: Final = len(cards)
        self.deck: Final = [card.count for card in cards]
        defences: list[Equipment | None] = [*cards, None]
        self.wins: Final = [
            [[card.beats(other, behind) for other in defences] for card in cards]
            for behind in (False, True)
        ]
        ids = range(len(cards))
        self.attack_order: Final = [
            ranking([sum([self.deck[d] for d in ids if wins[a][d]]) for a in ids])
            for wins in self.wins
        ]
        self.defence_order: Final = [
            ranking([sum([self.deck[a] for a in ids if not wins[a][d]]) for d in ids])
            for wins in self.wins
        ]
        self.strong: Final = [False] * len(cards)
        left = STRONG_SHARE * sum(self.deck)
        for card in self.attack_order[0]:
            self.strong[card] = left > 0
            left -= self.deck[card]

    def card_chances(self, order: list[int], unseen: list[int], held: int) -> list[float]:
        """Return each card's chance of coming first, in that order, in a hand of unseen cards."""
        chances = [0.0] * (self.no_card + 1)
        total = worse = sum(unseen)
        held = min(held, total, LARGE_HAND)
        if held == 0:
            chances[self.no_card] = 1.0
            return chances
        before = 1.0
        for card in order:
            worse -= unseen[card]
            all_worse = 1.0
            for drawn in range(held):
                all_worse *= max(worse - drawn, 0) / (total - drawn)
            at_random = RANDOM_CARD_SHARE * unseen[card] / total
            chances[card] = (1 - RANDOM_CARD_SHARE) * (before - all_worse) + at_random
            before = all_worse
        return chances

    def win_chance(self, card: int, defences: list[float], behind: int) -> float:
        """Return the chance that an attack with the card wins, given each defence's chance."""
        chance, wins = 0.0, self.wins[behind][card]
        for other in range(self.no_card + 1):
            if wins[other]:
                chance += defences[other]
        return chance

    def loss_chance(self, card: int, attacks: list[float], behind: int) -> float:
        """Return the chance that a defence with the card loses, given each attack's chance."""
        chance, wins = 0.0, self.wins[behind]
        for other in range(self.no_card):
            if wins[other][card]:
                chance += attacks[other]
        return chance

    def our_threat(self, hand: list[int], unseen: list[int], held: int) -> Threat:
        """Return the threat of our hand to a rival who holds `held` cards."""
        defences, best = self.card_chances(self.defence_order[0], unseen, held), 0.0
        for card in shortlist(self.attack_order[0], hand):
            best = max(best, self.win_chance(card, defences, 0))
        return Threat(1.0, best, 0.0)

    def their_threat(self, hand: list[int], unseen: list[int], held: int) -> Threat:
        """Return the threat to our hand of a rival who holds `held` cards."""
        attacks = self.card_chances(self.attack_order[0], unseen, held)
        least = Threat(1.0, 2.0, 0.0)
        for card in shortlist(self.defence_order[0], hand) or [self.no_card]:
            threat = self.threat_of(attacks, [1.0 if wins[card] else 0.0 for wins in self.wins[0]])
            if threat.high < least.high:
                least = threat
        return least

    def usual_threat(self) -> Threat:
        """Return the threat of one ordinary hand to another."""
        defences = self.card_chances(self.defence_order[0], self.deck, USUAL_HAND)
        chances = [self.win_chance(card, defences, 0) for card in range(self.no_card)]
        attacks = self.card_chances(self.attack_order[0], self.deck, USUAL_HAND)
        return self.threat_of(attacks, chances)

    def threat_of(self, attacks: list[float], chances: list[float]) -> Threat:
        """Sum up each card's chance of being used, and its chance of winning, as a threat."""
        armed = high = low = 0.0
        for card in range(self.no_card):
            if self.strong[card]:
                armed += attacks[card]
                high += attacks[card] * chances[card]
            else:
                low += attacks[card] * chances[card]
        return Threat(armed, high / max(armed, 1e-9), low / max(1 - armed, 1e-9))


@mypyc_attr(acyclic=True)
class EquipmentHand:
    """Our equipment, and the threats between it and that of rivals who hold `sizes` cards."""

    def __init__(
        self, counter: CardCounter, cards: list[int], unseen: list[int], sizes: list[int]
    ) -> None:
        self.counter: Final = counter
        self.cards: Final = cards
        self.unseen: Final = unseen
        self.sizes: Final = sizes
        # The threats are of battles to come, by when a rival will have some card.
        self.ours: Final = [counter.our_threat(cards, unseen, max(size, 1)) for size in sizes]
        self.theirs: Final = [counter.their_threat(cards, unseen, max(size, 1)) for size in sizes]

    def after(self, card: int, rival: int) -> EquipmentHand:
        """Return the hand that is left after a battle with that card against that rival."""
        cards, sizes = self.cards.copy(), self.sizes.copy()
        cards.remove(card)
        sizes[rival] = max(sizes[rival] - 1, 0)
        return EquipmentHand(self.counter, cards, self.unseen, sizes)


def ranking(merits: list[int]) -> list[int]:
    """Return the indices of the merits, with the highest first."""
    return sorted(range(len(merits)), key=lambda index: -merits[index])


def shortlist(order: list[int], hand: list[int]) -> list[int]:
    """Return the first few cards of the order that are in the hand."""
    held = set(hand)
    return [card for card in order if card in held][:SHORTLIST]
