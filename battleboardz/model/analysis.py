"""What a coach is asked of a game, what it finds there, and what the store keeps of an analysis."""

from typing import Any, Literal

from msgspec import Struct

from battleboardz.core.faults import Fault
from battleboardz.core.state import State
from battleboardz.model.action_log import ActionLog

METHOD = 1
"""This is raised whenever a game's findings would change, so that no stored ones are reused."""
MOST_NAMED = 3


def kind_of(state: State, action: Any) -> str:
    """The action's label in the report's mix. A plain number or text is a kind of its own."""
    kind = state._label(action)
    return str(action) if kind in ("int", "str") else kind


class Coaching(Struct):
    """This is a stored game for a coach to go over, from the `seats` of one bot."""

    seats: tuple[int, ...]
    action_log: ActionLog
    faults: tuple[Fault, ...]
    most_decisions: int = 32
    """Of a game with more, the coach sees a sample."""
    ask_at: int | None = None
    """If set, the coach only plays out its turn from after this many actions."""


class Disagreement(Struct):
    """This is a place in a game where the coach would have played otherwise than the bot."""

    seat: int
    turn: int
    after: int
    """How many actions of the game come before it."""
    played: list[str]
    played_kind: str
    better: list[str]
    """The coach's actions, which may in fact be worse."""
    better_kind: str
    other_target: bool
    """Whether the two aim at different targets."""
    loss: float
    """The win chance after the coach's actions, less that after the bot's."""
    is_mistake: bool
    """Whether one set of dice showed a clear loss, and the fresh ones behind `loss` bore it out."""
    weight: float = 1.0
    """How many of the game's decisions it stands for. Of a long game the coach sees a sample."""


class CoachedGame(Struct):
    """This is all that a coach found in one game."""

    decisions: int
    """How many of the bot's decisions the coach looked at."""
    disagreements: list[Disagreement]
    replay_work: int = 0
    """About how many milliseconds it took to play the game again, for its actions."""


class GameMistake(Struct):
    """This is a mistake with the game that it was made in."""

    row: int
    """The game's place in the store."""
    game_id: str
    mistake: Disagreement


class StoredHabit(Struct):
    """A habit is playing one kind of action where the coach plays another."""

    played_kind: str
    better_kind: str
    turns: int
    """How many turns have a mistake of this sort."""
    loss_per_game: float
    loss_low: float | None
    loss_high: float | None
    """The interval's ends are None if there is only one seed."""
    words: str
    example: GameMistake

    @property
    def is_sure(self) -> bool:
        """Whether chance cannot explain it."""
        return self.loss_low is not None and self.loss_low > 0


class StoredAnalysis(Struct):
    """This is what one analysis found of one bot. The store holds it as JSON."""

    bot: str
    coach: str
    judged_by: Literal["judge", "playouts"]
    rows: list[int]
    """The games that it rests on, by their places in the store."""
    seeds: int
    decisions: int
    habits: list[StoredHabit]
    """These go from the worst down."""
    mistakes: list[GameMistake]

    def named_habits(self) -> list[StoredHabit]:
        """Return the worst few of the habits that chance cannot explain."""
        return [habit for habit in self.habits if habit.is_sure][:MOST_NAMED]
