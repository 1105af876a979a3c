"""`--each`: one bot, entered once for each file that a pattern among its parameters matches."""

import glob
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from battleboardz.arena.loading.bot_notation import BotSpec, parse
from battleboardz.arena.loading.digests import file_digest
from battleboardz.arena.loading.observations import name_of
from battleboardz.arena.loading.referenced_files import files_in
from battleboardz.core.errors import InputError, escaped
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant

WILDCARD = re.compile(r"[*?]|\[.+\]")
SUFFIX = re.compile(r"(?<=[^/])\.[A-Za-z][A-Za-z0-9]{0,10}$")


def for_each_file(bot: Bot) -> Iterator[tuple[BotSpec, Path]]:
    """Yield the bot with each match in place of its pattern, and that match, in natural order."""
    spec = parse(bot)
    key, pattern = _pattern_of(spec)
    for folder in (bot._base, Path()):
        # The pattern is a user's own, with `**` or a whole path, which `Path.glob` would refuse.
        if matches := glob.glob(pattern, root_dir=folder, recursive=True):  # noqa: PTH207
            break
    else:
        raise InputError(f"--each {spec.text}: no file matches {pattern}.")
    fixed = next(n for n, part in enumerate(Path(pattern).parts) if WILDCARD.search(part))
    for match in sorted(matches, key=natural_order):
        path, name = folder / match, "/".join(Path(match).parts[fixed:])
        if escaped(match) != match:
            raise InputError(f"{escaped(match)}: its path is not UTF-8, so rename it.")
        name = name if path.is_dir() else SUFFIX.sub("", name)
        name = f"{spec.name} {name}" if spec.name else name
        yield replace(spec, name=name, params=spec.params | {key: path.as_posix()}), path


def with_input(entrant: Entrant, path: Path) -> Entrant:
    """Put a file, or a folder's files, in the bot's fingerprint: C code may read them unheard."""
    origin, whole = entrant.origin, Path(os.path.abspath(path))  # noqa: PTH100
    if not origin.folders:
        raise InputError(f"{origin.member} is built in, and reads no file: leave out --each.")
    files = files_in(whole, most=sys.maxsize) if whole.is_dir() else [whole]
    digests = {name_of(str(file), origin.folders[0]): file_digest(file) for file in files}
    origin, params = structs.replace(origin, inputs=(str(whole),)), entrant.params
    if origin.sandbox is not None:
        shown = tuple(sorted({*origin.sandbox.shown, str(whole.resolve())}))
        origin = structs.replace(origin, sandbox=structs.replace(origin.sandbox, shown=shown))
    if origin.directory or (origin.is_program and Path(origin.folders[0]) != Path.cwd()):
        given = path.as_posix()  # which leads nowhere from the folder that the bot runs in
        params = {key: str(whole) if value == given else value for key, value in params.items()}
    return structs.replace(entrant, origin=origin, params=params, files=entrant.files | digests)


def natural_order(text: str) -> list[str | float]:
    """A sort key that puts `step9` before `step10`, and `0.25` before `0.5`."""
    pieces = re.split(r"(\d+(?:\.\d+)?)", text.casefold())
    return [*(float(one) if place % 2 else one for place, one in enumerate(pieces))]


def _pattern_of(spec: BotSpec) -> tuple[str, str]:
    texts = {
        key: os.path.expanduser(value)  # noqa: PTH111
        for key, value in spec.params.items()
        if isinstance(value, str | Path)
    }
    patterns = {key: text for key, text in texts.items() if WILDCARD.search(text)}
    if len(patterns) != 1:
        raise InputError(
            f"--each {spec.text} needs a pattern in one parameter, and has it in "
            f'{" and ".join(patterns) or "none"}. Write, in quotes, "bot.py:path=models/*.zip".'
        )
    return patterns.popitem()
