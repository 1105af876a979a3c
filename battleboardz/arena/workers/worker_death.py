"""How a worker was lost, and what that says about the bot that was running."""

import signal
from typing import Literal, NamedTuple

from battleboardz.arena.loading.import_scope import is_users_code
from battleboardz.arena.loading.importer import shown
from battleboardz.arena.processes.launcher import ending
from battleboardz.arena.workers.messages import ForcedForfeit, Script
from battleboardz.core.faults import STACK_FRAME, Forfeit, overran, own_stack
from battleboardz.core.seat import CALLS, DECIDE, FINISH, OBSERVE
from battleboardz.model.match_config import Limits

# Any other signal may have come from outside.
CRASHES = {
    -getattr(signal, name, signal.SIGSEGV)
    for name in ("SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP")
}


class Death(NamedTuple):
    """A death is how a worker ended, and what its shared status showed at the time."""

    kind: Literal["time", "memory", "crash", "failure"]
    status: int | None = None
    ticket: int = 0
    seat: int = 0
    call: int = 0
    """0 if no bot was running."""
    calls: int = 0
    time_used: float = 0.0
    last_words: str = ""
    lines: list[str] = []  # noqa: RUF012
    final: bool = False
    script: Script | None = None
    limit: float | None = None
    """The time that the running call had, with what was left of its seat's bank."""

    def forfeit(self, limits: Limits, shared_games: int = 0) -> ForcedForfeit | None:
        """Make the running bot's forfeit, or None if the death does not point to that bot.

        Memory never does, since one bot's cannot be told from another's.
        """
        name, stack = CALLS[self.call], own_stack(self.last_words)
        is_own_exit = self.status is not None and (self.status >= 0 or self.status in CRASHES)
        if self.call and self.kind == "time":
            limit = limits.move_time if self.call in (DECIDE, OBSERVE) else limits.setup_time
            why = overran(name, self.time_used, self.limit or limit or 0, stack)
        elif self.call and self.kind == "crash" and is_own_exit:
            why = Forfeit("crash", f"its process {ending(self.status)} in {name}", stack)
        else:
            return None
        return ForcedForfeit(
            seat=self.seat,
            calls=self.calls,
            finishing=self.call == FINISH,
            kind=why.kind,
            cause=why.cause,
            trace=why.trace,
            lines=self.lines,
            shared_games=shared_games,
            script=self.script if shared_games else None,
        )

    def fate(self, limits: Limits) -> str:
        """Say what became of the worker, in words that follow "the worker"."""
        if self.kind == "time":
            return "ran out of time" if self.call else "hung outside the bots' methods"
        if self.kind == "memory":
            return f"used more than {limits.memory} MB of memory (--memory)"
        return "met an error" if self.kind == "failure" else ending(self.status)

    def in_import(self, file: str, limits: Limits) -> str:
        """Word it as an import's error, with the user's line if the worker showed its stack."""
        own = [
            f"{shown(path)}, line {line}"
            for path, line in STACK_FRAME.findall(self.last_words)
            if is_users_code(path)
        ]
        fate = self.fate(limits)
        if self.kind == "time":
            fate = f"took over the set-up time of {limits.setup_time:g} s"
        return f"{own[0] if own else shown(file)}: its import {fate}"
