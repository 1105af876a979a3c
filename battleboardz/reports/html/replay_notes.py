"""What a replay adds to a game: win chances and luck, a coach's advice, and the bots' values."""

import contextlib
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from battleboardz.core.errors import IllegalAction, shorten
from battleboardz.core.judges import has_judge
from battleboardz.core.observed import can_search
from battleboardz.core.picture import Picture
from battleboardz.core.record import Advice, BaseRecord
from battleboardz.core.state import State
from battleboardz.reports.habit_words import points
from battleboardz.reports.html.replay_steps import ReplayStep
from battleboardz.reports.html.turning_points import TurningPoint

UNFINISHED = "saved_in_play"  # stands for the reason in the record of a game that has not ended
GREAT_LUCK = 0.1  # of win chance, in one step
MOST_MEASURED = 12  # steps whose luck is measured, since a user's judge may be slow
MOST_LUCK_PINS, MOST_MISTAKE_PINS = 3, 4
MOST_PLOTTED = 40  # keys of `self.record`
LONGEST_LEAD_UP = 2  # the bot's own actions in a step that are drawn before the coach's


class ReplayNotes:
    """This follows a record step by step. Chances are by side, and all else is by seat."""

    def __init__(self, record: BaseRecord) -> None:
        self._record = record
        self._sides = record.game._bbz_sides()
        self._is_judged = has_judge(record.game)
        self._chances: list[list[float]] = []
        self._steps: list[tuple[int, int | None, int]] = []  # turn, seat, number of actions
        self._played = 0
        self._out: set[int] = set()  # the sides that have forfeited
        self._before: tuple[State, Picture] | None = None
        self._better = dict(_better_actions(record))
        self._mistakes: list[tuple[int, Advice]] = []
        self.advice: dict[int, list[tuple[str, str]]] = {}
        """For a step with mistakes, this has the words and the drawing of each better choice."""

    def add(self, step: ReplayStep, state: State, picture: Picture) -> None:
        """Takes note of the next step, with the state and the picture after it."""
        begun, self._played = self._played, self._played + len(step.played)
        for advice in self._record._advice:
            if begun <= advice.after < self._played:
                self._advise(advice, self._record.actions[begun : advice.after])
        self._steps.append((step.turn, step.seat, len(step.played)))
        if step.is_forfeit and step.seat is not None:
            self._out.add(self._side(step.seat))
        if self._better:
            self._before = state._bbz_twin(0), picture
        if self._is_judged:
            try:
                self._chances.append(self._judged(state))
            except Exception:  # a user's judge; `check_game` says what is wrong with it
                self._is_judged, self._chances = False, []

    def chances(self) -> list[list[float]]:
        """Returns each side's win chance after each step, in per cent, if the game has a judge."""
        return [[round(100 * chance, 1) for chance in row] for row in self._chances]

    def pins(self) -> list[TurningPoint]:
        """Returns the worst mistakes, and the steps in which the dice did most."""
        worst = sorted(self._mistakes, key=lambda one: -one[1].loss)[:MOST_MISTAKE_PINS]
        pins = [
            TurningPoint(step, self._side(one.seat), f"mistake −{points(one.loss)}", "mistake")
            for step, one in worst
        ]
        lucky = sorted(self._luck(), key=lambda one: -abs(one[2]))[:MOST_LUCK_PINS]
        for step, side, luck in lucky:
            words = f"good luck +{points(luck)}" if luck > 0 else f"bad luck −{points(-luck)}"
            pins += [TurningPoint(step, side, words, "luck")] if abs(luck) >= GREAT_LUCK else []
        return pins

    def recorded(self) -> list[tuple[str, dict[int, list[tuple[int, float]]]]]:
        """Returns each key with its seats' steps and values. A step keeps its last value."""
        own = {(turn, seat): step for step, (turn, seat, _) in enumerate(self._steps)}
        turns = list(accumulate((turn for turn, _, _ in self._steps), max))
        found: dict[str, dict[int, dict[int, float]]] = {}
        for seat, turn, key, value in self._record._recorded:
            if math.isfinite(value) and (key in found or len(found) < MOST_PLOTTED):
                step = own.get((turn, seat), min(bisect_left(turns, turn), len(turns) - 1))
                found.setdefault(key, {}).setdefault(seat, {})[step] = float(f"{value:.6g}")
        return [
            (key, {seat: sorted(values.items()) for seat, values in seats.items()})
            for key, seats in found.items()
        ]

    def _side(self, seat: int) -> int:
        return next(number for number, side in enumerate(self._sides) if seat in side)

    def _judged(self, state: State) -> list[float]:
        if state.outcome is not None and state.outcome.reason == UNFINISHED:
            state = state._bbz_twin(0)
            state.outcome = None
        chances = state._bbz_win_chances()
        by_side = [math.fsum(chances[seat] for seat in side) for side in self._sides]
        if not self._out or state.over:
            return by_side
        # A user's judge need not know of forfeits, and may give all to a side that is out.
        left = [0.0 if side in self._out else chance + 1e-9 for side, chance in enumerate(by_side)]
        return [chance / (sum(left) or 1) for chance in left]

    def _advise(self, advice: Advice, lead_up: Sequence[Any]) -> None:
        from battleboardz.reports.html.suggestion import suggestion

        step, drawing = len(self._steps), ""
        if self._before is not None and self._before[1].width and self._better.get(advice):
            state, picture = self._before
            lead_up = lead_up if len(lead_up) <= LONGEST_LEAD_UP else []
            drawing = suggestion(state, [*lead_up, *self._better[advice]], picture)
        words = (
            f"This loses {points(advice.loss)} points of win chance. "
            f"{advice.coach} would play: {shorten('; '.join(advice.better), 400)}"
        )
        self.advice.setdefault(step, []).append((words, drawing))
        self._mistakes.append((step, advice))

    def _luck(self) -> Iterator[tuple[int, int, float]]:
        """Yields step, side and luck, for the steps that changed the chances most."""
        record, chances = self._record, self._chances
        if not chances or not can_search(record.game):
            return
        swings = {
            step: max(abs(now - then) for now, then in zip(row, chances[step - 1], strict=True))
            for step, row in enumerate(chances)
            if step
        }
        largest = sorted(swings, key=lambda step: -swings[step])[:MOST_MEASURED]
        luck = {step: [0.0] * record.game.players for step in largest}
        ends = list(accumulate(count for _, _, count in self._steps))
        meter = record.game._bbz_luck_meter(record.seed)
        until = record._faults[0].played if record._faults else len(record.actions)
        for index, action in enumerate(record.actions[:until]):
            if (total := luck.get(bisect_right(ends, index))) is None:
                meter.skip(action)
            else:
                for seat, gain in enumerate(meter.measure(action)):
                    total[seat] += gain
        for step, by_seat in luck.items():
            by_side = [math.fsum(by_seat[seat] for seat in side) for side in self._sides]
            mover = self._steps[step][1]
            side = by_side.index(max(by_side)) if mover is None else self._side(mover)
            yield step, side, by_side[side]


def _better_actions(record: BaseRecord) -> Iterator[tuple[Advice, list[Any]]]:
    """Yields each advice with its actions, as far as they can be played on other dice."""
    for played, (_, state) in enumerate(record._frames() if record._advice else ()):
        for advice in (one for one in record._advice if one.after == played):
            twin, actions = state._bbz_twin(0), []
            with contextlib.suppress(IllegalAction):
                for text in advice.better:
                    actions.append(twin.parse_action(text))
                    twin.apply(actions[-1])
            yield advice, actions
