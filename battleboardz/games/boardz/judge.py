# compiled
"""BattleBoardz's judge: the features of a position, as the side to move and the other have them.

No feature names a seat, so the judge is the same for both. Pieces of one side and class add their
features together.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.network import Blank, Features, Network
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.legality import gap
from battleboardz.games.boardz.numbers import Stats
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State

NETWORK: Final = Network("battleboardz.games.boardz")

# The places of a piece's features. HP and MP are each spread over evenly spaced levels.
HP: Final = 0
HP_STEPS: Final = 8
MP: Final = 9
MP_STEPS: Final = 5
MP_TIMES_HP: Final = 15
COMING_MP: Final = 16
COMING_HP: Final = 17
BUSY: Final = 18
READY_SPELL: Final = 19
POISONED: Final = 20
DOUBLED: Final = 21
CONFUSED: Final = 22
FALLS_NEXT_TURN: Final = 23
FALLS_IN_TWO: Final = 24
WOUNDED_BY_WEAPON: Final = 25
CHASED: Final = 26
OUTGUNNED: Final = 27
PER_CLASS: Final = 28

# After the six classes come a side's own features, and after both sides those of the position.
PER_SIDE: Final = 6 * PER_CLASS + 10
FEATURES: Final = 2 * PER_SIDE + 11
MOST_PIECES: Final = 28  # as on the large board; the features of more are scaled down to this


def features(state: State, blank: Blank) -> list[Features | None]:
    """Return the position's features in the place of the seat to move, and none for the other."""
    mover: Small = state.to_move
    moving, waiting = Side(state, mover, wait=0), Side(state, 1 - mover, wait=1)
    values = blank()
    values.scale = min(1.0, MOST_PIECES / len(state._pieces))
    add_side(values, 0, moving, waiting)
    add_side(values, PER_SIDE, waiting, moving)
    values.scale = 1.0
    at, left, countdown = 2 * PER_SIDE, float(state._max_turns - state.turn), state.countdown
    if countdown is not None:
        left = min(left, float(countdown))
    values.add(at, float(state._king_mode))
    values.add(at + 1, float(state.moved))
    values.add(at + 2, float(state.attacks_made))
    values.add(at + 3, float(state.anti_magic_turns) / 3.0)
    values.add(at + 4, float(state.black_box_turns) / 10.0)
    values.add(at + 5, 4.0 / (4.0 + left))
    values.add(at + 6, 20.0 / (20.0 + left))
    values.add(at + 7, 80.0 / (80.0 + left))
    values.add(at + 8, float(state.turn) / (float(state.turn) + 100.0))
    values.add(at + 9, 4.0 / (4.0 + float(state.turn)))
    values.add(at + 10, min(float(max(state.width, state.height)) / 8.0, 2.0) - 1.0)
    return [blank(), values] if mover else [values, blank()]


@mypyc_attr(acyclic=True)
class Side:
    """A side's pieces, and what they could do in its next turn, which is `wait` turns away."""

    def __init__(self, state: State, seat: Small, wait: Small) -> None:
        self.wait: Final = wait
        self.pieces: Final = [piece for piece in state._pieces if piece.owner == seat]
        self.actor: Final[Small] = -1 if wait else state._actor
        self.has_moved: Final = state.moved and not wait
        self.attacks_made: Final[Small] = 0 if wait else state.attacks_made
        self.can_cast: Final = state.anti_magic_turns <= wait and not self.attacks_made
        self.mage_mp = self.leech = self.arrows = 0.0  # `arrows` is 2 for a doubled one
        self.best_spell = self.second_spell = self.stored_damage = 0.0
        for piece in self.pieces:
            if piece.stats.max_mp:
                self._add_caster(piece)

    def is_ready(self, piece: Piece) -> bool:
        return piece.defending <= self.wait and (self.actor < 0 or self.actor == piece.id)

    def next_mp(self, piece: Piece) -> Small:
        return mp_after(piece, min(piece.defending, self.wait))

    def _add_caster(self, piece: Piece) -> None:
        mp, stats = self.next_mp(piece), piece.stats
        per_mp = 2.0 if stats is n.ARCHER else 1.1 if stats is n.MAGE else 0.5
        self.stored_damage += per_mp * float(mp_after(piece, piece.defending))
        damage = spell_damage(piece, mp) if piece.defending <= self.wait + 2 else 0.0
        if not (self.can_cast and self.is_ready(piece)):
            self.second_spell = max(self.second_spell, damage)
            return
        again = spell_damage(piece, mp - 40) if stats is n.MAGE else 0.0
        self.second_spell = max(self.second_spell, max(again, min(self.best_spell, damage)))
        self.best_spell = max(self.best_spell, damage)
        if stats is n.MAGE:
            self.mage_mp = max(self.mage_mp, float(mp))
        elif stats is n.DARK_MAGE:
            self.leech = max(self.leech, damage)
        elif damage:
            self.arrows = max(self.arrows, 2.0 if piece._flags & n.DOUBLED else 1.0)

    def spell_kill_chance(self, target: Piece) -> float:
        """Return the chance that the deadliest of its spells fells the target."""
        hp, chance = float(target.hp), 0.0
        if self.leech >= hp:
            return 1.0
        if self.mage_mp >= 40.0:
            chance = roll_chance(hp, 25.0, 65.0)
        elif self.mage_mp >= 20.0:
            chance = 0.75 * roll_chance(hp, 25.0, 50.0)  # it needs a line, and may be blocked
        if self.arrows:
            roll = (hp + float(target._defence())) / self.arrows
            chance = max(chance, roll_chance(roll, 15.0, 35.0))
        return chance


def add_side(values: Features, start: Small, side: Side, enemy: Side) -> None:
    """Add the features of a side's pieces, with the dangers that they are in."""
    total_hp = casters = fighters = worst = worst_caster = worst_blow = all_chased = 0.0
    for piece in side.pieces:
        at, hp = start + PER_CLASS * class_number(piece.stats), float(piece.hp)
        add_piece(values, at, piece, side)
        falls = blow = chased = 0.0
        for attacker in enemy.pieces:
            far, near = gap(attacker._x, piece._x), gap(attacker._y, piece._y)
            far, near = max(far, near), min(far, near)
            chased += pressure(attacker.stats, far)
            moves = not enemy.has_moved
            if far <= 6 and enemy.is_ready(attacker) and reaches(attacker.stats, far, near, moves):
                damage, chance = attack_odds(attacker, piece, enemy.attacks_made)
                blow, falls = max(blow, damage), max(falls, chance)
        if piece._flags & (n.PROTECTED | n.FOCUSED):
            falls = blow = 0.0
        first = 0.0 if piece._flags & n.FOCUSED else max(blow, enemy.best_spell)
        if first:
            falls = max(falls, enemy.spell_kill_chance(piece))
        both = first + max(enemy.second_spell, min(blow, enemy.best_spell))
        outgunned = enemy.stored_damage / (enemy.stored_damage + hp)
        values.add(at + FALLS_NEXT_TURN, falls)
        values.add(at + FALLS_IN_TWO, roll_chance(hp, 0.7 * both, 1.3 * both))
        values.add(at + WOUNDED_BY_WEAPON, 2.0 * blow / (blow + hp))
        values.add(at + CHASED, chased)
        values.add(at + OUTGUNNED, outgunned * outgunned)
        total_hp, all_chased = total_hp + hp, all_chased + chased
        worst, worst_blow = max(worst, falls), max(worst_blow, blow)
        if piece.stats.max_mp:
            casters, worst_caster = casters + 1.0, max(worst_caster, falls)
        else:
            fighters += 1.0
    at = start + 6 * PER_CLASS
    values.add(at, math.sqrt(total_hp) / 12.0)
    values.add(at + 1, math.sqrt(casters))
    values.add(at + 2, math.sqrt(fighters))
    values.add(at + 3, math.sqrt(side.stored_damage) / 10.0)
    values.add(at + 4, side.best_spell / 50.0)
    values.add(at + 5, side.second_spell / 50.0)
    values.add(at + 6, worst)
    values.add(at + 7, worst_caster)
    values.add(at + 8, worst_blow / 25.0)
    values.add(at + 9, all_chased / (casters + fighters))


def add_piece(values: Features, at: Small, piece: Piece, side: Side) -> None:
    """Add the features that a piece has by itself."""
    stats, flags, turns = piece.stats, piece._flags, piece.defending
    health = float(piece.hp) / float(stats.max_hp)
    spread(values, at + HP, HP_STEPS, health)
    if stats.max_mp:
        most, mp = float(stats.max_mp), float(mp_after(piece, turns))
        spread(values, at + MP, MP_STEPS, mp / most)
        values.add(at + MP_TIMES_HP, health * mp / most)
        values.add(at + COMING_MP, (mp - float(piece.mp)) / most)
        if side.can_cast and side.is_ready(piece):
            values.add(at + READY_SPELL, spell_damage(piece, side.next_mp(piece)) / 50.0)
    if turns:
        coming = float(min(stats.max_hp - piece.hp, int(turns) * stats.defend_hp))
        values.add(at + COMING_HP, coming / 40.0)
        values.add(at + BUSY, math.sqrt(float(turns - side.wait) / 9.0))
    if flags & (n.POISONED | n.JUST_POISONED):
        values.add(at + POISONED, 1.0)
    if flags & n.DOUBLED:
        values.add(at + DOUBLED, 1.0)
    if flags & n.CONFUSED:
        values.add(at + CONFUSED, 1.0)


def spread(values: Features, at: Small, steps: Small, share: float) -> None:
    """Share one unit between the two nearest of the levels 0, 1 / steps, 2 / steps, ... 1."""
    level = min(share, 1.0) * float(steps)
    below: Small = int(level)
    values.add(at + below, float(below + 1) - level)
    values.add(at + below + 1, level - float(below))


def class_number(stats: Stats) -> Small:
    if stats.max_mp:
        return 0 if stats is n.ARCHER else 1 if stats is n.MAGE else 2
    return 3 if stats is n.WARRIOR else 4 if stats is n.KNIGHT else 5


def mp_after(piece: Piece, turns: Small) -> Small:
    """Return the piece's MP after that many turns of defending."""
    mp: Small = piece.mp
    return min(mp + turns * piece.stats.defend_mp, piece.stats.max_mp)


def spell_damage(caster: Piece, mp: Small) -> float:
    """Return about the damage of the strongest spell that those MP pay for."""
    if caster.stats is n.DARK_MAGE:
        return float(mp // 2)
    if caster.stats is n.MAGE:
        return 45.0 if mp >= 40 else 30.0 if mp >= 20 else 0.0
    return 0.0 if mp < 10 else 50.0 if caster._flags & n.DOUBLED else 25.0


def pressure(stats: Stats, distance: Small) -> float:
    """Return how much a piece of that class bothers an enemy at that distance, from 0 to 1."""
    if stats is n.MAGE or stats is n.DARK_MAGE:
        return 0.0
    if stats is n.ARCHER:
        return 0.5 / (1.0 + float(max(distance, 5) - 5))
    walk = float(max(distance, 2) - 2)
    return 1.0 / (1.0 + 0.5 * walk) if stats is n.KNIGHT else 0.8 / (1.0 + walk)


def reaches(stats: Stats, far: Small, near: Small, moves: bool) -> bool:
    """Whether a piece could attack on an open board, across those gaps on the two axes."""
    if stats is n.ARCHER:
        if moves:
            return near <= 1 or far - near <= 2
        return 2 <= far <= 5 and (near == 0 or near == far)
    if stats is n.KNIGHT:
        if moves:
            return far <= 2 or far + near <= 4
        return far == 1 or far + near == 2
    return far <= (1 if not moves else 3 if stats.max_mp else 2)


def attack_odds(attacker: Piece, target: Piece, made: Small) -> tuple[float, float]:
    """Estimate the damage of the attacks that are left in a turn, and their chance to kill."""
    stats, hp = attacker.stats, float(target.hp)
    lands = float(attacker._hit()) * (100.0 - float(target._block())) / 10_000.0
    factor, defence = 2.0 if attacker._flags & n.DOUBLED else 1.0, float(target._defence())
    low = factor * float(stats.min_damage) - defence
    high = factor * float(stats.max_damage) - defence
    damage, kills = lands * max(low + high, 0.0) / 2.0, roll_chance(hp, low, high)
    if stats.attacks - made < 2:
        return damage, lands * kills
    with_both = roll_chance(hp, 2.2 * low, 1.9 * high)
    return 2.0 * damage, lands * (2.0 * (1.0 - lands) * kills + lands * with_both)


def roll_chance(wanted: float, low: float, high: float) -> float:
    """Return the chance that a roll from `low` to `high` is at least `wanted`."""
    return 0.0 if wanted > high else min(1.0, (high - wanted + 1.0) / (abs(high - low) + 1.0))
