# compiled
"""An episode is one game that a learner steps through. The referee plays the other seats."""

from __future__ import annotations

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice, fork
from battleboardz.core.encoder import Encoder, Row
from battleboardz.core.errors import IllegalAction
from battleboardz.core.referee import Referee
from battleboardz.core.state import PICKING_DICE, State

ILLEGAL: Final = "illegal"
OPPONENT_FAULT: Final = "opponent_fault"
TRUNCATIONS: Final = ("turn_limit", "truncated", OPPONENT_FAULT)


class Episode:
    """This holds a game in play, in which the referee awaits the learner's seats.

    `own` are those seats. `drawing` has a bit for each seat of the built-in `Random`, which the
    referee awaits too: drawing its action here gives the same game, without a view or a clock.
    `surroundings` makes the context in which opponents must run, or is None if they need none.
    """

    def __init__(
        self,
        referee: Referee,
        own: tuple[int, ...],
        drawing: Small,
        encoder: Encoder,
        rewards: Any,
        surroundings: Any,
        strict: bool,
    ) -> None:
        referee.awaited = drawing
        for seat in own:
            referee.awaited |= 1 << seat
        self.referee: Final = referee
        self.state: Final[State] = referee.state
        self.own: Final = own
        self.seat: Small = own[0]  # to move; or at the end, the last that moved
        self._drawing: Final = drawing
        self.reason = ""  # why it ended, once it has
        self.fault = ""  # the words of an illegal index, or of an opponent's forfeit
        self.potential = 0.0  # for shaping
        self._encoder: Final = encoder
        self._rewards: Final = rewards
        self._is_shaped: Final[bool] = rewards.is_shaped
        self._surroundings: Final = surroundings
        self._strict: Final = strict
        self._view: State | None = None

    @property
    def truncated(self) -> bool:
        return self.reason in TRUNCATIONS

    def begin(self) -> None:
        """Play up to the learner's first move."""
        if self._surroundings is None:
            self.referee.play()
        else:
            with self._surroundings(self.referee):
                self.referee.play()
        self._take_stock()

    def play(self, index: int) -> None:
        """Play the learner's action, and the opponents' up to its next move."""
        try:
            action = self._encoder.legal_action(self.state, index)
        except IllegalAction as error:
            if self._strict:
                raise
            self.reason, self.fault = ILLEGAL, str(error)
            return
        self._play_on(action)
        self._take_stock()

    def step(self, index: int) -> float:
        """Play, and return the learner's reward."""
        self.play(index)
        if not self.reason and not self._is_shaped:
            return 0.0
        paid: tuple[float, float] = self._rewards.after_step(self, self.seat, self.potential)
        reward, self.potential = paid
        return reward

    def observe(self, seat: Small, row: Row) -> None:
        self._encoder.observe(self._seen_by(seat), seat, row)

    def write_mask(self, row: Row) -> None:
        """Mark what is legal. After the end all is marked, so that a sampler has some choice."""
        if self.reason:
            row.mark(0, self._encoder.count)
        else:
            self._encoder.write_mask(self._seen_by(self.seat), row)

    def _seen_by(self, seat: Small) -> State:
        if not self._encoder.needs_view:
            return self.state
        if self._view is None or self._view.seat != seat:
            self._view = self.state._bbz_view(seat, 0)
        return self._view

    def _play_on(self, action: object) -> None:
        if self._surroundings is None:
            self.referee.play_on(action)
        else:
            with self._surroundings(self.referee):
                self.referee.play_on(action)

    def _take_stock(self) -> None:
        """Play for `Random` while it is to move, and note how things then stand."""
        referee, state = self.referee, self.state
        while state.outcome is None and self._drawing >> state.to_move & 1:
            key = referee.seats[state.to_move].views._next_key()
            self._play_on(state._random_action(Dice(fork(key, PICKING_DICE))))
        outcome = state.outcome
        self._view = None
        if referee.faults:
            fault = referee.faults[0]
            self.reason, self.fault = OPPONENT_FAULT, fault.words(referee.seats[fault.seat].name)
        elif outcome is not None:
            self.reason = str(outcome.reason) or "game_over"
        else:
            self.seat = self.state.to_move


def step_all(
    episodes: list[Episode], indices: list[int], row: Row, size: Small
) -> tuple[list[float], list[int]]:
    """Step each episode that has not ended, and write its observation, of that size.

    Return the rewards, and the numbers of the episodes that this step has ended.
    """
    rewards: list[float] = []
    ended: list[int] = []
    for number, episode in enumerate(episodes):
        if episode.reason:
            rewards.append(0.0)
            continue
        rewards.append(episode.step(indices[number]))
        row.start = size * number
        episode.observe(episode.seat, row)
        if episode.reason:
            ended.append(number)
    return rewards, ended


def write_masks(episodes: list[Episode], row: Row, size: Small) -> None:
    for episode in episodes:
        episode.write_mask(row)
        row.start += size
