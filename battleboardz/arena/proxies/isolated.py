"""A Python ruler in a process of its own. What comes back is parsed as data, never unpickled."""

import contextlib
import functools
import logging
import pickle
from types import SimpleNamespace
from typing import Any, TypeVar

import msgspec

from battleboardz.arena.loading.global_rng import GLOBAL_RNG, GlobalRngState
from battleboardz.arena.processes.channel import LogLine, frame, read_frame
from battleboardz.arena.processes.launcher import Child, python_command
from battleboardz.arena.processes.output_capture import printable
from battleboardz.arena.proxies.bot_proxy import LONGEST_REPLY, BotProxy
from battleboardz.arena.proxies.isolated_main import (
    EXPLAIN,
    OPTIONAL_METHODS,
    Answer,
    BotCall,
    BotReply,
    BotReport,
    Hello,
)
from battleboardz.core.action_data import from_data
from battleboardz.core.errors import escaped
from battleboardz.core.faults import Forfeit, normalised
from battleboardz.core.seat import CALLS, DECIDE, INIT
from battleboardz.core.state import State

DECODER: msgspec.msgpack.Decoder[Any] = msgspec.msgpack.Decoder(BotReply | BotReport | LogLine)
OWN_WORK_TIME = 600.0  # seconds for our code in that process to start up, or to hash files
NO_REPLY = "its process sent something that is no reply"

Message = TypeVar("Message", BotReply, BotReport)


class IsolatedProxy(BotProxy):
    """This stands in for a Python ruler, which plays just as it would inside the worker."""

    _is_ready = False
    _generators: GlobalRngState | None = None
    """Where the global generators stand in the bot's process."""

    def start(self) -> Child:
        read = functools.partial(read_frame, most=LONGEST_REPLY)
        self._is_ready = False
        return Child(python_command("arena.proxies.isolated_main"), read, self.hear_output)

    def greet(self) -> Any:
        if not self._is_ready:
            self._take_reports(INIT, frame(Hello(self.config, self.entrant)))
            self._is_ready = True
        self._generators = None
        present = self._call(INIT, (self.seat.index, self.seat.rng_seed())).methods
        methods = {
            name: functools.partial(self._call, CALLS.index(name)) if name in present else None
            for name in OPTIONAL_METHODS
        }
        return SimpleNamespace(decide=self._decide, **methods)

    def stack(self) -> str:
        assert self.child is not None
        return self.child.stack()

    def _decide(self, view: State) -> Any:
        """Ask for an answer. An illegal one is refused in the same words as in this process."""
        reply = self._call(DECIDE, view)
        answers = [_action(answer, view) for answer in reply.answers or ()]
        if reply.is_list or not answers:
            return answers if reply.is_list else None
        if isinstance(answers[0], str):
            with contextlib.suppress(Exception):  # the referee meets it again, and judges it
                if view.is_legal(action := view.parse_action(answers[0])):
                    return action
            explanation = self._ask(EXPLAIN, BotCall(EXPLAIN, 0, self._pickled(view)))
            if explanation.error is not None:
                raise Forfeit("illegal", normalised(explanation.error[0]))
        return answers[0]

    def _call(self, call: int, argument: object) -> BotReply:
        seat = self.seat
        request = BotCall(call, seat.context.turn, self._pickled(argument))
        if not self.config.isolate and (now := GLOBAL_RNG.state()) != self._generators:
            request.generators = self._generators = now
        reply = self._ask(call, request)
        seat.charge(max(0, reply.ns))
        seat.read_clock |= reply.read_clock
        if reply.generators is not None and not self.config.isolate:
            try:
                GLOBAL_RNG.restore(reply.generators)
            except Exception:
                raise self.fail("crash", NO_REPLY) from None
            self._generators = reply.generators
        if reply.has_report:
            self._take_reports(call)
        if reply.error is not None:
            raise Forfeit("error", normalised(reply.error[0]), escaped(reply.error[1]))
        return reply

    def _ask(self, call: int, request: BotCall) -> BotReply:
        return self._next(BotReply, self.replies(CALLS[call or DECIDE], frame(request)))

    def _take_reports(self, call: int, request: bytes = b"") -> None:
        messages, report = self.replies(CALLS[call], request, OWN_WORK_TIME), BotReport()
        while not report.last:
            report = self._next(BotReport, messages)
            self.files.update(report.files)
            for key, value in report.metrics:
                self.seat.record(key, value)

    def _next(self, expected: type[Message], messages: Any) -> Message:
        """Take the next message that is not a log line."""
        with contextlib.suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            while isinstance(message := DECODER.decode(next(messages)), LogLine):
                self.hear(min(message.level, logging.WARNING), self.seat, printable(message.text))
            if isinstance(message, expected):
                return message
        raise self.fail("crash", NO_REPLY)

    def _pickled(self, argument: object) -> bytes:
        if not self.config.game.is_pickled:
            with contextlib.suppress(pickle.PicklingError, AttributeError):
                return pickle.dumps(argument)
        import cloudpickle  # a script's classes have no importable name, nor has a lambda

        return bytes(cloudpickle.dumps(argument))


def _action(answer: Answer, view: State) -> Any:
    """Rebuild an action from its data, or else leave its text for the game to parse."""
    action = from_data(answer.data, view)
    return answer.text if action is None else action
