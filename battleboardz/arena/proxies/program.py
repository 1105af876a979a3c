"""A bot in any language: a program that speaks JSON lines, as docs/protocol.md describes."""

import math
from types import SimpleNamespace
from typing import IO, Any

import msgspec

from battleboardz.arena.loading.programs import command_words, program_path
from battleboardz.arena.processes.launcher import Child
from battleboardz.arena.proxies.bot_proxy import LONGEST_REPLY, BotProxy
from battleboardz.core.errors import shorten
from battleboardz.core.events import Event
from battleboardz.core.faults import Forfeit, normalised
from battleboardz.core.plain import plain
from battleboardz.core.seat import CALLS, DECIDE, FINISH, INIT, OBSERVE
from battleboardz.core.state import State

PROTOCOL = 1


class ProgramReply(msgspec.Struct):
    id: int
    action: str | None = None
    actions: list[str] | None = None
    record: dict[str, float] = {}
    observe: bool = False
    legal_actions: bool = True


def read_line(stream: IO[bytes]) -> bytes | None:
    line = stream.readline(LONGEST_REPLY + 1)
    if len(line) > LONGEST_REPLY:
        raise OverflowError
    return line or None


class ProgramProxy(BotProxy):
    _id = 0
    _cpu = 0.0
    _wishes = ProgramReply(0)

    def start(self) -> Child:
        folder = self.entrant.origin.folders[0]
        program, *arguments = command_words(self.entrant.origin.where)
        command, self._cpu = [program_path(program, folder) or program, *arguments], 0.0
        try:
            return Child(command, read_line, self.hear_output, folder)
        except OSError as error:
            raise Forfeit("crash", f"its program cannot be started: {error.strerror}") from None

    def greet(self) -> Any:
        self._wishes = self._ask(
            INIT,
            protocol=PROTOCOL,
            game=self.config.game_id,
            options=self.config.options,
            seat=self.seat.index,
            seed=self.seat.rng_seed() % 2**32,
            params=self.entrant.params,
        )
        observe = self._observe if self._wishes.observe else None
        return SimpleNamespace(
            start=None, decide=self._decide, observe=observe, finish=self._finish
        )

    def _observe(self, event: Event) -> None:
        action = None if event.action is None else str(event.action)
        details = plain(event.details)
        self._ask(
            OBSERVE,
            turn=event.turn,
            seat=event.seat,
            action=action,
            details=details,
            words=event.words,
        )

    def _decide(self, state: State) -> str | list[str]:
        listed = [*map(str, state.legal_actions())] if self._wishes.legal_actions else None
        reply = self._ask(DECIDE, state=state.to_dict(), legal_actions=listed)
        if (reply.action is None) == (reply.actions is None):
            raise self.fail("illegal", 'its reply to decide needs one of "action" and "actions"')
        return reply.action if reply.action is not None else reply.actions or []

    def _finish(self, state: State) -> None:
        self._ask(FINISH, state=state.to_dict())

    def _ask(self, call: int, **fields: Any) -> ProgramReply:
        self._id += 1
        left, name = self.seat.allowance(), "start" if call == INIT else CALLS[call]
        request = {"id": self._id, "type": name, "time_left": None if math.isinf(left) else left}
        lines = self.replies(name, msgspec.json.encode(request | fields) + b"\n")
        line = next(line for line in lines if line.strip()).removeprefix(b"\xef\xbb\xbf")
        try:
            reply = msgspec.json.decode(line, type=ProgramReply)
        except (ValueError, RecursionError) as error:
            said = shorten(line.decode(errors="replace"), 60)
            cause = normalised(f"its reply to {name} is malformed ({error}): {said}")
            raise self.fail("illegal", cause) from None
        if reply.id != self._id:
            raise self.fail("illegal", f"its reply to {name} does not carry the request's id")
        self._charge(call)
        for key, value in reply.record.items():
            self.seat.record(key, value)
        return reply

    def _charge(self, call: int) -> None:
        """All the CPU time since its last reply, so thinking in the others' turns is not free."""
        assert self.child is not None
        if call == INIT and not self._cpu:
            self.child.watchdog.meet_family()  # the command may be a script that starts the bot
        cpu = self.child.watchdog.cpu_time()
        self.seat.charge(max(0, int((cpu - self._cpu) * 1e9)))
        self._cpu = cpu
