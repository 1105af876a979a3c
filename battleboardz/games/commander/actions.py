# compiled
"""The orders. They compare by their pieces' ids, so an old snapshot will do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, TypeAlias

from mypy_extensions import i64, mypyc_attr

from battleboardz.core.actions import BaseAction, EndTurn, pack
from battleboardz.core.build import Unchecked, freeze
from battleboardz.core.convert import as_int, wrong_type
from battleboardz.games.commander.geometry import Disc, Point, as_point, point_text
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.stats import name_code

Where: TypeAlias = Piece | Spot | tuple[float, float]


def as_piece(value: Any, name: str) -> Piece:
    if isinstance(value, Piece):
        return value
    raise wrong_type(name, "a piece, such as state.mine holds", value)


def as_name(value: Any, name: str) -> str:
    if isinstance(value, str):
        return str(value)
    raise wrong_type(name, "a name, such as 'tank'", value)


def as_names(value: Any, name: str) -> tuple[str, ...]:
    if isinstance(value, str):
        return (str(value),)
    if not hasattr(value, "__iter__") or isinstance(value, dict | set | frozenset):
        raise wrong_type(name, "a list of names, such as ['tank', 'tank']", value)
    return tuple([as_name(one, f"each of {name}") for one in value])


def as_point_or_none(value: Any, name: str) -> Point | None:
    return None if value is None else as_point(value, name)


def as_points(value: Any, name: str) -> tuple[Point, ...]:
    """Convert one place, or a list of them, to a tuple of points."""
    if isinstance(value, Disc) or not hasattr(value, "__iter__") or isinstance(value, str):
        return (as_point(value, name),)
    if isinstance(value, dict | set | frozenset):
        raise wrong_type(name, "a place, or a list of them", value)
    parts = list(value)
    if parts and not isinstance(parts[0], Disc) and not hasattr(parts[0], "__iter__"):
        return (as_point(parts, name),)
    return tuple([as_point(part, f"each of {name}") for part in parts])


def point_code(before: i64, point: Point) -> i64:
    return pack(1, before, int(point[0] * 100.0 + 0.5), int(point[1] * 100.0 + 0.5))


def facing_text(face: Point | None) -> str:
    return "" if face is None else f" face {point_text(face)}"


@mypyc_attr(acyclic=True)
class Order(BaseAction):
    """An order is an action of one piece."""

    def __init__(self, piece: Unchecked[Piece]) -> None:
        self.piece: Final[Piece] = as_piece(piece, "piece")

    def _arguments(self) -> tuple[object, ...]:
        return (self.piece,)

    def _key(self) -> tuple[object, ...]:
        return (self.piece._id,)

    def _rest(self) -> str:
        """Return the text that follows the verb."""
        return ""

    def __str__(self) -> str:
        return f"{self.piece} {type(self).__name__.lower()}{self._rest()}"


@mypyc_attr(acyclic=True)
class Move(Order):
    """The unit goes straight toward `to`. It ends facing `face`, or else the way that it went."""

    def __init__(
        self, piece: Unchecked[Piece], to: Unchecked[Where], face: Unchecked[Where | None] = None
    ) -> None:
        super().__init__(piece)
        self.to: Final[Point] = as_point(to, "to")
        self.face: Final[Point | None] = as_point_or_none(face, "face")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.to, self.face

    def _key(self) -> tuple[object, ...]:
        return self.piece._id, self.to, self.face or ()

    def _code(self) -> i64:
        code = point_code(self.piece._id, self.to)
        return code if self.face is None else point_code(code, self.face)

    def _rest(self) -> str:
        return f" {point_text(self.to)}{facing_text(self.face)}"


@mypyc_attr(acyclic=True)
class Shoot(Order):
    """The piece fires all its shots at one target or, given a list, one shot at each entry."""

    def __init__(self, piece: Unchecked[Piece], target: Unchecked[Piece | Sequence[Piece]]) -> None:
        super().__init__(piece)
        given: Any = target
        shots, whole = max(1, len(self.piece._shots)), True
        if isinstance(given, list | tuple) and len(given) > 0:
            targets = [as_piece(one, "each target") for one in given]
            whole = [one._id for one in targets] == [targets[0]._id] * shots
        else:
            targets = [as_piece(given, "target")] * shots
        self.targets: Final[tuple[Piece, ...]] = tuple(targets)
        self._whole: Final[bool] = whole

    @property
    def target(self) -> Piece:
        """The first of the targets."""
        return self.targets[0]

    def _aims(self, piece: Piece) -> tuple[Piece, ...]:
        """Return each shot's target. The Tentacle beast may have grown since its snapshot."""
        if self._whole and len(self.targets) != len(piece._shots):
            return (self.targets[0],) * len(piece._shots)
        return self.targets

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.targets

    def _key(self) -> tuple[object, ...]:
        if self._whole:
            return self.piece._id, self.targets[0]._id
        return self.piece._id, tuple([target._id for target in self.targets])

    def _code(self) -> i64:
        return pack(2, self.piece._id, self.targets[0]._id) if self._whole else super()._code()

    def _rest(self) -> str:
        if self._whole:
            return f" {self.targets[0]}"
        names = [str(target) for target in self.targets]
        return f" {' '.join(names)}{' once' if len(names) == 1 else ''}"


@mypyc_attr(acyclic=True)
class Deed(Order):
    """A deed is what one piece does to another."""

    def __init__(self, piece: Unchecked[Piece], target: Unchecked[Piece]) -> None:
        super().__init__(piece)
        self.target: Final[Piece] = as_piece(target, "target")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.target

    def _key(self) -> tuple[object, ...]:
        return self.piece._id, self.target._id

    def _rest(self) -> str:
        return f" {self.target}"


@mypyc_attr(acyclic=True)
class Ram(Deed):
    """The unit moves straight at its target, and each hits the other with its DEF."""


@mypyc_attr(acyclic=True)
class Infiltrate(Deed):
    """The unit takes over a damaged enemy."""


@mypyc_attr(acyclic=True)
class Sabotage(Deed):
    """The unit hits a damaged enemy with DAM 4."""


@mypyc_attr(acyclic=True)
class Demolish(Deed):
    """The unit destroys a damaged enemy."""


@mypyc_attr(acyclic=True)
class Repair(Deed):
    """The unit mends a damaged friend."""


@mypyc_attr(acyclic=True)
class Load(Deed):
    """Infantry boards a vehicle or enters a building."""


@mypyc_attr(acyclic=True)
class Assist(Deed):
    """A builder works on a site that was begun in an earlier turn."""


@mypyc_attr(acyclic=True)
class Convert(Deed):
    """A junkbot hits a factory with DAM 4, and another junkbot appears."""


@mypyc_attr(acyclic=True)
class Unload(Order):
    """A passenger steps out, at `to` or else at any free place beside its carrier."""

    def __init__(self, piece: Unchecked[Piece], to: Unchecked[Where | None] = None) -> None:
        super().__init__(piece)
        self.to: Final[Point | None] = as_point_or_none(to, "to")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.to

    def _key(self) -> tuple[object, ...]:
        return self.piece._id, self.to or ()

    def _rest(self) -> str:
        to = self.to
        return "" if to is None else f" {point_text(to)}"


@mypyc_attr(acyclic=True)
class Mine(Order):
    """A unit works the resource spot that it touches."""


@mypyc_attr(acyclic=True)
class Detonate(Order):
    """A passenger of the Mad mob's bomb car sets it off."""


@mypyc_attr(acyclic=True)
class Construct(Order):
    """A builder begins a building whose centre is `at`, and whose door looks toward `face`."""

    def __init__(
        self,
        piece: Unchecked[Piece],
        kind: Unchecked[str],
        at: Unchecked[Where],
        face: Unchecked[Where | None] = None,
    ) -> None:
        super().__init__(piece)
        self.kind: Final[str] = as_name(kind, "kind")
        self.at: Final[Point] = as_point(at, "at")
        self.face: Final[Point | None] = as_point_or_none(face, "face")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.kind, self.at, self.face

    def _key(self) -> tuple[object, ...]:
        return self.piece._id, name_code(self.kind), self.at, self.face or ()

    def _rest(self) -> str:
        return f" {self.kind} {point_text(self.at)}{facing_text(self.face)}"


@mypyc_attr(acyclic=True)
class Queue(Order):
    """A factory's queue of units and modules is replaced."""

    def __init__(self, piece: Unchecked[Piece], kinds: Unchecked[Sequence[str]]) -> None:
        super().__init__(piece)
        self.kinds: Final[tuple[str, ...]] = as_names(kinds, "kinds")

    def _arguments(self) -> tuple[object, ...]:
        return self.piece, self.kinds

    def _key(self) -> tuple[object, ...]:
        return self.piece._id, tuple([name_code(kind) for kind in self.kinds])

    def _rest(self) -> str:
        return "".join([f" {kind}" for kind in self.kinds])


@mypyc_attr(acyclic=True)
class Buy(BaseAction):
    """During the set-up, the side places a unit or a finished building."""

    def __init__(
        self, kind: Unchecked[str], at: Unchecked[Where], face: Unchecked[Where | None] = None
    ) -> None:
        self.kind: Final[str] = as_name(kind, "kind")
        self.at: Final[Point] = as_point(at, "at")
        self.face: Final[Point | None] = as_point_or_none(face, "face")

    def _arguments(self) -> tuple[object, ...]:
        return self.kind, self.at, self.face

    def _key(self) -> tuple[object, ...]:
        return name_code(self.kind), self.at, self.face or ()

    def __str__(self) -> str:
        return f"buy {self.kind} {point_text(self.at)}{facing_text(self.face)}"


@mypyc_attr(acyclic=True)
class Play(BaseAction):
    """The side plays a battlecard. Units that get no place in `at` gather round the first."""

    def __init__(
        self,
        card: Unchecked[str],
        at: Unchecked[Where | Sequence[Where]] = (),
        units: Unchecked[Sequence[str]] = (),
        renegade: Unchecked[bool] = False,
        bomb: Unchecked[int] = 0,
    ) -> None:
        self.card: Final[str] = as_name(card, "card")
        self.at: Final[tuple[Point, ...]] = as_points(at, "at")
        self.units: Final[tuple[str, ...]] = as_names(units, "units")
        self.renegade: Final[bool] = bool(renegade)
        self.bomb: Final[int] = as_int(bomb, "bomb")

    def _arguments(self) -> tuple[object, ...]:
        return self.card, self.at, self.units, self.renegade, self.bomb

    def _key(self) -> tuple[object, ...]:
        names = tuple([name_code(name) for name in [self.card, *self.units]])
        return names, self.at, self.renegade, self.bomb

    def __str__(self) -> str:
        words = ["play", self.card, *[point_text(point) for point in self.at]]
        words += ["renegade"] if self.renegade else []
        words += [f"bomb {self.bomb}"] if self.bomb else []
        return " ".join([*words, "with", *self.units] if self.units else words)


@mypyc_attr(acyclic=True)
class Bid(BaseAction):
    """The side makes an offer for the Reptile mercenaries. `EndTurn` passes."""

    def __init__(self, amount: Unchecked[int]) -> None:
        self.amount: Final[int] = as_int(amount, "amount")

    def _arguments(self) -> tuple[object, ...]:
        return (self.amount,)

    def __str__(self) -> str:
        return f"bid {self.amount}"


@mypyc_attr(acyclic=True)
class Place(BaseAction):
    """The side places what `state.placing` names. `EndTurn` leaves that to the referee."""

    def __init__(self, at: Unchecked[Where | Sequence[Where]]) -> None:
        self.at: Final[tuple[Point, ...]] = as_points(at, "at")

    def _arguments(self) -> tuple[object, ...]:
        return (self.at,)

    def __str__(self) -> str:
        return " ".join(["place", *[point_text(point) for point in self.at]])


Action: TypeAlias = Order | Buy | Play | Bid | Place | EndTurn

DEEDS: Final[list[type[Deed]]] = [
    *(Ram, Infiltrate, Sabotage, Demolish),
    *(Repair, Load, Assist, Convert),
]

freeze(*DEEDS, Move, Shoot, Unload, Mine, Detonate, Construct, Queue, Buy, Play, Bid, Place)
