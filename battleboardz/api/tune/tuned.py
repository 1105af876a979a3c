"""The answer of a search for parameters."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from battleboardz.reports import score_words, shell, terminal
from battleboardz.reports.luck_words import luck_note


@dataclass(frozen=True)
class Tuned:
    """The winner, and how it did on fresh seeds. Its attributes are the keys of `--json`.

    Where bots are judged by score, `mean_score` and `gain` stand in for `points_rate` and `elo`.
    The gain is None if the bot cannot play untuned.
    """

    bot: str
    params: dict[str, Any]
    trial: int | None
    """None if the winner lies among the trials, and is none of them."""
    trials: int
    dropped: int
    failed: int
    games: int
    points_rate: float | None = None
    untuned_points_rate: float | None = None
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    out: str | None = None
    mean_score: float | None = None
    untuned_mean_score: float | None = None
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None
    """The interval is None if the seeds count as one."""
    luck_factor: float = 1.0
    """The variance of plain scores over that of the scores that gave the Elo."""

    def __str__(self) -> str:
        failed = f", {self.failed} failed" if self.failed else ""
        counts = f"{self.trials} tried, {self.dropped} dropped early{failed}"
        winner = f"Trial {self.trial} won" if self.trial else "The trials led to the bot below"
        lines = [
            f"Trials: {Path(self.out, 'trials.csv')} ({counts})"
            if self.out
            else f"Trials: {counts}",
            "",
            f"{winner}. In {self.games:,} games on fresh seeds {self._results()}.",
        ]
        if note := luck_note(self.luck_factor, self.games, "Those are real wins. The gain"):
            lines.append(note)
        if self.elo is not None and self.elo_low is not None and self.elo_high is not None:
            lead = terminal.lead(self.elo, self.elo_low, self.elo_high, "95% interval ")
            lines.append(_conclusion(lead, self.elo_low, self.elo_high))
        elif self.gain is not None and self.gain_low is not None and self.gain_high is not None:
            gain = score_words.gain(self.gain, self.gain_low, self.gain_high, "95% interval ")
            lines.append(_conclusion(gain, self.gain_low, self.gain_high))
        elif self.gain is not None:
            lines.append(f"No gain is proven, as the seeds count as one. {terminal.REPEATS_ADVICE}")
        return "\n".join([*lines, "", shell.command(self.bot)])

    def _results(self) -> str:
        if self.mean_score is None:
            own, untuned = f"it took {self.points_rate:.1%} of the points", self.untuned_points_rate
            return own if untuned is None else f"{own}, and the untuned bot {untuned:.1%}"
        own, untuned = f"it scored a mean of {self.mean_score:,.5g}", self.untuned_mean_score
        return own if untuned is None else f"{own}, and the untuned bot {untuned:,.5g}"

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def _conclusion(gain: str, low: float, high: float) -> str:
    if low > 0:
        return f"Tuning gained {gain}."
    if high < 0:
        return f"The untuned bot is stronger: the winner has {gain}."
    return f"No gain is proven: {gain}."
