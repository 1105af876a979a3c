"""The state as JSON data and as NumPy arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from battleboardz.games.battlefield.pieces import KINDS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.battlefield.state import State

SEAT_PLANES = (*KINDS, "land", "score", "to_move", "forfeited")
SHARED_PLANES = ("strength", "acted", "produces knights", "birth", "round")


def grid(state: State, cells: bytes, dtype: str) -> NDArray[Any]:
    import numpy as np

    return np.ndarray((state.width, state.height), dtype, cells)


def marked(state: State, sources: Any) -> list[int] | None:
    """Return the numbers of the true squares in a grid of booleans, or None for anything else."""
    if getattr(getattr(sources, "dtype", None), "kind", "") != "b":
        return None
    if sources.shape != (state.width, state.height):
        wanted = (state.width, state.height)
        raise ValueError(f"a grid of sources must have the shape {wanted}, not {sources.shape}")
    squares: list[int] = sources.ravel().nonzero()[0].tolist()
    return squares


def distance_grid(state: State, marks: bytearray) -> NDArray[np.float32]:
    """Turn what `paths.flood` found into a grid of distances."""
    import numpy as np

    distances = grid(state, bytes(marks), "<u2").astype(np.float32)
    distances -= 1
    distances[distances < 0] = np.inf
    return distances


def land_rows(state: State) -> list[str]:
    """Return a line for each row of the board: a seat's digit, or a dot for nobody's land."""
    marks = state._board.land.translate(b"0123456789".ljust(256, b".")).decode()
    return [marks[y :: state.height] for y in range(state.height)]


def data(state: State) -> dict[str, Any]:
    return {
        "width": state.width,
        "height": state.height,
        "scores": list(state.scores),
        "squares": list(state.squares),
        "forfeited": list(state.forfeited),
        "land": land_rows(state),
        "pieces": [
            {
                "id": piece.id,
                "name": str(piece),
                "kind": piece.kind,
                "owner": piece.owner,
                "pos": list(piece.pos),
                "strength": piece.strength,
                "acted": state.has_acted(piece),
                "produces": piece.produces,
                "next_birth": state.next_birth(piece),
            }
            for piece in state.pieces
        ],
    }


def array(state: State) -> NDArray[np.float32]:
    """Return an array of shape (width, height, planes), with every value from 0 to 1."""
    import numpy as np

    players, viewer, game = state.players, state._bbz_viewer(), state.game
    seats = np.zeros((state.width, state.height, players, len(SEAT_PLANES)), dtype=np.float32)
    shared = np.zeros((state.width, state.height, len(SHARED_PLANES)), dtype=np.float32)
    land, scores = state.land, state.scores
    for seat in range(players):
        planes = seats[:, :, (seat - viewer) % players, len(KINDS) :]
        planes[:, :, 0] = land == seat
        share = scores[seat] / (sum(scores) or 1)
        planes[:, :, 1:] = share, seat == state.to_move, seat in state.forfeited
    for piece in state.pieces:
        seats[piece.pos][(piece.owner - viewer) % players, piece._code] = 1
        birth = state.next_birth(piece)
        shared[piece.pos][:-1] = (
            piece.strength / (piece.strength + (game.knight_strength or 1)),
            state.has_acted(piece),
            piece.produces == "knight",
            1 / (birth - state.turn) if birth else 0,
        )
    shared[:, :, -1] = state.turn / game.rounds
    return np.concatenate([seats.reshape(state.width, state.height, -1), shared], axis=2)
