"""Controls say how a person picks a game's actions by clicking, and what is told of each.

A built-in game has its own in `games/<id>/controls.py`. Any other game gets the plain `Controls`.
They are given only a seat's view, so they can tell nothing that is hidden from that seat.
"""

import functools
import importlib
import re
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from battleboardz.core.picture import Key, Picture, Token, Tone
from battleboardz.games import builtin_game, game_ids

WORDS = re.compile(r"\d+, ?\d+|[\w#]+")


class OnToken(NamedTuple):
    """This step is a click on the picture's token with that key."""

    key: Key


class OnPoint(NamedTuple):
    """This step is a click on a square, or on a point of a board without squares."""

    x: float
    y: float


Step = OnToken | OnPoint | str | int | None
"""A word or a number is a click on a button. None is a pick from the list of actions."""

Route = tuple[Step, ...]
"""The steps that pick one action. No action's route is the beginning of another's."""


class Button(NamedTuple):
    """A button says how a step is offered. A step on the board needs no `label`."""

    label: str = ""
    note: str = ""
    """The cost and the odds, or why the step cannot be taken now."""
    about: str = ""
    """What the step does, for someone who has not read the rules."""
    keys: tuple[str, ...] = ()
    """Its hotkeys, as a browser names them."""
    badge: str = ""
    """A few characters to write on the board."""
    tone: Tone = "green"
    unfolded: bool = False
    """Whether the board lights up the steps after this one at once, which saves a click."""


class Controls:
    """These are the plain controls: a list of actions, which a click on a token narrows."""

    set_up: ClassVar[tuple[str, ...] | None] = None
    """The options on the set-up screen. None is all that are numbers, switches or choices."""
    lists_actions: ClassVar[bool] = True
    """Whether the list of actions is shown before anything is typed."""

    def __init__(self, view: Any, picture: Picture | None = None) -> None:
        self.view = view
        self.picture = picture

    def routes(self, action: Any) -> Sequence[Route]:
        """Return the ways to pick the action: here, by each token that its text names."""
        if not self._keys_by_word:
            return ()
        words = (word.replace(" ", "") for word in WORDS.findall(str(action)))
        keys = dict.fromkeys(key for word in words for key in self._keys_by_word.get(word, ()))
        return [(OnToken(key), None) for key in keys]

    def standing(self, route: Route) -> Sequence[Step]:
        """Return the steps that are shown after this route even while they cannot be taken."""
        return ()

    def button(self, route: Route, actions: Sequence[Any]) -> Button:
        """Describe the route's last step. `actions` are the legal ones that it leads to."""
        step = route[-1]
        note = self.note(actions[0]) if len(actions) == 1 else ""
        if isinstance(step, OnToken | OnPoint):
            return Button(note=note if len(route) > 1 else "")
        return Button(str(step).replace("_", " ").capitalize(), note)

    def prompt(self, route: Route) -> str:
        """Say what to pick after this route."""
        return "Choose an action"

    def explanation(self, route: Route) -> str:
        """Say what a person should know at this point, of the piece or the spell just picked."""
        return ""

    def note(self, action: Any) -> str:
        """Return the legal action's cost and odds, in a few words."""
        return ""

    def anywhere(self, route: Route, actions: Sequence[Any]) -> str:
        """Return an action's text with `{x},{y}` in it, if any point may follow this route."""
        return ""

    @functools.cached_property
    def _keys_by_word(self) -> dict[str, list[Key]]:
        """A token is named by its label, by a key that is a word, or by its square."""
        found: dict[str, list[Key]] = {}
        for token in self.picture.shapes if self.picture else ():
            if isinstance(token, Token):
                key = token.key if isinstance(token.key, str) else ""
                for word in {str(token.label), key, f"{token.x:g},{token.y:g}"} - {""}:
                    found.setdefault(word, []).append(token.key)
        return found


def controls_of(game: Any) -> type[Controls]:
    """Return the class of the game's controls. A subclass of a built-in game may play otherwise."""
    if game.id in game_ids() and type(game) is builtin_game(game.id):
        module = importlib.import_module(f"{__package__}.{game.id}.controls")
        own: type[Controls] = module.CONTROLS
        return own
    return Controls


def percent(chance: float) -> str:
    """Write a chance so that only a certainty reads as 0% or 100%."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"
