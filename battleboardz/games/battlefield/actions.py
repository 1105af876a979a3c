# compiled
"""The orders. They compare by their pieces' ids, so an old snapshot will do."""

from __future__ import annotations

from typing import Any, Final, TypeAlias

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.actions import BaseAction, EndTurn, pack
from battleboardz.core.build import Unchecked, freeze
from battleboardz.core.convert import as_pos, wrong_type
from battleboardz.games.battlefield.pieces import SUBJECTS, Piece, Subject


def as_piece(value: Any, name: str) -> Piece:
    if isinstance(value, Piece):
        return value
    raise wrong_type(name, "a piece, such as state.at(pos) gives", value)


@mypyc_attr(acyclic=True)
class Move(BaseAction):
    """A knight or a peasant steps to an empty square beside it. A peasant captures that square."""

    def __init__(self, piece: Unchecked[Piece], to: Unchecked[tuple[int, int]]) -> None:
        self.piece: Final[Piece] = as_piece(piece, "piece")
        self.to: Final[tuple[int, int]] = as_pos(to, "to")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.to

    def _key(self) -> tuple[object, ...]:
        return self.piece.id, self.to

    def _code(self) -> i64:
        return pack(1, self.piece.id, self.to[0], self.to[1])

    def __str__(self) -> str:
        return f"{self.piece} move {self.to[0]},{self.to[1]}"


@mypyc_attr(acyclic=True)
class Attack(BaseAction):
    """A knight strikes another ruler's piece beside it."""

    def __init__(self, piece: Unchecked[Piece], target: Unchecked[Piece]) -> None:
        self.piece: Final[Piece] = as_piece(piece, "piece")
        self.target: Final[Piece] = as_piece(target, "target")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.target

    def _key(self) -> tuple[object, ...]:
        return self.piece.id, self.target.id

    def _code(self) -> i64:
        return pack(2, self.piece.id, self.target.id)

    def __str__(self) -> str:
        return f"{self.piece} attack {self.target}"


@mypyc_attr(acyclic=True)
class Produce(BaseAction):
    """A castle makes subjects of this kind from now on."""

    def __init__(self, castle: Unchecked[Piece], kind: Unchecked[Subject]) -> None:
        self.castle: Final[Piece] = as_piece(castle, "castle")
        if not isinstance(kind, str):
            raise wrong_type("kind", "'peasant' or 'knight'", kind)
        name: Any = kind
        self.kind: Final[Subject] = name

    @property
    def piece(self) -> Piece:
        """The castle is also `piece`, as in the other orders."""
        return self.castle

    def _arguments(self) -> tuple[object, ...]:
        return self.castle, self.kind

    def _key(self) -> tuple[object, ...]:
        return self.castle.id, SUBJECTS.index(self.kind) if self.kind in SUBJECTS else self.kind

    def __str__(self) -> str:
        return f"{self.castle} produce {self.kind}"


Action: TypeAlias = Move | Attack | Produce | EndTurn

freeze(Move, Attack, Produce)
