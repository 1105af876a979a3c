# compiled
"""The tables of births and points, and a game's numbers in the form that the rules read fastest."""

from typing import Any, Final

from battleboardz.core.build import freeze
from battleboardz.games.battlefield.pieces import KINDS

MOST_SEATS: Final = 6
MOST: Final = 1_000_000  # the limit of any strength, damage or score that a user sets

# The squares that a ruler must own, and the rounds that each of its castles then takes for a birth.
BIRTHS: Final = ((125, 14), (250, 12), (500, 10), (1000, 8), (2000, 6), (4000, 4))

# Points for each capture, and for what a ruler holds at the end.
POINTS: Final = {
    "captures": {
        "square": 1, "peasant": 40, "knight": 60, "castle": 150,
        "ten_squares_held": 0, "peasant_held": 0, "knight_held": 0, "castle_held": 0,
    },
    "coderuler": {
        "square": 0, "peasant": 4, "knight": 6, "castle": 15,
        "ten_squares_held": 1, "peasant_held": 1, "knight_held": 2, "castle_held": 25,
    },
}  # fmt: skip


class Numbers:
    """This holds a game's options for compiled code. Its lists are indexed by a kind's code."""

    def __init__(self, game: Any) -> None:
        self.players: Final[int] = game.players
        self.rounds: Final[int] = game.rounds
        self.strength: Final[list[int]] = [getattr(game, f"{kind}_strength") for kind in KINDS]
        self.min_damage: Final[int] = game.min_damage
        self.max_damage: Final[int] = game.max_damage
        self.kill_bonus: Final[int] = game.kill_bonus
        self.births: Final[list[tuple[int, int]]] = list(game.births)
        self.birth_radius: Final[int] = game.birth_radius
        self.for_square: Final[int] = game.worth["square"]
        self.for_capture: Final[list[int]] = [game.worth[kind] for kind in KINDS]
        self.for_ten_squares: Final[int] = game.worth["ten_squares_held"]
        self.for_holding: Final[list[int]] = [game.worth[f"{kind}_held"] for kind in KINDS]

    def birth_period(self, squares: int) -> int:
        """Return the rounds between a castle's births for that much land, or 0 for no births."""
        period = 0
        for least, rounds in self.births:
            if squares >= least:
                period = rounds
        return period


freeze(Numbers)
