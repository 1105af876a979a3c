"""A Python ruler in a process of its own. What comes back is parsed as data, never unpickled."""

import functools
import logging
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from battleboardz.arena.loading.global_rng import GLOBAL_RNG, GlobalRngState
from battleboardz.arena.processes.launcher import Child
from battleboardz.arena.processes.output_capture import loggable
from battleboardz.arena.processes.spawning import python_command
from battleboardz.arena.processes.watchdog import CpuTime
from battleboardz.arena.proxies.bot_proxy import LONGEST_REPLY, OWN_WORK_TIME, BotProxy
from battleboardz.arena.proxies.isolated_main import (
    EXPLAIN,
    OPTIONAL_METHODS,
    Answer,
    BotCall,
    BotReply,
    BotReport,
    Hello,
    packing_of,
)
from battleboardz.arena.proxies.pickle_stream import PickleWriter
from battleboardz.core.action_data import from_data
from battleboardz.core.errors import escaped
from battleboardz.core.faults import Forfeit, normalised
from battleboardz.core.seat import CALLS, DECIDE, INIT
from battleboardz.core.state import State
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig
from battleboardz.wire.channel import LogLine
from battleboardz.wire.frames import frame, take_frame
from battleboardz.wire.quick_way import QuickAsker, ShortReply

DECODER: msgspec.msgpack.Decoder[Any] = msgspec.msgpack.Decoder(
    ShortReply | BotReply | BotReport | LogLine
)
LONGEST_TRACE = 20_000
NO_REPLY = "its process sent something that is no reply"

Message = TypeVar("Message", BotReply, BotReport)


class IsolatedProxy(BotProxy):
    """This stands in for a Python ruler, which plays just as it would inside the worker."""

    _is_ready = False
    _pickles: PickleWriter
    _packer: Any = None
    """The `ViewPacker` of this game, if it has one."""
    _generators: GlobalRngState | None = None
    """Where the global generators stand in the bot's process."""

    def start(self) -> Child:
        self._is_ready = False
        return self.launch(python_command("arena.proxies.isolated_main"), take_reply)

    def greet(self) -> Any:
        if not self._is_ready:
            assert self.child is not None
            self.send(CALLS[INIT], greeting(self.config, self.entrant), OWN_WORK_TIME)
            self._take_reports()
            self._is_ready, self.cpu = True, self.child.watchdog.cpu_time()
        self._generators = None
        self._pickles = PickleWriter(by_value=self.config.game.is_pickled)
        present = self._call(INIT, (self.seat.index, self.seat.rng_seed())).methods
        methods = {
            name: functools.partial(self._call, CALLS.index(name)) if name in present else None
            for name in OPTIONAL_METHODS
        }
        return SimpleNamespace(decide=self._decider(), **methods)

    def stack(self) -> str:
        assert self.child is not None
        return self.child.stack()

    def decide_packed(self, view: State, packed: object) -> Any:
        """Ask for a decision the long way."""
        return self._answer_in(self._exchange(DECIDE, packed), view)

    def take_over(self, view: State, data: bytes | None) -> Any:
        """Finish a decision that was asked for the quick way, given what has been read since."""
        assert self.child is not None
        self.send(CALLS[DECIDE], b"")
        if data is not None:
            self.child.take_in(data)
        return self._answer_in(self._reply_to(DECIDE), view)

    def charge_quick_call(self) -> None:
        """Charge a sandboxed bot. What its ended processes have used is seen on the long way."""
        assert self.child is not None
        watchdog, (earlier, coarse) = self.child.watchdog, self.cpu
        if watchdog.descendants or (exact := watchdog.own_cpu_time()) < earlier:
            self._requests += 1
            self.charge_from_outside(DECIDE)
        else:
            self.cpu = CpuTime(exact, coarse)
            self.seat.charge(int((exact - earlier) * 1e9))

    def _decider(self) -> Callable[[State], Any]:
        """Choose how this game's views are sent."""
        if (packing := packing_of(self.config.game)) is None:
            return lambda view: self._answer_in(self._call(DECIDE, view), view)
        self._packer = packer = packing.ViewPacker()
        if self.config.isolate:
            return QuickAsker(self, packer, BotCall).decide
        return lambda view: self.decide_packed(view, packer.pack_view(view))

    def _answer_in(self, reply: BotReply, view: State) -> Any:
        """Read a decision. An illegal one is refused in the same words as in this process."""
        if reply.packed_action is not None:
            try:
                return self._packer.unpack_action(view, reply.packed_action)
            except Exception:
                raise self.fail("crash", NO_REPLY) from None
        if reply.is_list:
            return [_action(answer, view) for answer in reply.answers or ()]
        if not reply.answers:
            return None
        answer = _action(reply.answers[0], view)
        if isinstance(answer, str):
            if (action := _legal_action(answer, view)) is not None:
                return action
            self._pickles.forget()  # the bot may have changed its copy of this view
            self.send(CALLS[DECIDE], frame(BotCall(EXPLAIN, 0, 0.0, self._pickles.dumps(view))))
            explanation = self._next(BotReply)
            if explanation.error is not None:
                raise Forfeit("illegal", normalised(explanation.error[0]))
        return answer

    def _call(self, call: int, argument: object) -> BotReply:
        return self._exchange(call, self._pickles.dumps(argument))

    def _exchange(self, call: int, argument: object) -> BotReply:
        seat = self.seat
        request = BotCall(call, seat.context.turn, seat.allowance(), argument)
        if not self.config.isolate and (now := GLOBAL_RNG.state()) != self._generators:
            request.generators = self._generators = now
        self.send(CALLS[call], frame(request))
        return self._reply_to(call)

    def _reply_to(self, call: int) -> BotReply:
        """Wait for the reply, and take over all that came of the call but the answer."""
        reply = self._next(BotReply)
        if not self.is_sandboxed:
            self.charge(reply.ns if reply.ns > 0 else 0)
            if reply.has_report:
                self.send(CALLS[call], b"", OWN_WORK_TIME)
        if reply.has_report:
            self._take_reports()
        if self.is_sandboxed:  # nothing that it says is believed, and it has no time off the clock
            self.charge_from_outside(call)
        if reply.read_clock:
            self.seat.read_clock = True
        if reply.generators is not None and not self.config.isolate:
            try:
                GLOBAL_RNG.restore(reply.generators)
            except Exception:
                raise self.fail("crash", NO_REPLY) from None
            self._generators = reply.generators
        if reply.error is not None:
            cause, trace = reply.error
            raise Forfeit("error", normalised(cause), escaped(trace[-LONGEST_TRACE:]))
        return reply

    def _take_reports(self) -> None:
        report = BotReport()
        while not report.last:
            report = self._next(BotReport)
            if not self.is_sandboxed:  # those paths would be read outside, on the bot's word
                self.files.update(report.files)
            for key, value in report.metrics:
                self.record(key, value)

    def _next(self, expected: type[Message]) -> Message:
        """Take the next message that is not a log line."""
        try:
            while isinstance(message := DECODER.decode(self.receive()), LogLine):
                self.hear(min(message.level, logging.WARNING), self.seat, loggable(message.text))
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            message = None
        if type(message) is tuple:
            message = BotReply(message[0], read_clock=message[1], packed_action=message[2])
        if not isinstance(message, expected):
            raise self.fail("crash", NO_REPLY)
        return message


def greeting(config: MatchConfig, entrant: Entrant, only_import: bool = False) -> bytes:
    """Make the first message to a bot's process, the one place where it may be imported."""
    inside = structs.replace(
        entrant, origin=structs.replace(entrant.origin, sandbox=None), files={}
    )
    return frame(Hello(config, inside, entrant.origin.sandbox is not None, only_import))


def take_reply(received: bytearray, is_all: bool) -> bytes | None:
    return take_frame(received, is_all, LONGEST_REPLY)


def _legal_action(text: str, view: State) -> Any:
    """Return the legal action that has this text, or None."""
    try:
        return action if view.is_legal(action := view.parse_action(text)) else None
    except Exception:  # the referee meets it again, and judges it
        return None


def _action(answer: Answer, view: State) -> Any:
    """Rebuild an action from its data, or else leave its text for the game to parse."""
    action = None if answer.data is None else from_data(answer.data, view)
    return answer.text if action is None else action
