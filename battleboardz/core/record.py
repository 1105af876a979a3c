"""A record holds a finished game, which can be stepped through again without its bots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from battleboardz.core.action_data import read_action
from battleboardz.core.errors import IllegalAction
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import Fault
from battleboardz.core.game import Game
from battleboardz.core.outcome import Outcome, result_words
from battleboardz.core.referee import Referee, rank_last, retire
from battleboardz.core.state import State


class BotLogLine(NamedTuple):
    """This is a line that a bot logged or printed, after the game had seen `played` actions."""

    played: int
    seat: int
    text: str


class Advice(NamedTuple):
    """This is what a coach would have played `after` that many actions, and the win chance lost."""

    after: int
    seat: int
    coach: str
    better: tuple[str, ...]
    loss: float


Remark = BotLogLine  # the name that records pickled by the first release give it


@dataclass(frozen=True, repr=False)
class BaseRecord:
    """A record tells who played one game, every action, and how it ended.

    Users get its subclass `Record`, which a notebook can show.
    """

    game: Game
    seed: int
    bots: tuple[str, ...]
    """The bots' names are in the order of their seats."""
    actions: list[Any]
    outcome: Outcome
    _faults: Sequence[Fault] = field(default=(), compare=False)
    _remarks: Sequence[BotLogLine] = field(default=(), compare=False)
    opening: int = 0
    """This many of the first `actions` were played at random, and are no bot's."""
    _recorded: Sequence[tuple[int, int, str, float]] = field(default=(), compare=False)
    """Each value of `self.record` follows its seat, turn and key."""
    _advice: Sequence[Advice] = field(default=(), compare=False)

    @property
    def fault(self) -> str:
        """This says who forfeited and why, and is empty if nobody did."""
        return "; ".join(fault.words(self.bots[fault.seat]) for fault in self._faults)

    def steps(self) -> Iterator[tuple[int, Any, Any]]:
        """Yields each decision as `(seat, view, action)`: what that seat saw, and what it did."""
        for state, action in self._decisions():
            yield state.to_move, state.view(state.to_move), action

    def _decisions(self) -> Iterator[tuple[State, Any]]:
        """Yields each action that a bot chose, with the true state, which changes in place."""
        state = self.game.new(self.seed)
        for played, (action, out) in enumerate(_walk(state, self.actions, self._faults)):
            if played >= self.opening and state.to_move not in out:
                yield state, action
            state.apply(action)

    def _frames(self) -> Iterator[tuple[FullEvent | None, State]]:
        """Yields the true state, which changes in place, at the start and after each action.

        Once this is exhausted, the state holds the outcome, forfeits included.
        """
        state = self.game.new(self.seed)
        yield None, state
        for action, _ in _walk(state, self.actions, self._faults):
            yield state._bbz_play_watched(action), state

    @classmethod
    def _of(cls, referee: Referee, log_lines: Sequence[BotLogLine] = ()) -> Self:
        state, names = referee.state, tuple(seat.name for seat in referee.seats)
        assert state.outcome is not None
        return cls(
            game=state.game,
            seed=referee.context.seed,
            bots=names,
            actions=referee.actions,
            outcome=state.outcome,
            _faults=referee.faults,
            _remarks=log_lines,
            opening=referee.opening,
            _recorded=[(seat.index, *value) for seat in referee.seats for value in seat.metrics],
        )

    @classmethod
    def _read(
        cls,
        game: Game,
        seed: int,
        bots: Sequence[str],
        texts: Sequence[str],
        faults: Sequence[Fault] = (),
        log_lines: Sequence[BotLogLine] = (),
        action_data: Sequence[Any] = (),
        opening: int = 0,
    ) -> Self:
        """Reads the actions' texts, and raises `IllegalAction` unless they make one whole game."""
        state = game.new(seed)
        actions = play_stored(state, texts, faults, action_data)
        if state.outcome is None:
            raise IllegalAction("the actions stop before the game ends")
        opening = min(opening, len(actions))  # a forfeit may have cut it short
        return cls(game, seed, tuple(bots), actions, state.outcome, faults, log_lines, opening)

    def __repr__(self) -> str:
        result = result_words(self.outcome, self.bots, self.game._bbz_teams)
        return (
            f"<{self.game.id} game, seed {self.seed}, {' v '.join(self.bots)}: "
            f"{result} ({self.outcome.reason}) after {len(self.actions)} actions>"
        )


def play_stored(
    state: State, texts: Sequence[str], faults: Sequence[Fault], action_data: Sequence[Any]
) -> list[Any]:
    """Plays stored actions on a new state, and returns them as the game's own."""
    actions: list[Any] = []
    for text, _ in _walk(state, texts, faults):
        data = action_data[len(actions)] if action_data else None
        actions.append(read_action(state, text, data))
        state.apply(actions[-1])
    return actions


def _walk(
    state: State, actions: Sequence[Any], faults: Sequence[Fault]
) -> Iterator[tuple[Any, list[int]]]:
    """Yields each action for the caller to play, with the seats that have forfeited by then."""
    out: list[int] = []
    for played in range(len(actions) + 1):
        for fault in faults:
            if fault.played == played:
                retire(state, fault.seat, out)
        if played < len(actions):
            yield actions[played], out
    rank_last(state, out)
