# compiled
"""Exact odds: of every state that an action can lead to, and of the damage that it does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.dice import Dice
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import Action, Attack, Cast
from battleboardz.games.boardz.combat import Blow
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.spells import quake_damage, rolls_damage

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


class EveryRoll(Dice):
    """Dice that, over repeated plays of one action, take each path that real dice could."""

    def __init__(self) -> None:
        super().__init__(0)
        self.probability = 1.0
        self._path: list[int] = []
        self._widths: list[int] = []
        self._depth = 0

    def roll(self, low: int, high: int) -> int:
        self.probability /= high - low + 1
        return low + self._branch(high - low + 1)

    def chance(self, percent: int) -> bool:
        if percent <= 0 or percent >= 100:
            return percent > 0
        happens = self._branch(2) == 0
        self.probability *= (percent if happens else 100 - percent) / 100
        return happens

    def _branch(self, width: int) -> int:
        if self._depth == len(self._path):
            self._path.append(0)
            self._widths.append(width)
        self._depth += 1
        return self._path[self._depth - 1]

    def next_path(self) -> bool:
        """Get ready for the next play, or say that every path has been taken."""
        while self._path and self._path[-1] + 1 == self._widths[-1]:
            self._path.pop()
            self._widths.pop()
        if not self._path:
            return False
        self._path[-1] += 1
        self._depth = 0
        self.probability = 1.0
        return True


def outcomes(state: State, action: Action) -> list[tuple[float, State]]:
    dice = EveryRoll()
    found: dict[tuple[Piece, ...], tuple[float, State]] = {}
    while True:
        after = state.copy()
        after._play(action, dice)
        key = tuple(after._pieces)
        found[key] = (dice.probability + (found[key][0] if key in found else 0.0), after)
        if not dice.next_path():
            return list(found.values())


def harm(state: State, action: Action) -> tuple[float, float]:
    """The HP that the action is expected to take from its target, and the chance that it kills."""
    piece = state._find(action.piece.id)
    if piece is None:
        return 0.0, 0.0
    if isinstance(action, Attack):
        target = state._find(action.target.id)
        return (0.0, 0.0) if target is None else blow_harm(Blow(piece, target, None), target.hp)
    if not isinstance(action, Cast):
        return 0.0, 0.0
    spell = action._stats()
    if spell is n.EARTHQUAKE:
        enemies = [enemy for enemy in state._pieces if enemy.owner != piece.owner]
        return float(sum([quake_damage(enemy) for enemy in enemies])), 0.0
    target = None if action.target is None else state._find(action.target.id)
    if spell is None or target is None:
        return 0.0, 0.0
    if spell is n.LIFE_LEECH:
        taken = max(0, min(action.amount or 0, target.hp))
        return float(taken), 1.0 if taken == target.hp else 0.0
    return blow_harm(Blow(piece, target, spell), target.hp) if rolls_damage(spell) else (0.0, 0.0)


def blow_harm(blow: Blow, hp: int) -> tuple[float, float]:
    taken = kills = 0
    for roll in range(blow.low, blow.high + 1):
        damage = blow.damage(roll)
        taken += min(damage, hp)
        if damage >= hp:
            kills += 1
    lands = blow.hit * (100 - blow.block)
    ways = 100 * 100 * (blow.high - blow.low + 1)
    return lands * taken / ways, lands * kills / ways
