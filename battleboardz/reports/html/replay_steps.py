"""A record is cut into the viewer's steps, each with its story in words."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from battleboardz.core.events import FullEvent
from battleboardz.core.record import BaseRecord
from battleboardz.core.simultaneous import ROUND
from battleboardz.core.state import State

FOLD_ABOVE = 5  # more actions of one kind than this, in one step, are folded under one line


class StoryLine(NamedTuple):
    """A line of the story beside the board. An `event` befell the seat between its turns.

    A round has a `choice` for each seat that chose, and then an `action` that tells the result.
    """

    kind: Literal["action", "choice", "event", "log", "fault"]
    seat: int
    text: str
    more: str = ""
    """This unfolds beneath the text."""


class ReplayStep(NamedTuple):
    """A step is all that one seat did in a row within a turn, a round, a forfeit or the start."""

    turn: int
    seat: int | None
    """This is None for the start, and for a round in which several seats chose."""
    played: list[FullEvent]
    story: list[StoryLine]
    is_opening: bool = False
    """Whether its actions belong to a random opening, and so to no bot."""

    @property
    def is_forfeit(self) -> bool:
        return any(line.kind == "fault" for line in self.story)


def replay_steps(record: BaseRecord) -> Iterator[tuple[ReplayStep, State]]:
    """Yields each step with the state after it, which then changes in place."""
    log_lines = deque(sorted(record._remarks, key=lambda line: line.played))
    faults = deque(record._faults)
    events: defaultdict[int, list[StoryLine]] = defaultdict(list)  # for each seat's next step
    total = len(record.actions)

    def logged(until: int) -> Iterator[StoryLine]:
        while log_lines and log_lines[0].played <= until:
            line = log_lines.popleft()
            yield StoryLine("log", line.seat, line.text)

    step, labels, label = ReplayStep(0, None, [], []), list[str](), ""
    for done, (full_event, state) in enumerate(record._frames()):
        if full_event is not None:
            seat = full_event.seat
            if not step.played:
                story, labels = events.pop(seat, []), []
                step = ReplayStep(full_event.turn, seat, [], story, done <= record.opening)
            if log_lines:
                step.story.extend(logged(done - 1))
            step = _extended(step, full_event, events)
            if step.seat is not None:
                labels.append(label)
        forfeit = bool(faults) and faults[0].played == done
        if done == total and not forfeit:
            break  # the last step waits for the outcome, which is set below
        if full_event is not None and full_event.mid_round:
            is_cut = done == total  # otherwise a forfeit is told first, and the round stays whole
        else:
            is_cut = forfeit or (state.to_move, state.turn) != (step.seat, step.turn)
        if is_cut or done == record.opening:
            yield _folded(step, labels), state
            step, labels = ReplayStep(0, None, [], []), []
        while faults and faults[0].played == done:
            fault = faults.popleft()
            why = StoryLine("fault", fault.seat, fault.words(record.bots[fault.seat]), fault.trace)
            story = [*events.pop(fault.seat, []), *logged(done), why]
            if done == total and not faults:
                step = ReplayStep(fault.turn, fault.seat, [], story)
            else:
                yield ReplayStep(fault.turn, fault.seat, [], story), state
        if done < total:
            label = state._label(record.actions[done])
    state.outcome = record.outcome
    step.story.extend([*(line for own in events.values() for line in own), *logged(total)])
    yield _folded(step, labels), state


def step_of(record: BaseRecord, after: int) -> int:
    """Returns the number of the step that holds the action which follows `after` others."""
    counts = accumulate(len(step.played) for step, _ in replay_steps(record))
    return next(number for number, count in enumerate(counts) if count > after)


def _extended(
    step: ReplayStep, full_event: FullEvent, events: dict[int, list[StoryLine]]
) -> ReplayStep:
    """Adds an action to the step, and what it tells of other seats to their `events`."""
    (mover, own_words), *others = full_event.accounts()
    in_round = full_event.mid_round or any(seat == ROUND for seat, _ in others)
    step.played.append(full_event)
    step.story.append(StoryLine("choice" if in_round else "action", mover, own_words))
    for seat, words in others:
        if seat != ROUND:
            events[seat].append(StoryLine("event", seat, words))
        elif words:
            step.story.append(StoryLine("action", mover, words))
    return step._replace(seat=None) if in_round else step


def _folded(step: ReplayStep, labels: list[str]) -> ReplayStep:
    """Folds the actions of each common kind under one line. `labels` has each action's kind."""
    if len(labels) <= FOLD_ABOVE:
        return step
    counts, remaining = Counter(labels), iter(labels)
    folds: dict[str, list[str]] = {label: [] for label, n in counts.items() if n > FOLD_ABOVE}
    story = []
    for line in step.story:
        label = next(remaining) if line.kind == "action" else None
        if label not in folds:
            story.append(line)
            continue
        folds[label].append(line.text)
        if len(folds[label]) == counts[label]:
            text = f"{label.replace('_', ' ').capitalize()} × {counts[label]}"
            story.append(StoryLine("action", line.seat, text, "\n".join(folds[label])))
    return step._replace(story=story)
