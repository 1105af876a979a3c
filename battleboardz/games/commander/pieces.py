# compiled
"""Pieces and resource spots: snapshots, which all copies of a state share until they change.

What is public is read-only. The rules change a piece by setting the fields of a `_copy` of it,
before they put that on the table; from then on it stays as it is.
"""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.games.commander.geometry import Disc, Point, direction, point_text
from battleboardz.games.commander.numbers import SPOT_RADIUS
from battleboardz.games.commander.stats import Stats

OUTSIDE: Final = -1


@mypyc_attr(acyclic=True)
class Piece(Disc):
    """A piece is a snapshot of a unit, a building, a building site or a rock."""

    __slots__ = (
        *("_id", "_stats", "_owner", "_facing", "_defence", "_shots", "_damaged", "_acted"),
        *("_begun", "_paid", "_inside", "_in_hangar", "_cargo"),
        *("_modules", "_queue", "_queued", "_last", "_streak"),
    )

    def __init__(self, id: int, stats: Stats, owner: int, x: float, y: float) -> None:
        self._x = x
        self._y = y
        self._r = stats.radius
        self._id = id
        self._stats = stats
        self._owner = owner
        self._facing: Point = (1.0, 0.0)
        self._defence = stats.defence
        self._shots: tuple[int, ...] = stats.shots
        self._damaged = False
        self._acted = 0  # a turn's tick, so that a new turn resets nothing
        self._begun = 0  # the tick in which a site was begun; 0 once it is finished
        self._paid = 0
        self._inside = OUTSIDE
        self._in_hangar = False
        self._cargo: tuple[int, ...] = ()  # passengers and the units in its hangar
        self._modules: tuple[str, ...] = ()
        self._queue: tuple[str, ...] = ()
        self._queued = 0  # the tick in which the queue was last set
        self._last = ""
        self._streak = 0

    @property
    def id(self) -> int:
        return self._id

    @property
    def kind(self) -> str:
        return self._stats.kind

    @property
    def stats(self) -> Stats:
        return self._stats

    @property
    def owner(self) -> int:
        """The seat that owns the piece, or -1 for a neutral or a rock."""
        return self._owner

    @property
    def facing(self) -> Point:
        """The direction of the piece's front, as a vector of length 1."""
        return self._facing

    @property
    def defence(self) -> int:
        """The piece's DEF now, which is lower while it is under construction."""
        return self._defence

    @property
    def shots(self) -> tuple[int, ...]:
        """The DAM of each shot that it fires."""
        return self._shots

    @property
    def damaged(self) -> bool:
        return self._damaged

    @property
    def finished(self) -> bool:
        return self._begun == 0

    @property
    def paid(self) -> int:
        """The R spent on a site, or on the first entry of a factory's queue."""
        return self._paid

    @property
    def inside(self) -> int | None:
        """The id of the vehicle or building that it is in."""
        return None if self._inside == OUTSIDE else self._inside

    @property
    def in_hangar(self) -> bool:
        return self._in_hangar

    @property
    def cargo(self) -> tuple[int, ...]:
        """The ids of the units inside it."""
        return self._cargo

    @property
    def modules(self) -> tuple[str, ...]:
        return self._modules

    @property
    def queue(self) -> tuple[str, ...]:
        return self._queue

    @property
    def streak(self) -> tuple[str, int]:
        """The kind that a factory made last, and how many in a row count toward a free one."""
        return self._last, self._streak

    def _working(self) -> bool:
        return not self._damaged and self._begun == 0

    def _is_rock(self) -> bool:
        return not self._stats.unit and not self._stats.building

    def _is_fixed(self) -> bool:
        return not self._stats.unit or self._owner < 0 or self._damaged

    def _is_factory(self) -> bool:
        return self._stats.building and self._stats.constructs > 0

    def _face(self, point: Point) -> None:
        self._facing = direction(point[0] - self._x, point[1] - self._y, self._facing)

    def _copy(self) -> Piece:
        twin = Piece(self._id, self._stats, self._owner, self._x, self._y)
        twin._r = self._r
        twin._facing = self._facing
        twin._defence = self._defence
        twin._shots = self._shots
        twin._damaged = self._damaged
        twin._acted = self._acted
        twin._inside = self._inside
        twin._in_hangar = self._in_hangar
        twin._cargo = self._cargo
        if self._stats.building:
            twin._begun = self._begun
            twin._paid = self._paid
            twin._modules = self._modules
            twin._queue = self._queue
            twin._queued = self._queued
            twin._last = self._last
            twin._streak = self._streak
        return twin

    def _values(self) -> tuple[object, ...]:
        return (
            (self._id, self._stats, self._owner, self._x, self._y),
            (self._r, self._facing, self._defence, self._shots, self._damaged, self._acted),
            (self._begun, self._paid, self._inside, self._in_hangar, self._cargo),
            (self._modules, self._queue, self._queued, self._last, self._streak),
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Piece) or other._id != self._id:
            return False
        return other is self or other._values() == self._values()

    def __hash__(self) -> int:
        return self._id

    def __reduce__(self) -> tuple[object, ...]:
        return restored, self._values()

    def __deepcopy__(self, memo: object) -> Piece:
        return self

    def __str__(self) -> str:
        return f"{self._stats.kind}#{self._id}"

    def __repr__(self) -> str:
        side = f" of seat {self._owner}" if self._owner >= 0 else ""
        notes = (" damaged" if self._damaged else "") + (" unfinished" if self._begun else "")
        return f"<{self}{side} at {point_text(self.pos)}{notes}>"


def restored(basics: Any, body: Any, holding: Any, works: Any) -> Piece:
    piece = Piece(basics[0], basics[1], basics[2], basics[3], basics[4])
    piece._r, piece._facing, piece._defence, piece._shots, piece._damaged, piece._acted = body
    piece._begun, piece._paid, piece._inside, piece._in_hangar, piece._cargo = holding
    piece._modules, piece._queue, piece._queued, piece._last, piece._streak = works
    return piece


@mypyc_attr(acyclic=True)
class Spot(Disc):
    """A spot is a place that can be mined. It blocks neither movement nor sight."""

    __slots__ = ("_bonus", "_id")

    def __init__(self, id: int, x: float, y: float, bonus: int = 0) -> None:
        self._x = x
        self._y = y
        self._r = SPOT_RADIUS
        self._id = id
        self._bonus = bonus

    @property
    def id(self) -> int:
        """The spot's place in `state.spots`."""
        return self._id

    @property
    def bonus(self) -> int:
        """The R that a Motherlode adds to each turn's yield."""
        return self._bonus

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spot) and other.__reduce__() == self.__reduce__()

    def __hash__(self) -> int:
        return self._id

    def __reduce__(self) -> tuple[object, ...]:
        return Spot, (self._id, self._x, self._y, self._bonus)

    def __repr__(self) -> str:
        return f"<spot at {point_text(self.pos)}{f' +{self._bonus}' if self._bonus else ''}>"
