# compiled
"""Drawing, discarding, hiding and dealing cards.

A pile has no order to hide: it is whatever is in no hand and not discarded, and a draw takes any
of that by chance.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice
from battleboardz.games.squares.cards import EFFECTS, EQUIPMENT, PILES, Card, Equipment
from battleboardz.games.squares.racers import inserted

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State


def added(cards: tuple[Card, ...], card: Card) -> tuple[Card, ...]:
    """Return the hand with one more card, in the order of ids so that equal hands are equal."""
    index = len(cards)
    while index and cards[index - 1].id > card.id:
        index -= 1
    return inserted(cards, index, card)


def without(cards: tuple[Card, ...], card: Card) -> tuple[Card, ...]:
    for index in range(len(cards)):
        if cards[index].id == card.id:
            return cards[:index] + cards[index + 1 :]
    return cards


def unseen(state: State, seat: int = -1) -> list[int]:
    """Count, by id, the copies that are not discarded or showing in any hand, or in the seat's."""
    counts = state._undiscarded.copy()
    for racer in state._racers:
        if seat < 0 or racer.seat == seat:
            for card in racer._cards:
                take(counts, card)
    return counts


def take(counts: list[int], card: Card) -> None:
    left = counts[card.id]  # compiled, `-=` on an entry of a list is much slower
    counts[card.id] = left - 1


def set_discards(state: State, discards: tuple[Card, ...]) -> None:
    state._discards, state._undiscarded = discards, [card.count for card in state._cards]
    for card in discards:
        take(state._undiscarded, card)


def pick(state: State, counts: list[int], pile: int, dice: Dice) -> Card | None:
    """Take a card of that pile out of `counts`, each copy being as likely as any other."""
    first: Small = state._pile_starts[pile]
    end: Small = state._pile_starts[pile + 1]
    total: Small = 0
    for id in range(first, end):
        total += counts[id]
    if not total:
        return None
    place = dice.below(total)
    while place >= counts[first]:
        place -= counts[first]
        first += 1
    take(counts, state._cards[first])
    return state._cards[first]


def draw(state: State, seat: int, pile: int, dice: Dice) -> None:
    """Give the seat a card.

    An empty pile is first made again from its discards. With none of those, nothing is drawn.
    """
    card = pick(state, unseen(state), pile, dice)
    if card is None and any(used._pile == pile for used in state._discards):
        reshuffle(state, pile)
        card = pick(state, unseen(state), pile, dice)
    if card is None:
        state._tell("No card is left to draw.")
        return
    racer = state._racers[seat]
    state._racers[seat] = racer._holding(added(racer._cards, card), racer._known, pile, 1)
    if state._bbz_watched:
        kind = "equipment" if pile == EQUIPMENT else "effect"
        state._tell(f"Draws an {kind} card.", drew=PILES[pile])
        state._tell(f"The card: {card}.", seat, card=card.name)


def reshuffle(state: State, pile: int) -> None:
    """Make a pile again from its discards.

    While it is empty, each seat learns that the cards which it has not seen are in other hands.
    """
    for racer in state._racers:
        counts = unseen(state, racer.seat)
        known = tuple([card for card in racer._known if card._pile != pile])
        for card in state._cards:
            for _ in range(counts[card.id] if card._pile == pile else 0):
                known = added(known, card)
        state._racers[racer.seat] = racer._holding(racer._cards, known)
        set_kept(state, racer.seat, pile, racer._count(pile))
    set_discards(state, tuple([card for card in state._discards if card._pile != pile]))
    if state._bbz_watched:
        state._tell("The discards are shuffled into a new pile.", reshuffled=PILES[pile])


def most_kept(state: State, seat: int, pile: int) -> int:
    """Return the most cards of that pile that the seat can have kept through its reshuffle."""
    return state._kept[seat * len(PILES) + pile]


def set_kept(state: State, seat: int, pile: int, count: int) -> None:
    index = seat * len(PILES) + pile
    state._kept = (*state._kept[:index], count, *state._kept[index + 1 :])


def discard(state: State, seat: int, card: Card) -> None:
    for racer in state._racers:
        if racer.seat == seat:
            kept = without(racer._cards, card)
            state._racers[seat] = racer._holding(kept, racer._known, card._pile, -1)
        elif racer._known:
            state._racers[racer.seat] = racer._holding(racer._cards, without(racer._known, card))
    state._discards = inserted(state._discards, len(state._discards), state._cards[card.id])
    state._undiscarded = state._undiscarded.copy()
    take(state._undiscarded, card)
    left = state._racers[seat]._count(card._pile)
    if left < most_kept(state, seat, card._pile):
        set_kept(state, seat, card._pile, left)


def hide(state: State, seat: int) -> None:
    for racer in state._racers:
        if racer.seat != seat:
            state._racers[racer.seat] = racer._holding((), ())
    if seat != state.active:
        state.attack_card = None


def deal(state: State, dice: Dice) -> None:
    """Fill the hidden hands. A card known since a reshuffle goes to a seat that can have it."""
    counts, known = unseen(state), state._racers[state._bbz_viewer()]._known
    for card in known:
        take(counts, card)
    hidden = [racer for racer in state._racers if racer._hidden()]
    for pile in (EQUIPMENT, EFFECTS):
        old: list[int] = []  # a seat for each card in a hidden hand
        new: list[int] = []
        for racer in hidden:
            for place in range(racer._count(pile)):
                (old if place < most_kept(state, racer.seat, pile) else new).append(racer.seat)
        certain = [card for card in known if card._pile == pile]
        if certain:
            dice.shuffle(old)
        for seat in old + new:
            dealt = certain.pop() if certain else pick(state, counts, pile, dice)
            assert dealt is not None
            racer = state._racers[seat]
            state._racers[seat] = racer._holding(added(racer._cards, dealt), racer._known)
    if state.phase == "defence" and state.attack_card is None:
        held: list[Equipment] = state._racers[state.active].equipment
        state.attack_card = held[int(dice.below(len(held)))]
