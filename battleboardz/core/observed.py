"""The base of a game whose true state cannot be copied, so that its views are observations."""

from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from battleboardz.core.errors import IllegalAction
from battleboardz.core.plain import numbers, plain
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.core.state import State
from battleboardz.core.unshared import unshared

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class UnsearchableError(TypeError):
    """Something tried to look ahead in a game whose views are observations."""


class ObservationView(State):
    """An observation view holds what one seat is shown and may play, and none of the rules.

    A game may subclass it, for a `__str__` or a `to_array` of its own.
    """

    observation: Any
    _bbz_legal: tuple[Any, ...]
    """This is empty unless its seat is to move, since another's actions can give its hand away."""

    def apply(self, action: object) -> NoReturn:
        raise self._bbz_unsearchable("apply")

    def after(self, action: object) -> NoReturn:
        raise self._bbz_unsearchable("after")

    def sample(self, seed: int | None = None) -> NoReturn:
        raise self._bbz_unsearchable("sample")

    def playout(self, turns: int | None = None) -> NoReturn:
        raise self._bbz_unsearchable("playout")

    def random_action(self) -> Any:
        if self.outcome is None and not self._bbz_legal:
            raise IllegalAction(f"there is no legal action: seat {self.seat} is not to move")
        return super().random_action()

    def to_array(self) -> "NDArray[np.float32]":
        """Return the observation as numbers. An array keeps its shape."""
        import numpy

        seen = self.observation
        is_array = isinstance(seen, numpy.ndarray)
        return numpy.array(seen if is_array else list(numbers(plain(seen))), dtype=numpy.float32)

    def __str__(self) -> str:
        seen = self.observation
        named = isinstance(seen, dict)
        lines = [f"{name}: {value}" for name, value in seen.items()] if named else [str(seen)]
        return "\n".join([self._bbz_headline(), *lines])

    def _repr_html_(self) -> None:
        """A notebook shows the text, since the game's picture is of the true state."""

    def _actions(self) -> Any:
        return self._bbz_legal

    def _bbz_data(self) -> dict[str, Any]:
        fields = self._bbz_fields()
        return {name: plain(value) for name, value in fields.items() if name[0] != "_"}

    def _bbz_view(self, seat: int, key: int) -> Self:
        if seat != self.seat:
            raise self._bbz_unsearchable("view")
        return self._bbz_twin(key)

    def _bbz_unsearchable(self, method: str) -> UnsearchableError:
        return UnsearchableError(
            f"{self.game.title} cannot be searched, so {method}() is not offered: its views are "
            "observations. Decide from state.observation and state.legal_actions()"
        )


class ObservedState(State):
    """An observed state is a true state that is never copied, compared or pickled.

    So it may hold a simulator or a connection. Each seat's view is a separate `ObservationView`.
    A game of rounds has both this and `SimultaneousState` as its bases, in either order.
    """

    view_class: ClassVar[type[ObservationView]] = ObservationView

    def _observe(self, seat: int) -> Any:
        """Return what the seat is shown now, as data that can be pickled. The view gets a copy."""
        raise NotImplementedError(f"{type(self).__name__} must define _observe(self, seat)")

    def _bbz_view(self, seat: int, key: int) -> Any:
        if self._bbz_seat_games is None:
            self._bbz_seat_games = self.game._bbz_for_seats()
        view = self.view_class(self._bbz_seat_games[seat])
        view.seat, view.turn, view.outcome, view._bbz_key = seat, self.turn, self.outcome, key
        view.to_move, view._bbz_legal = self.to_move, ()
        if seat == self.to_move and self.outcome is None:
            view._bbz_legal = tuple(self._actions())
        elif isinstance(self, SimultaneousState) and self._bbz_mover_seen_by(seat) != self.to_move:
            view.to_move, view._bbz_legal = seat, tuple(self._choices(seat))
        view.observation = unshared(self._observe(seat))
        return view

    def _copy(self) -> NoReturn:
        raise UnsearchableError(
            f"A true state of {self.game.title} cannot be copied: its views are observations. "
            "To reach a position again, apply its actions to game.new(seed)"
        )

    def __reduce__(self) -> NoReturn:
        self._copy()

    def __eq__(self, other: object) -> bool:
        return self is other


def can_search(game: Any) -> bool:
    """Whether the views of that game, or of that class of game, can be played forward."""
    return not issubclass(game.state_class, ObservedState)
