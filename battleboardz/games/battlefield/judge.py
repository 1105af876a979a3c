# compiled
"""Battlefield's judge: each ruler's score, army and land beside its rivals', and the time left."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from battleboardz.core.network import Blank, Features, Network, advantage, squashed
from battleboardz.games.battlefield import turns
from battleboardz.games.battlefield.pieces import CASTLE, KNIGHT, PEASANT

if TYPE_CHECKING:
    from battleboardz.games.battlefield.state import State

NETWORK: Final = Network("battleboardz.games.battlefield")
FEATURES: Final = 16


class Realm:
    """A realm sums up what one ruler has."""

    def __init__(self, state: State, seat: int, score: int) -> None:
        self.seat: Final = seat
        self.score: Final = float(score)
        self.land: Final = float(state._board.squares[seat])
        self.peasants = self.knights = self.castles = self.strength = 0.0
        for piece in state._board.army(seat):
            if piece._code == PEASANT:
                self.peasants += 1.0
            elif piece._code == CASTLE:
                self.castles += 1.0
            else:
                self.knights += 1.0
                self.strength += float(piece.strength + state._numbers.min_damage)
        self.power: Final = math.sqrt(self.knights * self.strength) / 10.0  # about 1 a new knight
        self.pieces: Final = self.peasants + self.knights + self.castles


def features(state: State, blank: Blank) -> list[Features | None]:
    """Return each ruler's features, or None for one that has forfeited or is beaten for good."""
    realms = [
        Realm(state, seat, score)
        for seat, score in enumerate(turns.final_scores(state))
        if not state._retired >> seat & 1
    ]
    secured = max([state._board.points[realm.seat] for realm in realms])
    seats: list[Features | None] = [None] * state._numbers.players
    for realm in realms:
        if realm.pieces or realm.score >= secured:
            rivals = [other for other in realms if other is not realm]
            seats[realm.seat] = blank().fill(realm_features(state, realm, rivals))
    return seats


def realm_features(state: State, own: Realm, rivals: list[Realm]) -> list[float]:
    numbers = state._numbers
    left = float(numbers.rounds - state.turn + 1)
    # The points for a knight set the scale, since the options can change them all.
    unit = float(numbers.for_capture[KNIGHT] + numbers.for_holding[KNIGHT] + 1)
    unit += 10.0 * float(numbers.for_square)
    best = max([rival.score for rival in rivals])
    lead = (own.score - best) / unit
    future = squashed(left / 100.0)
    power = advantage(own.power, max([rival.power for rival in rivals]))
    peasants = advantage(own.peasants, max([rival.peasants for rival in rivals]))
    castles = advantage(own.castles, max([rival.castles for rival in rivals]))
    land = advantage(own.land / 20.0, max([rival.land for rival in rivals]) / 20.0)
    walking = own.peasants - max([rival.peasants for rival in rivals])
    coming = walking * min(left, 100.0) * float(numbers.for_square) / unit / 2.0
    return [
        2.0 * squashed(lead / math.sqrt(left) / 2.0),
        2.0 * squashed(2.0 * lead / left),
        2.0 * squashed((lead + coming) / math.sqrt(left) / 2.0),
        advantage(own.score / unit, best / unit),
        power,
        power * future,
        peasants,
        peasants * future,
        castles,
        castles * future,
        land,
        land * future,
        future,
        squashed(float(state.turn) / 50.0),
        float(own.pieces == 0.0),
        1.0 / float(len(rivals)),
    ]
