# compiled
"""The chance that one racer finishes ahead of another, battles to come included.

It is the chance in a plain race, plus what each side gains by its option to attack on each battle
square ahead of it. Only arithmetic and square roots are used, which are alike on every platform.
"""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.games.squares import Board
from battleboardz.rulers.squares.champion.card_counting import Threat
from battleboardz.rulers.squares.champion.piece_features import EXTRA_ROLLS, RacerFeatures
from battleboardz.rulers.squares.champion.weights import (
    DELETE_DRAW_CHANCE,
    HAND_DECAY,
    KEPT_LEAP_SHARE,
    LATER_RACE_VARIANCE,
    OWN_ATTACK_WEIGHT,
    RACE_VARIANCE,
    STOP_TURNS,
    UPSET_RATE,
)

FACES: Final = 6
ROLL_VARIANCE: Final = 35 / 12
SQUARES_AHEAD: Final = 4
TABLE_LENGTH: Final = 40  # past this distance, rolls end on every tile about equally often
NEGLIGIBLE: Final = 0.003


@mypyc_attr(acyclic=True)
class RaceEvaluator:
    """Evaluates races on one board.

    `extra_variance` is how much more the effect cards unsettle a race than those of the standard
    deck. In its methods, `limit` is the number of turns after which something else ends the game.
    """

    def __init__(
        self, board: Board, stops: bool, usual_threat: Threat, danger: float, extra_variance: float
    ) -> None:
        self.end: Final = board.end
        self.battles: Final = list(board.battles)
        self.stops: Final = stops
        self.usual_threat: Final = usual_threat
        self.danger: Final = danger
        self.extra_variance: Final = extra_variance
        self.landing_tables: Final[list[list[float]]] = []
        # For each tile: the index of the first battle square past it, and the best leap to come.
        self.next_battle: Final = [len(self.battles)] * (self.end + 1)
        self.leap_value: Final = [0.0] * (self.end + 1)
        later = 0
        for index in range(len(self.battles) - 1, -1, -1):
            first, square = self.battles[index - 1] if index else 0, self.battles[index]
            for tile in range(first, square):
                self.next_battle[tile] = index
                self.leap_value[tile] = KEPT_LEAP_SHARE * max(square + 1 - tile, later)
            later = max(later, square - first - 1)  # a roll seldom ends right on `first`

    def chance_ahead(
        self, one: RacerFeatures, other: RacerFeatures, ours: Threat, theirs: Threat, limit: float
    ) -> float:
        """Return the chance that `one` outranks `other`, who moves next."""
        if other.tile >= self.end:
            return 0.0
        gain = OWN_ATTACK_WEIGHT * self.attack_gains(one, other, ours, 0.0, limit)
        loss = self.attack_gains(other, one, theirs, 1.0, limit)
        return self.race_chance(one, other, limit, RACE_VARIANCE) + self.danger * (gain - loss)

    def rolls_left(self, racer: RacerFeatures) -> float:
        """Return the number of rolls that the racer needs to reach the end."""
        if racer.tile >= self.end:
            return 0.0
        cards = racer.effects.steps + racer.effects.leaps * self.leap_value[int(racer.tile)]
        turns = (self.end - racer.tile - cards) / racer.speed + EXTRA_ROLLS
        if self.stops:
            turns += STOP_TURNS * (len(self.battles) - self.next_battle[int(racer.reached)])
        return max(turns, 1.0)

    def race_chance(
        self, one: RacerFeatures, other: RacerFeatures, limit: float, variance_factor: float
    ) -> float:
        """Return the chance that `one` outranks `other` if there are no more battles."""
        ours, theirs = self.rolls_left(one), self.rolls_left(other)
        if limit < ours and limit < theirs:  # tiles decide, and neither is pulled off the end
            gap = (theirs - limit) * other.speed - (ours - limit) * one.speed
            lead = 2 * gap / (one.speed + other.speed)
            ours = theirs = limit + 0.7
        else:
            lead = theirs - ours + one.effects.stalls - other.effects.stalls
        lead += one.effects.other_value - other.effects.other_value - 0.5
        variance = rolls_variance(ours, one.speed) + rolls_variance(theirs, other.speed)
        rolls = ours + theirs + one.effects.stalls + other.effects.stalls
        deviation = math.sqrt(variance_factor * variance + 0.3 + self.extra_variance * rolls)
        return normal_cdf(lead / deviation)

    def attack_gains(
        self,
        attacker: RacerFeatures,
        defender: RacerFeatures,
        threat: Threat,
        start: float,
        limit: float,
    ) -> float:
        """Return what the attacker's options to attack gain. `start` is 1 if it moves first."""
        first, gain = self.next_battle[int(attacker.tile)], 0.0
        time = min(self.rolls_left(defender) + attacker.effects.stalls, limit)
        for index in range(first, min(first + SQUARES_AHEAD, len(self.battles))):
            square = self.battles[index]
            rolls = max((square - attacker.tile) / attacker.speed + 0.25, 1.0)
            moves, variance = rolls - start, rolls_variance(rolls, attacker.speed)
            deviation = math.sqrt(variance + rolls_variance(time, defender.speed) + 0.05)
            in_time = normal_cdf((time - moves + 0.5) / deviation)
            chance = self.landing_chance(attacker, square) * in_time
            tile = defender.tile + moves * defender.speed
            if defender.reached < square:  # it must get there first
                speed = defender.speed
                width = math.sqrt(ROLL_VARIANCE * moves + variance * speed * speed + 0.1)
                chance *= normal_cdf((tile - square + 0.5) / width)
                tile = square + soft_positive(tile - square, 1.5 * width)
            if chance > NEGLIGIBLE:
                here, there = attacker.at(float(square)), defender.at(min(tile, self.end - 1.0))
                turns_left = max(limit - rolls, 0.0)
                gain += chance * self.attack_gain(here, there, threat, rolls, turns_left)
        return gain

    def attack_gain(
        self,
        attacker: RacerFeatures,
        defender: RacerFeatures,
        threat: Threat,
        rolls: float,
        limit: float,
    ) -> float:
        """Return the value of one option to attack, that many rolls from now."""
        square, drawn = int(attacker.tile), rolls * DELETE_DRAW_CHANCE
        no_battle = self.rough_chance(attacker, defender, limit)
        beaten_defender = defender.after_loss(square, attacker.effects.deletes + drawn)
        beaten_attacker = attacker.after_loss(square, defender.effects.deletes + drawn)
        won = self.rough_chance(attacker.after_win(), beaten_defender, limit)
        lost = self.rough_chance(beaten_attacker, defender.after_win(), limit)
        hand_weight = 1 / (1 + HAND_DECAY * (rolls - 1))
        now = option_value(threat, won - no_battle, lost - no_battle)
        usual = option_value(self.usual_threat, won - no_battle, lost - no_battle)
        return hand_weight * now + (1 - hand_weight) * usual

    def rough_chance(self, one: RacerFeatures, other: RacerFeatures, limit: float) -> float:
        """Estimate `chance_ahead` quickly: the race, and the share that later battles turn over."""
        race = self.race_chance(one, other, limit, LATER_RACE_VARIANCE)
        gain, loss = self.upset_chance(one, other, limit), self.upset_chance(other, one, limit)
        return race + gain * (1 - race) - loss * race

    def upset_chance(self, chaser: RacerFeatures, leader: RacerFeatures, limit: float) -> float:
        """Return the chance that a later battle takes the chaser past the leader."""
        index = self.next_battle[int(chaser.tile)]
        left = len(self.battles) - index
        if left == 0:
            return 0.0
        rolls = min(self.rolls_left(leader) + chaser.effects.stalls, limit)
        reach = chaser.tile + chaser.speed * rolls
        squares = (reach - self.battles[index]) * (len(self.battles) + 1) / self.end + 0.6
        rate = 1.0 if self.stops and chaser.reached < self.battles[index] else 1 / chaser.speed
        tries = UPSET_RATE * rate * max(0.0, min(squares, float(left)))
        return tries / (1 + 1.5 * tries)

    def landing_chance(self, racer: RacerFeatures, square: int) -> float:
        """Return the chance that some roll of the racer ends on that square."""
        if self.stops and racer.reached < square:
            return 1.0
        distance = square - int(racer.tile)
        if distance >= TABLE_LENGTH:
            return 1 / racer.speed
        while len(self.landing_tables) <= racer.bonus:
            self.landing_tables.append(landing_chances(len(self.landing_tables)))
        return self.landing_tables[racer.bonus][distance]


def landing_chances(bonus: int) -> list[float]:
    """Return, for each distance, the chance that rolls with that bonus add up to it exactly."""
    chances = [1.0] + [0.0] * (TABLE_LENGTH - 1)
    for start in range(TABLE_LENGTH):
        for end in range(start + bonus + 1, min(start + bonus + FACES + 1, TABLE_LENGTH)):
            chances[end] += chances[start] / FACES
    return chances


def option_value(threat: Threat, won: float, lost: float) -> float:
    """Return what an attacker gains who fights only if that pays."""
    width = 0.06 * (won - lost)
    high = soft_positive(lost + threat.high * (won - lost), width)
    low = soft_positive(lost + threat.low * (won - lost), width)
    return low + threat.armed * (high - low)


def rolls_variance(rolls: float, speed: float) -> float:
    """Return the variance of the number of rolls, when that many are expected."""
    return max(rolls - 1, 0.0) * ROLL_VARIANCE / (speed * speed)


def normal_cdf(z: float) -> float:
    """Return the standard normal distribution function, to within 0.01."""
    y = z * (0.8 + 0.17 * z * z)
    return 0.5 + 0.5 * y / math.sqrt(1 + y * y)


def soft_positive(value: float, width: float) -> float:
    """Return `max(value, 0)`, with its corner rounded over that width."""
    return (value + math.sqrt(value * value + width * width)) / 2
