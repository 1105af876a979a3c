# compiled
"""Champion's judgement of a position: what each side has, and what it threatens.

It takes only sums, products and square roots, which come out the same on every platform.
"""

from __future__ import annotations

import math
from typing import Final

from battleboardz.core.build import Small
from battleboardz.games.boardz import State
from battleboardz.rulers.boardz.champion.piece_features import Card, Magic
from battleboardz.rulers.boardz.champion.weights import Timing, Weights, Worth
from battleboardz.rulers.boardz.tactics import distance

PIECES_TO_VANISH: Final = 3
SUREST: Final = 0.98  # no estimate rivals a win


def boxed_apart(state: State, one: Card, other: Card) -> bool:
    centre = state.black_box
    if centre is None:
        return False
    return (distance(one.piece.pos, centre) < 2) != (distance(other.piece.pos, centre) < 2)


class Judge:
    """For the positions that can follow from one state. `work` grows with what each one costs."""

    def __init__(self, state: State, weights: Weights) -> None:
        pieces = state.pieces
        worths = {kind: Worth(kind, state, weights) for kind in {one.kind for one in pieces}}
        self.worths: Final = [worths[pieces[0].kind]] * (pieces[-1].id + 1)
        self.cards: Final = [Card(pieces[0], self.worths[0])] * len(self.worths)
        for piece in pieces:
            self.worths[piece.id] = worths[piece.kind]
        self.moving: Final = Timing(0, weights)
        self.waiting: Final = Timing(1, weights)
        self.work: Small = 0

    def value(self, state: State) -> float:
        """From -1 to 1, for the side to move, at the start of its turn."""
        movers: list[Card] = []
        waiters: list[Card] = []
        hp, mover = 0.0, state.to_move
        for piece in state.pieces:
            card = self.cards[piece.id]
            if card.piece is not piece:
                card = self.cards[piece.id] = Card(piece, self.worths[piece.id])
            hp += card.hp
            (movers if piece.owner == mover else waiters).append(card)
        self.work += 8 + len(movers) + len(waiters) + len(movers) * len(waiters) // 4
        lead = side(state, movers, waiters, self.moving)
        lead -= side(state, waiters, movers, self.waiting)
        lead /= math.sqrt(0.6 + hp)  # the more HP are left, the more the dice can still change
        countdown = state.countdown
        if countdown is not None:
            lead *= countdown / (countdown + 8)
        return SUREST * lead / math.sqrt(1.0 + lead * lead)


def side(state: State, own: list[Card], foes: list[Card], timing: Timing) -> float:
    magic = Magic()
    fighters: list[Card] = []
    silenced = state.anti_magic_turns > timing.wait
    health = power = sorcery = store = 0.0
    total = timing.tempo
    for card in own:
        total += card.value + timing.hidden if card.hidden else card.value
        health += card.hp
        power += card.power
        sorcery += card.sorcery
        if card.worth.fights:
            fighters.append(card)
        elif card.worth.is_dark_mage and len(own) >= PIECES_TO_VANISH:
            total += timing.cover * (1.0 - 2.0 / len(own))
        if card.mp:
            store += card.worth.stored * card.mp
            if not silenced and card.piece.defending <= timing.wait:
                magic.add(card)
    store = max(store, 0.0)
    total += timing.store * math.sqrt(store) + (timing.silence * store if silenced else 0.0)
    total += math.sqrt(max(power, 0.0)) * (timing.strength + timing.stamina * math.sqrt(health))
    total += timing.magic * math.sqrt(max(sorcery, 0.0))
    total += timing.numbers / len(own) + timing.second_spell * magic.second
    return total + threats(state, fighters, magic, store, foes, timing)


def threats(
    state: State, fighters: list[Card], magic: Magic, store: float, foes: list[Card], timing: Timing
) -> float:
    """A side acts once in a turn, so of its blows only the best counts."""
    total = kill = wound = melee = drain = 0.0
    walled = float(state.black_box_turns)
    for target in foes:
        worth = target.worth
        damage, chance, nearest = magic.best, magic.kill_chance(target), 0.0
        for fighter in fighters:
            offset, own = target.square - fighter.square, fighter.worth
            close = own.range.closeness[offset]
            if walled and not own.range.hits[offset] and boxed_apart(state, fighter, target):
                close = min(close, 4.0 / (4.0 + walled))
            if close * own.might > nearest:
                nearest = close * own.might
            if close == 1.0 and fighter.piece.defending <= timing.wait:
                mean, fatal = fighter.attack(target)
                damage, chance, melee = max(damage, mean), max(chance, fatal), max(melee, mean)
        danger = store / (store + target.hp)
        total += worth.hunted * nearest + (worth.frail + worth.doomed * danger * danger) * danger
        if not target.hidden:
            kill = max(kill, chance * (worth.bounty + worth.bounty_mp * target.mp))
            wound = max(wound, worth.tender * damage / (damage + target.hp))
        if magic.drain and worth.is_mage:
            drain = max(drain, target.mp)
    total += timing.kill * kill + timing.wound * wound + timing.drain * drain
    return total + timing.blow * max(magic.best, melee) + timing.melee * melee
