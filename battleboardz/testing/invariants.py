"""What every game promises of its states and actions, with one check for each promise."""

import contextlib
import copy
import dataclasses
import enum
import itertools
import json
import math
import pickle
import random
import re
from collections.abc import Iterator
from typing import Any

from battleboardz.core.errors import IllegalAction
from battleboardz.core.events import FullEvent
from battleboardz.core.outcome import Outcome, ranked
from battleboardz.core.plain import plain
from battleboardz.core.referee import retire
from battleboardz.core.state import State
from battleboardz.testing.inspection import (
    MOST_TRIED,
    BrokenContract,
    Inspection,
    require,
    require_alike,
)
from battleboardz.testing.sharing import settable_attribute

ADVICE = "Take all chance from `dice`, and keep nothing that play changes on a class or the game"
UNREPEATABLE = f"the same seed and actions gave another game. {ADVICE}"
JUNK: tuple[object, ...] = (None, object(), "no such action", -987.5, (None,), [], {"move": 1})
WORD = re.compile(r"-?\d+(?:\.\d+)?|[A-Za-z_]+")
ACTIONS_AFTER_A_FORFEIT = 20


def legal_random_action(state: State) -> Any:
    try:
        action = state.random_action()
    except Exception:
        require(state.legal_actions(), "there is no legal action, but the game is not over")
        raise
    if not state.is_legal(action):
        _require_equal_copies(action, "action")
        raise BrokenContract(f"random_action() gave {action}, which is not legal")
    return action


def advance(state: State, action: Any) -> None:
    """Play the action as the referee does before observers, beside a pickle that plays it too."""
    twin = pickle.loads(pickle.dumps(state))
    twin.apply(action)
    full_event = state._bbz_play_watched(action)
    require_alike(state, twin, f"{action} went another way in a pickle, unwatched. {ADVICE}")
    require_tellable(full_event)


def require_tellable(full_event: FullEvent) -> None:
    for seat in (None, *range(full_event.state.players)):
        event = full_event.seen_by(seat)
        json.dumps([str(event), plain(event.details)])


# Of any state


def copying(inspection: Inspection) -> None:
    state = inspection.state
    twins = {
        "copy()": state.copy(),
        "copy.copy": copy.copy(state),
        "pickle": pickle.loads(pickle.dumps(state)),
    }
    text = str(state)
    for way, twin in twins.items():
        require_alike(state, twin, f"{way} does not give an equal state")
        require(str(twin) == text, f"{way} gives a state with another str()")
        require(twin.legal_actions() == inspection.actions, f"{way} changes the legal actions")
        if inspection.tried:
            twin.apply(inspection.rng.choice(inspection.tried))
            inspection.require_unchanged(
                f"playing on a state made by {way}, which shares a part of it"
            )
    # The text can show a shared part that `_bbz_fields`, and so `==`, leaves out.
    require(str(state) == text, "playing on a copy changed the state, which shares a part of it")


def data_forms(inspection: Inspection) -> None:
    for state in (
        inspection.state,
        inspection.state.view(inspection.rng.randrange(inspection.state.players)),
    ):
        shape = require_data_forms(state)
        inspection.shape = inspection.shape or shape
        # The base's own array is as long as the game's fields happen to be.
        fixed = shape == inspection.shape or type(state).to_array is State.to_array
        require(fixed, f"to_array() changed its shape from {inspection.shape} to {shape}")


def require_data_forms(state: State) -> tuple[int, ...]:
    """Check the state as text, data and numbers, and return the shape of its array."""
    import numpy as np

    require(str(state) and repr(state), "str() or repr() of the state is empty")
    data = state.to_dict()
    try:
        is_plain = json.loads(json.dumps(data, allow_nan=False)) == data
    except (TypeError, ValueError) as error:
        raise BrokenContract(f"to_dict() is not plain JSON data: {error}") from None
    require(is_plain, "to_dict() is not plain JSON data: it holds a tuple or a key not text")
    array = state.to_array()
    require(isinstance(array, np.ndarray), "to_array() does not give a NumPy array")
    require(np.isfinite(array).all(), "to_array() holds a number that is not finite")
    return array.shape


def shared_pieces(inspection: Inspection) -> None:
    """Copies that do not deep-copy share their pieces, so a bot must be unable to change one."""
    if type(inspection.state)._copy is not State._copy:
        pieces = list(getattr(inspection.state, "pieces", ()))
        for piece in inspection.rng.sample(pieces, min(3, len(pieces))):
            require_value(piece, "piece")


def refusing_junk(inspection: Inspection) -> None:
    for junk in JUNK:
        _require_refused(inspection, junk)
    for text in ("", "no such action \N{SNOWMAN}"):
        with contextlib.suppress(IllegalAction):
            _require_refused(inspection, inspection.state.parse_action(text))


def playouts(inspection: Inspection) -> None:
    state = inspection.state
    reached = state.playout(turns=1)
    require(reached.over or reached.turn > state.turn, "playout(turns=1) stopped within the turn")
    require_alike(
        state.copy(seed=1).playout(turns=1),
        state.copy(seed=1).playout(turns=1),
        f"two playouts from copies with one seed went different ways. {ADVICE}",
    )


# Of a state that is not over


def require_distinct(actions: list[Any]) -> None:
    require(actions, "there is no legal action, but the game is not over")
    require(all(action is not None for action in actions), "None is listed as an action")
    try:
        distinct = set(actions)
    except TypeError as error:
        raise BrokenContract(f"an action is not hashable: {error}") from None
    require(len(distinct) == len(actions), "legal_actions() lists an action twice")
    require(len(set(map(str, actions))) == len(actions), "two legal actions have the same str()")


def listing(inspection: Inspection) -> None:
    state, actions = inspection.state, inspection.actions
    require_distinct(actions)
    state.legal_actions().clear()
    require(state.legal_actions() == actions, "legal_actions() gave another list the second time")
    for kind in {type(action) for action in inspection.tried}:
        require(
            state.legal_actions(kind) == [action for action in actions if isinstance(action, kind)],
            f"legal_actions({kind.__name__}) is not that part of legal_actions()",
        )
    for action in inspection.rng.sample(actions, min(len(actions), 10 * MOST_TRIED)):
        require(state.is_legal(action), f"{action} is listed, but is_legal refuses it")


def listed_actions(inspection: Inspection) -> None:
    state = inspection.state
    for action in inspection.tried:
        require(state.is_legal(action), f"{action} is listed, but is_legal refuses it")
        require_value(action, "action")
        _require_playable(inspection, action)


def unlisted_actions(inspection: Inspection) -> None:
    """Actions from other moments, and near misses of this one's, are listed or else refused."""
    state, listed = inspection.state, set(inspection.actions)
    others = inspection.rng.sample(
        inspection.elsewhere, min(len(inspection.elsewhere), 2 * MOST_TRIED)
    )
    if state.game._menu:
        others += [altered for action in inspection.tried for altered in _altered(action)]
    for action in (
        *others,
        *_near_misses(inspection),
        *(legal_random_action(state.copy()) for _ in others),
    ):
        if action in listed:
            require(state.is_legal(action), f"{action} is listed, but is_legal refuses it")
        elif state.is_legal(action):
            require(state.game._menu, f"{action} is legal, but legal_actions() leaves it out")
            _require_playable(inspection, action)
        else:
            _require_refused(inspection, action)


def playing_on_after_a_forfeit(inspection: Inspection) -> None:
    """With more than two seats the game goes on, and a stand-in answers for the one that left."""
    if inspection.state.players > 2:
        state = inspection.state.copy()
        seats = [state.to_move, inspection.rng.randrange(state.players)]
        retire(state, inspection.rng.choice(seats), [])
        for _ in range(ACTIONS_AFTER_A_FORFEIT):
            if not state.over:
                state.apply(legal_random_action(state))
        for seat in range(state.players):
            state.view(seat).sample()


def ending(inspection: Inspection) -> None:
    require_outcome(inspection.state)
    for action in inspection.elsewhere[:MOST_TRIED]:
        _require_refused(inspection, action)


def require_outcome(state: State) -> None:
    outcome = state.outcome
    if not isinstance(outcome, Outcome):
        raise BrokenContract(f"the outcome is {outcome!r}, not an Outcome: end a game with _end")
    ranks, scores, reason = outcome
    seats = len(ranks) == len(scores) == state.players
    require(seats, f"{outcome} does not have one rank and one score for each seat")
    require(ranked([-rank for rank in ranks]) == ranks, f"{ranks} are not ranks such as (1, 1, 3)")
    require(all(map(math.isfinite, scores)), f"the scores {scores} are not all finite")
    require(isinstance(reason, str) and reason, "the outcome gives no reason")
    require(not state.legal_actions(), "the game is over, but legal_actions() is not empty")


OF_ANY_STATE = (copying, data_forms, shared_pieces, refusing_junk, playouts)
OF_A_DECISION = (listing, listed_actions, unlisted_actions, playing_on_after_a_forfeit)


def _require_playable(inspection: Inspection, action: Any) -> None:
    state = inspection.state
    try:
        parsed = state.parse_action(str(action))
    except IllegalAction:
        raise BrokenContract(
            f"{action} is legal, but parse_action cannot read its text, so neither a program nor "
            "a person could play it. A game with `_menu` must write parse_action(text), unless "
            "its actions are numbers, texts or tuples of those"
        ) from None
    require(parsed == action, f"parse_action({str(action)!r}) gives {parsed!r}, not {action!r}")
    one, other = state.copy(seed=1), state.copy(seed=1)
    one.apply(action)
    other.apply(parsed)
    inspection.require_unchanged(f"playing {action} on a copy, which shares a part of it")
    require_alike(one, other, f"{action} went two ways on copies with one seed. {ADVICE}")
    overlooked = one == state and one.to_dict() != state.to_dict()
    require(
        not overlooked, f"== overlooks what {action} changed: `_bbz_fields` leaves something out"
    )


def _require_refused(inspection: Inspection, action: Any) -> None:
    state = inspection.state
    require(not state.is_legal(action), f"is_legal accepts {action!r}")
    twin = state.copy()
    try:
        twin.apply(action)
    except IllegalAction as error:
        require(str(error).strip(), f"{action!r} is refused without a reason")
    else:
        raise BrokenContract(f"apply accepts {action!r}, which is not legal")
    require(twin == state, f"refusing {action!r} changed the state")


def require_value(value: Any, what: str) -> None:
    _require_equal_copies(value, what)
    name = "" if isinstance(value, enum.Enum) else settable_attribute(value)
    require(not name, f"the {what} {value!r} is not immutable: its {name} can be set")


def _require_equal_copies(value: Any, what: str) -> None:
    for twin in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value)):
        require(
            twin == value and hash(twin) == hash(value),
            f"a copy of the {what} {value!r} has another == or hash: make it a frozen dataclass",
        )


def _altered(action: Any) -> Iterator[Any]:
    """Yield the dataclass or named tuple with each of its numbers changed by one."""
    if dataclasses.is_dataclass(action):
        names = [field.name for field in dataclasses.fields(action)]
        replace: Any = dataclasses.replace
    else:
        names, replace = getattr(action, "_fields", []), getattr(type(action), "_replace", None)
    for name, step in itertools.product(names, (1, -1)):
        if type(old := getattr(action, name)) in (int, float):
            with contextlib.suppress(ValueError, TypeError, AssertionError):  # its class refuses it
                yield replace(action, **{name: old + step})


def _near_misses(inspection: Inspection) -> Iterator[Any]:
    """Yield what the game reads in legal actions' texts, with one word or number changed."""
    texts = [str(action) for action in inspection.tried]
    words = WORD.findall(" ".join(texts))
    for text in texts * 2:
        if found := list(WORD.finditer(text)):
            old = inspection.rng.choice(found)
            new = _instead_of(old[0], words, inspection.rng)
            with contextlib.suppress(IllegalAction):
                yield inspection.state.parse_action(text[: old.start()] + new + text[old.end() :])


def _instead_of(word: str, words: list[str], rng: random.Random) -> str:
    if word[-1].isdigit():
        return str((float(word) if "." in word else int(word)) + rng.choice((-2, -1, 1, 2, 100)))
    return rng.choice(words)
