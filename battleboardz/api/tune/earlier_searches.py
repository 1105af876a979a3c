"""Whether a bot was sandboxed when it was last tuned, which must be known before it is imported.

A search's usual folder is named after its bot, and only the import tells that name. So all the
usual folders are looked through for one that has the bot.
"""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from battleboardz.api.stored_run import runs_in
from battleboardz.arena.loading.bot_notation import BotSpec, parse
from battleboardz.arena.loading.importer import shown
from battleboardz.core.errors import InputError
from battleboardz.model.manifest import ManifestBot


def sandboxed_search(bots: Sequence[Any], default_out: str) -> Path | None:
    """Find a folder like `default_out` whose latest run had one of these BOTs in a sandbox."""
    specs = [parse(bot) for bot in bots]
    for folder in sorted(Path().glob(default_out.format(game="*", bot="*"))):
        with contextlib.suppress(InputError):  # it holds no run, and so knows of no bot
            manifest = next(runs_in(folder)).manifest
            if manifest.sandbox and any(_names(one, bot) for one in specs for bot in manifest.bots):
                return folder
    return None


def _names(spec: BotSpec, bot: ManifestBot) -> bool:
    """Whether a BOT is that entrant's command, its name, its file, or what holds its file."""
    if bot.origin is not None and bot.origin.is_builtin:
        return False
    file, _, member = bot.source.partition("::")
    if spec.path is not None:
        return Path(file).is_relative_to(shown(spec.path))
    if spec.word:
        return spec.word.lower() in (member.lower(), bot.name.partition("(")[0].lower())
    return spec.text == bot.source
