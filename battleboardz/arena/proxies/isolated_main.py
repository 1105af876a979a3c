"""The process of one isolated bot. It is sent views, and answers with text."""

import pickle
import random
from typing import Any

from msgspec import Struct

from battleboardz.arena.loading.global_rng import GLOBALS
from battleboardz.arena.loading.import_hooks import STREET
from battleboardz.arena.loading.importer import Resident, game_class
from battleboardz.arena.processes.channel import Line, Uplink
from battleboardz.arena.processes.output_capture import Lines, Quota, capture, printable
from battleboardz.core.faults import raised
from battleboardz.core.referee import hook
from battleboardz.core.seat import CALLS, DECIDE, INIT, TABLE, Seat, Table
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import Terms

HOOKS = ("start", "observe", "finish")
EXPLAIN = 0  # a call that asks why the last answer is illegal


class Hello(Struct, tag=True):
    terms: Terms
    entrant: Entrant


class Call(Struct, tag=True):
    call: int
    turn: int
    argument: bytes
    """A pickle of a view or an event; for `__init__`, of the seat and the seed of its `rng`."""


class Reply(Struct, tag=True):
    ns: int
    answer: str | list[str] | None = None
    """From `__init__`, the optional methods that the ruler has."""
    error: tuple[str, str] | None = None
    metrics: list[tuple[str, float]] = []
    read_clock: bool = False
    files: dict[str, str] = {}


class Host:
    def __init__(self, link: Uplink, hello: Hello) -> None:
        self._link = link
        self._quota = Quota()
        self._lines: Lines = capture(self._hear)
        self._limits = hello.terms.limits
        game = game_class(hello.terms.game)[0](**hello.terms.options)
        self._resident = Resident(hello.entrant, game)
        self._seat = Seat(Table(0), 0, "")
        self._ruler: Any = None
        self._answer: object = None

    def answer(self, request: Call) -> Reply:
        STREET.enter(None)  # the game's modules may have the same names as the bot's
        argument = pickle.loads(request.argument)
        if request.call == EXPLAIN:
            return Reply(0, self._refusal(argument))
        if request.call == INIT:
            self._sit(*argument)
        STREET.enter(self._resident.home)
        seat, reply = self._seat, Reply(0)
        seat.table.turn = request.turn
        seat.enter(request.call)
        began = seat.table.start_clock()
        try:
            reply.answer = self._call(request.call, argument)
        except BaseException as error:
            forfeit = raised(error, CALLS[request.call])
            reply.error = forfeit.cause, printable(forfeit.trace)
        reply.ns = seat.table.elapsed(began)
        seat.leave()
        self._lines.flush()
        reply.metrics, seat.metrics = [(key, value) for _, key, value in seat.metrics], []
        reply.read_clock = seat.read_clock
        if self._resident.home is not None:
            reply.files = self._resident.home.new_files()
        return reply

    def _sit(self, index: int, rng_seed: int) -> None:
        """The game's own seed stays with the referee, since it would foretell the dice."""
        table = Table(0, self._limits.move_time, self._limits.setup_time)
        self._seat = Seat(table, index, self._resident.entrant.name)
        self._seat._rng = random.Random(rng_seed)
        TABLE.set(table)
        GLOBALS.seed(rng_seed + 1)
        STREET.seat([self._resident.home] * (index + 1), table)

    def _call(self, call: int, argument: Any) -> str | list[str] | None:
        if call == INIT:
            self._ruler = self._resident.make()
            return [name for name in HOOKS if hook(self._ruler, name)]
        self._answer = answer = getattr(self._ruler, CALLS[call])(argument)
        if call != DECIDE or answer is None:
            return None
        if isinstance(answer, list):
            return [printable(str(entry)) for entry in answer]
        return printable(str(answer))

    def _refusal(self, view: Any) -> str | None:
        if isinstance(self._answer, str):
            return None
        try:
            objection = view._objection(self._answer)
            return printable(view._refusal(self._answer, objection)) if objection else None
        except Exception as error:
            return raised(error, "reading its answer").cause

    def _hear(self, level: int, bot: str, text: str) -> None:
        if not self._quota.is_spent(""):
            self._quota.spend("", text := printable(text))
            self._link.send(Line(level, "", "", text))


def main() -> None:
    link = Uplink(Hello | Call)
    STREET.listen()
    host = Host(link, link.receive())
    while True:
        link.send(host.answer(link.receive()))
