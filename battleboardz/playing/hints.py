"""A hint is what a coach would play, if it had sat in the person's seat from the start."""

from typing import Any, NamedTuple

from msgspec import structs

from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers.stepped_game import GameSoFar, Person, SteppedGame
from battleboardz.core.actions import END_TURN
from battleboardz.core.errors import IllegalAction, InputError
from battleboardz.core.faults import Forfeit
from battleboardz.core.state import State
from battleboardz.playing.plan import GamePlan


class Hint(NamedTuple):
    """A hint holds a coach's answer, unplayed, since playing it would show how the dice fall."""

    coach: str
    actions: list[Any]
    is_list: bool

    @property
    def answer(self) -> Any:
        """The answer as the coach gave it, for `LiveGame.play`."""
        return self.actions.copy() if self.is_list else self.actions[0]


class HintGiver:
    """This seats the coach in a second game, where it sees and hears only what the seat did."""

    def __init__(self, plan: GamePlan) -> None:
        self._plan = plan
        # A built-in ruler is safe in this process, where it starts at once and is never too slow.
        is_ours = plan.coach is not None and plan.coach.entrant.origin.is_builtin
        self._config = structs.replace(plan.config, isolate=plan.config.isolate and not is_ours)
        self.processes = BotProcesses(self._config, lambda level, seat, text: None)

    def hint(self, so_far: GameSoFar, view: State) -> Hint:
        """Ask the coach about the position that the view shows, or raise an `InputError`."""
        plan, coach, seat = self._plan, self._plan.coach, view.to_move
        if coach is None:
            raise InputError(
                f"No built-in bot can look ahead in {plan.game.title}. For hints, give --coach BOT."
            )
        name = coach.entrant.name
        players = [coach if one == seat else Person("", plan.game) for one in range(view.players)]
        game = SteppedGame(plan.game, self._config, plan.seed, players, self.processes)
        try:
            with GLOBAL_RNG.borrowed(0):
                game.begin(so_far)
                if (fault := game.referee.seats[seat].fault) is not None:
                    raise Forfeit(fault.kind, fault.cause)
                answer = game.ask()
        except Forfeit as forfeit:
            raise InputError(f"{name} has no hint: {forfeit.cause}.") from None
        is_list = isinstance(answer, list)
        actions = _parsed(answer if is_list else [answer], view)
        if is_list and not answer and view.is_legal(END_TURN):
            actions = [END_TURN]
        # Entries that are illegal now may be legal in their turn, but the first one cannot be.
        while actions and not view.is_legal(actions[0]):
            del actions[0]
        if not actions:
            raise InputError(f"{name} has no hint: its answer is not a legal action.")
        return Hint(name, actions, is_list)


def _parsed(entries: list[Any], view: State) -> list[Any]:
    """Return the entries as actions. A text that does not parse yet is left to the referee."""
    actions = []
    for entry in entries:
        try:
            actions.append(view.parse_action(entry) if isinstance(entry, str) else entry)
        except IllegalAction:
            actions.append(entry)
    return actions
