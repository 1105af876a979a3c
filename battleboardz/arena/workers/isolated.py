"""A Python ruler in a process of its own. What comes back is parsed as data, never unpickled."""

import functools
import pickle
from types import SimpleNamespace
from typing import Any

import msgspec

from battleboardz.arena.workers.children import Child, python_command
from battleboardz.arena.workers.host import HOOKS, Call, Hello, Reply
from battleboardz.arena.workers.messages import Line, frame, read_frame
from battleboardz.arena.workers.outpost import LONGEST_REPLY, Outpost
from battleboardz.core.faults import Forfeit, steady
from battleboardz.core.seat import CALLS, DECIDE, INIT, current_seat

DECODER: msgspec.msgpack.Decoder[Reply | Line] = msgspec.msgpack.Decoder(Reply | Line)


class Isolated(Outpost):
    def sit(self) -> Any:
        self.seat = current_seat()
        if self.child is None:
            read = functools.partial(read_frame, most=LONGEST_REPLY)
            self.child = Child(python_command("arena.workers.host"), read, self.keep_output)
            self.child.send(frame(Hello(self.terms, self.entrant)))
        hooks = self._call(INIT, (self.seat.index, self.seat.rng_seed())) or ()
        methods = {
            name: functools.partial(self._call, CALLS.index(name)) if name in hooks else None
            for name in HOOKS
        }
        return SimpleNamespace(decide=functools.partial(self._call, DECIDE), **methods)

    def show_stack(self) -> None:
        assert self.child is not None
        self.child.show_stack()

    def _call(self, call: int, argument: object) -> Any:
        request = frame(Call(call, self.seat.table.turn, self._pickled(argument)))
        for message in self.replies(CALLS[call], request):
            try:
                reply = DECODER.decode(message)
            except msgspec.DecodeError:
                raise self.fail("crash", "its process sent something that is no reply") from None
            if isinstance(reply, Reply):
                return self._accept(reply)
            self.hear(reply.level, reply.text)
        return None

    def _pickled(self, argument: object) -> bytes:
        if self.terms.game.kind != "pickle":
            return pickle.dumps(argument)
        import cloudpickle  # the classes of a game from a script have no importable name

        return bytes(cloudpickle.dumps(argument))

    def _accept(self, reply: Reply) -> Any:
        self.seat.charge(max(0, reply.ns))
        self.seat.read_clock = reply.read_clock
        self.files.update(reply.files)
        for key, value in reply.metrics:
            self.seat.record(key, value)
        if reply.error is not None:
            raise Forfeit("error", steady(reply.error[0]), reply.error[1])
        return reply.answer
