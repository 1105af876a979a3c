"""All that has happened in a live game, and what of it each seat may be told."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from battleboardz.arena.processes.output_capture import Quota, loggable
from battleboardz.core.events import FullEvent, Note
from battleboardz.core.faults import Fault
from battleboardz.core.record import BotLogLine
from battleboardz.core.simultaneous import ROUND

NOBODY = -2  # as a viewer: one who holds no seat, and is told only what all seats are
FAILURES = {
    "error": "it raised an exception",
    "illegal": "it gave no legal action",
    "time": "it ran out of time",
    "memory": "it ran out of memory",
    "crash": "its process ended",
}
RESIGNED = "the player left the game"


class Help(NamedTuple):
    """A person has had a hint, or has taken an action back. No undo removes this."""

    kind: Literal["hint", "undo"]
    seat: int
    turn: int
    played: int

    def words(self, name: str) -> str:
        done = "took back an action of" if self.kind == "undo" else "had a hint in"
        return f"{name} {done} turn {self.turn}."


Entry = FullEvent | BotLogLine | Fault | Help


class Passage(NamedTuple):
    """A passage is one thing that a viewer is told. Its seat is None for a round's result."""

    kind: Literal["action", "log", "fault", "hint", "undo"]
    turn: int
    seat: int | None
    text: str
    more: str = ""


class Bookmark(NamedTuple):
    """A bookmark is where a story stood, for an undo to go back to."""

    length: int
    untold: tuple[Entry, ...]


class Story:
    """A story keeps the true events, and gives out only what a viewer may know.

    In a game of rounds, a choice and what a bot logged wait until the round is resolved.
    """

    def __init__(self, names: Sequence[str], has_secrets: bool, has_rounds: bool) -> None:
        self.entries: list[Entry] = []
        self.has_secrets = has_secrets
        """Whether the seats know different things, other than a round's choices."""
        self._names = names
        self._has_rounds = has_rounds
        self._untold: list[Entry] = []
        self._quota = Quota()

    def add_event(self, event: FullEvent) -> None:
        self.has_secrets = self.has_secrets or any(note.only is not None for note in event.notes)
        self._untold.append(event)
        if not event.mid_round:
            self.entries += self._untold
            self._untold = []

    def add_log_line(self, line: BotLogLine) -> None:
        """Any thread may call this. A bot has as much room here as in a run's log."""
        if not self._quota.is_spent(str(line.seat)):
            text = loggable(line.text)
            self._quota.spend(str(line.seat), text)
            if self._quota.is_spent(str(line.seat)):
                text = "(The rest of this bot's log is cut: it has passed 1 MB.)"
            (self._untold if self._has_rounds else self.entries).append(line._replace(text=text))

    def end(self) -> None:
        """Release what the bots logged in a round that will never be resolved."""
        self.entries += [entry for entry in self._untold if isinstance(entry, BotLogLine)]
        self._untold = []

    def bookmark(self) -> Bookmark:
        return Bookmark(len(self.entries), tuple(self._untold))

    def go_back(self, bookmark: Bookmark, played: int) -> None:
        """Forget what came after the bookmark, when `played` actions had been played."""
        helps = [entry for entry in self.entries[bookmark.length :] if isinstance(entry, Help)]
        self.entries[bookmark.length :] = [one._replace(played=played) for one in helps]
        self._untold = list(bookmark.untold)

    def events(self, viewer: int, start: int = 0) -> Iterator[FullEvent]:
        """Yield the events from that entry on, as the viewer saw them."""
        for entry in self.entries[start:]:
            if isinstance(entry, FullEvent) and (seen := _seen_by(entry, viewer)) is not None:
                yield seen

    def passages(self, entry: Entry, viewer: int, is_over: bool) -> list[Passage]:
        """Return what the viewer is told of one entry.

        A bot's log, and the words of its error, may name its cards. They wait for the game's end.
        """
        is_open = is_over or not self.has_secrets
        name = self._names[entry.seat]
        if isinstance(entry, BotLogLine):
            return [Passage("log", 0, entry.seat, entry.text)] if is_open else []
        if isinstance(entry, Help):
            return [Passage(entry.kind, entry.turn, entry.seat, entry.words(name))]
        if isinstance(entry, Fault):
            if not is_open and entry.cause != RESIGNED:
                entry = entry._replace(cause=FAILURES[entry.kind], trace="")
            return [Passage("fault", entry.turn, entry.seat, entry.words(name), entry.trace)]
        seen = _seen_by(entry, viewer)
        return [
            Passage("action", entry.turn, None if seat == ROUND else seat, words)
            for seat, words in (seen.accounts() if seen is not None else ())
            if words
        ]


def _seen_by(event: FullEvent, viewer: int) -> FullEvent | None:
    """Return the event without the true state, others' notes, or an action that is secret."""
    is_own = viewer == event.seat
    if event.unnoticed and not is_own:
        return None
    notes = [note for note in event.notes if note.only in (None, viewer)]
    if is_own or not event.secret:
        return event._replace(notes=notes, state=None)
    about_the_mover = takewhile(lambda note: note.about in (None, event.seat), notes)
    if not any(note.words for note in about_the_mover):
        notes.insert(0, Note("makes a hidden choice", {}, None))
    return event._replace(action=None, notes=notes, state=None)
