"""Names for the rows of the standings: two different bots never share one."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from msgspec import structs

from battleboardz.core.errors import shorten
from battleboardz.model.entrants import Entrant

MOST_LETTERS = 100


def tidy(name: str) -> str:
    """The name as one short line of printable characters."""
    return shorten("".join(c if c.isprintable() else " " for c in name), MOST_LETTERS) or "?"


def told_apart(entrants: list[Entrant]) -> list[Entrant]:
    """The entrants, with whatever tells them apart added to the names that they share."""
    names = [tidy(entrant.name) for entrant in entrants]
    waiting = _clashes(names)
    while waiting:
        group = waiting.pop()
        marks = next((m for m in _marks([entrants[i] for i in group]) if len(set(m)) > 1), None)
        if marks:
            for index, text in zip(group, marks, strict=True):
                names[index] += f"({tidy(text)})" if text else ""
            waiting += [[group[place] for place in alike] for alike in _clashes(marks)]
    while groups := _clashes(names):
        for count, index in enumerate(groups[0][1:], 2):
            names[index] += f"#{count}"
    return [structs.replace(one, name=name) for one, name in zip(entrants, names, strict=True)]


def _clashes(names: list[str]) -> list[list[int]]:
    """The indexes of each name that occurs more than once."""
    groups = defaultdict(list)
    for index, name in enumerate(names):
        groups[name].append(index)
    return [group for group in groups.values() if len(group) > 1]


def _marks(bots: list[Entrant]) -> Iterator[list[str]]:
    """What may tell bots of one name apart, the shortest first."""
    paths = [Path(bot.origin.file).parts for bot in bots]
    yield [",".join(f"{key}={value}" for key, value in bot.params.items()) for bot in bots]
    yield [_revision(bot.source) if path else "" for bot, path in zip(bots, paths, strict=True)]
    # From the top, since in a class the first folder that differs is the student's.
    for parts in zip_longest(*paths, fillvalue=""):
        if len(set(parts) - {""}) > 1:
            yield list(parts)
    yield ["".join(path[-1:]) for path in paths]
    yield [bot.origin.member for bot in bots]
    yield [bot.source for bot in bots]


def _revision(source: str) -> str:
    return "".join(source.rpartition(".py")[2].partition("@")[1:]).partition("::")[0]
