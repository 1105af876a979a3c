# compiled
"""The four kinds of action. They compare by their pieces' ids, so an old snapshot will do."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.actions import BaseAction, pack
from battleboardz.core.build import Unchecked, freeze
from battleboardz.core.convert import as_int, as_pos, wrong_type
from battleboardz.games.boardz.numbers import SPELLS, Spell, SpellStats, numeral
from battleboardz.games.boardz.pieces import Piece


def not_a_piece(name: str, value: object) -> TypeError:
    return wrong_type(name, "a piece, such as state.at(pos) gives", value)


def square_text(square: tuple[int, int]) -> str:
    return f"{numeral(square[0])},{numeral(square[1])}"


@mypyc_attr(acyclic=True)
class Action(BaseAction):
    """An action is something that one piece does."""

    def __init__(self, piece: Unchecked[Piece]) -> None:
        if not isinstance(piece, Piece):
            raise not_a_piece("piece", piece)
        self.piece: Final[Piece] = piece


@mypyc_attr(acyclic=True, free_list_len=1)
class Move(Action):
    """The piece goes to an empty square. The turn goes on, with the same piece."""

    def __init__(self, piece: Unchecked[Piece], to: Unchecked[tuple[int, int]]) -> None:
        super().__init__(piece)
        self.to: Final[Unchecked[tuple[int, int]]] = as_pos(to, "to")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.to

    def _key(self) -> tuple[object, ...]:
        return self.piece.id, self.to

    def _code(self) -> i64:
        to: tuple[int, int] = self.to
        return pack(1, self.piece.id, to[0], to[1])

    def __str__(self) -> str:
        return f"{self.piece} move {square_text(self.to)}"


@mypyc_attr(acyclic=True, free_list_len=1)
class Attack(Action):
    """The piece uses its weapon. That ends the turn, unless it is a Warrior's first attack."""

    def __init__(self, piece: Unchecked[Piece], target: Unchecked[Piece]) -> None:
        super().__init__(piece)
        if not isinstance(target, Piece):
            raise not_a_piece("target", target)
        self.target: Final[Piece] = target

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.target

    def _key(self) -> tuple[object, ...]:
        return self.piece.id, self.target.id

    def _code(self) -> i64:
        return pack(2, self.piece.id, self.target.id)

    def __str__(self) -> str:
        return f"{self.piece} attack {self.target}"


@mypyc_attr(acyclic=True, free_list_len=1)
class Defend(Action):
    """The piece takes the defend bonus for 1, 3, 5, 7 or 9 turns. That ends the turn."""

    def __init__(self, piece: Unchecked[Piece], turns: Unchecked[int] = 1) -> None:
        super().__init__(piece)
        self.turns: Final[int] = as_int(turns, "turns")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.turns

    def _key(self) -> tuple[object, ...]:
        return self.piece.id, self.turns, -1

    def _code(self) -> i64:
        return pack(3, self.piece.id, self.turns)

    def __str__(self) -> str:
        return f"{self.piece} defend {numeral(self.turns)}"


@mypyc_attr(acyclic=True, free_list_len=1)
class Cast(Action):
    """The piece casts a spell, which ends the turn.

    Give the `target`, square (`to`) and `amount` that the spell needs.
    """

    def __init__(
        self,
        piece: Unchecked[Piece],
        spell: Unchecked[Spell],
        target: Unchecked[Piece | None] = None,
        to: Unchecked[tuple[int, int] | None] = None,
        amount: Unchecked[int | None] = None,
    ) -> None:
        super().__init__(piece)
        if not isinstance(spell, str):
            raise wrong_type("spell", "a name such as 'fireball'", spell)
        if target is not None and not isinstance(target, Piece):
            raise not_a_piece("target", target)
        if to is not None:
            to = as_pos(to, "to")
        if amount is not None:
            amount = as_int(amount, "amount")
        self.spell: Final[Unchecked[Spell]] = spell
        self.target: Final[Piece | None] = target
        self.to: Final[Unchecked[tuple[int, int] | None]] = to
        self.amount: Final[Unchecked[int | None]] = amount

    def _stats(self) -> SpellStats | None:
        return SPELLS.get(self.spell)

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.spell, self.target, self.to, self.amount

    def _key(self) -> tuple[object, ...]:
        stats = self._stats()
        return (
            self.piece.id,
            self.spell if stats is None else stats._index,
            () if self.target is None else self.target.id,
            self.to or (),
            () if self.amount is None else self.amount,
        )

    def _code(self) -> i64:
        x, y = self.to or (-1, -1)
        target = -1 if self.target is None else self.target.id
        code = pack(4, self.piece.id, SPELLS[self.spell]._index, target)
        return pack(4, code, x * 256 + y, self.amount or 0)

    def __str__(self) -> str:
        words = [str(self.piece), self.spell]
        if self.target is not None:
            words.append(str(self.target))
        if self.to is not None:
            words.append(square_text(self.to))
        if self.amount is not None:
            words.append(numeral(self.amount))
        return " ".join(words)


freeze(Move, Attack, Defend, Cast)

# In a list of thousands, checking each action's arguments would cost as much as making it. So the
# build has these fill the fields that their parameters name: see engine_build/edits.py.


def trusted_move(piece: Piece, to: Any) -> Move:
    return Move(piece, to)


def trusted_defend(piece: Piece, turns: int) -> Defend:
    return Defend(piece, turns)


def trusted_cast(piece: Piece, spell: Any, target: Piece | None, to: Any, amount: Any) -> Cast:
    return Cast(piece, spell, target, to, amount)
