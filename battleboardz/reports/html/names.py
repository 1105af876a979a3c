"""Bots' names cut to fit a table, so that alike ones can still be told apart."""

from collections import Counter
from collections.abc import Sequence

LONGEST = 24
HEAD = 9
CONTEXT = 7  # letters kept before the first that differs: the name of a parameter, most likely


def short_names(names: Sequence[str]) -> dict[str, str]:
    """A long name keeps its start, and the place where it parts from the name most like it."""
    ordered, short = sorted(names), {}
    for place, name in enumerate(ordered):
        beside = [*ordered[max(0, place - 1) : place], *ordered[place + 1 : place + 2]]
        shared = max((_shared(name, other) for other in beside), default=0)
        cut = name
        if len(name) > LONGEST and shared > LONGEST - 4:
            cut = f"{name[:HEAD]}…{name[min(shared - CONTEXT, len(name) - LONGEST + HEAD + 1) :]}"
        short[name] = cut if len(cut) <= LONGEST else f"{cut[: LONGEST - 1]}…"
    uses = Counter(short.values())
    return {name: cut if uses[cut] == 1 else name for name, cut in short.items()}


def _shared(one: str, other: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
