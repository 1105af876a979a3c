"""Which bots of a worker run in processes of their own, and keeping those processes."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.processes.output_capture import LogSink
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig

if TYPE_CHECKING:
    from battleboardz.arena.proxies.bot_proxy import BotProxy

MOST_KEPT = 64
WEIGH_EVERY = 0.2


class BotProcesses:
    """A worker's bot processes. Each serves game after game, until it fails or memory runs low."""

    def __init__(self, config: MatchConfig, hear: LogSink) -> None:
        self._config = config
        self._hear = hear
        self._kept: dict[tuple[int, int], BotProxy] = {}
        self._files: dict[int, dict[str, str]] = {}
        self._weighed_at = 0.0

    def makers(
        self, seats: Sequence[int], loaded_bots: Sequence[LoadedBot], isolate: bool
    ) -> list[Callable[[], Any] | None]:
        """For each seat, what makes its stand-in; None for a bot that runs in this process."""
        if self._kept and time.monotonic() - self._weighed_at > WEIGH_EVERY:
            for proxy in self._kept.values():
                proxy.end_if_swollen()
            self._weighed_at = time.monotonic()
        makers: list[Callable[[], Any] | None] = []
        for seat, index in enumerate(seats):
            entrant = loaded_bots[seat].entrant
            if isolate or entrant.origin.is_program:
                makers.append(self._proxy((index, seats[:seat].count(index)), entrant).sit)
            else:
                makers.append(None)
        return makers

    def new_files(self) -> dict[int, dict[str, str]]:
        found = {index: files.copy() for index, files in self._files.items() if files}
        for files in self._files.values():
            files.clear()
        return found

    def close(self) -> None:
        for proxy in self._kept.values():
            proxy.end()

    def _proxy(self, key: tuple[int, int], entrant: Entrant) -> "BotProxy":
        proxy = self._kept.pop(key, None) or self._new(entrant, self._files.setdefault(key[0], {}))
        self._kept[key] = proxy  # the most recently used is last
        return proxy

    def _new(self, entrant: Entrant, files: dict[str, str]) -> "BotProxy":
        import psutil  # most workers never need it, nor the two modules below

        from battleboardz.arena.proxies.isolated import IsolatedProxy
        from battleboardz.arena.proxies.program import ProgramProxy

        crowded = len(self._kept) >= MOST_KEPT or psutil.virtual_memory().percent > 75
        if crowded and len(self._kept) > self._config.options["players"]:
            self._kept.pop(next(iter(self._kept))).end()
        kind = ProgramProxy if entrant.origin.is_program else IsolatedProxy
        return kind(entrant, self._config, self._hear, files)
