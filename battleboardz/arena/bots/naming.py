"""Names for the rows of the standings: two different bots never share one."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from battleboardz.arena.bots.entrants import Entrant
from battleboardz.core.errors import shorten

MOST_LETTERS = 100


def tidy(name: str) -> str:
    return shorten("".join(c if c.isprintable() else " " for c in name), MOST_LETTERS) or "?"


def _in_file(text: Callable[[Entrant], str]) -> Callable[[Entrant], str]:
    return lambda entrant: text(entrant) if entrant.origin.kind == "file" else ""


# What may tell two bots of one name apart, the shortest first.
MARKS: list[Callable[[Entrant], str]] = [
    lambda entrant: ",".join(f"{key}={value}" for key, value in entrant.params.items()),
    _in_file(
        lambda entrant: "".join(entrant.source.rpartition(".py")[2].partition("@")[1:]).partition(
            "::"
        )[0]
    ),
    _in_file(lambda entrant: Path(entrant.origin.where).name),
    _in_file(lambda entrant: Path(entrant.origin.where).parent.name),
    lambda entrant: entrant.origin.member,
    lambda entrant: entrant.source,
]


def told_apart(entrants: list[Entrant]) -> list[Entrant]:
    names = [tidy(entrant.name) for entrant in entrants]
    for mark in MARKS:
        for group in _clashes(names):
            marks = [mark(entrants[index]) for index in group]
            if len(set(marks)) > 1:
                for index, text in zip(group, marks, strict=True):
                    names[index] += f"({tidy(text)})" if text else ""
    while groups := _clashes(names):
        for count, index in enumerate(groups[0][1:], 2):
            names[index] += f"#{count}"
    return [structs.replace(one, name=name) for one, name in zip(entrants, names, strict=True)]


def _clashes(names: list[str]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, name in enumerate(names):
        groups[name].append(index)
    return [group for group in groups.values() if len(group) > 1]
