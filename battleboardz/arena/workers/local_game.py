"""One game in this process, where a debugger can reach the bots."""

import contextlib
import logging
from collections.abc import Callable, Sequence

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers import one_game
from battleboardz.core.errors import escaped
from battleboardz.core.events import FullEvent
from battleboardz.core.faults import EndlessGameError
from battleboardz.core.game import Game
from battleboardz.core.record import BotLogLine
from battleboardz.core.referee import Referee
from battleboardz.core.seat import BOT_LOGS, GameContext
from battleboardz.model.action_log import KeptLines
from battleboardz.model.match_config import MatchConfig


class LogCollector(logging.Handler):
    """This handler keeps what bots log, for the replay."""

    def __init__(self, referee: Referee) -> None:
        super().__init__()
        self.kept = KeptLines()
        self._referee = referee

    def emit(self, record: logging.LogRecord) -> None:
        seat = self._referee.context.active
        if seat is not None:
            text = escaped(self.format(record))
            self.kept.add(BotLogLine(len(self._referee.actions), seat.index, text))


def play_locally(
    game: Game,
    config: MatchConfig,
    loaded_bots: Sequence[LoadedBot],
    seed: int,
    spectator: Callable[[FullEvent], None] | None = None,
    raising: bool = True,
    isolating: bool = False,
) -> tuple[Referee, list[BotLogLine]]:
    """Play one game. `time_left()` counts down, so a bot that thinks until then does stop.

    No limit is enforced, unless it is `isolating`: then each bot has a process of its own.
    """
    log = logging.getLogger(BOT_LOGS)
    context = GameContext(seed, config.limits.move_time, config.limits.setup_time, isolating)
    bot_processes = BotProcesses(config, lambda level, seat, text: log.log(level, escaped(text)))
    seats = range(len(loaded_bots))
    proxies = bot_processes.makers(seats, loaded_bots, isolated=seats if isolating else ())
    lineup = one_game.Lineup.of(loaded_bots, proxies)
    with contextlib.closing(bot_processes), GLOBAL_RNG.borrowed(0):
        referee = lineup.referee(game, context, config, raising=raising, spectator=spectator)
        collector, level = LogCollector(referee), log.level
        log.addHandler(collector)
        log.setLevel(level or logging.DEBUG)
        try:
            one_game.play(referee, lineup.scopes)
        except EndlessGameError as error:
            raise RunError(str(error)) from None
        finally:
            log.removeHandler(collector)
            log.setLevel(level)
    return referee, collector.kept.lines()
