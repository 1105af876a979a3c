"""One game in this process, where a debugger can reach the bots. No limit is enforced."""

import contextlib
import logging
from collections.abc import Callable, Sequence

from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.proxies.bot_processes import BotProcesses
from battleboardz.arena.workers import one_game
from battleboardz.core.events import FullEvent
from battleboardz.core.game import Game
from battleboardz.core.record import BotLogLine
from battleboardz.core.referee import Referee
from battleboardz.core.seat import BOT_LOGS, GameContext
from battleboardz.model.match_config import MatchConfig


class LogCollector(logging.Handler):
    """Keeps what bots log, for the replay."""

    def __init__(self, referee: Referee) -> None:
        super().__init__()
        self.lines: list[BotLogLine] = []
        self._referee = referee

    def emit(self, record: logging.LogRecord) -> None:
        seat = self._referee.context.active
        if seat is not None:
            self.lines.append(
                BotLogLine(len(self._referee.actions), seat.index, self.format(record))
            )


def play_locally(
    game: Game,
    config: MatchConfig,
    loaded_bots: Sequence[LoadedBot],
    seed: int,
    spectator: Callable[[FullEvent], None] | None = None,
    raising: bool = True,
) -> tuple[Referee, list[BotLogLine]]:
    """`time_left()` counts down as in a tournament, so a bot that thinks until then does stop."""
    log = logging.getLogger(BOT_LOGS)
    context = GameContext(seed, config.limits.move_time, config.limits.setup_time)
    bot_processes = BotProcesses(config, lambda level, bot, text: log.log(level, text))
    remote = bot_processes.makers(range(len(loaded_bots)), loaded_bots, isolate=False)
    bots = [(one.entrant.name, remote[seat] or one.make) for seat, one in enumerate(loaded_bots)]
    referee = Referee(game, context, bots, config.strict, raising, spectator)
    for seat, maker in zip(referee.seats, remote, strict=True):
        seat.remote = maker is not None
    log_lines, level = LogCollector(referee), log.level
    log.addHandler(log_lines)
    log.setLevel(level or logging.DEBUG)
    try:
        with contextlib.closing(bot_processes), GLOBAL_RNG.borrowed(0):
            one_game.play(referee, [one.scope for one in loaded_bots])
    finally:
        log.removeHandler(log_lines)
        log.setLevel(level)
    return referee, log_lines.lines
