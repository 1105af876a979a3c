"""What can be clicked next in one position. The page shows this, and knows no rule itself."""

import functools
from collections.abc import Sequence
from typing import Any

from battleboardz.core import drawing
from battleboardz.core.picture import Picture, Token
from battleboardz.core.state import State
from battleboardz.games.controls import OnPoint, OnToken, Route, Step, controls_of
from battleboardz.playing import typed

MOST_LISTED = 40
POINTS_ACROSS = 110  # so many lit points would span a board without squares


class Branch:
    """A branch holds the actions whose routes begin alike. It is divided only when it is opened."""

    def __init__(self, route: Route) -> None:
        self.route = route
        self.actions: list[Any] = []
        self.routes: list[Route] = []

    @property
    def is_whole(self) -> bool:
        """Whether its route picks an action."""
        return bool(self.routes) and len(self.routes[0]) == len(self.route)

    @functools.cached_property
    def branches(self) -> dict[Step, "Branch"]:
        found: dict[Step, Branch] = {}
        depth = len(self.route)
        for action, route in zip(self.actions, self.routes, strict=True):
            if len(route) > depth and (step := route[depth]) is not None:
                if (branch := found.get(step)) is None:
                    branch = found[step] = Branch(route[: depth + 1])
                branch.actions.append(action)
                branch.routes.append(route)
        return found


class Chooser:
    """A chooser leads a person from one view's legal actions to one of them, a click at a time.

    The page names the clicks so far by a list of texts, which mean nothing to it.
    """

    def __init__(self, view: State, picture: Picture | None) -> None:
        self._view, self._picture = view, picture
        self.controls = controls_of(view.game)(view, picture)
        self._legal = view.legal_actions()
        shapes = picture.shapes if picture else ()
        self._tokens = {shape.key: shape for shape in shapes if isinstance(shape, Token)}
        self._root = root = Branch(())
        routes = self.controls.routes
        for action in self._legal:
            for route in routes(action):
                root.actions.append(action)
                root.routes.append(route)
        self._start = root
        if len(root.branches) == 1 and len(root.actions) == len(self._legal):
            ((step, only),) = root.branches.items()  # a piece that must act needs no click
            self._start = only if isinstance(step, OnToken) and not only.is_whole else root

    def choices(self, clicks: Sequence[str] = (), wanted: str = "") -> dict[str, Any]:
        """Return what follows those clicks, with the list narrowed to the `wanted` text."""
        branch, controls = self._reached(clicks), self.controls
        actions = branch.actions if branch.route else self._legal
        offers = [self._offer(one) for one in self._next(branch)]
        anywhere = controls.anywhere(branch.route, actions) if actions else ""
        for offer, inner in zip(offers.copy(), self._next(branch), strict=True):
            if offer.pop("unfolded") and inner.actions:
                offers += [self._offer(one) | {"label": ""} for one in self._next(inner)]
                anywhere = anywhere or controls.anywhere(inner.route, inner.actions)
        wanted = wanted.strip()
        shows_list = bool(wanted) or controls.lists_actions or not offers
        listed = typed.matching(self._view, actions, wanted) if shows_list else []
        is_exact = bool(wanted) and typed.is_action(self._view, wanted)
        if is_exact:
            exact = typed.legal_action(self._view, wanted)
            listed = [exact, *(one for one in listed if str(one) != str(exact))]
        route = branch.route
        return {
            "clicks": _clicks(route),
            "back": _clicks(route[:-1]) if len(route) > len(self._start.route) else None,
            "trail": self._trail(route),
            "picked": list(filter(None, map(self._place, route))),
            "prompt": controls.prompt(route),
            "explanation": controls.explanation(route),
            "offers": offers + self._other_ways(branch, offers),
            "anywhere": anywhere,
            "list": [self._entry(one) for one in listed[:MOST_LISTED]] if shows_list else None,
            "count": len(listed) if shows_list else len(actions),
            "enter": str(listed[0]) if is_exact or (wanted and len(listed) == 1) else None,
        }

    def _reached(self, clicks: Sequence[str]) -> Branch:
        branch = self._root
        for click in clicks:
            onward = [one for step, one in branch.branches.items() if repr(step) == click]
            if not onward or onward[0].is_whole:
                break
            branch = onward[0]
        return branch if branch.route else self._start

    def _next(self, branch: Branch) -> list[Branch]:
        """Return the standing steps, with no actions if they cannot be taken, and then the rest."""
        standing = {
            step: Branch((*branch.route, step)) for step in self.controls.standing(branch.route)
        }
        return list((standing | branch.branches).values())

    def _offer(self, branch: Branch) -> dict[str, Any]:
        """Describe one click: a button, a lit place on the board, or both."""
        button, step = self.controls.button(branch.route, branch.actions), branch.route[-1]
        place = self._place(step)
        title = button.label or self._name(step)
        return button._asdict() | {
            "label": button.label or ("" if place else title),
            "title": title,
            "tone": drawing.tone_class(button.tone),
            "place": place,
            "clicks": _clicks(branch.route) if branch.actions else None,
            "action": str(branch.actions[0]) if branch.is_whole else None,
        }

    def _other_ways(self, branch: Branch, offers: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Return the clicks that start again with another piece. They are not lit."""
        taken = [offer["place"] for offer in offers]
        return [
            {"place": place, "clicks": _clicks(other.route), "quiet": True}
            for step, other in (self._root.branches.items() if branch.route else ())
            if (place := self._place(step)) and place not in taken and not other.is_whole
        ]

    def _place(self, step: Step) -> dict[str, Any] | None:
        if isinstance(step, OnToken) and (token := self._tokens.get(step.key)) is not None:
            fits_a_square = self._picture and self._picture.grid and token.size <= 1
            size, kind = (1, "square") if fits_a_square else (1.1 * token.size, "token")
            return {"x": token.x, "y": token.y, "size": size, "kind": kind}
        if isinstance(step, OnPoint) and (picture := self._picture) is not None:
            size = 1 if picture.grid else picture.width / POINTS_ACROSS
            kind = "square" if picture.grid else "point"
            return {"x": step.x, "y": step.y, "size": size, "kind": kind}
        return None

    def _trail(self, route: Route) -> list[str]:
        """Name each step of a route."""
        names, branch = [], self._root
        for step in route:
            branch = branch.branches[step]
            is_word = not isinstance(step, OnToken | OnPoint)
            button = self.controls.button(branch.route, branch.actions) if is_word else None
            names.append(button.label if button else self._name(step))
        return names

    def _name(self, step: Step) -> str:
        """Name a step on the board."""
        if isinstance(step, OnToken) and (token := self._tokens.get(step.key)) is not None:
            return str(token.title.partition(":")[0] or token.label or token.key)
        return f"{step.x:g},{step.y:g}" if isinstance(step, OnPoint) else str(step)

    def _entry(self, action: Any) -> dict[str, str]:
        label, note = typed.named(self._view, action), self.controls.note(action)
        return {"action": str(action), "label": label, "note": note}


def _clicks(route: Route) -> list[str]:
    return [repr(step) for step in route]
