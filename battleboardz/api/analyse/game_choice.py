"""Which of a run's games a bot is analysed on, and in what order."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

from battleboardz.api.stored_run import StoredRun
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.summary import GameResult

GOLDEN_SECTION = 0.382


def find_bot_in(runs: Iterable[StoredRun], bot: Any) -> tuple[StoredRun, int]:
    """The latest of the runs that has the bot, and its index there. Its file may name it too."""
    wanted = str(getattr(bot, "name", None) or getattr(bot, "bot", bot)).strip()
    known: list[str] = []
    for stored in runs:
        bots = stored.manifest.bots
        for matches in (
            [one.name == wanted for one in bots],
            [one.name.lower() == wanted.lower() for one in bots],
            [wanted in (one.source, one.source.partition("::")[0]) for one in bots],
        ):
            if sum(matches) > 1:
                names = ", ".join(itertools.compress(stored.names, matches))
                raise InputError(f"{wanted} could mean several bots: name one of {names}.")
            if any(matches):
                return stored, matches.index(True)
        known = known or stored.names
    raise unknown("bot of that run", wanted, known)


def games_in_order(games: Iterable[GameResult], bot: int, most: int) -> Iterator[GameResult]:
    """Yield one of the bot's games from each of up to `most` seeds, then another, and so on.

    Seeds are the evidence, so many come first. Their seats and opponents take turns. The order owes
    nothing to what happened in a game, so whatever its length the start of it is a fair sample.
    """
    by_seed: dict[int, list[GameResult]] = {}
    for played in games:
        if bot in played.seats:
            if played.seed not in by_seed and len(by_seed) == most:
                break
            by_seed.setdefault(played.seed, []).append(played)
    for taken in range(max(map(len, by_seed.values()), default=0)):
        for number, own in enumerate(by_seed.values()):
            if taken < len(own):
                yield own[(number * _stride(len(own)) + taken) % len(own)]


def _stride(count: int) -> int:
    """A step that reaches all of that many games, and spreads even its first few over them."""
    steps = itertools.count(math.ceil(GOLDEN_SECTION * count))
    return next(step for step in steps if math.gcd(step, count) == 1)
