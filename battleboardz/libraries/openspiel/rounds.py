"""OpenSpiel's games of simultaneous moves."""

from typing import Any

from battleboardz.core.dice import Dice
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.libraries.openspiel.state import OpenSpielState

NO_ACTION = 0  # what the library takes for a seat that sits out
ROUND_FIELDS = ("_bbz_choices", "_bbz_leaving")


class RoundsState(SimultaneousState, OpenSpielState):
    """A position in a game of rounds. Here `_legal` has a list for each seat."""

    def _offer(self, player: int) -> None:
        self._legal = [self._native.legal_actions(seat) for seat in range(self.players)]

    def _offered(self) -> list[Any]:
        return self._choices(self.to_move)

    def _choices(self, seat: int) -> list[Any]:
        return self._legal[seat] if self._legal else []

    def _play(self, action: Any, dice: Dice) -> None:
        if self._bbz_watched:
            self._tell_action(action)
        super()._play(action, dice)

    def _resolve(self, actions: tuple[Any, ...], dice: Dice) -> None:
        moves = [NO_ACTION if action is None else int(action) for action in actions]
        native = self._position()
        self._move(moves if native.is_simultaneous_node() else moves[native.current_player()])
        self._settle(dice)

    def _bbz_fields(self) -> Any:
        return super()._bbz_fields() | {name: getattr(self, name) for name in ROUND_FIELDS}

    def _bbz_restore(self, fields: Any) -> None:
        super()._bbz_restore(fields)
        vars(self).update({name: fields[name] for name in ROUND_FIELDS})
