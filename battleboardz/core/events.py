"""What a seat is told of each action that is played."""

from copy import deepcopy
from typing import Any, NamedTuple

from battleboardz.core.actions import BaseAction
from battleboardz.core.build import FROZEN
from battleboardz.core.plain import plain
from battleboardz.core.unshared import ATOMS


class Note(NamedTuple):
    """A note is one thing that happened during an action, for all seats or `only` one."""

    words: str
    details: dict[str, Any]
    only: int | None
    about: int | None = None
    """The seat under which a replay lists this note and the action's later ones."""


class Event(NamedTuple):
    """An event is an action and all that came of it, as one seat saw it."""

    turn: int
    seat: int
    action: Any
    """None while it is hidden from the seat that is told."""
    details: dict[str, Any]
    words: str

    def __str__(self) -> str:
        return f"Turn {self.turn}, seat {self.seat}: {self.words}"


def account(event: Event) -> str:
    """Returns the event's words for a person to read, led by the action that they may leave out.

    The built-in games put every action into their words. A user's game may tell only its effects.
    """
    if event.action is None or isinstance(event.action, BaseAction):
        return event.words
    action = str(event.action)
    return action if event.words == action else f"{action}: {event.words}"


def _own(value: Any) -> Any:
    """Copy a detail: the game may still use the original, and an observer may change its own."""
    if type(value) in ATOMS or type(value) in FROZEN:
        return value
    try:
        return deepcopy(value)
    except TypeError:  # such as a dict's keys(), which go on changing with the dict
        return plain(value)


class FullEvent(NamedTuple):
    """A full event is an action and all that came of it, secrets included."""

    turn: int
    seat: int
    action: Any
    secret: bool
    notes: list[Note]
    state: Any
    """The true state, which goes on changing."""
    mid_round: bool = False
    """Whether other seats have yet to choose in this round, and so must not hear of it yet."""
    unnoticed: bool = False
    """Whether the other seats do not even learn that an action was played."""

    def seen_by(self, viewer: int | None) -> Event:
        """Return the event as that seat sees it. None is a spectator, who sees everything."""
        notes = [note for note in self.notes if viewer is None or note.only in (None, viewer)]
        hidden = self.secret and viewer not in (None, self.seat)
        words = " ".join(note.words for note in notes if note.words)
        return Event(
            self.turn,
            self.seat,
            None if hidden else self.action,
            {key: _own(value) for note in notes for key, value in note.details.items()},
            words or ("makes a hidden choice" if hidden else str(self.action)),
        )

    def accounts(self) -> list[tuple[int, str]]:
        """Returns all that a spectator reads, by the seat that it is about: the mover's first."""
        parts: list[tuple[int, list[Note]]] = [(self.seat, [])]
        for note in self.notes:
            if note.about is not None and note.about != parts[-1][0]:
                parts.append((note.about, []))
            parts[-1][1].append(note)
        own, *others = [
            (seat, " ".join(n.words for n in notes if n.words)) for seat, notes in parts
        ]
        event = Event(self.turn, self.seat, self.action, {}, own[1] or str(self.action))
        return [(self.seat, account(event)), *others]
