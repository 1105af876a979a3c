# compiled
"""The one definition of what is legal. Each function gives the reason against, or "" for none."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from battleboardz.core.build import Small
from battleboardz.games.boardz import numbers as n
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.numbers import SpellStats
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State

NOT_AN_ACTION: Final = "it is not a Move, Attack, Defend or Cast, nor a list of them"
PIECE_GONE: Final = "it has left the board"
TARGET_GONE: Final = "the target has left the board"
NO_SUCH_SPELL: Final = "there is no such spell"
LEFT_STEPS: Final = 0b00001_00001_00001_00001_00001
FAR: Final = 1 << 30
OUT_OF_STRIDE: Final = {
    "foot": "on foot it moves to an adjacent square",
    "horse": "a horse moves to an adjacent square, or 2 along a row or column",
    "teleport": "a teleport reaches up to 2 squares on each axis",
}


def objection(state: State, action: object) -> str:
    if not isinstance(action, Action):
        return NOT_AN_ACTION
    piece = state._find(action.piece.id)
    if piece is None:
        return PIECE_GONE
    reason = against_acting(state, piece)
    if reason:
        return reason
    if isinstance(action, Move):
        x, y = square(action.to)
        return (
            against_moving(state)
            or against_stride(piece, x, y)
            or against_going(state, piece, x, y)
        )
    if isinstance(action, Attack):
        target = state._find(action.target.id)
        return TARGET_GONE if target is None else against_attack(state, piece, target)
    if isinstance(action, Defend):
        if not any(action.turns == turns for turns in n.DEFEND_TURNS):
            return "a piece defends for 1, 3, 5, 7 or 9 turns"
        return against_long_defence(state, piece) if action.turns > 1 else ""
    return against_cast(state, piece, action) if isinstance(action, Cast) else NOT_AN_ACTION


def square(pos: tuple[int, int]) -> tuple[Small, Small]:
    """Return a bot's square, clamped to fit a machine integer if it lies far off the board."""
    x, y = pos
    return (x, y) if -FAR < x < FAR and -FAR < y < FAR else (FAR, FAR)


def against_acting(state: State, piece: Piece) -> str:
    if piece.owner != state.to_move:
        return "it is the other side's piece"
    if piece.defending:
        return "it is still defending"
    if state._actor >= 0 and state._actor != piece.id:
        return "another piece has begun this turn"
    return ""


def against_moving(state: State) -> str:
    return "a piece moves only once in a turn" if state.moved else ""


def against_stride(piece: Piece, x: Small, y: Small) -> str:
    dx, dy = x - piece._x, y - piece._y
    if gap(dx, 0) <= 2 and gap(dy, 0) <= 2 and piece.stats._step_bits >> n.step_bit(dx, dy) & 1:
        return ""
    return OUT_OF_STRIDE[piece.stats.move]


def against_going(state: State, piece: Piece, x: Small, y: Small) -> str:
    """Return what stops the piece from getting there, by a move or by Telekinesis."""
    if x < 0 or y < 0 or x >= state.width or y >= state.height:
        return "that square is off the board"
    if state._is_taken(x, y):
        return "that square is taken"
    if state.black_box_turns and in_box(state, x, y) != in_box(state, piece._x, piece._y):
        return "nobody may enter or leave the Black Box"
    return ""


def open_in_row(state: State, piece: Piece, y: Small) -> Small:
    """Return a bit for each square of a row that `against_going` has nothing against."""
    xs = (1 << state.width) - 1 & ~state._taken_in_row(y)
    if not state.black_box_turns:
        return xs
    boxed: Small = 0
    if gap(y, state._box_y) <= 1:
        boxed = 7 << state._box_x - 1
    return xs & boxed if in_box(state, piece._x, piece._y) else xs & ~boxed


def open_round(state: State, piece: Piece) -> Small:
    """Return the same for the 5 by 5 squares round the piece, each as its `step_bit`."""
    x, y = piece._x, piece._y
    steps = steps_within(-x, -y, state.width - x, state.height - y) & ~state._taken_round(x, y)
    if not state.black_box_turns:
        return steps
    dx, dy = state._box_x - x, state._box_y - y
    boxed = steps_within(dx - 1, dy - 1, dx + 2, dy + 2)
    return steps & boxed if in_box(state, x, y) else steps & ~boxed


def steps_within(left: Small, top: Small, right: Small, bottom: Small) -> Small:
    """Return the bit of each step that ends in a rectangle, without its right and bottom edges."""
    columns = (1 << line_at(right)) - (1 << line_at(left))
    rows = (1 << 5 * line_at(bottom)) - (1 << 5 * line_at(top))
    return columns * LEFT_STEPS & rows


def line_at(offset: Small) -> Small:
    """Return how many of the five rows or columns lie before that offset."""
    return max(min(offset + 2, 5), 0)


def gap(one: Small, other: Small) -> Small:
    return max(one - other, other - one)


def in_box(state: State, x: Small, y: Small) -> bool:
    return gap(x, state._box_x) <= 1 and gap(y, state._box_y) <= 1


def against_attack(state: State, piece: Piece, target: Piece) -> str:
    if target.owner == piece.owner:
        return "attacks aim at enemies only"
    if target._flags & n.FOCUSED:
        return "Focus Energy keeps it from being targeted"
    if target._flags & n.PROTECTED:
        return "Protect keeps it from being attacked"
    return against_reach(state, piece, target)


def against_reach(state: State, piece: Piece, target: Piece) -> str:
    dx, dy = gap(target._x, piece._x), gap(target._y, piece._y)
    distance = max(dx, dy)
    if piece.stats is n.ARCHER:
        if distance < n.BOW_NEAREST or distance > n.BOW_FARTHEST:
            return "a bow needs 2 to 5 squares"
        return "" if in_line(dx, dy) else "a bow shoots only along a row, column or diagonal"
    if distance == 1:
        return ""
    if piece.stats is not n.KNIGHT:
        return "its weapon reaches only adjacent squares"
    if distance > 2 or (dx and dy):
        return "a lance reaches adjacent squares, and 2 along a row or column"
    return against_sight(state, piece, target)


def in_line(dx: Small, dy: Small) -> bool:
    return dx == 0 or dy == 0 or dx == dy or dx == -dy


def against_sight(state: State, piece: Piece, target: Piece) -> str:
    dx, dy = target._x - piece._x, target._y - piece._y
    if not in_line(dx, dy):
        return "the target is not on its row, column or diagonal"
    distance = max(abs(dx), abs(dy))
    for step in range(1, distance):
        x, y = piece._x + dx * step // distance, piece._y + dy * step // distance
        if state._at(x, y) is not None:
            return "a piece is in the way"
    return ""


def against_long_defence(state: State, piece: Piece) -> str:
    if piece.stats is n.KING:
        return "a King defends for 1 turn at a time"
    for ally in state._pieces:
        # Two more turns, this one and the enemy's reply, are over before the side's next.
        if ally.owner == piece.owner and ally.id != piece.id and ally.defending <= 2:
            return ""
    return "no other piece would be free on its side's next turn"


def against_cast(state: State, caster: Piece, cast: Cast) -> str:
    spell = cast._stats()
    if spell is None:
        return NO_SUCH_SPELL
    if not knows(caster, spell):
        return "it does not know that spell"
    reason = against_spell(state, caster, spell) or against_form(spell, cast)
    if reason:
        return reason
    target = caster
    if cast.target is not None:
        found = state._find(cast.target.id)
        if found is None:
            return TARGET_GONE
        target = found
        reason = against_target(state, caster, spell, target)
    if not reason and cast.to is not None:
        x, y = square(cast.to)
        reason = against_place(state, spell, target, x, y)
    if reason or cast.amount is None or 1 <= cast.amount <= most_amount(caster, spell, target):
        return reason
    return f"the amount must be from 1 to {most_amount(caster, spell, target)}"


def knows(caster: Piece, spell: SpellStats) -> bool:
    book = caster.stats._spellbook
    return len(book) > 0 and book[0]._index <= spell._index <= book[-1]._index


def against_spell(state: State, caster: Piece, spell: SpellStats) -> str:
    if state.anti_magic_turns:
        return "Anti-Magic stops all spells"
    if caster.mp < spell.cost:
        return "it has too little MP"
    if spell is n.BLACK_BOX and state.black_box_turns:
        return "there is a Black Box already"
    return ""


def against_form(spell: SpellStats, cast: Cast) -> str:
    if (cast.target is None) != (spell._aim == n.NOBODY):
        return "that spell needs a target" if cast.target is None else "that spell takes no target"
    if (cast.to is None) == spell._placed:
        return "that spell needs a square, `to`" if spell._placed else "that spell takes no `to`"
    if (cast.amount is None) == spell._measured:
        return "that spell needs an amount" if spell._measured else "that spell takes no amount"
    return ""


def against_target(state: State, caster: Piece, spell: SpellStats, target: Piece) -> str:
    if spell._aim == n.ENEMY and target.owner == caster.owner:
        return "that spell aims at enemies only"
    if spell._aim == n.ALLY and target.owner != caster.owner:
        return "that spell aims at its own side only"
    if spell._aim == n.OTHER and target.id == caster.id:
        return "that spell cannot aim at its caster"
    if target._flags & n.FOCUSED:
        return "Focus Energy keeps it from being targeted"
    if spell is n.HEAL_TARGET:
        return "the target is not wounded" if target.hp == target.stats.max_hp else ""
    if spell is n.X_FER_ENERGY or spell is n.MIND_DRAIN:
        if not target.stats.max_mp:
            return "the target is no magic-user"
        is_full = spell is n.X_FER_ENERGY and target.mp == target.stats.max_mp
        return "the target has no room for MP" if is_full else ""
    if spell is n.POISON_ARROW:
        return against_reach(state, caster, target)
    if spell is n.FIREBALL:
        return against_sight(state, caster, target)
    if spell is n.TELEKINESIS and target.stats is n.KING:
        return "Telekinesis cannot move a King"
    return ""


def against_place(state: State, spell: SpellStats, target: Piece, x: Small, y: Small) -> str:
    if spell is n.TELEKINESIS:
        return against_going(state, target, x, y)
    if x < 1 or y < 1 or x > state.width - 2 or y > state.height - 2:
        return "the Black Box must lie wholly on the board"
    return ""


def places_in_row(state: State, spell: SpellStats, target: Piece, y: Small) -> Small:
    """Return a bit for each square of a row that `against_place` has nothing against."""
    if spell is n.TELEKINESIS:
        return open_in_row(state, target, y)
    if against_place(state, spell, target, 1, y):
        return 0
    return (1 << state.width - 1) - 2


def most_amount(caster: Piece, spell: SpellStats, target: Piece) -> int:
    affordable = caster.mp // spell.cost
    return min(affordable, target.hp) if spell is n.LIFE_LEECH else affordable
