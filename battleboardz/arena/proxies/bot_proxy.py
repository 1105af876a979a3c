"""The referee's proxy for a bot in another process, whose limits it enforces."""

import logging
import time
from collections.abc import Callable
from typing import Any

from msgspec import structs

from battleboardz.arena.processes.launcher import Child, ChildLostError, ending
from battleboardz.arena.processes.output_capture import LogSink
from battleboardz.arena.processes.shared_status import PULSE
from battleboardz.arena.processes.watchdog import CpuTime
from battleboardz.core.faults import Forfeit, Kind, own_stack
from battleboardz.core.files import MEGABYTE
from battleboardz.core.seat import CALLS, DECIDE, OBSERVE, current_seat
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig

LONGEST_REPLY = MEGABYTE
SILENCE = 3  # seconds
MOST_UNREAD = 16 * MEGABYTE
OWN_WORK_TIME = 600.0  # seconds for our code in a bot's process to start up, or to hash files
LONGEST_KEY = 200  # of what a sandboxed bot records


class BotProxy:
    """A proxy keeps one bot's process from game to game, and passes the referee's calls to it.

    It raises `Forfeit` for whatever is the bot's fault. `files` collects the digests of the files
    that the bot reads.
    """

    def __init__(
        self,
        entrant: Entrant,
        config: MatchConfig,
        hear: LogSink,
        files: dict[str, str],
    ) -> None:
        self.entrant = entrant
        self.is_sandboxed = entrant.origin.sandbox is not None
        self.config = structs.replace(config, isolate=True) if self.is_sandboxed else config
        self.hear = hear
        self.files = files
        self.seat = current_seat()
        self.child: Child | None = None
        self.cpu = CpuTime()
        """What its process had used when it was last charged from outside."""
        self._move_time = config.limits.move_time_of(entrant) if config.limits.time_bank else None
        """Its move time, if it has a time bank."""
        self._slept = 0.0
        """The part of its bank that it has used off its clock, which only the watchdog counts."""
        self._first_memory = 0.0
        self._requests = 0
        self._call_name = ""
        self._limit: float | None = None
        self._asked_at = 0.0
        self._silent_cpu_times: tuple[object, ...] = ()

    def sit(self) -> Any:
        """Begin a game, and give what the referee takes for the ruler."""
        self.seat, self._slept = current_seat(), 0.0
        if self.child is not None:
            try:
                return self.greet()
            except Forfeit as forfeit:
                if forfeit.kind in ("error", "time"):
                    raise
                # Whatever became of its process after the last game is no fault in this one.
        self.child, self.cpu, self._first_memory = self.start(), CpuTime(), 0.0
        return self.greet()

    def start(self) -> Child:
        """Start the bot's process."""
        raise NotImplementedError

    def launch(
        self,
        command: list[str],
        take: Callable[[bytearray, bool], bytes | None],
        folder: str | None = None,
    ) -> Child:
        """Start a command for this bot, in its sandbox if it has one."""
        if not self.is_sandboxed:
            return Child(command, take, self.hear_output, folder)
        from battleboardz.arena.processes.sandbox.child import Sandbox, SandboxedChild

        sandbox = Sandbox.of(self.entrant.origin, self.config.limits.memory)
        return SandboxedChild(command, take, self.hear_output, folder, sandbox)

    def greet(self) -> Any:
        """Tell the bot of a new game, and return an object with its methods."""
        raise NotImplementedError

    def end(self) -> None:
        if self.child is not None:
            self.child.end()
            self.child = None

    def end_if_swollen(self) -> None:
        """End a process that has grown much, between games, so that a slow leak costs no game."""
        limit = self.config.limits.memory
        if self.child is not None and limit is not None:
            watchdog = self.child.watchdog
            watchdog.over_memory(limit)
            self._first_memory = self._first_memory or min(watchdog.memory, limit)
            if watchdog.memory > (self._first_memory + limit) / 2:
                self.end()

    def hear_output(self, text: str) -> None:
        """Log what the process writes to its standard error."""
        self.hear(logging.INFO, self.seat, text)

    def warn(self, text: str) -> None:
        """Tell the user something about this bot at once."""
        self.hear(logging.CRITICAL, self.seat, text)

    def on_silence(self) -> None:
        """This is called once in a call that has lasted `SILENCE`, if the process is then idle."""

    def stack(self) -> str:
        """Say where a bot that has broken a limit is stuck, if that can be known."""
        return ""

    def send(self, name: str, request: bytes, limit: float | None = None) -> None:
        """Begin the call of that name.

        The process has the time that is left to its seat, unless there is another `limit`.
        """
        child = self.child
        assert child is not None
        if child.pipes.unsent > MOST_UNREAD:
            raise self.fail("illegal", "it replies without reading its requests")
        self._requests += 1
        self._call_name, self._limit = name, limit
        self._asked_at, self._silent_cpu_times = time.monotonic(), ()
        child.send(request)

    def receive(self) -> bytes:
        """Return the next message of the present call. Raise `Forfeit` if none comes."""
        child, memory, name = self.child, self.config.limits.memory, self._call_name
        assert child is not None
        try:
            return child.receive(self._current_call, memory)
        except OverflowError:
            raise self.fail("illegal", "its reply is over the limit of 1 MB") from None
        except ChildLostError as lost:
            if lost.kind == "time":
                uncharged = child.watchdog.time_used + (self._slept if self._is_in_play() else 0)
                late = self.seat.overrun(name, uncharged, self.stack())
                cause, trace = late.cause, late.trace
            elif lost.kind == "memory":
                cause, trace = f"it {child.watchdog.excess(memory)}", self.stack()
            else:
                cause, trace = f"its process {ending(child.exit_status())} in {name}", ""
            forfeit = self.fail(lost.kind, cause)
            forfeit.trace = trace or own_stack(child.last_output)
            raise forfeit from None

    def charge(self, ns: int) -> None:
        """Charge the present call, and note what else the watchdog has seen it take of its bank."""
        if self._move_time is not None and self.child is not None and self._is_in_play():
            seen = self.child.watchdog.time_used_by(self._requests)
            self._slept += max(0.0, seen - max(ns / 1e9, self._move_time))
        self.seat.charge(ns)

    def charge_from_outside(self, call: int) -> None:
        """Charge all its CPU time since its last reply, so thinking out of turn is not free."""
        assert self.child is not None
        earlier, self.cpu = self.cpu, self.child.watchdog.cpu_time()
        certain, doubtful = self.cpu.since(earlier)
        self.charge(int(certain * 1e9))
        if doubtful and call in (DECIDE, OBSERVE):  # a coarse tick is reported, but costs no game
            self.seat.thinking_ns += int(doubtful * 1e9)

    def record(self, key: str, value: float) -> None:
        """Keep a number that the bot has recorded."""
        self.seat.record(key[:LONGEST_KEY] if self.is_sandboxed else key, value)

    def fail(self, kind: Kind, cause: str) -> Forfeit:
        """End the process, so that the next game gets a new one, and make the forfeit."""
        self.end()
        return Forfeit(kind, cause)

    def _current_call(self) -> tuple[object, float]:
        """Tell the watchdog of the call and its limit, and show that this worker is not stuck."""
        assert self.child is not None
        if self.seat.context.shared_status is not None:
            self.seat.context.shared_status[PULSE] += 1
        times = self._silent_cpu_times
        if len(times) < 2 and time.monotonic() - self._asked_at > SILENCE - 1 + len(times):
            self._silent_cpu_times = times = (*times, self.child.watchdog.cpu_time())
            if times[1:] == times[:1]:
                self.on_silence()
        left = self.seat.allowance()
        if self._move_time is not None and self._is_in_play():  # or each turn could sleep the bank
            left = max(left - self._slept, min(left, self._move_time))
        return self._requests, self._limit or left

    def _is_in_play(self) -> bool:
        return self._limit is None and self._call_name in (CALLS[DECIDE], CALLS[OBSERVE])
