"""A coach sits in a bot's seats of a stored game, and is asked what it would have played."""

from collections.abc import Iterator
from typing import Any

from battleboardz.arena.processes.shared_status import PULSE
from battleboardz.arena.workers.coaching.asking import (
    CoachFailedError,
    answer,
    running,
    seat_rulers,
)
from battleboardz.arena.workers.coaching.decisions import (
    Decision,
    decisions_of,
    play_and_go_on,
    sample_of,
)
from battleboardz.arena.workers.coaching.differences import Labelled, differences
from battleboardz.arena.workers.coaching.losses import LossMeter
from battleboardz.core.dice import stream_key
from battleboardz.core.record import BaseRecord
from battleboardz.core.referee import Referee, retire
from battleboardz.core.state import State
from battleboardz.core.summary import Summary
from battleboardz.model.analysis import CoachedGame, Coaching, Disagreement

LONGEST_ANSWER = 10_000  # actions; a turn that can go on for ever is cut off there


class Review:
    """A review takes a coach through one game. The referee has the coach in every seat.

    The coach is told all that really happened, as the bot was, and nothing else.
    """

    def __init__(self, referee: Referee, coaching: Coaching) -> None:
        self.result: CoachedGame | list[str] | None = None
        """This stays None if the coach forfeits."""
        self._referee = referee
        self._coaching = coaching
        log = coaching.action_log
        self._record = BaseRecord._read(
            game=referee.state.game,
            seed=referee.context.seed,
            bots=[seat.name for seat in referee.seats],
            texts=log.actions,
            faults=coaching.faults,
            action_data=log.action_data,
            opening=referee.opening,
        )

    def run(self) -> None:
        referee, ask_at = self._referee, self._coaching.ask_at
        try:
            with running(referee):
                seat_rulers(referee, self._coaching.seats)
                self.result = self._go_over() if ask_at is None else self._whole_turn(ask_at)
        except CoachFailedError:
            if not referee.faults:
                raise
        finally:
            referee.context.active = None

    def summary(self) -> Summary:
        """Sum it up for the supervisor, which reads only the faults."""
        return Summary((), (), "", 0, 0, 0, (), (), (), False, tuple(self._referee.faults))

    def _stopping_at(self, places: set[int]) -> Iterator[int]:
        """Play the stored actions, and pause after each of those numbers of them.

        The pause at `ask_at` comes before a forfeit of that seat, where the bot found no answer.
        """
        referee, record, state = self._referee, self._record, self._referee.state
        out: list[int] = []
        for played in range(max(places, default=-1) + 1):
            if played:
                referee.context.turn = state.turn
                referee._carry_out(record.actions[played - 1])
                if referee.faults:
                    raise CoachFailedError
            for fault in record._faults:
                is_asked = played == self._coaching.ask_at and fault.seat in self._coaching.seats
                if fault.played == played and not is_asked:
                    retire(state, fault.seat, out)
            if played in places:
                referee.seats[state.to_move]._period = 0  # it gets a whole turn's time
                yield played

    def _whole_turn(self, after: int) -> list[str]:
        """Let the coach play out its turn from there, with the game's own dice."""
        referee, state = self._referee, self._referee.state
        next(self._stopping_at({after}))
        mover = state.to_move, state.turn
        while not state.over and (state.to_move, state.turn) == mover:
            referee.actions += answer(referee, state)
            if len(referee.actions) > after + LONGEST_ANSWER:
                break
        return list(map(str, referee.actions[after:]))

    def _go_over(self) -> CoachedGame:
        record = self._record
        meter = LossMeter(record.game, record.seed)
        decisions = decisions_of(record, self._coaching.seats, meter.win_chance)
        sample = sample_of(decisions, self._coaching.most_decisions, record.seed)
        chosen = {one.after: (one, weight) for one, weight in sample}
        found: list[Disagreement] = []
        for after in self._stopping_at(set(chosen)):
            self._referee.context.shared_status[PULSE] += 1  # the watchdog sees that work goes on
            found += self._disagreements(*chosen[after], meter)
        return CoachedGame(len(chosen), found)

    def _disagreements(
        self, decision: Decision, weight: float, meter: LossMeter
    ) -> Iterator[Disagreement]:
        state = self._referee.state
        view, seed = state.view(state.to_move), stream_key(self._record.seed, f"{decision.after}")
        better = self._coachs_decision(view, seed)
        played = _labelled(view.sample(seed), decision.actions)
        changes = differences(view, played, better)
        amended = [change.amended for change in changes]
        losses = meter.losses(view, decision.after, decision.actions, amended)
        for change, loss in zip(changes, losses, strict=True):
            yield Disagreement(
                seat=state.to_move,
                turn=state.turn,
                after=decision.after,
                played=[one.text for one in change.played],
                played_kind=change.played_kind,
                better=[one.text for one in change.better],
                better_kind=change.better_kind,
                other_target=change.other_target,
                loss=loss.size,
                is_mistake=loss.is_mistake,
                weight=weight,
            )

    def _coachs_decision(self, view: State, seed: int) -> list[Labelled]:
        """Ask the coach until its decision is whole, on a deal that owes nothing to the truth."""
        ahead, behind, decision = view.sample(seed), view.sample(seed), list[Labelled]()
        while len(decision) < LONGEST_ANSWER:
            for action in answer(self._referee, ahead):
                decision.append(Labelled.of(behind, action))
                if not play_and_go_on(behind, action):
                    return decision
        return decision


def _labelled(state: State, actions: list[Any]) -> list[Labelled]:
    """Label each action in the state that those before it lead to, as far as the dice allow."""
    found = []
    for action in actions:
        found.append(Labelled.of(state, action))
        if state.is_legal(action):
            state.apply(action)
    return found
