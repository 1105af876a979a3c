"""What a run says on standard error: warnings, notes and the progress bar."""

import sys
import threading
from typing import Any

from tqdm import tqdm

from battleboardz.core.errors import escaped
from battleboardz.lossy_stream import LossyStream


class ProgressBar(tqdm):  # type: ignore[type-arg]
    """A bar that locks among threads only. The usual lock fixes multiprocessing's start method."""

    _lock = threading.RLock()


class Progress:
    """A command's progress bar and messages. `quiet` leaves only the warnings."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._stream: Any = LossyStream(sys.stderr)
        self._said: set[object] = set()
        self._bar: ProgressBar | None = None

    def warn(self, text: str, once_for: object = None) -> None:
        """Print a warning, unless it, or one with the same `once_for`, has been printed."""
        if (once_for or text) not in self._said:
            self._said.add(once_for or text)
            self._say(f"Warning: {text}")

    def note(self, text: str) -> None:
        if not self._quiet:
            self._say(text)

    def begin(self, games: int | None) -> None:
        """Show progress toward that many games."""
        live = self._stream.isatty() or "ipykernel" in sys.modules
        self._bar = ProgressBar(
            total=games,
            unit=" games",
            file=self._stream,
            disable=self._quiet,
            leave=not live,
            mininterval=0.1 if live else 10,  # a log file gets a line now and then
            miniters=1,
            dynamic_ncols=True,
        )

    def expect(self, games: int) -> None:
        """Take a new guess at the number of games in all."""
        if self._bar is not None:
            self._bar.total = games

    def advance(self, games: int) -> None:
        if self._bar is not None and games:
            self._bar.update(games)

    def status(self, text: str) -> None:
        """Show some words beside the bar, which makes room for them."""
        if self._bar is not None:
            self._bar.bar_format = "{n_fmt}/{total_fmt} games, {remaining} left |{bar}| {desc}"
            self._bar.set_description_str(text, refresh=False)

    def end(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _say(self, text: str) -> None:
        ProgressBar.write(escaped(text), file=self._stream)
