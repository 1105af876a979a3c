# compiled
"""Blows: what an attack or a damaging spell may do, and rolling it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.numbers import SpellStats
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


@mypyc_attr(acyclic=True, free_list_len=1)
class Blow:
    """A blow holds the odds of an attack (`spell` is None), an arrow, a Fireball or Lightning.

    Both the rules and the exact odds read it.
    """

    def __init__(self, piece: Piece, target: Piece, spell: SpellStats | None) -> None:
        sure = spell is n.MAGIC_ARROW or spell is n.LIGHTNING
        self.armed = spell is None or spell is n.MAGIC_ARROW or spell is n.POISON_ARROW
        self.hit: Small = piece._hit() if self.armed and not sure else 100
        self.block: Small = 0 if sure else target._block()
        self.low: Small = piece.stats.min_damage if spell is None or self.armed else spell.low
        self.high: Small = piece.stats.max_damage if spell is None or self.armed else spell.high
        self.factor: Small = 2 if self.armed and piece._flags & n.DOUBLED else 1
        self.defence: Small = target._defence() if self.armed else 0
        self.can_be_critical = spell is None

    def is_critical(self, roll: Small) -> bool:
        return self.can_be_critical and roll == self.high

    def damage(self, roll: Small) -> Small:
        return max(0, roll * self.factor - (0 if self.is_critical(roll) else self.defence))


def strike(state: State, piece: Piece, target: Piece, spell: SpellStats | None, dice: Dice) -> None:
    """Roll to hit, then to block, then for damage."""
    blow = Blow(piece, target, spell)
    if not dice.chance(blow.hit):
        if state._bbz_watched:
            state._tell("It misses.", result="miss", damage=0)
        return
    if dice.chance(blow.block):
        if state._bbz_watched:
            state._tell("It is blocked.", result="block", damage=0)
        return
    roll = dice.roll(blow.low, blow.high)
    damage = blow.damage(roll)
    if state._bbz_watched:
        critical = blow.is_critical(roll)
        words = f"It rolls {roll}{', a critical strike,' if critical else ''} for {damage} damage."
        state._tell(words, result="critical" if critical else "hit", roll=roll, damage=damage)
        if blow.factor > 1:
            state._tell(f"Double damage made the roll count as {roll * blow.factor}.")
    if blow.armed and piece._flags & (n.DOUBLED | n.CONFUSED):
        state._put(piece._changed(lose=n.DOUBLED | n.CONFUSED))
    poison = spell is n.POISON_ARROW and not target._flags & n.POISONED
    state._put(target._changed(hp=-damage, gain=n.JUST_POISONED if poison else 0))
