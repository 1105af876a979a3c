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
NUMBERS_PER_PIECE: Final = 9


def pack_view(view: State) -> Any:
    """Return the data of a view that the referee has just made, in a game that is not over."""
    numbers: list[int] = []
    for piece in view._pieces:
        numbers += [
            piece.id, PLACE_IN_STATS[piece.stats], piece.owner, piece._x, piece._y,
            piece.hp, piece.mp, piece._flags, piece.defending,
        ]  # fmt: skip
    return view.seat, view.to_move, view.turn, view._bbz_key, numbers, view._bbz_fields()[1:]


def unpack_view(game: Any, data: Any) -> State:
    view = State(game)
    view.seat, view.to_move, view.turn, view._bbz_key, numbers, other_fields = data
    pieces = [piece_at(numbers, start) for start in range(0, len(numbers), NUMBERS_PER_PIECE)]
    view._bbz_restore((pieces, *other_fields))
    return view


def piece_at(numbers: list[int], at: Small) -> Piece:
    return Piece(
        numbers[at], STATS[numbers[at + 1]], numbers[at + 2], numbers[at + 3], numbers[at + 4],
        numbers[at + 5], numbers[at + 6], numbers[at + 7], numbers[at + 8],
    )  # fmt: skip


def pack_action(view: State, answer: object) -> Any:
    """Return the answer's data, or None if it is not a legal action."""
    if view._objection(answer):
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


def unpack_action(view: State, data: Any) -> Action:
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
