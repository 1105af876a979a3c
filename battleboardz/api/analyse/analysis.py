"""What `analyse` returns, and how it is printed."""

import textwrap
from dataclasses import dataclass
from typing import Any, NamedTuple

from battleboardz.api.analyse.examples import Example
from battleboardz.core.errors import escaped, shorten
from battleboardz.reports.count_words import some
from battleboardz.reports.habit_words import points

POSITIONS = "habit_positions.py"
LONGEST_PRINTED = 10  # lines of a position's code


class Mistake(NamedTuple):
    """This is a row of mistakes.csv."""

    game_id: str
    seat: int
    turn: int
    played: str
    played_kind: str
    better: str
    better_kind: str
    loss: float


class Habit(NamedTuple):
    """This is a row of habits.csv, with the same in words. One that is printed has an example."""

    played_kind: str
    better_kind: str
    turns: int
    loss_per_game: float
    loss_low: float | None
    loss_high: float | None
    words: str
    example: Example | None


HABIT_COLUMNS = Habit._fields[: Habit._fields.index("words")]


@dataclass(frozen=True, repr=False)
class Analysis:
    """An analysis holds a bot's habits and mistakes, each list with the worst first."""

    bot: str
    coach: str
    judged_by: str
    """This is `judge`, or `playouts` in a game that has none."""
    games: int
    seeds: int
    decisions: int
    habits: list[Habit]
    mistakes: list[Mistake]
    out: str | None

    def _as_data(self) -> dict[str, Any]:
        """What `bbz analyse --json` prints."""
        habits = [
            habit._asdict() | {"example": habit.example and habit.example._asdict()}
            for habit in self.habits
        ]
        return vars(self) | {"habits": habits, "mistakes": [one._asdict() for one in self.mistakes]}

    def __repr__(self) -> str:
        named = [(habit.words, habit.example) for habit in self.habits if habit.example]
        parts = [
            f"{self.coach} went over {some(self.decisions, 'decision')} of {self.bot} in "
            f"{some(self.games, 'game')}, and found {some(len(self.mistakes), 'mistake')}."
        ]
        parts += [self._habit(number, *one) for number, one in enumerate(named, 1)]
        parts.append(self._key() if named else self._why_none())
        if self.judged_by == "playouts":
            parts[-1] += (
                "\nThis game has no judge, so win chances are those of random play to the end. "
                "_win_chances() gives it one."
            )
        if self.out is not None:
            parts.append(f"Reports: habits.csv and mistakes.csv in {self.out}")
        return "\n".join(map(escaped, "\n\n".join(parts).split("\n")))

    def _habit(self, number: int, words: str, example: Example) -> str:
        lines = [
            f"For example, turn {example.turn} of game {example.game_id} lost "
            f"{points(example.loss)} points.",
            f"Played:   {shorten('; '.join(example.played), 160)}",
            f"Better:   {shorten('; '.join(example.better), 160)}",
        ]
        if example.link:
            lines.append(f"Replay:   {example.link}")
        if example.position.count("\n") < LONGEST_PRINTED or self.out is None:
            code = textwrap.indent(example.position, " " * 10).lstrip()
        else:
            code = f"habit_{number}() in {self.out}/{POSITIONS}"
        if code:
            lines.append(f"Position: {code}")
        return f"{number}. {words}\n" + textwrap.indent("\n".join(lines), "   ")

    def _key(self) -> str:
        return "A point is 1% of win chance. The 95% intervals hold for all habits together."

    def _why_none(self) -> str:
        if not self.decisions:
            return "No habit found: it made no decision while a game was still open."
        if not self.mistakes:
            return f"No habit found: nothing that {self.coach} would play measured clearly better."
        lines = ["No habit found: chance could explain any pattern in these mistakes."]
        if self.habits:
            first = self.habits[0]
            lines.append(
                f'The nearest to one is "{first.played_kind}" where the coach has '
                f'"{first.better_kind}", in {some(first.turns, "turn")}.'
            )
        return "\n".join([*lines, "More seeds (--games) or a stronger --coach may find one."])
