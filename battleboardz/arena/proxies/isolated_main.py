"""The process of one isolated bot. It is sent views, and answers with text and plain data."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from battleboardz.arena.loading.global_rng import GLOBAL_RNG, GlobalRngState
from battleboardz.arena.loading.import_hooks import IMPORT_HOOKS
from battleboardz.arena.loading.importer import LoadedBot, game_class, import_here
from battleboardz.arena.loading.spawned_processes import share_private_packages
from battleboardz.arena.processes.output_capture import Quota, capture, loggable
from battleboardz.arena.proxies.pickle_stream import PickleReader, is_built_in
from battleboardz.core.action_data import to_data
from battleboardz.core.bot_rng import bot_rng
from battleboardz.core.faults import raised
from battleboardz.core.referee import RulerMethods
from battleboardz.core.seat import CALLS, CURRENT_GAME, DECIDE, INIT, GameContext, Seat
from battleboardz.games import builtin_game
from battleboardz.libraries import is_library_id
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.wire.channel import LogLine
from battleboardz.wire.frames import ParentLink
from battleboardz.wire.quick_way import answer_decisions

OPTIONAL_METHODS = ("start", "observe", "finish")
EXPLAIN = 0  # a call that asks why the last answer is illegal
REPORT_SIZE = 100_000  # characters, well within the limit on a reply


class Hello(Struct, tag=0, array_like=True):
    """This is the first message to a bot's process, which answers with a `BotReport`."""

    config: MatchConfig
    entrant: Entrant
    is_sandboxed: bool = False
    only_import: bool = False
    """Whether it is only to say, in an `ImportResult`, what the entrant's file defines."""


class BotCall(Struct, tag=1, array_like=True, gc=False):
    """This asks for one of the ruler's methods to be called."""

    call: int
    turn: int
    seconds: float
    """The time that the bot has for this call. Its real clock is the referee's."""
    argument: Any
    """A pickle of a view or an event; for `__init__`, of the seat and the seed of its `rng`.

    In `decide` it is a packed view instead, if the game has a `_bbz_packing`.
    """
    generators: GlobalRngState | None = None
    """Without `--isolate` the global generators are the worker's, and are sent when they move."""


class Answer(Struct, array_like=True):
    """An answer is an action's text, and its data if it has any."""

    text: str
    data: Any = None


class BotReply(Struct, tag=True, omit_defaults=True, gc=False):
    """This is what came of a call. It is sent before any work of our own is done."""

    ns: int = 0
    answers: list[Answer] | None = None
    is_list: bool = False
    packed_action: bytes | None = None
    """This takes the place of `answers` for one legal action, if the view came packed."""
    methods: tuple[str, ...] = ()
    """From `__init__`, the optional methods that the ruler has."""
    error: tuple[str, str] | None = None
    read_clock: bool = False
    generators: GlobalRngState | None = None
    has_report: bool = False


class BotReport(Struct, tag=True):
    """This is one part of what the bot has recorded and read, sent off its clock."""

    metrics: list[tuple[str, float]] = []
    files: dict[str, str] = {}
    last: bool = False


def packing_of(game: Origin) -> Any:
    """Return the module that packs this game's views, or None if they are pickled."""
    is_ours = game.is_builtin and not is_library_id(game.member)
    return builtin_game(game.member)._bbz_packing if is_ours else None


class IsolatedBot:
    """This answers the calls of an `IsolatedProxy`."""

    def __init__(self, link: ParentLink, hello: Hello) -> None:
        self._link = link
        self._quota = Quota()
        self._output = capture(self._hear, lambda: None)
        self._config = hello.config
        self._game = game = game_class(hello.config.game)[0](**hello.config.options)
        self._bot = LoadedBot(hello.entrant, game)
        self._observed = None if hello.is_sandboxed else self._bot.scope
        """The scope whose observations are reported. A sandbox's are taken from outside."""
        self._seat = Seat(GameContext(0), 0, "")
        self._unpacker: Any = None
        self._ruler: RulerMethods | None = None
        self._answer: object = None
        self._generators: GlobalRngState | None = None
        """Without `--isolate`, where the global generators stood when the call began."""
        self._pickles = PickleReader()
        self._is_users_game = not is_built_in(type(game))

    def serve(self) -> None:
        self._link.send(BotReport(last=True))
        while True:
            if self._unpacker is not None and self._ruler is not None and self._config.isolate:
                decide = self._ruler.decide
                self._call(answer_decisions(self, self._link, self._seat, self._unpacker, decide))
            else:
                self._call(self._link.receive())

    def describe_file(self) -> None:
        """Import the bot's file, and say what it defines and which modules it has loaded."""
        self._link.send(BotReport(last=True))
        found = import_here(self._bot.entrant.origin)
        found.sources, found.files = dict.fromkeys(found.sources, b""), {}
        self._output.flush_all()
        self._link.send(found)
        self._link.receive()  # nothing comes: it waits to be ended

    def tidy_up(self) -> bool:
        """Pass on what a call has printed, and say whether there is something to report."""
        IMPORT_HOOKS.enter(self._bot.scope)
        self._output.flush_all()
        scope = self._observed
        return bool(self._seat.metrics) or (scope is not None and scope.observer.has_news())

    def reply(self, call: int, ns: int, answer: Any, error: BaseException | None) -> None:
        """Send all that came of a call, which either returned an answer or raised an error."""
        reply = BotReply(ns)
        if error is None:
            try:
                self._fill_in(reply, call, answer)
            except BaseException as unreadable:
                error = unreadable
        if error is not None:
            forfeit = raised(error, CALLS[call])
            reply.error = forfeit.cause, forfeit.trace
        reply.has_report, reply.read_clock = self.tidy_up(), self._seat.read_clock
        if self._generators is not None and (now := GLOBAL_RNG.state()) != self._generators:
            reply.generators = now
        self._link.send(reply)
        for report in self._reports() if reply.has_report else ():
            self._link.send(report)

    def _call(self, request: BotCall) -> None:
        call = request.call
        if self._is_users_game:  # its modules may have the same names as the bot's
            IMPORT_HOOKS.enter(None)
        if call == DECIDE and self._unpacker is not None:
            argument = self._unpacker.unpack_view(request.argument)
        elif call == INIT:
            self._pickles, argument = PickleReader(), self._bot.make
            self._sit(*self._pickles.loads(request.argument))
        else:
            argument = self._pickles.loads(request.argument)
            if call == EXPLAIN:
                self._link.send(BotReply(error=self._refusal(argument)))
                return
        if request.generators is not None:
            GLOBAL_RNG.restore(request.generators)
        self._generators = None if self._config.isolate else GLOBAL_RNG.state()
        IMPORT_HOOKS.enter(self._bot.scope)
        seat = self._seat
        seat.allow(request.seconds)
        seat.context.turn, charged = request.turn, seat.charged_ns
        try:
            method = RulerMethods if call == INIT else getattr(self._ruler, CALLS[call])
            answer = seat.run(call, method, argument)
        except BaseException as error:
            self.reply(call, seat.charged_ns - charged, None, error)
        else:
            self.reply(call, seat.charged_ns - charged, answer, None)

    def _sit(self, index: int, rng_seed: int) -> None:
        """Begin a game. Its own seed stays with the referee, since it would foretell the dice."""
        context = GameContext(0)
        self._seat = Seat(context, index, self._bot.entrant.name)
        self._seat._rng = bot_rng(rng_seed)
        if (packing := packing_of(self._config.game)) is not None:
            self._unpacker = packing.ViewUnpacker(self._game._bbz_own_copy())
        self._quota = Quota()
        CURRENT_GAME.set(context)
        GLOBAL_RNG.seed(rng_seed + 1)
        IMPORT_HOOKS.seat([self._bot.scope] * (index + 1), context)

    def _fill_in(self, reply: BotReply, call: int, answer: Any) -> None:
        if call == INIT:
            self._ruler = answer
            reply.methods = tuple(name for name in OPTIONAL_METHODS if getattr(answer, name))
        elif call == DECIDE and answer is not None:
            self._answer = answer
            if self._unpacker is not None:
                reply.packed_action = self._unpacker.pack_action(answer)
            if reply.packed_action is None:
                reply.is_list = isinstance(answer, list)
                entries = answer if reply.is_list else [answer]
                reply.answers = [Answer(_text(entry), to_data(entry)) for entry in entries]

    def _refusal(self, view: Any) -> tuple[str, str] | None:
        if isinstance(self._answer, str):
            return None
        try:
            objection = view._objection(self._answer)
            return (loggable(view._bbz_refusal(self._answer, objection)), "") if objection else None
        except Exception as error:
            return raised(error, "reading its answer").cause, ""

    def _reports(self) -> Iterator[BotReport]:
        metrics, self._seat.metrics = self._seat.metrics, []
        files = self._observed.observer.new_answers() if self._observed is not None else {}
        items: list[tuple[str, Any]] = [(loggable(key), value) for _, key, value in metrics]
        report, size = BotReport(), 0
        for name, value in [*items, *files.items()]:
            if isinstance(value, str):
                report.files[name] = value
            else:
                report.metrics.append((name, value))
            size += len(name) + 50
            if size > REPORT_SIZE:
                yield report
                report, size = BotReport(), 0
        report.last = True
        yield report

    def _hear(self, level: int, seat: Seat | None, text: str) -> None:
        if not self._quota.is_spent(""):
            self._quota.spend("", text := loggable(text))
            self._link.send(LogLine(level, "", "", text))


def _text(entry: object) -> str:
    return str(entry)[:10_000].encode(errors="backslashreplace").decode()


def main() -> None:
    link = ParentLink(Hello | BotCall)
    IMPORT_HOOKS.listen()
    share_private_packages()
    hello = link.receive()
    bot = IsolatedBot(link, hello)
    if hello.only_import:
        bot.describe_file()
    else:
        bot.serve()
