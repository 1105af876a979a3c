# compiled
"""An episode is one game that a learner steps through. The referee plays the other seats."""

from __future__ import annotations

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.core.dice import Dice, fork, stream_key
from battleboardz.core.encoder import Encoder
from battleboardz.core.errors import IllegalAction
from battleboardz.core.referee import Referee
from battleboardz.core.row import Row
from battleboardz.core.state import PICKING_DICE, State

ILLEGAL: Final = "illegal"
OPPONENT_FAULT: Final = "opponent_fault"
LIMITS: Final = ("turn_limit", "truncated")


class Seating:
    """A seating says who sits where, and holds what else serves each episode in which they do.

    `own` are the learner's seats, and `opponents` names the others. `drawing` are the seats of the
    built-in `Random`: drawing its action here gives the game that the referee would get by asking,
    without a view or a clock. `new_referee` makes the referee of a seed's game, and is None if no
    other ruler plays. `surroundings` makes the context in which rulers must run, if they need one.
    """

    def __init__(
        self,
        game: Any,
        own: tuple[int, ...],
        opponents: str,
        drawing: list[int],
        new_referee: Any,
        surroundings: Any,
        encoder: Encoder,
        rewards: Any,
        strict: bool,
        is_reusable: bool,
    ) -> None:
        self.game: Final = game
        self.players: Final[int] = game.players
        self.own: Final = own
        self.opponents: Final = opponents
        self.drawing: Final = drawing
        self.new_referee: Final = new_referee
        self.surroundings: Final = surroundings
        self.encoder: Final = encoder
        self.rewards: Final = rewards
        self.is_shaped: Final[bool] = rewards.is_shaped
        self.strict: Final = strict
        self.is_reusable: Final = is_reusable  # it is not if a bot has a process for each game


class Episode:
    """This holds a game in play. If it has a referee, that awaits the learner and `Random`."""

    def __init__(self, seed: int, seating: Seating) -> None:
        referee: Referee | None = None if seating.new_referee is None else seating.new_referee(seed)
        views: list[Dice | None] = [None] * seating.players
        for seat in seating.drawing:
            views[seat] = Dice(stream_key(seed, f"views {seat}"), 1)  # the first is for `start`
        self.seed: Final = seed
        self.referee: Final = referee
        self.state: Final[State] = seating.game.new(seed) if referee is None else referee.state
        self.seat: Small = seating.own[0]  # to move; or at the end, the last that moved
        self.reason = ""  # why it ended, once it has
        self.fault = ""  # the words of an illegal index, or of an opponent's forfeit
        self.terminated = False  # it ended with a result to pay
        self.truncated = False  # it was cut short
        self.potential = 0.0  # for shaping
        self._seating: Final = seating
        self._encoder: Final = seating.encoder
        self._random_views: Final = views
        self._view: State | None = None

    def begin(self) -> None:
        """Play up to the learner's first move."""
        referee, seating = self.referee, self._seating
        if referee is not None:
            for seat in [*seating.own, *seating.drawing]:
                referee.awaited |= 1 << seat
            if seating.surroundings is None:
                referee.play()
            else:
                with seating.surroundings(referee):
                    referee.play()
        self._take_stock()
        if seating.is_shaped and not self.reason:
            self.potential = seating.rewards.potential(self, self.seat)

    def first_info(self) -> dict[str, Any]:
        return {"seed": self.seed, "seat": self.seat, "opponent": self._seating.opponents}

    def play(self, index: int) -> None:
        """Play the learner's action, and the opponents' up to its next move."""
        try:
            action = self._encoder.legal_action(self.state, index)
        except IllegalAction as error:
            if self._seating.strict:
                raise
            self.reason, self.fault, self.terminated = ILLEGAL, str(error), True
            return
        self._play_on(action)
        self._take_stock()

    def step(self, index: int) -> float:
        """Play, and return the learner's reward."""
        self.play(index)
        if not self.reason and not self._seating.is_shaped:
            return 0.0
        rewards = self._seating.rewards
        paid: tuple[float, float] = rewards.after_step(self, self.seat, self.potential)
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
        if self.referee is None:
            self.state._play(action, self.state._bbz_rules_dice())
        elif self._seating.surroundings is None:
            self.referee.play_on(action)
        else:
            with self._seating.surroundings(self.referee):
                self.referee.play_on(action)

    def _take_stock(self) -> None:
        """Play for `Random` while it is to move, and note how things then stand."""
        referee, state = self.referee, self.state
        while state.outcome is None:
            views = self._random_views[state.to_move]
            if views is None:
                break
            self._play_on(state._random_action(Dice(fork(views._next_key(), PICKING_DICE))))
        outcome = state.outcome
        self._view = None
        if referee is not None and referee.faults:
            fault = referee.faults[0]
            self.reason, self.fault = OPPONENT_FAULT, fault.words(referee.seats[fault.seat].name)
            self.truncated = True
        elif outcome is not None:
            self.reason = str(outcome.reason) or "game_over"
            self.truncated = self.reason in LIMITS
            self.terminated = not self.truncated or self._seating.rewards.has_result(outcome)
        else:
            self.seat = self.state.to_move
