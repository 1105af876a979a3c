"""A record cut into the viewer's steps, each with its account in words."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

from battleboardz.core.events import FullEvent
from battleboardz.core.record import Record
from battleboardz.core.state import State

FOLD_ABOVE = 5  # more actions of one kind than this, in one step, are folded under one line


class Entry(NamedTuple):
    kind: str
    """`action`, `log` or `fault`."""
    seat: int
    text: str
    more: str = ""
    """What unfolds beneath the text."""


class Step(NamedTuple):
    """All that one seat did in a row within a turn; or the start; or a forfeit."""

    turn: int
    seat: int | None
    played: list[FullEvent]
    entries: list[Entry]


def steps(record: Record) -> Iterator[tuple[Step, State]]:
    """Each step with the state after it, which then changes in place."""
    remarks = deque(sorted(record._remarks, key=lambda remark: remark.played))
    faults = deque(record._faults)
    total = len(record.actions)

    def logged(until: int) -> Iterator[Entry]:
        while remarks and remarks[0].played <= until:
            remark = remarks.popleft()
            yield Entry("log", remark.seat, remark.text)

    step, labels, label = Step(0, None, [], []), list[str](), ""
    for done, (full_event, state) in enumerate(record._frames()):
        if full_event is not None:
            if not step.played:
                step, labels = Step(full_event.turn, full_event.seat, [], []), []
            if remarks:
                step.entries.extend(logged(done - 1))
            step.played.append(full_event)
            step.entries.append(Entry("action", full_event.seat, _words(full_event)))
            labels.append(label)
        forfeit = bool(faults) and faults[0].played == done
        if done == total and not forfeit:
            break  # the last step waits for the outcome, which the record settles below
        if forfeit or state.to_move != step.seat or state.turn != step.turn:
            yield _folded(step, labels), state
            step, labels = Step(0, None, [], []), []
        while faults and faults[0].played == done:
            fault = faults.popleft()
            words = Entry("fault", fault.seat, fault.words(record.bots[fault.seat]), fault.trace)
            last = Step(fault.turn, fault.seat, [], [*logged(done), words])
            if done == total and not faults:
                step = last
            else:
                yield last, state
        if done < total:
            label = state._label(record.actions[done])
    state.outcome = record.outcome
    step.entries.extend(logged(total))
    yield _folded(step, labels), state


def _words(full_event: FullEvent) -> str:
    return " ".join([note.words for note in full_event.notes if note.words]) or str(
        full_event.action
    )


def _folded(step: Step, labels: list[str]) -> Step:
    if len(labels) <= FOLD_ABOVE:
        return step
    counts, remaining = Counter(labels), iter(labels)
    folds: dict[str, list[str]] = {label: [] for label, n in counts.items() if n > FOLD_ABOVE}
    entries = []
    for entry in step.entries:
        label = next(remaining) if entry.kind == "action" else None
        if label not in folds:
            entries.append(entry)
            continue
        folds[label].append(entry.text)
        if len(folds[label]) == counts[label]:
            text = f"{label.replace('_', ' ').capitalize()} × {counts[label]}"
            entries.append(Entry("action", entry.seat, text, "\n".join(folds[label])))
    return step._replace(entries=entries)
