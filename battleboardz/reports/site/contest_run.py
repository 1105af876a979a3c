"""One run of a contest, as the site and the feedback take it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult
from battleboardz.reports.bracket import ShownBracket
from battleboardz.reports.html.game_counts import GameCounts
from battleboardz.reports.scoreboard import Scoreboard

SEED_OR_ID = re.compile(r"\d{6,}|\bg[0-9a-f]{14}\b")


@dataclass(frozen=True)
class ContestRun:
    """A finished tournament, whose entrants have their public names."""

    game: str
    label: str
    stage: int
    """Its place in the season, from 1. A run with no label has 0."""
    is_latest: bool
    """Whether it is on the front page."""
    scoreboard: Scoreboard
    counts: GameCounts
    bracket: ShownBracket | None
    read: Callable[[GameResult], BaseRecord]
    """This gives a recorded game, and never plays one."""
    seeds: Collection[str]
    """The run's seed and its games', which no page may hold."""
    paths: Collection[str]
    """The game's options that may be paths, which no replay may hold."""

    @property
    def title(self) -> str:
        return self.label or ("The knockout" if self.bracket else "The latest games")

    def without_seeds(self, text: str) -> str:
        """Returns a bot's own words, less any seed or game's id that it got hold of."""
        return SEED_OR_ID.sub(
            lambda found: "(hidden)" if found[0] in self.seeds or found[0][0] == "g" else found[0],
            text,
        )
