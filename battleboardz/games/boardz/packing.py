# compiled
"""A view and a legal action as plain data, which goes to another process quicker than a pickle.

Both processes run the same release, so this form is never stored and is free to change.
"""

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.numbers import CLASSES, SPELLS
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

STATS: Final = list(CLASSES.values())
PLACE_IN_STATS: Final = {stats: place for place, stats in enumerate(STATS)}
FIRST_PIECE: Final = 13
NUMBERS_PER_PIECE: Final = 10


class ViewPacker:
    """This packs one game's views for one `ViewUnpacker`, which must be given them all, in order.

    A piece never changes, so one that was in the same place in the last view is not sent again.
    """

    def __init__(self) -> None:
        self._sent: list[Piece] = []

    def pack_view(self, view: State) -> Any:
        """Return the data of a view that the referee has just made, in a game that is not over."""
        pieces, sent = view._pieces, self._sent
        data: list[object] = [
            view.seat, view.to_move, view.turn, view._bbz_key, view._actor, view.moved,
            view.attacks_made, view._box_x, view._box_y, view.black_box_turns,
            view.anti_magic_turns, view.countdown, len(pieces),
        ]  # fmt: skip
        for place, piece in enumerate(pieces):
            if place >= len(sent) or piece is not sent[place]:
                data += [
                    place, piece.id, PLACE_IN_STATS[piece.stats], piece.owner, piece._x, piece._y,
                    piece.hp, piece.mp, piece._flags, piece.defending,
                ]  # fmt: skip
        self._sent = pieces.copy()
        return data

    def unpack_action(self, view: State, data: Any) -> Action:
        """Return the action, which may be illegal, or raise. The data may come from anyone."""
        verb, actor, detail = data
        piece = view._get(actor)
        if verb == "move":
            return Move(piece, detail)
        if verb == "attack":
            return Attack(piece, view._get(detail))
        if verb == "defend":
            return Defend(piece, detail)
        target, to, amount = detail
        return Cast(piece, verb, None if target is None else view._get(target), to, amount)


class ViewUnpacker:
    """This keeps the latest view in a bot's process, and gives the bot only copies of it."""

    def __init__(self, game: Any) -> None:
        self._view = State(game)
        self._view._bbz_restore(([], -1, False, 0, 0, 0, 0, 0, None))

    def unpack_view(self, data: list[Any]) -> State:
        self._view = view = self._view._bbz_twin(0)  # a copy has no cache that could go stale
        view.seat, view.to_move, view.turn, view._bbz_key = data[0], data[1], data[2], data[3]
        view._actor, view.moved, view.attacks_made = data[4], data[5], data[6]
        view._box_x, view._box_y, view.black_box_turns = data[7], data[8], data[9]
        view.anti_magic_turns, view.countdown = data[10], data[11]
        pieces = view._pieces
        count: Small = data[12]
        while len(pieces) > count:
            pieces.pop()
        for start in range(FIRST_PIECE, len(data), NUMBERS_PER_PIECE):
            place: Small = data[start]
            if place < len(pieces):
                pieces[place] = piece_at(data, start + 1)
            else:
                pieces.append(piece_at(data, start + 1))
        return view._bbz_twin(view._bbz_key)

    def pack_action(self, answer: object) -> Any:
        """Return the data of an answer to the latest view, or None if it is no legal action."""
        if self._view._objection(answer):
            return None
        if isinstance(answer, Move):
            return "move", answer.piece.id, answer.to
        if isinstance(answer, Attack):
            return "attack", answer.piece.id, answer.target.id
        if isinstance(answer, Defend):
            return "defend", answer.piece.id, answer.turns
        assert isinstance(answer, Cast)
        target = None if answer.target is None else answer.target.id
        return SPELLS[answer.spell].name, answer.piece.id, (target, answer.to, answer.amount)


def piece_at(numbers: list[Any], at: Small) -> Piece:
    return Piece(
        numbers[at], STATS[numbers[at + 1]], numbers[at + 2], numbers[at + 3], numbers[at + 4],
        numbers[at + 5], numbers[at + 6], numbers[at + 7], numbers[at + 8],
    )  # fmt: skip
