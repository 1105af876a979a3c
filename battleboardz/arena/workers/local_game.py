"""One game in this process, where a debugger can reach the bots. No limit is enforced."""

import contextlib
import logging
from collections.abc import Callable, Sequence

from battleboardz.arena.loading.global_rng import GLOBALS
from battleboardz.arena.loading.importer import Resident
from battleboardz.arena.proxies.bot_processes import Outposts
from battleboardz.arena.workers import one_game
from battleboardz.core.events import Happening
from battleboardz.core.game import Game
from battleboardz.core.record import Remark
from battleboardz.core.referee import Referee
from battleboardz.core.seat import BOT_LOGS, Table
from battleboardz.model.match_config import Terms


class Remarks(logging.Handler):
    """Keeps what bots log, for the replay."""

    def __init__(self, referee: Referee) -> None:
        super().__init__()
        self.lines: list[Remark] = []
        self._referee = referee

    def emit(self, record: logging.LogRecord) -> None:
        seat = self._referee.table.active
        if seat is not None:
            self.lines.append(Remark(len(self._referee.actions), seat.index, self.format(record)))


def play_here(
    game: Game,
    terms: Terms,
    residents: Sequence[Resident],
    seed: int,
    spectator: Callable[[Happening], None] | None = None,
    raising: bool = True,
) -> tuple[Referee, list[Remark]]:
    """`time_left()` counts down as in a tournament, so a bot that thinks until then does stop."""
    log = logging.getLogger(BOT_LOGS)
    table = Table(seed, terms.limits.move_time, terms.limits.setup_time)
    outposts = Outposts(terms, lambda level, bot, text: log.log(level, text))
    remote = outposts.makers(range(len(residents)), residents, isolate=False)
    bots = [(one.entrant.name, remote[seat] or one.make) for seat, one in enumerate(residents)]
    referee = Referee(game, table, bots, terms.strict, raising, spectator)
    for seat, maker in zip(referee.seats, remote, strict=True):
        seat.remote = maker is not None
    remarks, level = Remarks(referee), log.level
    log.addHandler(remarks)
    log.setLevel(level or logging.DEBUG)
    try:
        with contextlib.closing(outposts), GLOBALS.borrowed(0):
            one_game.play(referee, [one.home for one in residents])
    finally:
        log.removeHandler(remarks)
        log.setLevel(level)
    return referee, remarks.lines
