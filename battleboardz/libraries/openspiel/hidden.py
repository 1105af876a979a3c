"""OpenSpiel's games that hide things, whose views are the library's observations."""

from array import array
from typing import Any, NoReturn

from battleboardz.core.errors import IllegalAction
from battleboardz.core.events import FullEvent
from battleboardz.core.observed import ObservationView, ObservedState
from battleboardz.core.state import NOT_LISTED
from battleboardz.libraries.openspiel.rounds import RoundsState
from battleboardz.libraries.openspiel.state import OpenSpielState, read_action


class OpenSpielView(ObservationView):
    """What OpenSpiel shows one seat. It holds no state of the library's."""

    information_state: str | None
    _tensor: "array[float] | None"
    _names: dict[int, str]

    @property
    def native(self) -> NoReturn:
        raise AttributeError(
            f"{self.game.title} has no state.native, since that would show what is hidden. "
            "Decide from state.observation, state.information_state or state.to_array()"
        )

    def action_name(self, action: Any) -> str:
        """Return the library's words for a legal action."""
        if not self.is_legal(action):
            raise IllegalAction(self._bbz_refusal(action, NOT_LISTED))
        return self._names[action]

    def parse_action(self, text: str) -> Any:
        return read_action(self, text)

    def to_array(self) -> Any:
        return self.game._rules.array(self._tensor, self.observation)

    def _bbz_action_name(self, action: Any) -> str:
        return self.action_name(action)

    def _bbz_data(self) -> dict[str, Any]:
        names = {str(action): name for action, name in self._names.items()}
        return super()._bbz_data() | {"action_names": names}


class HiddenState(ObservedState, OpenSpielState):
    """The true state of a game that hides things."""

    view_class = OpenSpielView

    def _observe(self, seat: int) -> str:
        return self._rules.observation(self._native, seat)

    def _bbz_view(self, seat: int, key: int) -> Any:
        view, native = super()._bbz_view(seat, key), self._native
        tensor = self._rules.tensor(native, seat)
        view.information_state = self._rules.information_state(native, seat)
        view._tensor = None if tensor is None else array("f", tensor)
        view._names = {action: native.action_to_string(seat, action) for action in view._bbz_legal}
        return view


class HiddenTurns(HiddenState):
    """The true state of such a game, where seats take turns."""

    def _bbz_play_watched(self, action: Any) -> FullEvent:
        """Tell the others only of a turn's last action, as the number of tries can be a secret."""
        event = super()._bbz_play_watched(action)
        return event._replace(unnoticed=self.turn == event.turn and not self.over)


class HiddenRounds(HiddenState, RoundsState):
    """The true state of such a game, where seats choose at the same time."""
