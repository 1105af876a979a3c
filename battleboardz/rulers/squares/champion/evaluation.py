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
from battleboardz.rulers.squares.champion.piece_features import OVERSHOOT, Runner

FACES: Final = 6
VARIANCE: Final = 35 / 12  # of one roll
SQUARES_AHEAD: Final = 4
TABLED: Final = 40  # past this distance, rolls end on every tile about equally often
NEGLIGIBLE: Final = 0.003

# Tuned in self-play.
SPREAD: Final = 2.7  # how much more a race varies than its dice alone, now
HAZE: Final = 4.8  # and as seen from a battle to come
UPSET: Final = 0.45  # how often a chaser's landing turns the race over
OWN_RAIDS: Final = 0.75  # the weight of our options to attack, beside the rival's
FADE: Final = 0.17  # how fast today's hands give way to ordinary ones, for each roll
THEFT: Final = 0.05  # the chance that a roll draws a card that deletes a save
LEAP: Final = 0.87  # the share of its best gain that a leap is worth while it is kept
STOP: Final = 0.45  # the turns that a forced stop costs


@mypyc_attr(acyclic=True)
class Forecast:
    """For one board. A `limit` is the turns after which something else ends the game.

    `wild` is how much more the effect cards unsettle a race than those of the standard deck.
    """

    def __init__(
        self, board: Board, stops: bool, usual: Threat, danger: float, wild: float
    ) -> None:
        self.end: Final = board.end
        self.battles: Final = list(board.battles)
        self.stops: Final = stops
        self.usual: Final = usual
        self.danger: Final = danger
        self.wild: Final = wild
        self.hits: Final[list[list[float]]] = []
        # For each tile: the index of the first battle square past it, and the best leap to come.
        self.next: Final = [len(self.battles)] * (self.end + 1)
        self.leap: Final = [0.0] * (self.end + 1)
        later = 0
        for index in range(len(self.battles) - 1, -1, -1):
            first, square = self.battles[index - 1] if index else 0, self.battles[index]
            for tile in range(first, square):
                self.next[tile] = index
                self.leap[tile] = LEAP * max(square + 1 - tile, later)
            later = max(later, square - first - 1)  # a roll seldom ends right on `first`

    def chance(
        self, one: Runner, other: Runner, ours: Threat, theirs: Threat, limit: float
    ) -> float:
        """That `one` outranks `other`, who moves next."""
        if other.tile >= self.end:
            return 0.0
        gain = OWN_RAIDS * self.raids(one, other, ours, 0.0, limit)
        loss = self.raids(other, one, theirs, 1.0, limit)
        return self.race(one, other, limit, SPREAD) + self.danger * (gain - loss)

    def turns(self, runner: Runner) -> float:
        """The rolls that it needs to reach the end."""
        if runner.tile >= self.end:
            return 0.0
        cards = runner.kit.steps + runner.kit.leaps * self.leap[int(runner.tile)]
        turns = (self.end - runner.tile - cards) / runner.speed + OVERSHOOT
        if self.stops:
            turns += STOP * (len(self.battles) - self.next[int(runner.reached)])
        return max(turns, 1.0)

    def race(self, one: Runner, other: Runner, limit: float, spread: float) -> float:
        ours, theirs = self.turns(one), self.turns(other)
        if limit < ours and limit < theirs:  # tiles decide, and neither is pulled off the end
            gap = (theirs - limit) * other.speed - (ours - limit) * one.speed
            lead = 2 * gap / (one.speed + other.speed)
            ours = theirs = limit + 0.7
        else:
            lead = theirs - ours + one.kit.stalls - other.kit.stalls
        lead += one.kit.spare - other.kit.spare - 0.5
        variance = scatter(ours, one.speed) + scatter(theirs, other.speed)
        rolls = ours + theirs + one.kit.stalls + other.kit.stalls
        return normal(lead / math.sqrt(spread * variance + 0.3 + self.wild * rolls))

    def raids(
        self, raider: Runner, prey: Runner, threat: Threat, start: float, limit: float
    ) -> float:
        """What the raider gains by its options to attack. `start` is 1 if it moves first."""
        first, gain = self.next[int(raider.tile)], 0.0
        time = min(self.turns(prey) + raider.kit.stalls, limit)
        for index in range(first, min(first + SQUARES_AHEAD, len(self.battles))):
            square = self.battles[index]
            rolls = max((square - raider.tile) / raider.speed + 0.25, 1.0)
            moves, variance = rolls - start, scatter(rolls, raider.speed)
            in_time = (time - moves + 0.5) / math.sqrt(variance + scatter(time, prey.speed) + 0.05)
            odds, tile = self.hit(raider, square) * normal(in_time), prey.tile + moves * prey.speed
            if prey.reached < square:  # it must get there first
                width = math.sqrt(VARIANCE * moves + variance * prey.speed * prey.speed + 0.1)
                odds *= normal((tile - square + 0.5) / width)
                tile = square + above(tile - square, 1.5 * width)
            if odds > NEGLIGIBLE:
                here, there = raider.at(float(square)), prey.at(min(tile, self.end - 1.0))
                gain += odds * self.raid(here, there, threat, rolls, max(limit - rolls, 0.0))
        return gain

    def raid(
        self, raider: Runner, prey: Runner, threat: Threat, rolls: float, limit: float
    ) -> float:
        """The worth of one option to attack, that many rolls from now."""
        square, drawn = int(raider.tile), rolls * THEFT
        peace = self.guess(raider, prey, limit)
        won = self.guess(raider.winning(), prey.beaten(square, raider.kit.deletes + drawn), limit)
        lost = self.guess(raider.beaten(square, prey.kit.deletes + drawn), prey.winning(), limit)
        today = 1 / (1 + FADE * (rolls - 1))
        now = option(threat, won - peace, lost - peace)
        return today * now + (1 - today) * option(self.usual, won - peace, lost - peace)

    def guess(self, one: Runner, other: Runner, limit: float) -> float:
        """A rough `chance`: the race, and the share of it that later battles turn over."""
        race = self.race(one, other, limit, HAZE)
        gain, loss = self.upset(one, other, limit), self.upset(other, one, limit)
        return race + gain * (1 - race) - loss * race

    def upset(self, chaser: Runner, leader: Runner, limit: float) -> float:
        index = self.next[int(chaser.tile)]
        left = len(self.battles) - index
        if left == 0:
            return 0.0
        reach = chaser.tile + chaser.speed * min(self.turns(leader) + chaser.kit.stalls, limit)
        squares = (reach - self.battles[index]) * (len(self.battles) + 1) / self.end + 0.6
        rate = 1.0 if self.stops and chaser.reached < self.battles[index] else 1 / chaser.speed
        tries = UPSET * rate * max(0.0, min(squares, float(left)))
        return tries / (1 + 1.5 * tries)

    def hit(self, runner: Runner, square: int) -> float:
        """The chance that some roll of the runner ends on that square."""
        if self.stops and runner.reached < square:
            return 1.0
        distance = square - int(runner.tile)
        if distance >= TABLED:
            return 1 / runner.speed
        while len(self.hits) <= runner.bonus:
            self.hits.append(hits(len(self.hits)))
        return self.hits[runner.bonus][distance]


def hits(bonus: int) -> list[float]:
    """For each distance, the chance that rolls with that bonus add up to it exactly."""
    chances = [1.0] + [0.0] * (TABLED - 1)
    for start in range(TABLED):
        for end in range(start + bonus + 1, min(start + bonus + FACES + 1, TABLED)):
            chances[end] += chances[start] / FACES
    return chances


def option(threat: Threat, won: float, lost: float) -> float:
    """What an attacker gains who fights only if that pays."""
    doubt = 0.06 * (won - lost)
    high = above(lost + threat.high * (won - lost), doubt)
    low = above(lost + threat.low * (won - lost), doubt)
    return low + threat.armed * (high - low)


def scatter(rolls: float, speed: float) -> float:
    """The variance of the number of rolls, when that many are expected."""
    return max(rolls - 1, 0.0) * VARIANCE / (speed * speed)


def normal(z: float) -> float:
    """Within 0.01 of the normal distribution function."""
    y = z * (0.8 + 0.17 * z * z)
    return 0.5 + 0.5 * y / math.sqrt(1 + y * y)


def above(value: float, width: float) -> float:
    """`max(value, 0)`, with its corner rounded."""
    return (value + math.sqrt(value * value + width * width)) / 2
