"""The answer of a search for parameters."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from battleboardz.reports import terminal


@dataclass(frozen=True)
class Tuned:
    """The winner, and how it did on fresh seeds. Its attributes are the keys of `--json`.

    The gain in Elo is None if the bot cannot play untuned.
    """

    bot: str
    params: dict[str, Any]
    trial: int | None
    """None if the winner lies among the trials, and is none of them."""
    trials: int
    dropped: int
    failed: int
    games: int
    points_rate: float
    untuned_points_rate: float | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    out: str | None

    def __str__(self) -> str:
        failed = f", {self.failed} failed" if self.failed else ""
        counts = f"{self.trials} tried, {self.dropped} dropped early{failed}"
        winner = f"Trial {self.trial} won" if self.trial else "The trials led to the bot below"
        lines = [
            f"Trials: {Path(self.out, 'trials.csv')} ({counts})"
            if self.out
            else f"Trials: {counts}",
            "",
            f"{winner}. In {self.games:,} games on fresh seeds it took "
            f"{self.points_rate:.1%} of the points",
        ]
        if self.elo is None or self.elo_low is None or self.elo_high is None:
            lines[-1] += "."
        else:
            lines[-1] += f", and the untuned bot {self.untuned_points_rate:.1%}."
            gain = terminal.lead(self.elo, self.elo_low, self.elo_high, "95% interval ")
            if self.elo_low > 0:
                lines.append(f"Tuning gained {gain}.")
            elif self.elo_high < 0:
                lines.append(f"The untuned bot is stronger: the winner has {gain}.")
            else:
                lines.append(f"No gain is proven: {gain}.")
        return "\n".join([*lines, "", terminal.command(self.bot)])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"
