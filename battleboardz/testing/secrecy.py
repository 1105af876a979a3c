"""What a game promises of each seat's view: all that the seat needs, and nothing hidden from it."""

import itertools
import pickle
from typing import Any

from battleboardz.core.attributes import CACHES
from battleboardz.core.errors import IllegalAction
from battleboardz.core.plain import plain
from battleboardz.core.state import State
from battleboardz.testing.inspection import (
    Inspection,
    contents,
    difference,
    own_fields,
    require,
    require_alike,
)

DEALS = 20
MOST_VIEWS = 3


def views(inspection: Inspection) -> None:
    """A sample is a game that differs only in what the seat cannot see, so it must look alike."""
    state = inspection.state
    for seat in inspection.rng.sample(range(state.players), min(state.players, MOST_VIEWS)):
        view = state.view(seat)
        inspection.require_unchanged(f"view({seat}), which hides things in a part that it shares")
        world = view.sample(seed=inspection.rng.getrandbits(30))
        for twin in (view, view.copy(), world, pickle.loads(pickle.dumps(view))):
            require(twin.seat == seat, f"a copy of view({seat}) has the seat {twin.seat}")
        require(
            _caches(state.view(seat)) == _caches(world.view(seat)),
            f"seat {seat}'s view has a cache that `_hide` filled from hidden things: `del` it",
        )
        require_alike(view, state.view(seat), f"sample() changed seat {seat}'s view")
        form = _visible_difference(view, world.view(seat))
        require(
            not form,
            f"seat {seat} can tell the game from a sample of its view, by {form}: "
            "the view shows something hidden, or sample() changes something seen",
        )
        wants_variety = view._bbz_masked and not inspection.dealt_anew
        if wants_variety and contents(own_fields(view)) != contents(own_fields(state)):
            inspection.hid = True
            inspection.dealt_anew = any(view.sample(seed) != world for seed in range(DEALS))


def deciding_from_a_view(inspection: Inspection) -> None:
    state = inspection.state
    view = state.view(state.to_move)
    world = view.sample()
    for name, seen in (("view", view), ("sample", world)):
        require(
            seen.legal_actions() == inspection.actions,
            f"the mover's {name} has other legal actions than the true state",
        )
        action = seen.random_action()
        require(state.is_legal(action), f"random_action() on the mover's {name} gave {action}")
    for action in inspection.tried:
        require(view.is_legal(action), f"the mover's view refuses {action}")
        require(view.parse_action(str(action)) == action, f"the mover's view misreads {action}")
        require(world.after(action).seat == view.seat, "after() forgets whose view it is")
        if not getattr(state, "_bbz_choices", None):  # a view lacks the choices made in this round
            _require_honest(state, view, action)
    view.playout(turns=2)


def _require_honest(state: State, view: State, action: Any) -> None:
    """An action on a view that was not sampled asks for a sample, or goes as it really would."""
    guess, truth = view.copy(seed=1), state.copy(seed=1)
    try:
        guess.apply(action)
    except IllegalAction as error:
        require("sample" in str(error), f"{action} fails on a view without saying to sample")
        require(guess == view, f"refusing {action} changed the view")
    else:
        truth.apply(action)
        require_alike(
            guess.view(state.to_move),
            truth.view(state.to_move),
            f"{action} goes another way on a view than in the true state: "
            "`_needs_hidden` should be true for it",
        )


def secret_choices(inspection: Inspection) -> None:
    """A seat that is told the same of two secret choices must see the same after them."""
    state = inspection.state
    played = []
    for action in filter(state._secret, inspection.tried):
        after = state.copy(seed=1)
        played.append((after._bbz_play_watched(action), after))
    for (one, after_one), (other, after_other) in itertools.pairwise(played):
        for seat in range(state.players):
            if seat != state.to_move and one.seen_by(seat) == other.seen_by(seat):
                form = _visible_difference(after_one.view(seat), after_other.view(seat))
                require(
                    not form,
                    f"seat {seat} can tell the secret {one.action} from {other.action}, by {form}: "
                    "hide that in `_hide`, or say what is public with `_tell`",
                )


def require_variety(inspection: Inspection) -> None:
    require(
        inspection.dealt_anew or not inspection.hid, "sample() deals the same whatever its seed"
    )


CHECKS = (views, deciding_from_a_view, secret_choices)


def _caches(view: State) -> Any:
    return plain(getattr(view, "__dict__", {}).get(CACHES))


def _visible_difference(one: State, other: State) -> str:
    """Name the first form in which two views differ, or return ""."""
    if form := difference(one, other):
        return form
    if str(one) != str(other):
        return "str()"
    if one.to_array().tobytes() != other.to_array().tobytes():
        return "to_array()"
    if contents(one.copy(seed=1)) != contents(other.copy(seed=1)):
        return "pickle"
    return "sample()" if difference(one.sample(seed=1), other.sample(seed=1)) else ""
