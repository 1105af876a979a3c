"""For each game: which bots play the games that its judge is fitted to, and how it is fitted."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from scripts.fit_judges import boardz_tables, other_tables
from scripts.fit_judges.sparring import Maker


class Recipe(NamedTuple):
    table: Callable[[random.Random], tuple[dict[str, Any], list[Maker]]]
    """Draws a game's options, and a bot for each seat."""
    games: int
    widths: tuple[int, ...]
    """The sizes of the hidden layers."""
    passes: int
    trace: float
    """The lambda of TD(lambda), from one example to the next."""
    decay: float
    mid_turn_share: float
    """The share of the positions inside a turn that become examples."""


RECIPES = {
    "boardz": Recipe(
        boardz_tables.table,
        games=13_800,
        widths=(32, 16),
        passes=6,
        trace=0.8,
        decay=0.02,
        mid_turn_share=0.3,
    ),
    "squares": Recipe(
        other_tables.squares_table,
        games=5000,
        widths=(16,),
        passes=6,
        trace=0.8,
        decay=0.01,
        mid_turn_share=1.0,
    ),
    "battlefield": Recipe(
        other_tables.battlefield_table,
        games=300,
        widths=(8,),
        passes=6,
        trace=0.98,
        decay=0.1,
        mid_turn_share=0.01,
    ),
    "commander": Recipe(
        other_tables.commander_table,
        games=200,
        widths=(8,),
        passes=8,
        trace=0.97,
        decay=0.1,
        mid_turn_share=0.02,
    ),
}
