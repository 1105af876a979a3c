"""What a check finds, and the commands that show a finding again."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from battleboardz.api.check.subject import Subject
from battleboardz.api.check.trials import CheckGame
from battleboardz.reports.terminal import command


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]
    headline: str
    details: str = ""
    again: str = ""
    """The command that shows it."""


class ReproCommands(NamedTuple):
    subject: Subject
    game_flags: Sequence[str]
    """Those that `bbz play` takes too."""
    check_flags: Sequence[str]

    def check(self, *flags: object) -> str:
        bot = self.subject.texts[0]
        return command("bbz", "check", bot, *self.game_flags, *self.check_flags, *flags)

    def only(self, trial: CheckGame, *flags: str) -> str:
        return self.check("--only", trial.number, *flags)

    def play(self, trial: CheckGame, *flags: str) -> str:
        bots = [self.subject.texts[index] for index in trial.seats]
        return command("bbz", "play", *bots, *self.game_flags, "--seed", trial.seed, *flags)


def some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 0.1 else ("ms", 1e3) if seconds >= 1e-4 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"
