# compiled
"""What each spell does. `legality` has already checked that it may be cast."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.dice import Dice
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import Cast
from battleboardz.games.boardz.combat import strike
from battleboardz.games.boardz.legality import gap, square
from battleboardz.games.boardz.numbers import SpellStats
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.words import change

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


def resolve(state: State, cast: Cast, dice: Dice) -> None:
    spell = n.SPELLS[cast.spell]
    target_id = (cast.target or cast.piece).id
    before = state._get(cast.piece.id)
    paid = price(before, spell, state._get(target_id), cast.amount or 1)
    caster = before._changed(mp=-paid)
    state._put(caster)
    target = state._get(target_id)

    if rolls_damage(spell):
        strike(state, caster, target, spell, dice)
        return
    earlier = state.pieces if state._bbz_watched else None
    if spell is n.HEAL_TARGET:
        state._put(target._changed(hp=paid))
    elif spell is n.HEAL:
        state._put(caster._changed(hp=spell.low))
    elif spell is n.CLEANSE:
        cleanse(state, target)
    elif spell is n.PROTECT:
        protect(state, caster)
    elif spell is n.DOUBLE_DMG:
        state._put(target._changed(gain=n.DOUBLED))
    elif spell is n.EARTHQUAKE:
        earthquake(state)
    elif spell is n.FOCUS_ENERGY:
        focus_energy(state, caster)
    elif spell is n.X_FER_ENERGY:
        state._put(target._changed(mp=paid))
    elif spell is n.LIFE_LEECH:
        state._put(caster._changed(hp=cast.amount or 0))
        state._put(target._changed(hp=-(cast.amount or 0)))
    elif spell is n.BLACK_BOX:
        x, y = square(cast.to or (0, 0))
        black_box(state, x, y, cast.amount or 0)
    elif spell is n.ANTI_MAGIC:
        anti_magic(state)
    elif spell is n.CONFUSE:
        state._put(target._changed(gain=n.CONFUSED))
    elif spell is n.TELEKINESIS:
        x, y = square(cast.to or (0, 0))
        state._move(state._index(target.id), x, y)
    elif spell is n.MIND_DRAIN:
        state._put(target._changed(mp=-target.mp))
    if earlier is not None:
        for piece in earlier:
            state._tell(change(piece, state._find(piece.id) or piece))


def price(caster: Piece, spell: SpellStats, target: Piece, amount: int) -> int:
    """Return the MP that the caster pays. Three spells take as much as they can."""
    if spell is n.HEAL_TARGET:
        return min(caster.mp, target.stats.max_hp - target.hp)
    if spell is n.X_FER_ENERGY:
        return min(caster.mp, target.stats.max_mp - target.mp)
    if spell is n.MIND_DRAIN:
        return caster.mp
    return spell.cost * amount


def rolls_damage(spell: SpellStats) -> bool:
    arrow = spell is n.MAGIC_ARROW or spell is n.POISON_ARROW
    return arrow or spell is n.FIREBALL or spell is n.LIGHTNING


def cleanse(state: State, target: Piece) -> None:
    """Remove every status from the target. Each harmful one that goes heals it a little."""
    harmful = int(target._flags & n.HARMFUL).bit_count()
    state._put(target._changed(hp=harmful * n.CLEANSE.low, lose=target._flags))


def protect(state: State, caster: Piece) -> None:
    """The caster and its adjacent allies heal a little, and cannot be attacked next turn."""
    for index, piece in enumerate(state._pieces):
        beside = gap(piece._x, caster._x) <= 1 and gap(piece._y, caster._y) <= 1
        if beside and piece.owner == caster.owner:
            state._pieces[index] = piece._changed(hp=n.PROTECT.low, gain=n.PROTECTED)


def quake_damage(piece: Piece) -> int:
    return piece.hp // n.QUAKE_DIVISOR


def earthquake(state: State) -> None:
    """Take from every piece, the caster too, a quarter of its current HP. So none falls."""
    state._pieces = [piece._changed(hp=-quake_damage(piece)) for piece in state._pieces]


def focus_energy(state: State, caster: Piece) -> None:
    """Fill up the caster's MP at the price of as much HP, short of its last."""
    gained = caster.stats.max_mp - caster.mp
    hidden = n.FOCUSED if state._count(caster.owner) >= n.PIECES_TO_VANISH else 0
    state._put(caster._changed(hp=-min(gained, caster.hp - 1), mp=gained, gain=hidden))


def black_box(state: State, x: int, y: int, turns: int) -> None:
    state._box_x, state._box_y = x, y
    state.black_box_turns = turns + 1  # the end of this turn takes the extra one off


def anti_magic(state: State) -> None:
    state.anti_magic_turns = n.ANTI_MAGIC.low + 1  # the end of this turn takes the extra one off
    for index, piece in enumerate(state._pieces):
        if piece.stats.max_mp:
            state._pieces[index] = piece._changed(gain=n.SILENCED)
