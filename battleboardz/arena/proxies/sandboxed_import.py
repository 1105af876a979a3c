"""Finding out in a sandbox what a bot's file defines. Its answer is taken as data, and checked."""

import logging
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import structs

from battleboardz.arena.loading.bot_files import read_source
from battleboardz.arena.loading.importer import ImportResult, RulerInfo, shown
from battleboardz.arena.loading.observations import Observation
from battleboardz.arena.processes.launcher import ChildLostError, ending
from battleboardz.arena.processes.output_capture import Quota, loggable
from battleboardz.arena.processes.sandbox.child import Sandbox, SandboxedChild
from battleboardz.arena.processes.spawning import python_command
from battleboardz.arena.proxies.bot_proxy import OWN_WORK_TIME
from battleboardz.arena.proxies.isolated import greeting, take_reply
from battleboardz.arena.proxies.isolated_main import BotReport
from battleboardz.core.errors import escaped, shorten
from battleboardz.core.faults import own_stack
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import MatchConfig
from battleboardz.wire.channel import LogLine

DECODER: msgspec.msgpack.Decoder[Any] = msgspec.msgpack.Decoder(BotReport | ImportResult | LogLine)
LIKELY_UNSEEN = ("ModuleNotFoundError", "FileNotFoundError", "ImportError")
UNSEEN_HINT = (
    "in a folder that it shares, a sandboxed bot sees only what it alone names: give it its own"
)


def import_in_sandbox(
    config: MatchConfig, origin: Origin, log: Callable[[LogLine], None]
) -> ImportResult:
    """Import a file in a new sandbox, under the set-up time and the limit on memory."""
    limits, quota = config.limits, Quota()

    def hear(text: str) -> None:
        if not quota.is_spent(""):
            quota.spend("", text := loggable(text))
            log(LogLine(logging.INFO, "", "loading", text))

    command = python_command("arena.proxies.isolated_main")
    child = SandboxedChild(command, take_reply, hear, None, Sandbox.of(origin, limits.memory))
    call: tuple[str, float | None] = ("start", OWN_WORK_TIME)
    stack = ""
    try:
        child.send(greeting(config, Entrant("", origin, ""), only_import=True))
        while True:
            message = DECODER.decode(child.receive(lambda: call, limits.memory))  # noqa: B023
            if isinstance(message, LogLine):
                hear(message.text)
            elif isinstance(message, BotReport):  # the first comes before any of the bot's code
                call = ("import", limits.setup_time)
            else:
                child.watchdog.measure()
                if child.watchdog.breach:
                    raise ChildLostError("memory")
                return _checked(message, origin)
    except ChildLostError as lost:
        if lost.kind == "time":
            fate, stack = f"took over the set-up time of {call[1]:g} s", child.stack()
        else:
            fate = child.watchdog.breach or ending(child.exit_status())
    except (msgspec.DecodeError, OverflowError, RecursionError, UnicodeError):
        fate = "sent something that is no reply"
    finally:
        child.end()
    trace = stack or own_stack(child.last_output) or loggable(child.last_output[-3000:])
    return ImportResult(error=f"{shown(origin.where)}: its import {fate}", trace=trace)


def _checked(said: ImportResult, origin: Origin) -> ImportResult:
    """Keep what is safe to show, and read the modules that it names only where it could itself."""
    assert origin.sandbox is not None
    error = shorten(escaped(said.error), 1000)
    if origin.file in origin.sandbox.shown and any(name in error for name in LIKELY_UNSEEN):
        error += f" ({UNSEEN_HINT})"
    sources = dict(origin.sources)
    for name in said.sources.keys() - sources.keys():
        if (source := _source_in_sight(name, origin)) is not None:
            sources[name] = source
    return ImportResult(list(map(_tidied, said.rulers)), sources, {}, error, loggable(said.trace))


def _source_in_sight(name: str, origin: Origin) -> bytes | None:
    """Read a module by a name that came from the sandbox, if the sandbox shows that very file."""
    assert origin.sandbox is not None
    try:
        path = Observation(name).path(origin.folders[0]).resolve(strict=True)
        around = [str(one) for one in (path, *path.parents)]
        nearest = next(
            one for one in around if one in (*origin.sandbox.shown, *origin.sandbox.hidden)
        )
        is_module = path.suffix in (".py", ".ipynb") and path.is_file()
        return read_source(path) if is_module and nearest in origin.sandbox.shown else None
    except (OSError, ValueError, RuntimeError, StopIteration):
        return None


def _tidied(ruler: RulerInfo) -> RulerInfo:
    def line(text: str) -> str:
        return shorten(escaped(text))

    return structs.replace(
        ruler,
        member=line(ruler.member),
        name=ruler.name[:1000],
        game=ruler.game and line(ruler.game),
        about=line(ruler.about),
        params=ruler.params and list(map(line, ruler.params)),
        required=list(map(line, ruler.required)),
    )
