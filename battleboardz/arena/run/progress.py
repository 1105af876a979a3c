"""What a run says on standard error: warnings, notes and the progress bar."""

import math
import sys
import threading
import time
from typing import Any

from battleboardz.core.errors import escaped
from battleboardz.lossy_stream import LossyStream

BAR_AFTER = 0.5  # seconds; a run that is over by then shows no bar, and never imports tqdm
BAR_WITH_STATUS = "{n_fmt}/{total_fmt} games, {remaining} left |{bar}| {desc}"


class Progress:
    """A command's progress bar and messages. `quiet` leaves only the warnings."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._stream: Any = LossyStream(sys.stderr)
        self._said: set[object] = set()
        self._bar: Any = None
        self._due = math.inf
        self._total: int | None = None
        self._done = 0
        self._status = ""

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
        self._total, self._done, self._status = games, 0, ""
        self._due = math.inf if self._quiet else time.monotonic() + BAR_AFTER

    def expect(self, games: int) -> None:
        """Take a new guess at the number of games in all."""
        self._total = games
        if self._bar is not None:
            self._bar.total = games

    def advance(self, games: int) -> None:
        self._done += games
        if self._bar is not None:
            if games:
                self._bar.update(games)
        elif time.monotonic() > self._due:
            self._show_bar()

    def status(self, text: str) -> None:
        """Show some words beside the bar, which makes room for them."""
        self._status = text
        if self._bar is not None:
            self._bar.bar_format = BAR_WITH_STATUS
            self._bar.set_description_str(text, refresh=False)

    def end(self) -> None:
        """Take the bar away. A log file gets the count, however short the run was."""
        if self._bar is None and self._due < math.inf and not self._is_live():
            self._say(f"{self._done}/{self._total or self._done} games {self._status}".rstrip())
        bar, self._bar, self._due = self._bar, None, math.inf
        if bar is not None:
            bar.close()

    def _is_live(self) -> bool:
        return self._stream.isatty() or "ipykernel" in sys.modules

    def _show_bar(self) -> None:
        from tqdm import tqdm

        class ProgressBar(tqdm):  # type: ignore[type-arg]
            _lock = threading.RLock()  # the usual lock would fix multiprocessing's start method

        live = self._is_live()
        self._bar = ProgressBar(
            total=self._total,
            initial=self._done,
            desc=self._status,
            bar_format=BAR_WITH_STATUS if self._status else None,
            unit=" games",
            file=self._stream,
            leave=not live,
            mininterval=0.1 if live else 10,  # a log file gets a line now and then
            miniters=1,
            dynamic_ncols=True,
        )

    def _say(self, text: str) -> None:
        if (bar := self._bar) is not None:
            bar.write(escaped(text), file=self._stream)
        else:
            self._stream.write(f"{escaped(text)}\n")
