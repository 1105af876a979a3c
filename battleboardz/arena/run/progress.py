"""What a run says on standard error: warnings, notes and the progress bar."""

import sys
from typing import Any

from tqdm import tqdm


class Progress:
    """`quiet` leaves only the warnings."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._said: set[object] = set()
        self._bar: tqdm[Any] | None = None

    def warn(self, text: str, once_for: object = None) -> None:
        if (once_for or text) not in self._said:
            self._said.add(once_for or text)
            tqdm.write(f"Warning: {text}", file=sys.stderr)

    def note(self, text: str) -> None:
        if not self._quiet:
            tqdm.write(text, file=sys.stderr)

    def begin(self, games: int | None) -> None:
        """Show progress toward that many games."""
        live = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._bar = tqdm(
            total=games,
            unit=" games",
            disable=self._quiet,
            leave=not live,
            mininterval=0.1 if live else 10,  # a log file gets a line now and then
            miniters=1,
            dynamic_ncols=True,
        )

    def expect(self, games: int) -> None:
        """A new guess at the number of games in all."""
        if self._bar is not None:
            self._bar.total = games

    def advance(self, games: int) -> None:
        if self._bar is not None and games:
            self._bar.update(games)

    def status(self, text: str) -> None:
        """Words beside the bar, which makes room for them."""
        if self._bar is not None:
            self._bar.bar_format = "{n_fmt}/{total_fmt} games, {remaining} left |{bar}| {desc}"
            self._bar.set_description_str(text, refresh=False)

    def end(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
