# compiled
"""Battle Squares's judge: each racer's place in the race, its cards, and what a battle may cost.

It reads a hand only if the state's seat holds it, or if the state has no seat.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from battleboardz.core.network import Blank, Features, Network, squashed
from battleboardz.games.squares.cards import Effect, Equipment
from battleboardz.games.squares.racers import Racer

if TYPE_CHECKING:
    from battleboardz.games.squares.state import State

NETWORK: Final = Network("battleboardz.games.squares")
FEATURES: Final = 32
MEAN_ROLL: Final = 3.5


def features(state: State, blank: Blank) -> list[Features | None]:
    """Return each racer's features, or None for one that has forfeited."""
    racing = [racer for racer in state._racers if not racer.out]
    rounds = float(state._max_rounds - state.turn + 1)
    horizon = min(rounds, min([turns_to_go(state, racer) for racer in racing]))
    return [
        None if racer.out else blank().fill(racer_features(state, racer, racing, horizon))
        for racer in state._racers
    ]


def racer_features(state: State, racer: Racer, racing: list[Racer], horizon: float) -> list[float]:
    """Describe a racer, when the race has about `horizon` turns to run."""
    end, spread = state.board.end, 3.0 * math.sqrt(horizon + 0.5)
    rivals = [other for other in racing if other is not racer]
    own, best, threat = expected_tile(state, racer, horizon), -1e9, 0.0
    for rival in rivals:
        best = max(best, expected_tile(state, rival, horizon))
        threat = max(threat, danger(state, racer, rival))
    lead, to_go = (own - best) / spread, turns_to_go(state, racer)
    is_active, in_battle = racer.seat == state.active, state.phase != "turn"
    defends = state.phase == "defence" and racer.seat == state.to_move
    fights = defends or (is_active and in_battle)
    stake = racer.tile - racer.fallback(state._racers[state.active].tile) if fights else 0
    is_exposed = state.phase == "challenge" and racer.reached >= state._racers[state.active].tile
    exposure = racer.tile - racer.fallback(state._racers[state.active].tile) if is_exposed else 0
    return [
        squashed(lead),
        4.0 * squashed(lead / 4.0),
        squashed(horizon / 10.0),
        1.0 / (1.0 + horizon),
        1.0 / (1.0 + to_go),
        float(racer.tile == end),
        float(racer.tile == end) * (1.0 - wait(state, racer)),
        min(max(float(racer.tile + racer.bonus + 7 - end), 0.0), 6.0) / 6.0,
        wait(state, racer),
        1.0 / float(len(rivals)),
        squashed(float(racer.bonus) / 3.0),
        squashed(float(racer.equipment_count) / 3.0),
        squashed(float(racer.effect_count) / 3.0),
        float(racer.equipment_count == 0),
        squashed(threat / spread),
        squashed(max([danger(state, rival, racer) for rival in rivals]) / spread),
        squashed(float(battles_ahead(state, racer)) / 3.0),
        float(state._stop_at_battles),
        float(defends),
        float(is_active and state.phase == "challenge"),
        float(is_active and state.phase == "defence"),
        squashed(float(stake) / spread / 2.0),
        squashed(float(exposure) / spread / 2.0),
        squashed(float(racer.tile - racer.fallback(racer.tile + 1)) / spread / 2.0),
        *hand_features(state, racer),
    ]


def hand_features(state: State, racer: Racer) -> list[float]:
    is_seen = state.seat is None or state.seat == racer.seat
    attack = defence = forward = back = leaps = deletes = plants = 0.0
    for card in racer._cards if is_seen else ():
        if isinstance(card, Equipment):
            special = 9.0 if card._always else float(card.limit) / 2.0
            attack = max(attack, float(card.attack) + special)
            defence = max(defence, float(card.defence) + special)
        elif isinstance(card, Effect):
            forward += float(max(card.steps, 0))
            back += float(max(-card.steps, 0))
            leaps += float(card.kind == "leap")
            deletes += float(card.kind == "delete_save")
            plants += float(card.kind == "plant_save")
    square = state.board._ahead[racer.tile]
    leap = float(square - racer.tile) if leaps and square < state.board.end else 0.0
    return [
        float(is_seen),
        squashed(attack / 4.0),
        squashed(defence / 4.0),
        squashed(forward / 2.0),
        squashed(back / 2.0),
        squashed(leap / 15.0),
        squashed(deletes),
        squashed(plants),
    ]


def pace(racer: Racer) -> float:
    return MEAN_ROLL + float(racer.bonus)


def turns_to_go(state: State, racer: Racer) -> float:
    return float(state.board.end - racer.tile) / pace(racer)


def wait(state: State, racer: Racer) -> float:
    """Return the share of a round that will pass before the racer next rolls."""
    seats = len(state._racers)
    if racer.seat == state.active:
        return float(state.phase != "turn")
    return float((racer.seat - state.active) % seats) / float(seats)


def expected_tile(state: State, racer: Racer, turns: float) -> float:
    return float(racer.tile) + pace(racer) * (turns - wait(state, racer))


def battles_ahead(state: State, racer: Racer) -> int:
    return len([square for square in state.board.battles if square > racer.tile])


def danger(state: State, racer: Racer, rival: Racer) -> float:
    """Return about the tiles that the rival can expect to take from it at its next battle."""
    square = state.board._ahead[rival.tile]
    if square == state.board.end or racer.reached < square or not rival.equipment_count:
        return 0.0
    stops = state._stop_at_battles and rival.reached < square
    return float(racer.tile - racer.fallback(square)) * (0.6 if stops else 0.2)
