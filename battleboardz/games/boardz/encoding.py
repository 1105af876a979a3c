"""The state as JSON data and as a NumPy array."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from battleboardz.games.boardz.numbers import CLASSES, COUNTDOWN_TURNS, DEFEND_TURNS, STATUSES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.boardz.state import State

PLANES = (
    *(f"my {kind}" for kind in CLASSES),
    *(f"enemy {kind}" for kind in CLASSES),
    *("hp", "mp", "defending", *STATUSES, "acting", "black_box"),
    *("my turn", "moved", "attacks_made", "anti_magic_turns", "countdown", "turn"),
)
PLANE = {name: index for index, name in enumerate(PLANES)}
LONGEST_BOX = 20
LONGEST_ANTI_MAGIC = 3


def data(state: State) -> dict[str, Any]:
    return {
        "width": state.width,
        "height": state.height,
        "pieces": [
            {
                "id": piece.id,
                "name": str(piece),
                "kind": piece.kind,
                "owner": piece.owner,
                "pos": list(piece.pos),
                "hp": piece.hp,
                "mp": piece.mp,
                "statuses": list(piece.statuses),
                "defending": piece.defending,
            }
            for piece in state._pieces
        ],
        "acting": state.acting and state.acting.id,
        "moved": state.moved,
        "attacks_made": state.attacks_made,
        "black_box": state.black_box and list(state.black_box),
        "black_box_turns": state.black_box_turns,
        "anti_magic_turns": state.anti_magic_turns,
        "countdown": state.countdown,
    }


def array(state: State) -> NDArray[np.float32]:
    """Return an array of shape (width, height, planes), with every value from 0 to 1."""
    import numpy as np

    planes = np.zeros((state.width, state.height, len(PLANES)), dtype=np.float32)
    viewer = state._bbz_viewer()
    for piece in state._pieces:
        square = planes[piece.pos]
        square[PLANE[f"{'my' if piece.owner == viewer else 'enemy'} {piece.kind}"]] = 1
        square[PLANE["hp"]] = piece.hp / piece.stats.max_hp
        square[PLANE["mp"]] = piece.mp / (piece.stats.max_mp or 1)
        square[PLANE["defending"]] = piece.defending / DEFEND_TURNS[-1]
        square[PLANE["acting"]] = piece.id == state._actor
        for status in piece.statuses:
            square[PLANE[status]] = 1
    if state.black_box is not None:
        x, y = state.black_box
        planes[x - 1 : x + 2, y - 1 : y + 2, PLANE["black_box"]] = (
            state.black_box_turns / LONGEST_BOX
        )
    planes[:, :, PLANE["my turn"] :] = (
        state.to_move == viewer,
        state.moved,
        state.attacks_made,
        state.anti_magic_turns / LONGEST_ANTI_MAGIC,
        (state.countdown or 0) / COUNTDOWN_TURNS,
        state.turn / state._max_turns,
    )
    return planes
