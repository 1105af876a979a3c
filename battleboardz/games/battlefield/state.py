# compiled
"""A Battlefield position: what a bot can read of it, and the hooks that lead to the rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeAlias, TypeVar, overload

from battleboardz.core import state as core
from battleboardz.core.actions import END_TURN, EndTurn
from battleboardz.core.build import Unchecked
from battleboardz.core.convert import as_int, as_pos, wrong_type
from battleboardz.core.dice import Dice
from battleboardz.core.errors import unknown
from battleboardz.games.battlefield import (
    choices,
    encoding,
    judge,
    legality,
    notation,
    paths,
    turns,
    words,
)
from battleboardz.games.battlefield.actions import Action, Attack, Move, Produce, as_piece
from battleboardz.games.battlefield.board import NOBODY, STEPS, Board, new_board
from battleboardz.games.battlefield.numbers import Numbers
from battleboardz.games.battlefield.paths import FAR, Pos
from battleboardz.games.battlefield.pieces import CASTLE, KINDS, KNIGHT, PEASANT, Kind, Piece

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.battlefield.game import Battlefield

    Sources: TypeAlias = Iterable[Piece | Sequence[int]] | NDArray[Any]

ANY: Final = bytes([0] + [1] * 255)

Place = Piece | Pos
A = TypeVar("A", bound=Action)
P = TypeVar("P", bound=Place)


def as_place(value: Any, name: str) -> Pos:
    if isinstance(value, Piece):
        return value._x, value._y
    if value is None:
        raise wrong_type(name, "a piece or an (x, y) pair", value)
    return as_pos(value, name)


def as_places(value: Any, name: str) -> Any:
    if value is None or isinstance(value, Piece):
        raise wrong_type(name, "a list of pieces or (x, y) pairs", value)
    return value


def of_kind(pieces: list[Piece], code: int) -> list[Piece]:
    return [piece for piece in pieces if piece._code == code]


def pos_or_none(pos: Pos) -> Pos | None:
    return None if pos[0] < 0 else pos


class State(core.State):
    """A state is one position in Battlefield, where `turn` is the round.

    Where a helper takes a place, that is a piece or an `(x, y)` pair.
    """

    game: Unchecked[Battlefield]
    _numbers: Numbers
    _board: Board
    _retired: int  # a bit for each seat that has forfeited

    # The pieces, in the order of their ids

    @property
    def pieces(self) -> list[Piece]:
        return self._board.all_but(-1)

    @property
    def mine(self) -> list[Piece]:
        return self._board.army(self._bbz_viewer())

    @property
    def enemies(self) -> list[Piece]:
        return self._board.all_but(self._bbz_viewer())

    @property
    def peasants(self) -> list[Piece]:
        return of_kind(self.mine, PEASANT)

    @property
    def knights(self) -> list[Piece]:
        return of_kind(self.mine, KNIGHT)

    @property
    def castles(self) -> list[Piece]:
        return of_kind(self.mine, CASTLE)

    @property
    def ready(self) -> list[Piece]:
        """The pieces of `mine` that have had no order in this round."""
        return [piece for piece in self.mine if piece._acted_in != self.turn]

    def enemy(self, kind: Kind) -> list[Piece]:
        """Return the `enemies` of one kind."""
        if kind not in KINDS:
            raise unknown("kind", kind, KINDS)
        return of_kind(self.enemies, KINDS.index(kind))

    def piece(self, id: Unchecked[int]) -> Piece | None:
        """Return the piece as it is now, or None once it has fallen."""
        return self._board.find(as_int(id, "id"))

    def at(self, pos: Unchecked[Pos]) -> Piece | None:
        x, y = as_pos(pos, "pos")
        return self._board.at(x, y)

    def has_acted(self, piece: Unchecked[Piece]) -> bool:
        """Whether the piece has had its order in this round."""
        now = self._board.find(as_piece(piece, "piece").id)
        return now is not None and now._acted_in == self.turn

    def next_birth(self, castle: Unchecked[Piece]) -> int | None:
        """Return the round of the castle's next birth with its ruler's present land, or None."""
        now = self._board.find(as_piece(castle, "castle").id)
        due = turns.birth_round(self, now) if now is not None and now._code == CASTLE else 0
        soonest = max(due, self.turn + 1)
        return soonest if due and soonest <= self._numbers.rounds else None

    # The land and the score

    @property
    def width(self) -> int:
        return self._board.width

    @property
    def height(self) -> int:
        return self._board.height

    @property
    def scores(self) -> tuple[int, ...]:
        """The scores by seat. Points for what a ruler holds are added only at the end."""
        return tuple(self._board.points if self.outcome is None else self._scores())

    @property
    def squares(self) -> tuple[int, ...]:
        """How many squares each seat owns."""
        return tuple(self._board.squares)

    @property
    def forfeited(self) -> tuple[int, ...]:
        """The seats whose pieces stand idle."""
        return tuple([seat for seat in range(self.players) if self._retired >> seat & 1])

    @property
    def land(self) -> NDArray[np.int8]:
        """Each square's owner, or -1: a read-only snapshot."""
        return encoding.grid(self, bytes(self._board.land), "int8")

    @property
    def occupied(self) -> NDArray[np.bool_]:
        """Whether a piece stands on each square: a read-only snapshot."""
        return encoding.grid(self, bytes(self._board.occupants[::2].translate(ANY)), "bool")

    def land_at(self, place: Unchecked[Place]) -> int:
        """Return the square's owner, as `land[pos]` does. This is quicker for a few squares."""
        x, y = self._on_board(place, "place")
        owner = self._board.owner(x, y)
        return -1 if owner == NOBODY else owner

    # Finding the way

    def distance(self, one: Unchecked[Place], other: Unchecked[Place]) -> int:
        """Return the steps between two places on an empty board."""
        x, y = as_place(one, "one")
        other_x, other_y = as_place(other, "other")
        return paths.steps(other_x - x, other_y - y)

    def neighbours(self, place: Unchecked[Place], empty: Unchecked[bool] = False) -> list[Pos]:
        """Return the squares of the board that are beside a place, or only the `empty` ones."""
        x, y = as_place(place, "place")
        board, only_empty = self._board, bool(empty)
        squares: list[Any] = []
        for dx, dy in STEPS:
            if board.is_empty(x + dx, y + dy) if only_empty else board.holds(x + dx, y + dy):
                squares.append(board.pairs[(x + dx) * board.height + y + dy])
        return squares

    def nearest(self, place: Unchecked[Place], among: Iterable[P]) -> P | None:
        """Return the one of those pieces or squares that is the least `distance` away."""
        x, y = as_place(place, "place")
        best: Any = None
        least = FAR
        for other in as_places(among, "among"):
            other_x, other_y = as_place(other, "each of among")
            remoteness = paths.remoteness(other_x - x, other_y - y)
            if best is None or remoteness < least:
                best, least = other, remoteness
        chosen: P | None = best
        return chosen

    def nearest_land(self, place: Unchecked[Place]) -> Pos | None:
        """Return the nearest other empty square that is not its ruler's (or the viewer's)."""
        x, y = self._on_board(place, "place")
        seat = place.owner if isinstance(place, Piece) else self._bbz_viewer()
        return pos_or_none(paths.nearest_empty(self._board, x, y, FAR, seat))

    def step_toward(self, place: Unchecked[Place], goal: Unchecked[Place | None]) -> Pos | None:
        """Return the first step of a shortest way round all pieces to the goal, or near it.

        None if no step would bring it nearer, or if the goal is None.
        """
        x, y = self._on_board(place, "place")
        if goal is None:
            return None
        goal_x, goal_y = self._on_board(goal, "goal")
        return pos_or_none(paths.step_toward(self._board, x, y, goal_x, goal_y))

    def step_away(self, place: Unchecked[Place], threats: Iterable[Place]) -> Pos | None:
        """Return the step that leads farthest from the nearest threat, or None if none does."""
        x, y = self._on_board(place, "place")
        return pos_or_none(
            paths.step_away(self._board, x, y, self._all_on_board(threats, "threats"))
        )

    def distances(
        self, sources: Unchecked[Sources], through_pieces: Unchecked[bool] = False
    ) -> NDArray[np.float32]:
        """Return the steps from the nearest source to every square; infinite where there is no way.

        The sources are places, or a grid of booleans. A way may end on a piece, but passes over
        one only if `through_pieces`.
        """
        starts = encoding.marked(self, sources)
        if starts is None:
            starts = [x * self.height + y for x, y in self._all_on_board(sources, "sources")]
        return encoding.distance_grid(self, paths.flood(self._board, starts, bool(through_pieces)))

    def _on_board(self, place: Any, name: str) -> Pos:
        x, y = as_place(place, name)
        if not self._board.holds(x, y):
            raise ValueError(f"{name}: ({x}, {y}) is off the {self.width}x{self.height} board")
        return x, y

    def _all_on_board(self, places: Any, name: str) -> list[Pos]:
        return [self._on_board(place, f"each of {name}") for place in as_places(places, name)]

    # What every game has

    @overload
    def legal_actions(self, kind: None = None, *, piece: Piece | None = None) -> list[Action]: ...
    @overload
    def legal_actions(self, kind: type[A], *, piece: Piece | None = None) -> list[A]: ...
    def legal_actions(self, kind: Any = None, *, piece: Any = None) -> list[Any]:
        """Return the legal orders by piece and then `EndTurn`, or those of one class or piece."""
        every = kind is None or kind is Action
        if not (every or kind is Move or kind is Attack or kind is Produce or kind is EndTurn):
            raise wrong_type("kind", "Move, Attack, Produce or EndTurn", kind)
        ids = self._board.armies[self.to_move] if piece is None else [as_piece(piece, "piece").id]
        if self.outcome is not None:
            return []
        found = choices.ActionList()
        choices.collect(self, ids, None if every else kind, found)
        if piece is None and (every or kind is EndTurn):
            found.actions.append(END_TURN)
        return found.actions

    def random_action(self) -> Action:
        action: Action = super().random_action()
        return action

    def parse_action(self, text: str) -> Action:
        return notation.parse(self, text)

    def to_array(self) -> NDArray[np.float32]:
        return encoding.array(self)

    def __str__(self) -> str:
        return words.board(self)

    # The hooks of the base

    def _edit(self) -> Board:
        """Return the board, made this state's own so that it may be changed."""
        if self._board.shared:
            self._board = self._board.fork()
        return self._board

    def _setup(self, dice: Dice) -> None:
        self._numbers, self._board, self._retired = (
            self.game._numbers,
            self.game._starting_board(dice),
            0,
        )
        if not turns.takes_turns(self, 0):
            turns.pass_on(self)

    def _play(self, action: Any, dice: Dice) -> None:
        turns.play(self, action, dice)

    def _objection(self, action: object) -> str:
        return legality.objection(self, action)

    def _bbz_refusal(self, action: object, objection: str) -> str:
        if isinstance(action, Move | Attack | Produce):
            return words.refusal(self, action, objection)
        return super()._bbz_refusal(action, objection)

    def _bbz_spoiled(self, action: object, before: Any) -> bool:
        return legality.spoiled(self, action, before)

    def _random_action(self, dice: Dice) -> Any:
        return choices.draw(self, dice)

    def _bbz_mask(self, seat: int) -> None:
        """Nothing is hidden in this game, so its views skip the search for a `_hide`."""

    def _scores(self) -> list[int]:
        return turns.final_scores(self)

    def _retire(self, seat: int) -> None:
        self._retired |= 1 << seat
        if seat == self.to_move:
            turns.pass_on(self)

    def _bbz_win_chances(self) -> tuple[float, ...]:
        if self.outcome is not None:
            return self._bbz_final_chances()
        return judge.NETWORK.chances(judge.features(self, judge.NETWORK.blank))

    def _label(self, action: Any) -> str:
        return words.label(action)

    def _bbz_data(self) -> dict[str, Any]:
        return encoding.data(self)

    def _bbz_fields(self) -> Any:
        board, pieces = self._board, self.pieces
        # Pieces compare without the round in which they last acted, so `==` needs it apart.
        acted = [piece.id for piece in pieces if piece._acted_in == self.turn]
        return pieces, acted, bytes(board.land), board.points.copy(), board.next_id, self._retired

    def _bbz_restore(self, fields: Any) -> None:
        pieces, _, land, points, next_id, self._retired = fields
        self._numbers = self.game._numbers
        self._board = new_board(self.game.width, self.game.height, land, list(points))
        self._board.reserve(next_id)
        for piece in pieces:
            self._board.add(piece)

    def _copy(self) -> Any:
        twin = State(self.game)
        self._board.shared = True
        twin._numbers = self._numbers
        twin._board = self._board
        twin._retired = self._retired
        return twin
