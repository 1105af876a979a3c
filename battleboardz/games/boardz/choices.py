# compiled
"""The legal actions: listing them all, and drawing one without making the list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small, Unchecked
from battleboardz.core.dice import Dice
from battleboardz.games.boardz import legality
from battleboardz.games.boardz.actions import (
    Action,
    Attack,
    Cast,
    Defend,
    Move,
    trusted_cast,
    trusted_defend,
    trusted_move,
)
from battleboardz.games.boardz.numbers import (
    AMOUNTS,
    DEFEND_TURNS,
    ENEMY,
    MOST_SIDE,
    NOBODY,
    SQUARES,
    SpellStats,
    step_bit,
)
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State

Span = tuple[Small, Small]
"""A range of indices of pieces that holds all of one side's, and perhaps others between them."""


@mypyc_attr(acyclic=True)
class Collector:
    """A collector is told of each legal action. One makes a list of them, and another a mask."""

    def add_moves(self, piece: Piece, steps: Small) -> None:
        """Add each step that has its `step_bit` set."""
        raise NotImplementedError

    def add_attack(self, piece: Piece, target: Piece) -> None:
        raise NotImplementedError

    def add_defences(self, piece: Piece, count: Small) -> None:
        """Add that many of the lengths of a defence, the shortest first."""
        raise NotImplementedError

    def add_casts(self, state: State, caster: Piece, spell: SpellStats, span: Span) -> None:
        """Add each legal way to cast a spell that the caster can cast, with its targets in `span`.

        A collector asks `legality` for the details itself, since a call for each would be slow.
        """
        raise NotImplementedError


@mypyc_attr(acyclic=True, free_list_len=1)
class ActionList(Collector):
    """This collector makes the actions."""

    def __init__(self) -> None:
        self.actions: Final[list[Action]] = []

    def add_moves(self, piece: Piece, steps: Small) -> None:
        actions = self.actions
        for step in piece.stats._steps:
            if steps >> step_bit(step.dx, step.dy) & 1:
                actions.append(trusted_move(piece, SQUARES[piece._y + step.dy][piece._x + step.dx]))

    def add_attack(self, piece: Piece, target: Piece) -> None:
        self.actions.append(Attack(piece, target))

    def add_defences(self, piece: Piece, count: Small) -> None:
        for index in range(count):
            self.actions.append(trusted_defend(piece, DEFEND_TURNS[index]))

    def add_casts(self, state: State, caster: Piece, spell: SpellStats, span: Span) -> None:
        if spell._aim == NOBODY:
            self._add_casts_at(state, caster, spell, None)
        for index in range(span[0], span[1]):
            target = state._pieces[index]
            if not legality.against_target(state, caster, spell, target):
                self._add_casts_at(state, caster, spell, target)

    def _add_casts_at(
        self, state: State, caster: Piece, spell: SpellStats, target: Piece | None
    ) -> None:
        subject = target or caster
        most = amount_count(caster, spell, subject)
        if not spell._placed:
            self._add_amounts(caster, spell, target, None, most)
            return
        for y in range(state.height):
            xs, squares = legality.places_in_row(state, spell, subject, y), SQUARES[y]
            x: Small = 0
            while x < MOST_SIDE and xs >> x:
                if xs >> x & 1:
                    self._add_amounts(caster, spell, target, squares[x], most)
                x += 1

    def _add_amounts(
        self,
        caster: Piece,
        spell: SpellStats,
        target: Piece | None,
        to: Unchecked[tuple[int, int] | None],
        most: Small,
    ) -> None:
        actions, name = self.actions, spell.name
        if not spell._measured:
            actions.append(trusted_cast(caster, name, target, to, None))
            return
        for index in range(most):
            actions.append(trusted_cast(caster, name, target, to, AMOUNTS[index]))


def collect(
    state: State, found: Collector, kind: object = None, only: Small = -1, spell: object = None
) -> None:
    """Tell the collector of every legal action, or those of one class, piece's id or spell."""
    every = kind is None or kind is Action
    state._mark_taken_squares()
    enemies = state._span_of(1 - state.to_move)
    first, end = state._span_of(state.to_move)
    for index in range(first, end):
        actor = state._pieces[index]
        if (only >= 0 and actor.id != only) or legality.against_acting(state, actor):
            continue
        if spell is None and (every or kind is Move):
            add_moves(state, actor, found)
        if spell is None and (every or kind is Attack):
            add_attacks(state, actor, enemies, found)
        if spell is None and (every or kind is Defend):
            add_defences(state, actor, found)
        if every or kind is Cast:
            for known in actor.stats._spellbook:
                if spell is None or known.name == spell:
                    add_spell(state, actor, known, enemies, found)


def add_moves(state: State, piece: Piece, found: Collector) -> None:
    if not legality.against_moving(state):
        found.add_moves(piece, piece.stats._step_bits & legality.open_round(state, piece))


def add_attacks(state: State, piece: Piece, enemies: Span, found: Collector) -> None:
    for index in range(enemies[0], enemies[1]):
        target = state._pieces[index]
        if not legality.against_attack(state, piece, target):
            found.add_attack(piece, target)


def add_defences(state: State, piece: Piece, found: Collector) -> None:
    only_short = legality.against_long_defence(state, piece)
    found.add_defences(piece, 1 if only_short else len(DEFEND_TURNS))


def add_spell(
    state: State, caster: Piece, spell: SpellStats, enemies: Span, found: Collector
) -> None:
    if legality.against_spell(state, caster, spell):
        return
    first, end = enemies
    if spell._aim == NOBODY:
        end = first
    elif spell._aim != ENEMY:
        first, end = 0, len(state._pieces)
    found.add_casts(state, caster, spell, (first, end))


def amount_count(caster: Piece, spell: SpellStats, subject: Piece) -> Small:
    """Return how many amounts are legal at the target, or for a spell with none at the caster."""
    if spell._measured:
        return legality.most_amount(caster, spell, subject)
    return 1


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
    if legality.against_going(state, piece, x, y):
        return None
    return trusted_move(piece, SQUARES[y][x])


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
        return trusted_defend(piece, 1)
    return trusted_defend(piece, DEFEND_TURNS[dice.below(len(DEFEND_TURNS))])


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
        return trusted_cast(caster, spell.name, target, to, None)
    amount = dice.roll(1, legality.most_amount(caster, spell, target or caster))
    return trusted_cast(caster, spell.name, target, to, amount)
