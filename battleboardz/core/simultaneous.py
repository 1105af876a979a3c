"""The base of a game in which seats choose at the same time."""

from typing import Any, Self

from battleboardz.core.dice import Dice
from battleboardz.core.events import FullEvent, Note
from battleboardz.core.state import State

ROUND = -1  # stands for a seat in a spectator's account: what came of a round is no one seat's


class SimultaneousState(State):
    """A simultaneous state is a position in a game of rounds, in which seats choose at once.

    The choices are taken one by one, as `to_move` goes round, and kept apart from the game's own
    attributes until all are in. A view holds no other seat's choice, and its own seat is always the
    first to choose, so `view.after(mine).after(theirs)` plays a round for two.
    """

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        # Copies share these two, so they are replaced and never changed.
        self._bbz_choices: dict[int, Any] = {}
        self._bbz_leaving: tuple[int, ...] = ()  # the seats that have forfeited in this round

    # What the game writes

    def _choices(self, seat: int) -> Any:
        """Return the seat's actions in this round, in a fixed order. With none, it sits out."""
        raise NotImplementedError(f"{type(self).__name__} must define _choices(self, seat)")

    def _resolve(self, actions: tuple[Any, ...], dice: Dice) -> None:
        """Carry out a round, given each seat's action or None. `turn` then moves on by itself."""
        raise NotImplementedError(
            f"{type(self).__name__} must define _resolve(self, actions, dice)"
        )

    # The machinery

    def _actions(self) -> Any:
        return self._choices(self.to_move)

    def _play(self, action: Any, dice: Dice) -> None:
        chosen = self._bbz_choices = {**self._bbz_choices, self.to_move: action}
        if self._bbz_ask_next():
            return
        turn, leaving = self.turn, self._bbz_leaving
        self._bbz_choices, self._bbz_leaving = {}, ()
        self._resolve(tuple(map(chosen.get, range(self.players))), dice)
        for seat in leaving:
            if self.outcome is None:
                self._retire(seat)
        if self.outcome is None:
            self.turn = turn + 1 if self.turn == turn else self.turn
            self._bbz_open_round()

    def _bbz_start(self, seed: int) -> None:
        super()._bbz_start(seed)
        if self.outcome is None:
            self._bbz_open_round()

    def _bbz_open_round(self) -> None:
        if not self._bbz_ask_next():
            raise RuntimeError(
                f"{self.game.title} is not over, but _choices(seat) gives no seat an action"
            )

    def _bbz_ask_next(self) -> bool:
        """Give the move to the next seat that has yet to choose, and say whether there is one."""
        seats = range(self.players)
        for seat in seats if self.seat is None else (self.seat, *seats):
            if self._bbz_must_choose(seat):
                self.to_move = seat
                return True
        return False

    def _bbz_must_choose(self, seat: int) -> bool:
        return seat not in self._bbz_choices and any(True for _ in self._choices(seat))

    def _bbz_is_last_to_choose(self) -> bool:
        others = (seat for seat in range(self.players) if seat != self.to_move)
        return not any(map(self._bbz_must_choose, others))

    def _bbz_mover_seen_by(self, seat: int) -> int:
        """Return `to_move` in that seat's view: the seat itself, if it has yet to choose."""
        may_differ = seat != self.to_move and self.outcome is None and not self._bbz_masked
        return seat if may_differ and self._bbz_must_choose(seat) else self.to_move

    def _bbz_retire(self, seat: int) -> None:
        """Wait for the round's end, so that all choose in one position and no choice is spoiled."""
        self._bbz_leaving += (seat,)

    def _bbz_twin(self, key: int) -> Self:
        twin = super()._bbz_twin(key)
        twin._bbz_choices, twin._bbz_leaving = self._bbz_choices, self._bbz_leaving
        return twin

    def _bbz_mask(self, seat: int) -> None:
        self.to_move = self._bbz_mover_seen_by(seat)
        chosen = self._bbz_choices
        self._bbz_choices = {seat: chosen[seat]} if seat in chosen else {}
        self._bbz_leaving = ()
        super()._bbz_mask(seat)

    def _bbz_headline(self) -> str:
        return super()._bbz_headline() if self.over else f"Turn {self.turn}"

    def _bbz_play_watched(self, action: Any) -> FullEvent:
        has_company = bool(self._bbz_choices)
        full_event = super()._bbz_play_watched(action)
        if has_company and not self._bbz_choices:
            full_event.notes.insert(0, Note("", {}, None, about=ROUND))
        return full_event._replace(mid_round=bool(self._bbz_choices))
