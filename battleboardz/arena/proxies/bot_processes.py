"""Which bots of a worker run in processes of their own, and keeping those processes."""

import errno
import time
from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, Any

from battleboardz.arena.errors import RunError
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.processes import machine
from battleboardz.arena.processes.output_capture import LogSink
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig

if TYPE_CHECKING:
    from battleboardz.arena.proxies.bot_proxy import BotProxy

MOST_MEMORY = 0.75  # the share in use above which no more idle processes are kept
MEASURE_EVERY = 0.2
FILES_PER_PROCESS = 3
FILES_TO_START = 8  # what starting a process and watching it take for a moment
FILES_FOR_BOTS = 32  # what idle processes leave to the bots inside the worker

Key = tuple[int, int]
"""An entrant's index, and which of its seats in one game this is."""


class BotProcesses:
    """Keeps a worker's bot processes from game to game, while memory and open files allow it."""

    def __init__(self, config: MatchConfig, hear: LogSink) -> None:
        self._config = config
        self._hear = hear
        self._kept: dict[Key, BotProxy] = {}
        """The most recently used is last."""
        self._files: dict[int, dict[str, str]] = {}
        self._measured_at = 0.0

    def makers(
        self, seats: Sequence[int], loaded_bots: Sequence[LoadedBot], isolated: Container[int]
    ) -> list[Callable[[], Any] | None]:
        """Return for each seat what makes its proxy, or None if its bot runs in this process."""
        if self._kept and time.monotonic() - self._measured_at > MEASURE_EVERY:
            for proxy in self._kept.values():
                proxy.end_if_swollen()
            self._measured_at = time.monotonic()
        keys = [(index, seats[:seat].count(index)) for seat, index in enumerate(seats)]
        needed = {
            key: bot.entrant
            for key, bot in zip(keys, loaded_bots, strict=True)
            if key[0] in isolated or bot.entrant.origin.is_program or bot.entrant.origin.sandbox
        }
        if starting := sum(key not in self._kept or not self._kept[key].child for key in needed):
            self._make_room(starting, idle=[key for key in self._kept if key not in needed])
        for key, entrant in needed.items():
            kept = self._kept.pop(key, None)
            self._kept[key] = kept or self._new_proxy(key[0], entrant)
        return [self._kept[key].sit if key in needed else None for key in keys]

    def new_files(self) -> dict[int, dict[str, str]]:
        """Return the files that each entrant has read since this was last asked."""
        found = {index: files.copy() for index, files in self._files.items() if files}
        for files in self._files.values():
            files.clear()
        return found

    def interrupt(self) -> None:
        """Kill the processes. Another thread may call this, to end a call that waits for one."""
        for proxy in list(self._kept.values()):
            if (child := proxy.child) is not None:
                child.end()

    def close(self) -> None:
        for proxy in self._kept.values():
            proxy.end()

    def _make_room(self, starting: int, idle: list[Key]) -> None:
        """End the longest idle processes, so that no bot fails for want of what they hold."""
        spare_files = machine.spare_files() - starting * FILES_PER_PROCESS - FILES_TO_START
        surplus = len(self._kept) + starting - self._config.kept_processes
        if idle and machine.memory_in_use() > MOST_MEMORY:
            surplus = max(surplus, starting)
        while idle and (surplus > 0 or spare_files < FILES_FOR_BOTS):
            proxy = self._kept.pop(idle.pop(0))
            spare_files += FILES_PER_PROCESS if proxy.child else 0
            surplus -= 1
            proxy.end()
        if spare_files < 0:
            raise RunError(machine.shortage(errno.EMFILE))

    def _new_proxy(self, index: int, entrant: Entrant) -> "BotProxy":
        # Most workers never need these two modules.
        from battleboardz.arena.proxies.isolated import IsolatedProxy
        from battleboardz.arena.proxies.program import ProgramProxy

        if self._config.sandbox and not (entrant.origin.is_builtin or entrant.origin.sandbox):
            raise RunError(f"{entrant.name} has no sandbox, and this run allows no bot without.")
        kind = ProgramProxy if entrant.origin.is_program else IsolatedProxy
        return kind(entrant, self._config, self._hear, self._files.setdefault(index, {}))
