# compiled
"""A BattleBoardz position: what a bot can read of it, and the hooks that lead to the rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, TypeVar, overload

from mypy_extensions import mypyc_attr

from battleboardz.core import state as core
from battleboardz.core.build import Small, Unchecked
from battleboardz.core.convert import as_int, as_pos, wrong_type
from battleboardz.core.dice import Dice
from battleboardz.core.errors import IllegalAction, unknown
from battleboardz.games.boardz import (
    choices,
    encoding,
    judge,
    legality,
    listing,
    notation,
    odds,
    turns,
    words,
)
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move, not_a_piece
from battleboardz.games.boardz.numbers import MOST_PIECES, MOST_SIDE, SPELLS, Spell, step_bit
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.boardz.game import BattleBoardz

A = TypeVar("A", bound=Action)

EVERYWHERE: Final = -1


def square_bit(x: Small, y: Small) -> Small:
    """Return the square's bit, from 0 to 63. Squares share bits on a board larger than 8 by 8."""
    return (x & 7) + 8 * (y & 7)


@mypyc_attr(free_list_len=1)
class State(core.State):
    """A state is one position in BattleBoardz.

    Its timers give the turns that are left, this one included.
    """

    game: Unchecked[BattleBoardz]
    _pieces: list[Piece]
    # Compiled code checks at each read that a field is set, unless it has a default.
    width: Small = 0
    height: Small = 0
    moved: bool = False
    attacks_made: Small = 0
    black_box_turns: Small = 0
    anti_magic_turns: Small = 0
    countdown: int | None = None
    _actor: Small = -1
    _box_x: Small = 0
    _box_y: Small = 0
    _king_mode: bool = False
    _max_turns: int = 0
    _maybe_beaten: bool = True  # False from when neither side is found beaten until a piece falls
    _maybe_taken: Small = EVERYWHERE  # or the `square_bit` of each piece

    @property
    def pieces(self) -> list[Piece]:
        return self._pieces.copy()

    @property
    def mine(self) -> list[Piece]:
        viewer = self._bbz_viewer()
        return [piece for piece in self._pieces if piece.owner == viewer]

    @property
    def enemies(self) -> list[Piece]:
        viewer = self._bbz_viewer()
        return [piece for piece in self._pieces if piece.owner != viewer]

    @property
    def acting(self) -> Piece | None:
        """The piece that has begun this turn, and so must finish it."""
        return self._find(self._actor)

    @property
    def black_box(self) -> tuple[int, int] | None:
        """The centre of the Black Box, if there is one."""
        return (self._box_x, self._box_y) if self.black_box_turns else None

    def piece(self, id: Unchecked[int]) -> Piece | None:
        """Return the piece as it is now, or None once it has fallen."""
        number = as_int(id, "id")
        return self._find(number) if 0 <= number < MOST_PIECES else None

    def at(self, pos: Unchecked[tuple[int, int]]) -> Piece | None:
        x, y = as_pos(pos, "pos")
        return self._at(x, y) if 0 <= x < MOST_SIDE and 0 <= y < MOST_SIDE else None

    @overload
    def legal_actions(
        self, kind: None = None, *, piece: Piece | None = None, spell: None = None
    ) -> list[Action]: ...
    @overload
    def legal_actions(
        self, kind: None = None, *, piece: Piece | None = None, spell: Spell
    ) -> list[Cast]: ...
    @overload
    def legal_actions(
        self, kind: type[A], *, piece: Piece | None = None, spell: Spell | None = None
    ) -> list[A]: ...
    def legal_actions(self, kind: Any = None, *, piece: Any = None, spell: Any = None) -> list[Any]:
        """Return every legal action in a fixed order, or those of one class, piece or spell."""
        if piece is not None and not isinstance(piece, Piece):
            raise not_a_piece("piece", piece)
        only: Small = -1 if piece is None else piece.id
        every = kind is None or kind is Action
        if not (every or kind is Move or kind is Attack or kind is Defend or kind is Cast):
            raise wrong_type("kind", "Move, Attack, Defend or Cast", kind)
        if spell is not None and spell not in SPELLS:
            raise unknown("spell", spell, SPELLS)
        found = choices.ActionList()
        if self.outcome is None:
            choices.collect(self, found, kind, only, spell)
        return found.actions

    def random_action(self) -> Action:
        action: Action = super().random_action()
        return action

    def parse_action(self, text: str) -> Action:
        return notation.parse(self, text)

    def outcomes(self, action: Unchecked[Action]) -> list[tuple[float, State]]:
        """Return every state that the legal action can lead to, each with its probability."""
        if not self.is_legal(action):
            self.apply(action)  # raises, with the reason
        return odds.outcomes(self, action)

    def forecast(self, action: Unchecked[Action]) -> list[tuple[float, State]]:
        """Return `outcomes` cut down to one or two, for a search.

        The target falls, or it lives and has lost what it then loses on average.
        """
        if not self.is_legal(action):
            self.apply(action)
        return odds.forecast(self, action)

    def expected_damage(self, action: Unchecked[Action]) -> float:
        """Return the HP that the action takes from its target on average, whoever's turn it is.

        Reach, cost and protection are ignored too. For Earthquake it is the sum over all enemies.
        """
        return odds.harm(self, action)[0]

    def kill_chance(self, action: Unchecked[Action]) -> float:
        """Return the chance that the action fells its target, whoever's turn it is."""
        return odds.harm(self, action)[1]

    def to_array(self) -> NDArray[np.float32]:
        return encoding.array(self)

    def __str__(self) -> str:
        return words.board(self)

    # The board, for the rules

    def _index(self, id: Small) -> Small:
        """Return the piece's place in `_pieces`, or -1.

        That was its id until earlier pieces fell.
        """
        pieces = self._pieces
        count: Small = len(pieces)
        index = id if id < count else count - 1
        while index >= 0:
            if pieces[index].id == id:
                return index
            index -= 1
        return -1

    def _find(self, id: Small) -> Piece | None:
        index = self._index(id)
        return None if index < 0 else self._pieces[index]

    def _index_of(self, id: Small) -> Small:
        """Return the place of a piece that must be on the board."""
        index = self._index(id)
        if index < 0:
            raise IllegalAction(f"piece {id} has left the board")
        return index

    def _get(self, id: Small) -> Piece:
        return self._pieces[self._index_of(id)]

    def _at(self, x: Small, y: Small) -> Piece | None:
        if self._maybe_taken >> square_bit(x, y) & 1:
            for piece in self._pieces:
                if piece._x == x and piece._y == y:
                    return piece
        return None

    def _has_exact_bits(self) -> bool:
        """Whether `_maybe_taken` tells just which squares are taken."""
        return self._maybe_taken != EVERYWHERE and self.width <= 8 and self.height <= 8

    def _is_taken(self, x: Small, y: Small) -> bool:
        if self._has_exact_bits():
            return self._maybe_taken >> square_bit(x, y) & 1 != 0
        return self._at(x, y) is not None

    def _taken_in_row(self, y: Small) -> Small:
        """Return a bit for each square of the row that has a piece."""
        taken = self._maybe_taken >> square_bit(0, y) & 255
        return self._pieces_in_row(y) if taken and not self._has_exact_bits() else taken

    def _taken_round(self, x: Small, y: Small) -> Small:
        """Return the `step_bit` of each piece near the square. Steps off the board mean nothing."""
        steps: Small = 0
        if self._has_exact_bits():
            corner, taken = 8 * (y - 2) + x - 2, self._maybe_taken
            near = taken >> corner if corner >= 0 else taken << -corner
            steps = near & 31 | near >> 3 & 31 << 5 | near >> 6 & 31 << 10  # rows of 8 to rows of 5
            return steps | near >> 9 & 31 << 15 | near >> 12 & 31 << 20
        for piece in self._pieces:
            dx, dy = piece._x - x, piece._y - y
            if -2 <= dx <= 2 and -2 <= dy <= 2:
                steps |= 1 << step_bit(dx, dy)
        return steps

    def _span_of(self, seat: Small) -> tuple[Small, Small]:
        """Return the index of the seat's first piece, and the one after its last."""
        pieces = self._pieces
        first: Small = 0
        end: Small = len(pieces)
        while first < end and pieces[first].owner != seat:
            first += 1
        while first < end and pieces[end - 1].owner != seat:
            end -= 1
        return first, end

    def _pieces_in_row(self, y: Small) -> Small:
        taken: Small = 0
        for piece in self._pieces:
            if piece._y == y:
                taken |= 1 << piece._x
        return taken

    def _mark_taken_squares(self) -> None:
        """Let `_at` pass over most empty squares at once."""
        if self._maybe_taken == EVERYWHERE:
            taken: Small = 0
            for piece in self._pieces:
                taken |= 1 << square_bit(piece._x, piece._y)
            self._maybe_taken = taken

    def _vacate(self, piece: Piece) -> None:
        """Clear the bit of a square that the piece leaves. If squares share bits, forget them."""
        if self._has_exact_bits():
            self._maybe_taken &= ~(1 << square_bit(piece._x, piece._y))
        else:
            self._maybe_taken = EVERYWHERE

    def _forget_hints(self) -> None:
        """Call this after pieces come, go or move other than by `_move` and `_put_at`."""
        self._maybe_beaten = True
        self._maybe_taken = EVERYWHERE

    def _count(self, seat: Small) -> Small:
        return sum(piece.owner == seat for piece in self._pieces)

    def _put(self, piece: Piece) -> None:
        """Replace the piece that has this one's id."""
        self._put_at(self._index(piece.id), piece)

    def _move(self, index: Small, x: Small, y: Small) -> None:
        piece = self._pieces[index]
        self._pieces[index] = piece._moved(x, y)
        self._vacate(piece)
        self._maybe_taken |= 1 << square_bit(x, y)

    def _put_at(self, index: Small, piece: Piece) -> None:
        if piece.hp > 0:
            self._pieces[index] = piece
            return
        self._pieces.pop(index)
        self._maybe_beaten = True
        self._vacate(piece)
        if self._bbz_watched:
            self._tell(f"The {piece.stats._title} {piece} falls.")

    # The hooks of the base

    def _setup(self, dice: Dice) -> None:
        self._bbz_restore((self.game._starting_pieces(dice), -1, False, 0, 0, 0, 0, 0, None))
        self._mark_taken_squares()

    def _play(self, action: Any, dice: Dice) -> None:
        turns.play(self, action, dice)

    def _objection(self, action: object) -> str:
        return legality.objection(self, action)

    def _bbz_refusal(self, action: object, objection: str) -> str:
        if isinstance(action, Move | Attack | Defend | Cast):
            return words.refusal(self, action, objection)
        return super()._bbz_refusal(action, objection)

    def _bbz_spoiled(self, action: object, before: Any) -> bool:
        """Whether the target was there when the list began, and the list has felled it."""
        target = action.target if isinstance(action, Attack | Cast) else None
        if target is None or self._objection(action) != legality.TARGET_GONE:
            return False
        return before._find(target.id) is not None

    def _random_action(self, dice: Dice) -> Any:
        return choices.draw(self, dice)

    def _bbz_mask(self, seat: int) -> None:
        """Nothing is hidden in this game, so its views skip the search for a `_hide`."""

    def _scores(self) -> list[int]:
        scores = [0, 0]
        for piece in self._pieces:
            scores[piece.owner] += piece.hp
        return scores

    def _bbz_win_chances(self) -> tuple[float, ...]:
        if self.outcome is not None:
            return self._bbz_final_chances()
        return judge.NETWORK.chances(judge.features(self, judge.NETWORK.blank))

    def _label(self, action: Any) -> str:
        return action.spell if isinstance(action, Cast) else type(action).__name__.lower()

    def _bbz_texts(self, legal: list[Any]) -> list[str]:
        return listing.texts(legal)

    def _bbz_data(self) -> dict[str, Any]:
        return encoding.data(self)

    def _bbz_fields(self) -> Any:
        turn = (self._actor, self.moved, self.attacks_made)
        box = (self._box_x, self._box_y, self.black_box_turns)
        return self._pieces, *turn, *box, self.anti_magic_turns, self.countdown

    def _bbz_restore(self, fields: Any) -> None:
        self._pieces, self._actor, self.moved, self.attacks_made = fields[:4]
        self._box_x, self._box_y, self.black_box_turns = fields[4:7]
        self.anti_magic_turns, self.countdown = fields[7:]
        self._forget_hints()
        game = self.game
        self.width, self.height = game._width, game._height
        self._king_mode, self._max_turns = game.mode == "king", game.max_turns

    def _copy(self) -> Any:
        twin = State(self.game)
        twin.width = self.width
        twin.height = self.height
        twin._king_mode = self._king_mode
        twin._max_turns = self._max_turns
        twin._pieces = self._pieces.copy()
        twin._maybe_beaten = self._maybe_beaten
        twin._maybe_taken = self._maybe_taken
        twin._actor = self._actor
        twin.moved = self.moved
        twin.attacks_made = self.attacks_made
        twin._box_x = self._box_x
        twin._box_y = self._box_y
        twin.black_box_turns = self.black_box_turns
        twin.anti_magic_turns = self.anti_magic_turns
        twin.countdown = self.countdown
        return twin
