"""A suggestion is drawn over a board: a ring round each piece that acts, and where it goes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from battleboardz.core import drawing
from battleboardz.core.picture import Arrow, Key, Picture, Point, Token
from battleboardz.games.controls import OnPoint, OnToken, controls_of


def suggestion(state: Any, actions: Sequence[Any], picture: Picture) -> str:
    """Returns the markup for `Board.suggest`: those actions, in the state that `picture` shows.

    It is empty if the game's controls do not say where on the board the actions happen.
    """
    controls = controls_of(state.game)(state, picture)
    tokens = {shape.key: shape for shape in picture.shapes if isinstance(shape, Token)}
    gone_to: dict[Key, Point] = {}  # for a piece that moves, and then acts from there
    width, parts = drawing.arrow_width(picture), []
    for action in actions:
        for route in controls.routes(action):
            ends: list[Key | Point] = []
            for step in route:
                if isinstance(step, OnPoint):
                    ends.append((step.x, step.y))
                elif isinstance(step, OnToken) and step.key in tokens:
                    ends.append(gone_to.get(step.key, step.key))
            if not ends:
                continue
            first = ends[0]
            if isinstance(first, tuple):
                x, y, radius = *first, 0.5
            else:
                x, y, radius = tokens[first].x, tokens[first].y, tokens[first].size / 2
                if isinstance(ends[-1], tuple):
                    gone_to[first] = ends[-1]
            parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" stroke-width="{width}"/>')
            for start, end in pairwise(ends):
                parts.append(drawing.draw(Arrow(start, end, "gold"), picture, tokens))
    return "".join(dict.fromkeys(parts))
