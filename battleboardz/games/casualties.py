"""The pieces that each seat lost in a game, when and to what, in the games that have pieces."""

import importlib
from collections.abc import Iterator
from importlib.util import find_spec
from types import ModuleType
from typing import NamedTuple

from battleboardz.core.game import Game
from battleboardz.core.record import BaseRecord
from battleboardz.games import builtin_game, game_ids


class Casualty(NamedTuple):
    """A casualty is a piece that has fallen, or gone over to another seat."""

    seat: int
    kind: str
    turn: int
    cause: str


def counts_casualties(game: Game) -> bool:
    """Whether it is a built-in game whose package has a module `casualties`."""
    is_ours = game.id in game_ids() and type(game) is builtin_game(game.id)
    return is_ours and find_spec(f"{__package__}.{game.id}.casualties") is not None


def casualties(record: BaseRecord) -> Iterator[Casualty]:
    """Yield the casualties in their order, up to the first forfeit.

    Telling what an action did is slow. So a second state follows behind, and is watched only in
    the actions that cost a piece.
    """
    rules: ModuleType = importlib.import_module(f"{__package__}.{record.game.id}.casualties")
    actions = record.actions[: record._faults[0].played] if record._faults else record.actions
    state, behind, followed = record.game.new(record.seed), record.game.new(record.seed), 0
    pieces = rules.pieces(state)
    for index, action in enumerate(actions):
        is_move = state._label(action) == "move"
        state.apply(action)
        before, pieces = pieces, rules.pieces(state)
        if len(pieces) == len(before) and is_move:
            continue
        owners = {piece.id: piece.owner for piece in pieces}
        if lost := [piece for piece in before if owners.get(piece.id) != piece.owner]:
            for earlier in actions[followed:index]:
                behind.apply(earlier)
            event, followed = behind._bbz_play_watched(action).seen_by(None), index + 1
            for piece in lost:
                yield Casualty(piece.owner, piece.kind, event.turn, rules.cause(piece, event))
