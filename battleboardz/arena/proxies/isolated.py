"""A Python ruler in a process of its own. What comes back is parsed as data, never unpickled."""

import contextlib
import functools
import pickle
from types import SimpleNamespace
from typing import Any

import msgspec

from battleboardz.arena.processes.channel import LogLine, frame, read_frame
from battleboardz.arena.processes.launcher import Child, python_command
from battleboardz.arena.proxies.bot_proxy import LONGEST_REPLY, BotProxy
from battleboardz.arena.proxies.isolated_main import EXPLAIN, HOOKS, BotCall, BotReply, Hello
from battleboardz.core.errors import IllegalAction
from battleboardz.core.faults import Forfeit, normalised
from battleboardz.core.seat import CALLS, DECIDE, INIT
from battleboardz.core.state import State

DECODER: msgspec.msgpack.Decoder[BotReply | LogLine] = msgspec.msgpack.Decoder(BotReply | LogLine)


class IsolatedProxy(BotProxy):
    def start(self) -> Child:
        read = functools.partial(read_frame, most=LONGEST_REPLY)
        child = Child(python_command("arena.proxies.isolated_main"), read, self.hear_output)
        child.send(frame(Hello(self.config, self.entrant)))
        return child

    def greet(self) -> Any:
        hooks = self._call(INIT, (self.seat.index, self.seat.rng_seed())) or ()
        methods = {
            name: functools.partial(self._call, CALLS.index(name)) if name in hooks else None
            for name in HOOKS
        }
        return SimpleNamespace(decide=self._decide, **methods)

    def show_stack(self) -> None:
        assert self.child is not None
        self.child.show_stack()

    def _decide(self, view: State) -> Any:
        """An illegal answer is refused in the same words as if the bot ran in this process."""
        answer = self._call(DECIDE, view)
        if isinstance(answer, str):
            with contextlib.suppress(IllegalAction):
                if view.is_legal(action := view.parse_action(answer)):
                    return action
            if refusal := self._call(EXPLAIN, view):
                raise Forfeit("illegal", normalised(str(refusal)))
        return answer

    def _call(self, call: int, argument: object) -> Any:
        request = frame(BotCall(call, self.seat.context.turn, self._pickled(argument)))
        for message in self.replies(CALLS[call or DECIDE], request):
            try:
                reply = DECODER.decode(message)
            except msgspec.DecodeError:
                raise self.fail("crash", "its process sent something that is no reply") from None
            if isinstance(reply, BotReply):
                return self._accept(reply)
            self.hear(reply.level, self.entrant.name, reply.text)
        return None

    def _pickled(self, argument: object) -> bytes:
        if not self.config.game.is_pickled:
            return pickle.dumps(argument)
        import cloudpickle  # the classes of a game from a script have no importable name

        return bytes(cloudpickle.dumps(argument))

    def _accept(self, reply: BotReply) -> Any:
        self.seat.charge(max(0, reply.ns))
        self.seat.read_clock |= reply.read_clock
        self.files.update(reply.files)
        for key, value in reply.metrics:
            self.seat.record(key, value)
        if reply.error is not None:
            raise Forfeit("error", normalised(reply.error[0]), reply.error[1])
        return reply.answer
