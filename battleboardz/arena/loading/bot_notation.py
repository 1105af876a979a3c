"""The BOT notation: `Name=bots/file.py::Class@revision:key=value`, or `cmd:"program"`."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import UNSET, UnsetType

from battleboardz.core.errors import InputError
from battleboardz.core.ruler import Ruler
from battleboardz.model.bot import as_bot
from battleboardz.model.toml_values import pairs

PARAMS = re.compile(r"(?<!:):(?=\s*[A-Za-z_]\w*\s*=)")
PAIR_START = re.compile(r",(?=\s*[A-Za-z_]\w*\s*=)")
QUOTED_COMMAND = re.compile(r"""("[^"]*"|'[^']*')(?::(\s*[A-Za-z_]\w*\s*=.*))?""", re.DOTALL)


@dataclass(frozen=True)
class BotSpec:
    """A BOT taken apart. Exactly one of `cls`, `command`, `path` and `word` is set."""

    text: str
    base: Path
    name: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    cls: type[Ruler] | None = None
    command: str = ""
    path: Path | None = None
    word: str = ""
    member: str = ""
    revision: str = ""
    owns_base: bool = False
    """Whether `base` is a program's own folder."""
    move_time: float | UnsetType | None = UNSET


def parse(given: Any) -> BotSpec:
    """Take apart a BOT: a text, a path, a class, a `Bot` or a TOML table."""
    bot = as_bot(given)
    if isinstance(bot.bot, type):
        spec = BotSpec(bot.bot.__qualname__, bot._base, cls=bot.bot)
    else:
        spec = _parse_text(os.fspath(bot.bot), bot._base)
        here = _parse_text(os.fspath(bot.bot), Path())
        if _is_found(here) and not _is_found(spec):
            spec = here
    if bot._dir:
        spec = _in_own_folder(spec, bot._dir, bot._base)
    if bot.name is not None and not (isinstance(bot.name, str) and bot.name.strip()):
        raise InputError(f"A bot's name must be some text, not {bot.name!r}.")
    name, params = bot.name or spec.name, spec.params | bot.params
    return replace(spec, name=name, params=params, move_time=bot._move_time)


def _in_own_folder(spec: BotSpec, name: str, base: Path) -> BotSpec:
    if not spec.command:
        raise InputError(f"`dir` is only for programs (cmd:), not for {spec.text}: give its path.")
    for folder in (base / name, Path(name).expanduser()):
        if os.path.isdir(folder):  # noqa: PTH112 (never raises)
            return replace(spec, text=f"{spec.text} in {name}", base=folder, owns_base=True)
    raise InputError(f"Cannot run {spec.text}: its `dir`, {base / name}, is not a folder.")


def _is_found(spec: BotSpec) -> bool:
    if spec.command:
        words = re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", spec.command)
        return any(_exists(spec.base, word.strip("\"'")) for word in (spec.command, *words))
    return spec.path is not None and _exists(spec.path, ".")


def _parse_text(text: str, base: Path) -> BotSpec:
    if _exists(base, text):
        return BotSpec(text, base, path=base / text)
    text = text.strip()
    if text.startswith("cmd:"):
        command = text.removeprefix("cmd:").strip()
        params = {}
        if quoted := QUOTED_COMMAND.fullmatch(command):
            command = quoted[1][1:-1]
            params = pairs(PAIR_START.split(quoted[2])) if quoted[2] else {}
        if not command.strip():
            raise InputError('cmd: needs a command, as in cmd:"node bot.js".')
        return BotSpec(f"cmd:{command}", base, params=params, command=command)
    for cut in reversed([sign.start() for sign in re.finditer("[:@]", text)]):
        if _exists(base, text[:cut]):
            return _with_tail(text[:cut], text[cut:], base)
    # The name may itself begin with "=", so the sign is looked for from the second letter on.
    sign = text.find("=", 1)
    if sign > 0 and not PARAMS.search(text[: sign + 1]) and text[sign + 1 :].strip():
        return replace(_parse_text(text[sign + 1 :], base), name=text[:sign].strip())
    tail = re.search(r"::|@|:(?![\\/])", text)
    cut = tail.start() if tail else len(text)
    return _with_tail(text[:cut], text[cut:], base)


def _with_tail(head: str, tail: str, base: Path) -> BotSpec:
    marks, *rest = PARAMS.split(tail, maxsplit=1)
    found = re.fullmatch(r"(?:::(\w+))?(?:@([^:]+))?(?:::(\w+))?", marks)
    if found is None or not head:
        raise InputError(
            f"Cannot read the bot {head + tail!r}. Write Name, file.py::Class, file.py@revision, "
            "or any of them followed by :key=value,key=value."
        )
    is_file = head.endswith((".py", ".zip", ".ipynb"))
    is_path = _exists(base, head) or is_file or any(sign in head for sign in "/\\")
    return BotSpec(
        head + marks,
        base,
        params=pairs(PAIR_START.split(rest[0])) if rest else {},
        path=base / head if is_path else None,
        word="" if is_path else head,
        member=found[1] or found[3] or "",
        revision=found[2] or "",
    )


def _exists(base: Path, text: str) -> bool:
    return bool(text) and os.path.exists(base / text)  # noqa: PTH110 (never raises)
