"""How a person plays Battle Squares: a button for the die or a card, and then a racer."""

from collections.abc import Sequence
from typing import Any

from battleboardz.games.controls import Button, Controls, OnToken, Route
from battleboardz.games.squares import words
from battleboardz.games.squares.actions import (
    Defend,
    DeleteSave,
    Fight,
    Move,
    PlantSave,
    Play,
    Roll,
    Save,
)

KEYS = {"roll": ("r",), "save": ("s",), "decline": ("d",)}


class SquaresControls(Controls):
    """A route is a verb with its card, and then the racer, save or tile that the card needs."""

    lists_actions = False

    def routes(self, action: Any) -> Sequence[Route]:
        start = " ".join(str(action).split()[:2])
        if isinstance(action, Move | Fight):
            return [(start, OnToken(action.seat)), (OnToken(action.seat), None)]
        if isinstance(action, DeleteSave):
            return [(start, OnToken(f"{action.seat} {action.tile}"))]
        return [(start, action.tile) if isinstance(action, PlantSave) else (start,)]

    def button(self, route: Route, actions: Sequence[Any]) -> Button:
        action, button = actions[0], super().button(route, actions)
        if isinstance(route[0], OnToken):
            return button
        if len(route) == 1:
            keys = KEYS.get(str(route[0]), ())
            return button._replace(note=self.note(action), keys=keys)
        if isinstance(action, PlantSave):
            return Button(f"Tile {action.tile}")
        whose = "You" if action.seat == self.view.seat else f"Seat {action.seat}"
        place = f", on tile {action.tile}" if isinstance(action, DeleteSave) else ""
        return Button(f"{whose}{place}", tone="red" if isinstance(action, Fight) else "blue")

    def prompt(self, route: Route) -> str:
        return "Choose whom or where" if route and isinstance(route[0], str) else "Choose an action"

    def note(self, action: Any) -> str:
        if isinstance(action, Roll):
            return f"to tile {', '.join(map(str, dict.fromkeys(self.view.landings())))}"
        if isinstance(action, Save):
            return "mark this tile, and stay"
        return words.legend(action.card) if isinstance(action, Play | Fight | Defend) else ""


CONTROLS = SquaresControls
