# compiled
"""Exact odds: of every state that an action can lead to, and of the damage that it does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.core.convert import wrong_type
from battleboardz.core.dice import Dice
from battleboardz.core.errors import IllegalAction
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import Action, Attack, Cast
from battleboardz.games.boardz.combat import Blow
from battleboardz.games.boardz.legality import NO_SUCH_SPELL, against_form
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.spells import quake_damage, rolls_damage

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


class EveryRoll(Dice):
    """These dice take each path that real dice could, over repeated plays of one action."""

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


@mypyc_attr(acyclic=True, free_list_len=1)
class LoadedDice(Dice):
    """These dice make a blow hit, pass the block and roll a given number, even out of range."""

    def __init__(self, number: int) -> None:
        super().__init__(0)
        self._number = number
        self._has_hit = False

    def roll(self, low: int, high: int) -> int:
        return self._number

    def chance(self, percent: int) -> bool:
        self._has_hit = not self._has_hit
        return self._has_hit


def forecast(state: State, action: Action) -> list[tuple[float, State]]:
    blow, target = blow_of(state, action), target_of(state, action)
    if blow is None or target is None:
        return [(1.0, rolled(state, action, 0))]
    damage, kill = blow_harm(blow, target.hp)
    if kill == 1.0:
        return [(1.0, rolled(state, action, blow.high))]
    wound = (damage - kill * target.hp) / (1.0 - kill)
    roll = int((wound + float(blow.defence)) / float(blow.factor) + 0.5)
    while roll > 0 and blow.damage(roll) >= target.hp:
        roll -= 1
    lives = (1.0 - kill, rolled(state, action, roll))
    return [lives, (kill, rolled(state, action, blow.high))] if kill else [lives]


def rolled(state: State, action: Action, roll: int) -> State:
    after = state.copy()
    after._play(action, LoadedDice(roll))
    return after


def target_of(state: State, action: Action) -> Piece | None:
    """Return the action's target as it is now."""
    if isinstance(action, Attack):
        return state._find(action.target.id)
    if isinstance(action, Cast) and action.target is not None:
        return state._find(action.target.id)
    return None


def blow_of(state: State, action: Action) -> Blow | None:
    """Return what the action rolls for, if it rolls."""
    piece, target = state._find(action.piece.id), target_of(state, action)
    if piece is None or target is None:
        return None
    if not isinstance(action, Cast):
        return Blow(piece, target, None)
    spell = action._stats()
    return Blow(piece, target, spell) if spell is not None and rolls_damage(spell) else None


def harm(state: State, action: object) -> tuple[float, float]:
    """Return the HP that the action takes from its target on average, and its chance to kill."""
    if not isinstance(action, Action):
        raise wrong_type("action", "a Move, Attack, Defend or Cast", action)
    blow, target = blow_of(state, action), target_of(state, action)
    if blow is not None and target is not None:
        return blow_harm(blow, target.hp)
    if not isinstance(action, Cast):
        return 0.0, 0.0
    caster, spell = state._find(action.piece.id), action._stats()
    flaw = NO_SUCH_SPELL if spell is None else against_form(spell, action)
    if flaw:
        raise IllegalAction(state._bbz_refusal(action, flaw))
    if caster is None:
        return 0.0, 0.0
    if spell is n.EARTHQUAKE:
        enemies = [enemy for enemy in state._pieces if enemy.owner != caster.owner]
        return float(sum([quake_damage(enemy) for enemy in enemies])), 0.0
    if spell is n.LIFE_LEECH and target is not None:
        taken = max(0, min(action.amount or 0, target.hp))
        return float(taken), 1.0 if taken == target.hp else 0.0
    return 0.0, 0.0


def blow_harm(blow: Blow, hp: Small) -> tuple[float, float]:
    taken: Small = 0
    kills: Small = 0
    for roll in range(blow.low, blow.high + 1):
        damage = blow.damage(roll)
        taken += min(damage, hp)
        if damage >= hp:
            kills += 1
    lands = blow.hit * (100 - blow.block)
    ways = float(100 * 100 * (blow.high - blow.low + 1))
    return float(lands * taken) / ways, float(lands * kills) / ways
