"""The process of one isolated bot. It is sent views, and answers with text."""

import pickle
import random
from typing import Any

from msgspec import Struct

from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.importer import LoadedBot, game_class
from battleboardz.arena.processes.channel import LogLine, ParentLink
from battleboardz.arena.processes.output_capture import Lines, Quota, capture, printable
from battleboardz.core.faults import raised
from battleboardz.core.referee import hook
from battleboardz.core.seat import CALLS, CURRENT_GAME, DECIDE, INIT, GameContext, Seat
from battleboardz.model.entrants import Entrant
from battleboardz.model.match_config import MatchConfig

HOOKS = ("start", "observe", "finish")
EXPLAIN = 0  # a call that asks why the last answer is illegal


class Hello(Struct, tag=True):
    config: MatchConfig
    entrant: Entrant


class BotCall(Struct, tag=True):
    call: int
    turn: int
    argument: bytes
    """A pickle of a view or an event; for `__init__`, of the seat and the seed of its `rng`."""


class BotReply(Struct, tag=True):
    ns: int
    answer: str | list[str] | None = None
    """From `__init__`, the optional methods that the ruler has."""
    error: tuple[str, str] | None = None
    metrics: list[tuple[str, float]] = []
    read_clock: bool = False
    files: dict[str, str] = {}


class IsolatedBot:
    def __init__(self, link: ParentLink, hello: Hello) -> None:
        self._link = link
        self._quota = Quota()
        self._lines: Lines = capture(self._hear)
        self._limits = hello.config.limits
        game = game_class(hello.config.game)[0](**hello.config.options)
        self._loaded_bot = LoadedBot(hello.entrant, game)
        self._seat = Seat(GameContext(0), 0, "")
        self._ruler: Any = None
        self._answer: object = None

    def answer(self, request: BotCall) -> BotReply:
        IMPORT_HOOKS.enter(None)  # the game's modules may have the same names as the bot's
        argument = pickle.loads(request.argument)
        if request.call == EXPLAIN:
            return BotReply(0, self._refusal(argument))
        if request.call == INIT:
            self._sit(*argument)
        IMPORT_HOOKS.enter(self._loaded_bot.scope)
        seat, reply = self._seat, BotReply(0)
        seat.context.turn = request.turn
        seat.enter(request.call)
        began = seat.context.start_clock()
        try:
            reply.answer = self._call(request.call, argument)
        except BaseException as error:
            forfeit = raised(error, CALLS[request.call])
            reply.error = forfeit.cause, printable(forfeit.trace)
        reply.ns = seat.context.elapsed(began)
        seat.leave()
        self._lines.flush()
        reply.metrics, seat.metrics = [(key, value) for _, key, value in seat.metrics], []
        reply.read_clock = seat.read_clock
        if self._loaded_bot.scope is not None:
            reply.files = self._loaded_bot.scope.new_files()
        return reply

    def _sit(self, index: int, rng_seed: int) -> None:
        """The game's own seed stays with the referee, since it would foretell the dice."""
        context = GameContext(0, self._limits.move_time, self._limits.setup_time)
        self._seat = Seat(context, index, self._loaded_bot.entrant.name)
        self._seat._rng = random.Random(rng_seed)
        CURRENT_GAME.set(context)
        GLOBAL_RNG.seed(rng_seed + 1)
        IMPORT_HOOKS.seat([self._loaded_bot.scope] * (index + 1), context)

    def _call(self, call: int, argument: Any) -> str | list[str] | None:
        if call == INIT:
            self._ruler = self._loaded_bot.make()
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
            return printable(view._bbz_refusal(self._answer, objection)) if objection else None
        except Exception as error:
            return raised(error, "reading its answer").cause

    def _hear(self, level: int, bot: str, text: str) -> None:
        if not self._quota.is_spent(""):
            self._quota.spend("", text := printable(text))
            self._link.send(LogLine(level, "", "", text))


def main() -> None:
    link = ParentLink(Hello | BotCall)
    IMPORT_HOOKS.listen()
    host = IsolatedBot(link, link.receive())
    while True:
        link.send(host.answer(link.receive()))
