# compiled
"""The legal actions: listing them all, and drawing one without making the list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.build import Small, Unchecked
from battleboardz.core.dice import Dice
from battleboardz.games.boardz import legality
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.numbers import AMOUNTS, DEFEND_TURNS, NOBODY, SQUARES, SpellStats
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


def add_moves(state: State, piece: Piece, found: list[Action]) -> None:
    if legality.against_moving(state):
        return
    for step in piece.stats._steps:
        x, y = piece._x + step.dx, piece._y + step.dy
        if not legality.against_going(state, piece, x, y):
            found.append(Move(piece, SQUARES[y][x]))


def add_attacks(state: State, piece: Piece, found: list[Action]) -> None:
    for target in state._pieces:
        if not legality.against_attack(state, piece, target):
            found.append(Attack(piece, target))


def add_defences(state: State, piece: Piece, found: list[Action]) -> None:
    found.append(Defend(piece, 1))
    if not legality.against_long_defence(state, piece):
        for turns in DEFEND_TURNS:
            if turns > 1:
                found.append(Defend(piece, turns))


def add_casts(state: State, caster: Piece, spell: SpellStats, found: list[Action]) -> None:
    if legality.against_spell(state, caster, spell):
        return
    if spell._aim == NOBODY:
        add_places(state, caster, spell, None, found)
        return
    for target in state._pieces:
        if not legality.against_target(state, caster, spell, target):
            add_places(state, caster, spell, target, found)


def add_places(
    state: State, caster: Piece, spell: SpellStats, target: Piece | None, found: list[Action]
) -> None:
    if not spell._placed:
        add_amounts(caster, spell, target, None, found)
        return
    moving = target or caster
    for y in range(state.height):
        row = SQUARES[y]
        for x in range(state.width):
            if not legality.against_place(state, spell, moving, x, y):
                add_amounts(caster, spell, target, row[x], found)


def add_amounts(
    caster: Piece,
    spell: SpellStats,
    target: Piece | None,
    to: Unchecked[tuple[int, int] | None],
    found: list[Action],
) -> None:
    name = spell.name
    if not spell._measured:
        found.append(Cast(caster, name, target, to, None))
        return
    most: Small = legality.most_amount(caster, spell, target or caster)
    for index in range(most):
        found.append(Cast(caster, name, target, to, AMOUNTS[index]))


def draw(state: State, dice: Dice) -> Action:
    """Draw a piece, a kind of action and its details, until they make a legal action.

    It ends, since a free piece can always defend.
    """
    piece = draw_piece(state, dice)
    may_attack = True
    while True:
        kind = dice.below(4)
        action: Action | None
        if kind == 0:
            action = draw_move(state, piece, dice)
        elif kind == 1:
            action = draw_attack(state, piece, dice) if may_attack else None
            may_attack = False
        elif kind == 2:
            action = draw_cast(state, piece, dice)
        else:
            action = draw_defence(state, piece, dice)
        if action is not None:
            return action


def draw_piece(state: State, dice: Dice) -> Piece:
    acting = state._find(state._actor) if state._actor >= 0 else None
    if acting is not None:
        return acting
    while True:
        piece = state._pieces[dice.below(len(state._pieces))]
        if not legality.against_acting(state, piece):
            return piece


def draw_move(state: State, piece: Piece, dice: Dice) -> Move | None:
    if legality.against_moving(state):
        return None
    steps = piece.stats._steps
    step = steps[dice.below(len(steps))]
    x, y = piece._x + step.dx, piece._y + step.dy
    return None if legality.against_going(state, piece, x, y) else Move(piece, SQUARES[y][x])


def draw_attack(state: State, piece: Piece, dice: Dice) -> Attack | None:
    chosen: Piece | None = None
    seen = 0
    for target in state._pieces:
        if not legality.against_attack(state, piece, target):
            seen += 1
            if seen == 1 or dice.below(seen) == 0:
                chosen = target
    return None if chosen is None else Attack(piece, chosen)


def draw_defence(state: State, piece: Piece, dice: Dice) -> Defend:
    """Draw a Defend, mostly for one turn.

    Otherwise half of each side would sit healing, and playouts would tell little.
    """
    if dice.below(4) or legality.against_long_defence(state, piece):
        return Defend(piece, 1)
    return Defend(piece, DEFEND_TURNS[dice.below(len(DEFEND_TURNS))])


def draw_cast(state: State, caster: Piece, dice: Dice) -> Cast | None:
    book = caster.stats._spellbook
    if not book:
        return None
    spell = book[dice.below(len(book))]
    if legality.against_spell(state, caster, spell):
        return None
    target: Piece | None = None
    if spell._aim != NOBODY:
        target = state._pieces[dice.below(len(state._pieces))]
        if legality.against_target(state, caster, spell, target):
            return None
    to: Unchecked[tuple[int, int] | None] = None
    if spell._placed:
        x, y = dice.below(state.width), dice.below(state.height)
        if legality.against_place(state, spell, target or caster, x, y):
            return None
        to = SQUARES[y][x]
    if not spell._measured:
        return Cast(caster, spell.name, target, to)
    amount = dice.roll(1, legality.most_amount(caster, spell, target or caster))
    return Cast(caster, spell.name, target, to, amount)
