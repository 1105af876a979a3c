"""How a person plays Battlefield: a piece and then a square beside it, until the turn is ended."""

from collections.abc import Sequence
from typing import Any

from battleboardz.games.battlefield.actions import Attack, Move, Produce
from battleboardz.games.controls import Button, Controls, OnPoint, OnToken, Route


class BattlefieldControls(Controls):
    """A route is a piece and then its square, its target or what it is to produce."""

    set_up = ("width", "height", "rounds", "knights", "peasants")

    def routes(self, action: Any) -> Sequence[Route]:
        if isinstance(action, Move):
            return [(OnToken(action.piece.id), OnPoint(*action.to))]
        if isinstance(action, Attack):
            return [(OnToken(action.piece.id), OnToken(action.target.id))]
        if isinstance(action, Produce):
            return [(OnToken(action.piece.id), f"produce {action.kind}s")]
        return [("end turn",)]

    def button(self, route: Route, actions: Sequence[Any]) -> Button:
        button = super().button(route, actions)
        if route == ("end turn",):
            return button._replace(keys=("e",))
        is_blow = len(route) > 1 and isinstance(actions[0], Attack)
        return button._replace(tone="red") if is_blow else button

    def prompt(self, route: Route) -> str:
        return "Choose its order" if route else "Give each piece an order, or end the turn"

    def note(self, action: Any) -> str:
        if not isinstance(action, Attack):
            return ""
        game = self.view.game
        return f"{game.min_damage} to {game.max_damage} damage, of {action.target.strength}"


CONTROLS = BattlefieldControls
