"""A bot in any language: a program that speaks JSON lines, as docs/protocol.md describes."""

import math
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec

from battleboardz.arena.loading.programs import command_words, program_path
from battleboardz.arena.processes.launcher import Child
from battleboardz.arena.processes.machine import shortage
from battleboardz.arena.proxies.bot_proxy import LONGEST_REPLY, BotProxy
from battleboardz.core.errors import shorten
from battleboardz.core.events import Event
from battleboardz.core.faults import Forfeit, Kind, normalised
from battleboardz.core.plain import plain
from battleboardz.core.seat import CALLS, DECIDE, FINISH, INIT, OBSERVE
from battleboardz.core.state import State

PROTOCOL = 1
ERROR_WORDS = re.compile(r"error|exception|panic|fatal|not found|no such|denied", re.IGNORECASE)
FLUSH_HINT = "a program must end each reply with a newline, and flush its output"


class ProgramReply(msgspec.Struct):
    """A program's reply to any request. A field that is `null` counts as left out."""

    id: int
    action: str | None = None
    actions: list[str] | None = None
    record: dict[str, float | None] | None = None
    observe: bool | None = None
    legal_actions: bool | None = None
    prefer_kinds: frozenset[str] | None = None


DECODER = msgspec.json.Decoder(ProgramReply)


def take_line(received: bytearray, is_all: bool) -> bytes | None:
    """Remove the first line, if it has all come. Raise `OverflowError` for one too long."""
    end = received.find(b"\n") + 1
    if (end or len(received)) > LONGEST_REPLY:
        raise OverflowError
    if is_all:
        end = end or len(received)
    line = bytes(received[:end])
    del received[:end]
    return line or None


def error_line(output: str) -> str:
    """Pick the line of a dead program's standard error that most likely says why it died."""
    lines = [line for line in output.splitlines() if line.strip()] or [""]
    errors = [line for line in lines if not line[:1].isspace() and ERROR_WORDS.search(line)]
    return (errors or lines)[-1].strip()


class ProgramProxy(BotProxy):
    """Stands in for a program: it turns the referee's calls into requests, and checks replies."""

    _id = 0
    _has_replied = False
    _lists_actions = True
    _preferred_kinds: frozenset[str] | None = None

    def start(self) -> Child:
        folder = self.entrant.origin.folders[0]
        program, *arguments = command_words(self.entrant.origin.where)
        command = [self._path_of(program, folder), *arguments]
        self._has_replied = False
        try:
            return self.launch(command, take_line, folder)
        except OSError as error:
            if shortage(error.errno):
                raise
            raise Forfeit("crash", f"its program cannot be started: {error.strerror}") from None

    def _path_of(self, program: str, folder: str) -> str:
        """Find the program. A sandbox has a PATH of its own, which comes before the user's."""
        found = program_path(program, folder)
        if not self.is_sandboxed or found is None or Path(found).is_relative_to(folder):
            return found or program
        from battleboardz.arena.processes.sandbox.mounts import SEARCH_PATH

        return shutil.which(program, path=SEARCH_PATH) or str(Path(found).resolve())

    def greet(self) -> Any:
        reply = self._ask(
            INIT,
            protocol=PROTOCOL,
            game=self.config.game_id,
            options=self.config.options,
            seat=self.seat.index,
            seed=self.seat.rng_seed() % 2**32,
            params=self.entrant.params,
        )
        self._lists_actions = reply.legal_actions is not False
        self._preferred_kinds = reply.prefer_kinds
        observe = self._observe if reply.observe else None
        return SimpleNamespace(
            start=None, decide=self._decide, observe=observe, finish=self._finish
        )

    def on_silence(self) -> None:
        if not self._has_replied:
            self.warn(f"it is idle, and has not replied yet: {FLUSH_HINT}.")

    def fail(self, kind: Kind, cause: str) -> Forfeit:
        """Add the likely reason if the program has never replied."""
        child = self.child
        self.end()  # this also waits for the last of its output
        if child is not None and not self._has_replied:
            if kind == "time":
                cause = f"{cause}, and has never replied: {FLUSH_HINT}"
            elif kind == "crash" and child.last_output.strip():
                cause = normalised(f"{cause}: {error_line(child.last_output)}")
        return super().fail(kind, cause)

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
        listed = state._bbz_legal_texts(self._preferred_kinds) if self._lists_actions else None
        reply = self._ask(DECIDE, state=state.to_dict(), legal_actions=listed)
        # Some serialisers write the field that is not meant as "" or [].
        if (reply.action and reply.actions) or (reply.action is None and reply.actions is None):
            raise self.fail("illegal", 'its reply to decide needs one of "action" and "actions"')
        return reply.action or ("" if reply.actions is None else reply.actions)

    def _finish(self, state: State) -> None:
        self._ask(FINISH, state=state.to_dict())

    def _ask(self, call: int, **fields: Any) -> ProgramReply:
        self._id += 1
        left, name = self.seat.allowance(), "start" if call == INIT else CALLS[call]
        request = {"id": self._id, "type": name, "time_left": None if math.isinf(left) else left}
        self.send(name, msgspec.json.encode(request | fields) + b"\n")
        while (line := self.receive()).isspace():
            pass
        line = line.removeprefix(b"\xef\xbb\xbf")
        try:
            reply = DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            said = shorten(line.decode(errors="replace"), 60)
            cause = normalised(f"its reply to {name} is malformed ({error}): {said}")
            raise self.fail("illegal", cause) from None
        if reply.id != self._id:
            raise self.fail("illegal", f"its reply to {name} does not carry the request's id")
        if not self._has_replied:
            assert self.child is not None
            self._has_replied = True
            self.child.watchdog.find_descendants()  # a script may have started the bot
        self.charge_from_outside(call)
        for key, value in (reply.record or {}).items():
            if value is not None:
                self.record(key, value)
        return reply
