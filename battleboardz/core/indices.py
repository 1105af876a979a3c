"""Masks, indices and observations as bots get them, and the encoder of a game that lists all."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from battleboardz.core.convert import as_int
from battleboardz.core.encoder import Encoder
from battleboardz.core.errors import IllegalAction, InputError, shorten
from battleboardz.core.row import Row
from battleboardz.core.state import GAME_OVER, State


class NoIndicesError(InputError, AttributeError):
    """A game's actions cannot be numbered. So it has no attribute `action_count`."""


class ListedEncoder(Encoder):
    """This encoder numbers a list of all a game's actions. An observation is `to_array()`."""

    def __init__(self, game: Any, actions: Sequence[Any]) -> None:
        super().__init__(len(actions), needs_view=True)
        self._game, self._actions = game, actions
        self._indices: dict[object, int] = {}
        self._shape: tuple[int, ...] | None = None
        if not actions:
            raise InputError(f"{game.title}: _all_actions() gives no action.")
        for index, action in enumerate(actions):
            if self._indices.setdefault(_key(action), index) != index:
                raise InputError(f"{game.title}: _all_actions() gives {_text(action)} twice.")

    def shape(self) -> tuple[int, ...]:
        if self._shape is None:
            self._shape = np.shape(self._game.new(0)._bbz_view(0, 0).to_array())
        return self._shape

    def bounds(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def observe(self, state: Any, seat: int, row: Row) -> None:
        values = np.asarray(state.to_array(), dtype=np.float32)
        if values.shape != self.shape():
            raise InputError(
                f"{self._game.title} cannot be observed by a network: to_array() has the shape "
                f"{values.shape} for seat {seat} in turn {state.turn}, but {self.shape()} for seat "
                "0 at the start. The game needs a to_array() whose shape never changes."
            )
        row.put_all(values)

    def mark(self, state: Any, row: Row) -> None:
        for action in state.legal_actions():
            row.mark(self.encode(state, action))

    def decode(self, state: Any, index: int) -> object:
        return self._actions[index]

    def encode(self, state: Any, action: Any) -> int:
        index = self._indices.get(_key(action))
        if index is None:
            raise InputError(
                f"{self._game.title}: _all_actions() leaves out {_text(action)}, which is legal in "
                f"turn {state.turn}. It must give every action that can ever be legal."
            )
        return index


def _key(action: Any) -> object:
    """Tell apart equal actions of two classes, as two named tuples can be."""
    plain = action.item() if isinstance(action, np.generic) else action
    return type(plain), plain


def _text(action: object) -> str:
    return shorten(repr(action), 80)


def listed_encoder(game: Any) -> Encoder:
    """Return the encoder of a game that has the hook `_all_actions`."""
    hook = getattr(game, "_all_actions", None)
    if not callable(hook):
        raise NoIndicesError(
            f"{game.title} does not number its actions. Give its Game class a method "
            "_all_actions(self), which returns every action that can ever be legal."
        )
    return ListedEncoder(game, list(hook()))


@functools.lru_cache(maxsize=16)
def encoder_of(game: Any) -> Encoder:
    encoder: Encoder = vars(game).get("_bbz_original", game)._bbz_encoder()
    return encoder


def mask_of(state: State, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    encoder = encoder_of(state.game)
    mask = buffer(out, (encoder.count,), np.bool_)
    encoder.write_mask(state, Row(mask))
    return mask


def observe(state: State, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
    """Return what the environments show the viewing seat, written into `out` if that is given."""
    encoder, seat = encoder_of(state.game), state._bbz_viewer()
    observation = buffer(out, encoder.shape(), np.float32)
    if encoder.needs_view and (state.seat is None or not state._bbz_masked):
        state = state._bbz_view(seat, 0)
    encoder.observe(state, seat, Row(observation))
    return observation


def action_at(state: State, index: Any) -> Any:
    return encoder_of(state.game).legal_action(state, as_int(index, "index"))


def index_of(state: State, action: object) -> int:
    encoder = encoder_of(state.game)
    if objection := state._objection(action) if state.outcome is None else GAME_OVER:
        raise IllegalAction(state._bbz_refusal(action, objection))
    return encoder.encode(state, action)


def buffer(out: Any, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """Return `out` if it can be written into as it is, or a new array if it is None."""
    if out is None:
        return np.empty(shape, dtype)
    is_array = isinstance(out, np.ndarray)
    if not (is_array and out.shape == shape and out.dtype == dtype and out.flags.carray):
        given = f"one of {out.dtype} with the shape {out.shape}" if is_array else _text(out)
        raise ValueError(
            f"out must be a writable, contiguous array of {np.dtype(dtype)} with the shape "
            f"{shape}, not {given}"
        )
    checked: NDArray[Any] = out
    return checked
