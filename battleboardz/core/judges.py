"""A judge estimates each seat's chance to win. This finds a game's judge, and checks a user's."""

import functools
import inspect
import math
import sys
from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any

from battleboardz.core.errors import InputError, shorten
from battleboardz.core.observed import ObservationView, ObservedState
from battleboardz.core.state import State
from battleboardz.core.teams import sides_of

SUM_TOLERANCE = 1e-4  # enough for chances that were worked out in 32 bits


class JudgeError(InputError):
    """The game has no judge, or its `_win_chances` gave something other than chances."""


def has_judge(game: Any) -> bool:
    """Whether the true states of that game, or of that class of game, give `win_chances`."""
    return _is_built_in(game.state_class) or _has_hook(game.state_class)


def judge_version(game: Any) -> str:
    """Return a digest that changes when the game's judge does, or "" if it has none."""
    return _version(game.state_class) if has_judge(game) else ""


def weights_file(package: str) -> Path:
    """Return the file of weights of the built-in game in that package."""
    return Path(sys.modules[package].__path__[0], "judge.weights")


def own_chances(state: State) -> tuple[float, ...]:
    """Return the chances that a user's `_win_chances` gives, checked.

    The hook gets a copy with fixed dice, which holds only what its seat can see. So it cannot
    change the game or peek at the dice, and gives one answer even if it plays at random.
    """
    kind: Any = type(state)
    if not _has_hook(kind):
        raise JudgeError(
            f"{state.game.title} has no judge, so it gives no win chances. To add one, define "
            f"_win_chances(self) on {kind.__name__}, returning a chance for each seat."
        )
    if state.outcome is not None:
        return state._bbz_final_chances()
    seen = state if isinstance(state, ObservedState) else state._bbz_twin(0)
    if seen.seat is not None and not isinstance(seen, ObservationView):
        seen._bbz_mask(seen.seat)
    given = kind._win_chances(seen)
    chances = _as_numbers(given)
    if problem := _problem(chances, state.players):
        raise JudgeError(
            f"{kind.__name__}._win_chances() returned {shorten(repr(given), 80)} in turn "
            f"{state.turn}: {problem}. It must return a chance for each of the {state.players} "
            "seats, in their order, and they must sum to 1."
        )
    assert chances is not None
    total, shared = math.fsum(chances), [0.0] * state.players
    for side in sides_of(state.game._bbz_teams, state.players):
        for seat in side:
            shared[seat] = math.fsum(chances[mate] for mate in side) / len(side) / total
    return tuple(shared)


def _as_numbers(given: Any) -> list[float] | None:
    if isinstance(given, str | bytes | Mapping | Set):
        return None
    try:
        return [math.fsum([value]) for value in given]  # unlike `float`, that refuses text
    except (TypeError, ValueError, OverflowError):
        return None


def _problem(chances: list[float] | None, players: int) -> str:
    if chances is None:
        return "that is not a list of numbers"
    if len(chances) != players:
        return f"its length is {len(chances)}"
    for chance in chances:
        if not 0 <= chance <= 1 + SUM_TOLERANCE:
            return f"{chance:g} is not from 0 to 1"
    total = math.fsum(chances)
    return f"they sum to {total:g}" if abs(total - 1) > SUM_TOLERANCE else ""


def _is_built_in(state_class: type[State]) -> bool:
    return state_class._bbz_win_chances is not State._bbz_win_chances


@functools.lru_cache(maxsize=64)
def _has_hook(state_class: Any) -> bool:
    """Whether the class writes the hook. A game may have used its name for something else."""
    hook = inspect.getattr_static(state_class, "_win_chances")
    if state_class._win_chances is State._win_chances or not inspect.isfunction(hook):
        return False
    try:
        inspect.signature(hook).bind(None)
    except TypeError:
        return False
    return True


@functools.lru_cache(maxsize=64)
def _version(state_class: Any) -> str:
    import hashlib

    if _is_built_in(state_class):
        built_in = next(base for base in state_class.__mro__ if "_bbz_win_chances" in vars(base))
        weights = weights_file(built_in.__module__.rpartition(".")[0])
        files = [weights.with_suffix(".py"), Path(__file__).with_name("network.py")]
        parts = [weights.read_bytes(), *(file.read_text("utf-8").encode() for file in files)]
    else:
        parts = [_source(state_class._win_chances).encode()]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


def _source(hook: Any) -> str:
    """Return the text of the hook's file, which has its helpers too, or what there is of it."""
    hook = inspect.unwrap(hook)
    try:
        return "".join(inspect.findsource(hook)[0])
    except (OSError, TypeError):
        code = hook.__code__
        constants = [one for one in code.co_consts if not inspect.iscode(one)]
        return repr((code.co_code, code.co_names, constants))
