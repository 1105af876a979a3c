# compiled
"""Both ends of the usual decision of an isolated bot: a packed view, and a legal action at once.

Each switch between two processes leaves the caches cold, so every call that Python interprets is
costly. Whatever is not usual goes the long way, through `isolated` and `isolated_main`, and only
they find fault.
"""

from typing import Any, Final

from msgspec import msgpack

from battleboardz.core.build import Small
from battleboardz.core.intrinsics import wall_ns
from battleboardz.core.seat import DECIDE, Seat
from battleboardz.core.state import State
from battleboardz.wire.frames import ParentLink, frame, only_frame

ShortReply = tuple[int, bool, bytes]
"""The nanoseconds that the bot took, whether it has read its clock, and its packed action."""

WAIT: Final = 0.01  # seconds for a reply
OPEN_NS: Final = 10_000_000  # then a call goes the long way, on which the watchdog has its turn

decode: Final = msgpack.Decoder(ShortReply).decode


class QuickAsker:
    """This is what the referee calls for one game's decisions, in front of an `IsolatedProxy`."""

    def __init__(self, proxy: Any, packer: Any, make_call: Any) -> None:
        self._proxy = proxy
        self._seat: Seat = proxy.seat
        self._is_sandboxed: bool = proxy.is_sandboxed
        self._pack_view, self._unpack_action = packer.pack_view, packer.unpack_action
        self._make_call = make_call
        self._write, self._read = proxy.child.pipes.write, proxy.child.pipes.read
        self._unread = proxy.child.received
        self._open_until: Small = 0

    def decide(self, view: State) -> Any:
        seat, proxy, packed = self._seat, self._proxy, self._pack_view(view)
        now = wall_ns()
        if now > self._open_until or self._unread:
            self._open_until = now + OPEN_NS
            return proxy.decide_packed(view, packed)
        self._write(frame(self._make_call(DECIDE, seat.context.turn, seat.allowance(), packed)))
        data: bytes | None = self._read(WAIT)
        if data is None or (body := only_frame(data)) is None:
            return proxy.take_over(view, data)
        try:
            reply: ShortReply = decode(body)
            action = self._unpack_action(view, reply[2])
        except Exception:
            return proxy.take_over(view, data)
        if self._is_sandboxed:
            proxy.charge_quick_call()
        else:
            seat.charge(max(0, reply[0]))
        seat.read_clock |= reply[1]
        return action


def answer_decisions(bot: Any, link: ParentLink, seat: Seat, unpacker: Any, decide: Any) -> Any:
    """Answer in an `IsolatedBot`'s place, until another call than `decide` comes. Return that."""
    unpack_view, pack_action, tidy_up = unpacker.unpack_view, unpacker.pack_action, bot.tidy_up
    while True:
        request = link.receive()
        if request.call != DECIDE:
            return request
        view, charged = unpack_view(request.argument), seat.charged_ns
        seat.allow(request.seconds)
        seat.context.turn = request.turn
        try:
            answer = seat.run(DECIDE, decide, view)
            packed = pack_action(answer)
        except BaseException as error:
            bot.reply(DECIDE, seat.charged_ns - charged, None, error)
            continue
        if packed is None or tidy_up():
            bot.reply(DECIDE, seat.charged_ns - charged, answer, None)
        else:
            link.send((seat.charged_ns - charged, seat.read_clock, packed))
