"""Seating entrants for one game, and summing it up."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from msgspec import UNSET

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.import_scope import ImportScope
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.workers.forfeit_playout import played_out
from battleboardz.arena.workers.rules_check import check_length, check_rules
from battleboardz.core.actions import checksum
from battleboardz.core.dice import stream_key
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import Fault
from battleboardz.core.game import Game
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.core.summary import Summary
from battleboardz.model.match_config import MatchConfig

TALLIES = operator.attrgetter("played", "skipped", "thinking_ns", "read_clock")


class Lineup(NamedTuple):
    """A lineup says who sits in each seat. It serves any number of games."""

    bots: list[tuple[str, Callable[[], Any]]]
    """Each seat's name, and what makes its ruler."""
    scopes: list[ImportScope | None]
    remote: list[int]
    """The seats whose bots run in other processes."""
    move_times: Sequence[tuple[int, float | None]] = ()
    """Each seat whose bot has a move time of its own, with that time."""

    @classmethod
    def of(cls, bots: Sequence[LoadedBot], proxies: Sequence[Callable[[], Any] | None]) -> Self:
        """Seat the bots, but for those seats that have a proxy."""
        pairs = list(zip(bots, proxies, strict=True))
        return cls(
            [(bot.entrant.name, proxy or bot.make) for bot, proxy in pairs],
            [None if proxy else bot.scope for bot, proxy in pairs],
            [seat for seat, proxy in enumerate(proxies) if proxy],
            [
                (seat, move_time)
                for seat, bot in enumerate(bots)
                if (move_time := bot.entrant.move_time) is not UNSET
            ],
        )

    def referee(
        self,
        game: Game,
        context: GameContext,
        config: MatchConfig,
        raising: bool = False,
        spectator: Callable[[FullEvent], None] | None = None,
    ) -> Referee:
        """Make the referee of a new game between these bots."""
        referee = Referee(game, context, self.bots, config.strict, raising, spectator)
        referee.opening = config.opening
        referee.before_forfeit = check_rules
        referee.on_long_game = None if config.game.is_builtin else check_length
        for seat in self.remote:
            referee.seats[seat].remote = True
        for seat, move_time in self.move_times:
            referee.seats[seat].set_move_time(move_time)
        if config.limits.time_bank:
            for one in referee.seats:
                one.set_time_bank(config.limits.time_bank)
        return referee


def play(
    referee: Referee,
    scopes: Sequence[ImportScope | None],
    instead: Callable[[], None] | None = None,
) -> None:
    """Play the game with the global generators seeded, and each bot among its own modules.

    `instead` is called in place of the referee's own `play`.
    """
    GLOBAL_RNG.seed(stream_key(referee.context.seed, "globals"))
    IMPORT_HOOKS.seat(scopes, referee.context)
    try:
        (instead or referee.play)()
    finally:
        IMPORT_HOOKS.end_game()


def summarise(referee: Referee) -> Summary:
    """Sum up a finished game."""
    state, seats, actions = referee.state, referee.seats, referee.actions
    assert state.outcome is not None
    faults = referee.faults
    ranks, scores, reason = state.outcome
    if not len(ranks) == len(scores) == len(seats):
        raise RunError(
            f"{state.game.title} has {len(seats)} seats, but its outcome ranks {len(ranks)} and "
            f"scores {len(scores)}. `_scores` and the merits of `_end` need one for each seat."
        )
    played, skipped, thinking_ns, read_clock = zip(*map(TALLIES, seats), strict=True)
    return Summary(
        tuple(map(int, ranks)),
        tuple([int(score) if hasattr(score, "__index__") else float(score) for score in scores]),
        str(reason),
        int(state.turn),
        len(actions) - referee.opening,
        checksum(actions),
        played,
        skipped,
        thinking_ns,
        any(read_clock),
        tuple(map(_brief, faults)) if faults else (),
        played_out(state) if reason == "forfeit" else (),
    )


def _brief(fault: Fault) -> Fault:
    """Drop a fault's trace, but for the line that says how much time was used."""
    return fault._replace(trace=fault.trace.partition("\n")[0] if fault.kind == "time" else "")
