# compiled
"""A view and a legal action as bytes, which go to another process quicker than a pickle.

Every number of a position fits in a byte, but for its turn and its key. One that may be missing is
sent plus one, with 0 for none. Both processes run the same release, so this form is never stored
and is free to change.
"""

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.numbers import CLASSES, SPELLS
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

STATS: Final = list(CLASSES.values())
PLACE_IN_STATS: Final = {stats: place for place, stats in enumerate(STATS)}
SPELL_NAMES: Final = {spell._index: spell.name for spell in SPELLS.values()}
FIRST_PIECE: Final = 11
BYTES_PER_PIECE: Final = 10
MOVE: Final = 0
ATTACK: Final = 1
DEFEND: Final = 2
FIRST_SPELL: Final = 3


class ViewPacker:
    """This packs one game's views for one `ViewUnpacker`, which must be given them all, in order.

    A piece never changes, so one that was in the same place in the last view is not sent again.
    """

    def __init__(self) -> None:
        self._sent: list[Piece] = []

    def pack_view(self, view: State) -> Any:
        """Return the data of a view that the referee has just made, in a game that is not over."""
        pieces, sent = view._pieces, self._sent
        numbers: list[Any] = [
            view.seat, view.to_move, view._actor + 1, view.moved, view.attacks_made, view._box_x,
            view._box_y, view.black_box_turns, view.anti_magic_turns,
            0 if view.countdown is None else view.countdown + 1, len(pieces),
        ]  # fmt: skip
        for place, piece in enumerate(pieces):
            if place >= len(sent) or piece is not sent[place]:
                numbers += [
                    place, piece.id, PLACE_IN_STATS[piece.stats], piece.owner, piece._x, piece._y,
                    piece.hp, piece.mp, piece._flags, piece.defending,
                ]  # fmt: skip
        self._sent = pieces.copy()
        return view.turn, view._bbz_key, bytes(numbers)

    def unpack_action(self, view: State, data: bytes) -> Action:
        """Return the action, which may be illegal, or raise. The data may come from anyone."""
        verb, piece = data[0], view._get(data[1])
        if verb == MOVE:
            return Move(piece, (data[2], data[3]))
        if verb == ATTACK:
            return Attack(piece, view._get(data[2]))
        if verb == DEFEND:
            return Defend(piece, data[2])
        target = view._get(data[2] - 1) if data[2] else None
        to = (data[3] - 1, data[4] - 1) if data[3] else None
        amount = data[5] - 1 if data[5] else None
        return Cast(piece, SPELL_NAMES[verb - FIRST_SPELL], target, to, amount)


class ViewUnpacker:
    """This keeps the latest view in a bot's process, and gives the bot only a copy of it."""

    def __init__(self, game: Any) -> None:
        self._view = State(game)
        self._view._bbz_restore(([], -1, False, 0, 0, 0, 0, 0, None))

    def unpack_view(self, packed: list[Any]) -> State:
        view = self._view
        view._forget_hints()
        data: bytes = packed[2]
        view.turn, view.seat, view.to_move = packed[0], data[0], data[1]
        view._actor, view.moved, view.attacks_made = data[2] - 1, data[3] != 0, data[4]
        view._box_x, view._box_y, view.black_box_turns = data[5], data[6], data[7]
        view.anti_magic_turns, view.countdown = data[8], data[9] - 1 if data[9] else None
        pieces = view._pieces
        while len(pieces) > data[10]:
            pieces.pop()
        for start in range(FIRST_PIECE, len(data), BYTES_PER_PIECE):
            piece = piece_at(data, start + 1)
            if data[start] < len(pieces):
                pieces[data[start]] = piece
            else:
                pieces.append(piece)
        return view._bbz_twin(packed[1])

    def pack_action(self, answer: object) -> bytes | None:
        """Return the data of an answer to the latest view, or None if it is no legal action."""
        if self._view._objection(answer):
            return None
        if isinstance(answer, Move):
            return bytes([MOVE, answer.piece.id, answer.to[0], answer.to[1]])
        if isinstance(answer, Attack):
            return bytes([ATTACK, answer.piece.id, answer.target.id])
        if isinstance(answer, Defend):
            return bytes([DEFEND, answer.piece.id, answer.turns])
        assert isinstance(answer, Cast)
        target = 0 if answer.target is None else answer.target.id + 1
        x, y = answer.to or (-1, -1)
        amount = 0 if answer.amount is None else answer.amount + 1
        verb = FIRST_SPELL + SPELLS[answer.spell]._index
        return bytes([verb, answer.piece.id, target, x + 1, y + 1, amount])


def piece_at(data: bytes, at: Small) -> Piece:
    return Piece(
        data[at], STATS[data[at + 1]], data[at + 2], data[at + 3], data[at + 4], data[at + 5],
        data[at + 6], data[at + 7], data[at + 8],
    )  # fmt: skip
