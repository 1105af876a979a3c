"""A finished game, which can be stepped through again without its bots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from battleboardz.core.errors import IllegalAction
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import Fault
from battleboardz.core.game import Game
from battleboardz.core.outcome import Outcome
from battleboardz.core.referee import Referee, rank_last, retire
from battleboardz.core.state import State


class BotLogLine(NamedTuple):
    """A line that a bot logged or printed, and how many actions the game had seen by then."""

    played: int
    seat: int
    text: str


Remark = BotLogLine  # the name that records pickled by the first release give it


@dataclass(frozen=True, repr=False)
class Record:
    """One game: who played, every action, and how it ended."""

    game: Game
    seed: int
    bots: tuple[str, ...]
    """The bots' names, by seat."""
    actions: list[Any]
    outcome: Outcome
    _faults: Sequence[Fault] = field(default=(), compare=False)
    _remarks: Sequence[BotLogLine] = field(default=(), compare=False)

    @property
    def fault(self) -> str:
        """Who forfeited and why; empty if nobody did."""
        return "; ".join(fault.words(self.bots[fault.seat]) for fault in self._faults)

    def steps(self) -> Iterator[tuple[int, Any, Any]]:
        """Each decision as `(seat, view, action)`: what that seat saw, and what it then did."""
        state = self.game.new(self.seed)
        for action, out in _walk(state, self.actions, self._faults):
            if state.to_move not in out:
                yield state.to_move, state.view(state.to_move), action
            state.apply(action)

    def _frames(self) -> Iterator[tuple[FullEvent | None, State]]:
        """The true state, which changes in place: at the start, then after each action.

        Once this is exhausted, the state holds the outcome, forfeits included.
        """
        state = self.game.new(self.seed)
        yield None, state
        for action, _ in _walk(state, self.actions, self._faults):
            yield state._bbz_play_watched(action), state

    @classmethod
    def _of(cls, referee: Referee, remarks: Sequence[BotLogLine] = ()) -> Self:
        state, names = referee.state, tuple(seat.name for seat in referee.seats)
        assert state.outcome is not None
        seed = referee.context.seed
        return cls(state.game, seed, names, referee.actions, state.outcome, referee.faults, remarks)

    @classmethod
    def _read(
        cls,
        game: Game,
        seed: int,
        bots: Sequence[str],
        texts: Sequence[str],
        faults: Sequence[Fault] = (),
        remarks: Sequence[BotLogLine] = (),
    ) -> Self:
        """From the actions' texts. Raises `IllegalAction` unless they make one whole game."""
        state, actions = game.new(seed), []
        for text, _ in _walk(state, texts, faults):
            actions.append(state.parse_action(text))
            state.apply(actions[-1])
        if state.outcome is None:
            raise IllegalAction("the actions stop before the game ends")
        return cls(game, seed, tuple(bots), actions, state.outcome, faults, remarks)

    def __repr__(self) -> str:
        winner = self.outcome.winner_seat
        result = "a draw" if winner is None else f"{self.bots[winner]} wins"
        return (
            f"<{self.game.id} game, seed {self.seed}, {' v '.join(self.bots)}: "
            f"{result} ({self.outcome.reason}) after {len(self.actions)} actions>"
        )


def _walk(
    state: State, actions: Sequence[Any], faults: Sequence[Fault]
) -> Iterator[tuple[Any, list[int]]]:
    """Each action for the caller to play, with the seats that have forfeited by then."""
    out: list[int] = []
    for played in range(len(actions) + 1):
        for fault in faults:
            if fault.played == played:
                out.append(fault.seat)
                retire(state, out)
        if played < len(actions):
            yield actions[played], out
    rank_last(state, out)
