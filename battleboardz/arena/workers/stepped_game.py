"""One game that is played an answer at a time, so that people can sit in it beside bots."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers.one_game import Lineup
from battleboardz.core.actions import END_TURN
from battleboardz.core.dice import stream_key
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import Fault, Forfeit
from battleboardz.core.game import Game
from battleboardz.core.referee import MOST_ACTIONS, endless
from battleboardz.core.ruler import Ruler
from battleboardz.core.seat import CURRENT_GAME, DECIDE, GameContext
from battleboardz.core.state import State
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig


class Person(LoadedBot):
    """A person holds a seat that the referee never asks: its actions come through `play`."""

    def __init__(self, name: str, game: Game) -> None:
        super().__init__(Entrant(name, Origin("pickle"), "human"), game, Ruler)


class GameSoFar(NamedTuple):
    """This is all that leads from a seed to one position."""

    actions: Sequence[Any]
    faults: Sequence[Fault]
    opening: int


class SteppedGame:
    """This drives a referee one step at a time, from the start or from a later position.

    If the `config` isolates bots, they run in the `processes` and are held to its limits.
    """

    def __init__(
        self,
        game: Game,
        config: MatchConfig,
        seed: int,
        players: Sequence[LoadedBot],
        processes: BotProcesses,
        spectator: Callable[[FullEvent], None] | None = None,
    ) -> None:
        seats = range(len(players))
        bots = [seat for seat in seats if not isinstance(players[seat], Person)]
        proxies = processes.makers(seats, players, isolated=bots if config.isolate else ())
        limits = config.limits
        context = GameContext(seed, limits.move_time, limits.setup_time, enforce=config.isolate)
        self._lineup = Lineup.of(players, proxies)
        self.referee = self._lineup.referee(game, context, config, spectator=spectator)
        self.state: State = self.referee.state

    def begin(self, so_far: GameSoFar | None) -> None:
        """Start the bots, and play the opening or else the game so far.

        A bot hears those actions through `observe`, its own too, and is asked for none of them.
        """
        referee = self.referee
        GLOBAL_RNG.seed(stream_key(referee.context.seed, "globals"))
        forfeited = {fault.seat for fault in so_far.faults} if so_far else ()
        with self._running():
            views = [referee._view(seat) for seat in referee.seats]
            for seat, view in zip(referee.seats, views, strict=True):
                if seat.index not in forfeited and not self.is_out(seat.index):
                    referee._set_up(seat, view)
            if so_far is not None:
                self._catch_up(so_far)
            elif referee.opening:
                referee._play_opening()

    def so_far(self) -> GameSoFar:
        referee = self.referee
        return GameSoFar(referee.actions.copy(), referee.faults.copy(), referee.opening)

    def is_out(self, seat: int) -> bool:
        """Whether that seat or its team has forfeited."""
        return seat in self.referee._out

    def next_view(self) -> State:
        """Return a view for the seat to move, with the dice that a bot's view would have."""
        return self.referee._view(self.referee.seats[self.state.to_move])

    def step(self) -> None:
        """Play one answer of the bot that is to move, or of the stand-in for one that is out."""
        referee, state = self.referee, self.state
        if len(referee.actions) >= MOST_ACTIONS:
            raise RunError(str(endless(state)))
        ruler = referee._rulers[state.to_move]
        with self._running():
            if ruler is not None:
                referee._ask(referee.seats[state.to_move], ruler)
            else:
                referee._carry_out(END_TURN if state.is_legal(END_TURN) else state.random_action())

    def ask(self) -> Any:
        """Return the answer of the bot that is to move, unplayed. Raise `Forfeit` if it fails."""
        referee = self.referee
        seat, ruler = referee.seats[self.state.to_move], referee._rulers[self.state.to_move]
        assert ruler is not None
        with self._running():
            try:
                return seat.run(DECIDE, ruler.decide, self.next_view())
            except BaseException as error:
                raise referee._blame(seat, error, DECIDE) from None

    def play(self, answer: Any) -> bool:
        """Play an action or a list for the seat to move, and say whether anything was played."""
        referee, before = self.referee, len(self.referee.actions)
        seat = referee.seats[self.state.to_move]
        with self._running():
            if isinstance(answer, list):
                referee._try_list(seat, answer)
            else:
                referee._try(seat, answer)
        return len(referee.actions) > before

    def forfeit(self, seat: int, why: Forfeit) -> None:
        """Take a seat out of the game, with no search for a fault in the rules."""
        referee = self.referee
        check, referee.before_forfeit = referee.before_forfeit, None
        referee.context.turn = self.state.turn
        referee._forfeit(referee.seats[seat], why)
        referee.before_forfeit = check

    def conclude(self) -> None:
        """Settle the ranks of a game that is over, and let the bots finish."""
        with self._running():
            self.referee._conclude()

    def _catch_up(self, so_far: GameSoFar) -> None:
        """Stop short if a bot fails meanwhile, and its forfeit changes what can be played."""
        referee, actions = self.referee, so_far.actions
        for played in range(len(actions) + 1):
            for fault in so_far.faults:
                if fault.played == played and not self.is_out(fault.seat):
                    self.forfeit(fault.seat, Forfeit(fault.kind, fault.cause, fault.trace))
            if played == len(actions) or not self.state.is_legal(actions[played]):
                break
            referee.context.turn = self.state.turn
            referee._carry_out(actions[played])
        referee.opening = min(so_far.opening, len(referee.actions))

    @contextlib.contextmanager
    def _running(self) -> Iterator[None]:
        """Put in place what a bot expects around it, as `Referee.play` does for a whole game."""
        context = self.referee.context
        context.turn = self.state.turn
        IMPORT_HOOKS.seat(self._lineup.scopes, context)
        token = CURRENT_GAME.set(context)
        try:
            yield
        finally:
            context.active = None
            CURRENT_GAME.reset(token)
            IMPORT_HOOKS.end_game()
