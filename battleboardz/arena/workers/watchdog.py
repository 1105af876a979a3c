"""Watching another process's time and memory from outside, where no bot can stop it."""

import contextlib
import sys
import time

import psutil

from battleboardz.core.files import MEGABYTE

POLL = 0.02
GRACE = 0.25
FAMILY_EVERY = 0.5
# Only Linux tells a sleeping process from one that waits for a core. Elsewhere, one that has used
# no CPU time for this long is taken to be asleep.
STILL_FOR = 0.0 if sys.platform == "linux" else 1.0


def backstop(limit: float) -> float:
    """The wall time after which a call is stopped, however busy the machine is."""
    return 20 * limit + 10


class Watchdog:
    """A call is charged its CPU time and the time that it sleeps, but not its wait for a core."""

    def __init__(self, pid: int) -> None:
        self.family: list[psutil.Process] = []
        self._process = psutil.Process(pid)
        self._family_at = self._polled_at = time.monotonic()
        self._call: object = None
        self._cpu = self._wall = self._charged = self._still = 0.0

    def cpu_time(self) -> float:
        """Its own, and that of the processes that it has started."""
        total = 0.0
        for member in (self._process, *self.family):
            with contextlib.suppress(psutil.Error):
                total += sum(member.cpu_times()[:4])
        return total

    def meet_family(self) -> None:
        self._family_at = time.monotonic()
        with contextlib.suppress(psutil.Error):
            strays = [member for member in self.family if member.is_running()]
            self.family = list({*strays, *self._process.children(recursive=True)})

    def over_memory(self, megabytes: int | None, with_family: bool = True) -> bool:
        if time.monotonic() - self._family_at > FAMILY_EVERY:
            self.meet_family()
        total = 0
        for member in (self._process, *self.family) if with_family else (self._process,):
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return megabytes is not None and total > megabytes * MEGABYTE

    def over_time(self, call: object, limit: float | None) -> bool:
        """Ask every `POLL` seconds. The count starts again whenever `call` is a new value."""
        now, cpu = time.monotonic(), self.cpu_time()
        step = min(now - self._polled_at, 0.5)  # a suspended machine costs the bot nothing
        used, self._polled_at, self._cpu = cpu - self._cpu, now, cpu
        if call != self._call or limit is None:
            self._call, self._wall, self._charged, self._still = call, 0.0, 0.0, 0.0
            return False
        self._wall += step
        self._still = 0.0 if used > 0 else self._still + step
        asleep = self._still > STILL_FOR and self._is_asleep()
        self._charged += step if asleep else max(0.0, used)
        return min(self._charged, self._wall) > limit + GRACE or self._wall > backstop(limit)

    def _is_asleep(self) -> bool:
        if sys.platform != "linux":
            return True
        try:
            threads = [psutil.Process(thread.id) for thread in self._process.threads()]
            return all(one.status() in ("sleeping", "zombie") for one in (*threads, *self.family))
        except psutil.Error:
            self.meet_family()
            return False
