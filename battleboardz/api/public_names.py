"""The names under which entrants are published.

Where two bots would share a name, a run adds what tells them apart: parameters, a file or a
command. Of those only numbers and plain words are public, and nothing that a submission's author
chose, since a file or a class is often named after its author.
"""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from battleboardz.arena.loading.naming import tidy
from battleboardz.model.manifest import ManifestBot

ADDED = re.compile(r"(?<=\S)\(.*\)(#\d+)*$")
PLAIN = re.compile(r"[\w ()#@~^'-]*")


def public_names(bots: Iterable[ManifestBot]) -> dict[str, str]:
    """Each name's public form. No two are the same, and a name that is safe stays as it is."""
    wanted = {bot.name: _public(bot) for bot in bots}
    taken = {name for name, public in wanted.items() if name == public}
    for name, public in wanted.items():
        if name != public:
            numbered = itertools.chain([public], (f"{public}#{n}" for n in itertools.count(2)))
            wanted[name] = next(one for one in numbered if one not in taken)
            taken.add(wanted[name])
    return wanted


def authors_marks(bot: ManifestBot) -> list[str]:
    """The folders, file and class of a submission that were added to its name."""
    if bot.origin is None or not bot.origin.home:
        return []
    chosen = map(tidy, (*Path(bot.origin.file).parts, bot.origin.member))
    return [word for word in chosen if f"({word})" in bot.name]


def _public(bot: ManifestBot) -> str:
    name = bot.name
    for word in authors_marks(bot):
        name = name.replace(f"({word})", "") or name
    added = ADDED.search(name)
    if added is None:
        return name
    base, marks = name[: added.start()], added[0].replace(".py)", ")")
    if PLAIN.fullmatch(marks):
        return base + marks
    numbers = [f"{key}={one}" for key, one in bot.params.items() if isinstance(one, int | float)]
    return f"{base}({','.join(numbers)})" if numbers else base
