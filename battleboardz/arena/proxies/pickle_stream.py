"""Pickles for an isolated bot that refer back to what it has been sent, and do not repeat it.

A pickler's memo lasts from one message to the next. So the game and the state's class are sent
once. A built-in game's views share only what never changes, so of its pieces only the new
ones are sent.
"""

import io
import pickle
from typing import Any

from battleboardz.core.state import State

# Later protocols number the memo's entries by counting. This one writes each number out, so the
# writer can forget entries, and use their numbers again, without telling the reader.
PROTOCOL = 3
REMEMBERED = 32  # messages. Their objects are kept alive, so many more would slow the collector.


def is_built_in(cls: type) -> bool:
    """Whether the class belongs to one of the built-in games."""
    return cls.__module__.startswith("battleboardz.games.")


class PickleWriter:
    """This writes the messages for one `PickleReader`, which must read them all, in order.

    With `by_value` it sends classes' code, as a script's classes need.
    """

    def __init__(self, by_value: bool = False) -> None:
        self._buffer = io.BytesIO()
        self._use(by_value)

    def dumps(self, value: object) -> bytes:
        try:
            return self._dumps(value)
        except (pickle.PicklingError, AttributeError):  # a lambda, say, has no importable name
            self._use(by_value=True)
            return self._dumps(value)

    def forget(self) -> None:
        """Make the next message stand by itself."""
        self._pickler.clear_memo()
        self._game: object = None
        self._constants: Any = {}
        """The part of the memo that is kept for a whole game."""
        self._span, self._written = 1, 0
        """How many messages may refer to each other, and how many have been written."""

    def _use(self, by_value: bool) -> None:
        kind = pickle.Pickler
        if by_value:
            import cloudpickle

            kind = cloudpickle.Pickler
        self._pickler = kind(self._buffer, PROTOCOL)
        self.forget()

    def _dumps(self, value: object) -> bytes:
        buffer = self._buffer
        buffer.seek(0)
        buffer.truncate()
        if isinstance(value, State) and value.game is not self._game:
            self._introduce(value)
        elif self._written % self._span == 0:
            self._pickler.memo = self._constants
        self._written += 1
        self._pickler.dump(value)
        return buffer.getvalue()

    def _introduce(self, view: State) -> None:
        """Write what all the views of a game have in common."""
        self.forget()
        self._game = view.game
        self._pickler.dump((view.game, type(view)))
        self._constants = self._pickler.memo.copy()
        # The views of a user's game may share a thing that changes, which must be sent each time.
        self._span = REMEMBERED if is_built_in(type(view)) else 1


class PickleReader:
    """This reads what a `PickleWriter` wrote. Only a bot's process may use one."""

    def __init__(self) -> None:
        self._message = io.BytesIO()
        self._stream = io.BufferedReader(self._message)  # which lets the unpickler read ahead
        self._unpickler = pickle.Unpickler(self._stream)

    def loads(self, message: bytes) -> Any:
        """Return the message's value, which is the last of its pickles."""
        self._message.__init__(message)  # type: ignore[misc]
        value = self._unpickler.load()
        return self._unpickler.load() if self._stream.peek(1) else value
