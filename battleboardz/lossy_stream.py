"""A text stream for messages that must not end a run when nobody is left to read them."""

import contextlib
from typing import Any

CLOSED = (AttributeError, OSError, ValueError)
"""What a stream raises if it is None, if its pipe is broken, and if it has been closed."""


class LossyStream:
    """Stands in for a stream, and drops what cannot be written to it because of those `errors`."""

    def __init__(self, stream: Any, errors: tuple[type[Exception], ...] = CLOSED) -> None:
        self._stream = stream
        self._errors = errors

    def write(self, text: str) -> int:
        with contextlib.suppress(*self._errors):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with contextlib.suppress(*self._errors):
            self._stream.flush()

    def isatty(self) -> bool:
        with contextlib.suppress(*self._errors):
            return bool(self._stream.isatty())
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
