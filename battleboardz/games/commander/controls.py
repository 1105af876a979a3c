"""How a person plays Battle Commander: a piece, its order, and then a target or any point."""

from collections.abc import Sequence
from typing import Any

from battleboardz.games.commander import words
from battleboardz.games.commander.actions import (
    Bid,
    Buy,
    Construct,
    Deed,
    Move,
    Order,
    Place,
    Play,
    Queue,
    Shoot,
)
from battleboardz.games.controls import Button, Controls, OnPoint, OnToken, Route, percent

ORDERS = {
    "move": Button("Move", keys=("m",), unfolded=True),
    "shoot": Button("Shoot", keys=("s",), tone="red", unfolded=True),
    "ram": Button("Ram", tone="red"),
    "end turn": Button("End turn", keys=("e",)),
}
PHASES = {
    "setup": "Buy what you start with, or end the turn",
    "auction": "Bid, or end the turn to pass",
    "placing": "Place them, or end the turn to leave it to the referee",
}


class CommanderControls(Controls):
    """The lit points are only the menu's. A move or a building may go to any other point too."""

    lists_actions = False

    def routes(self, action: Any) -> Sequence[Route]:
        verb = type(action).__name__.lower()
        if isinstance(action, Order):
            piece = action.piece
            who = OnToken(piece.id) if piece.inside is None else f"{words.subject(piece)}, inside"
            return [(who, verb, *_details(action))]
        if isinstance(action, Buy):
            return [(verb, action.kind, OnPoint(*action.at))]
        if isinstance(action, Bid):
            return [(verb, action.amount)]
        if isinstance(action, Play):
            return [(f"play {action.card}", None)]
        return [(verb, None) if isinstance(action, Place) else ("end turn",)]

    def button(self, route: Route, actions: Sequence[Any]) -> Button:
        step, action = route[-1], actions[0]
        if isinstance(step, str) and step in ORDERS:
            return ORDERS[step]
        button = super().button(route, actions)
        if isinstance(action, Buy | Construct) and step == action.kind:
            return button._replace(note=self.note(action))
        if isinstance(action, Shoot) and len(route) > 2:
            return button._replace(badge=percent(self._kill_chance(action)), tone="red")
        return button

    def prompt(self, route: Route) -> str:
        if not route:
            return PHASES.get(self.view.phase, "Give each piece an order, or end the turn")
        return "Choose its order" if isinstance(route[-1], OnToken) else "Choose what or where"

    def note(self, action: Any) -> str:
        if isinstance(action, Shoot):
            return f"{percent(self._kill_chance(action))} to destroy, if aimed in plain sight"
        if isinstance(action, Buy | Construct | Queue):
            rules = self.view._rules
            if isinstance(action, Buy):
                race = rules.races[self.view.seat]
            else:
                race = rules.kinds_for(action.piece.stats)
            kinds = action.kinds if isinstance(action, Queue) else [action.kind]
            each = " each" if len(kinds) > 1 else ""
            return f"{race.kinds[kinds[0]].cost} R{each}" if kinds else ""
        return ""

    def anywhere(self, route: Route, actions: Sequence[Any]) -> str:
        action = actions[0]
        if isinstance(action, Move) and route[-1:] == ("move",):
            return f"{action.piece} move {{x}},{{y}}"
        if isinstance(action, Construct) and route[-1:] == (action.kind,):
            return f"{action.piece} construct {action.kind} {{x}},{{y}}"
        if isinstance(action, Buy) and route[-1:] == (action.kind,):
            return f"buy {action.kind} {{x}},{{y}}"
        return ""

    def _kill_chance(self, shoot: Shoot) -> float:
        chance: float = self.view.kill_chance(shoot.piece, shoot.targets[0])
        return chance


def _details(order: Order) -> Route:
    """Return the steps that follow an order's verb."""
    if isinstance(order, Move):
        return (OnPoint(*order.to),)
    if isinstance(order, Construct):
        return order.kind, OnPoint(*order.at)
    if isinstance(order, Queue):
        count = f" × {len(order.kinds)}" if len(order.kinds) > 1 else ""
        return (f"{order.kinds[0]}{count}" if order.kinds else "nothing",)
    if isinstance(order, Shoot):
        return (OnToken(order.targets[0].id),)
    return (OnToken(order.target.id),) if isinstance(order, Deed) else ()


CONTROLS = CommanderControls
