"""Telling a fault in a game's rules from a bot's, when it shows itself in a bot's call.

A bot may change its copy of the state as it likes, so rules that raise there prove nothing. They
are at fault if they raise in the same way when they are used properly, with no bot involved.
"""

import contextlib
import functools
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator

from battleboardz.arena.loading.global_rng import GLOBAL_RNG
from battleboardz.arena.processes.shared_status import PULSE
from battleboardz.core.errors import IllegalAction
from battleboardz.core.faults import STACK_FRAME, Fault, trace_of
from battleboardz.core.observed import can_search
from battleboardz.core.referee import MOST_ACTIONS, Referee, endless
from battleboardz.core.state import State
from battleboardz.libraries.base import LibraryGame

FIRST_SEARCH = 1.0  # seconds of CPU time; each later search for the same fault gets less
LEAST_SEARCH = 0.0002
_searches: Counter[object] = Counter()
_known_to_end: set[type] = set()


def check_rules(referee: Referee, fault: Fault) -> None:
    """Raise what the rules raise, if they fail in the same place without the bot.

    Rules that hang do so here too, and the supervisor then finds that no bot was running.
    """
    state, frames = referee.state, STACK_FRAME.findall(fault.trace)
    if state.outcome is not None or f"raised {IllegalAction.__name__}" in fault.cause:
        return
    state_class: type = type(state)
    files = _rule_files(state_class)
    # A library's compiled code leaves no frame when it crashes.
    may_be_library = fault.kind == "crash" and isinstance(state.game, LibraryGame)
    if not may_be_library and not any(
        file in files or (fault.kind == "error" and _is_state(file)) for file, _ in frames
    ):
        return
    place = frames[-1] if fault.kind == "error" else fault.kind
    _searches[place] += 1
    deadline = time.process_time() + max(FIRST_SEARCH / _searches[place] ** 2, LEAST_SEARCH)
    for use in _proper_uses(state, fault.seat, _searches[place]):
        try:
            use()
        except Exception as error:
            is_alike = STACK_FRAME.findall(trace_of(error, whole_if_ours=True))[-1:] == [place]
            if is_alike and type(error).__name__ in fault.cause:
                raise error from None
        if time.process_time() > deadline:
            return


def check_length(referee: Referee) -> None:
    """Refuse a long game if random play from here passes the limit on actions.

    The bots would take far longer to get there, and their actions would fill the memory.
    """
    state, status = referee.state, referee.context.shared_status
    if type(state) in _known_to_end or not can_search(state.game):
        return
    line, played = state._bbz_twin(0), len(referee.actions)
    with GLOBAL_RNG.borrowed(0), contextlib.suppress(Exception):  # the real game may never meet it
        while line.outcome is None and played < MOST_ACTIONS:
            line._play(line.random_action(), line._bbz_rules_dice())
            played += 1
            if status is not None and not played % 16:
                status[PULSE] += 1
    if line.outcome is None and played >= MOST_ACTIONS:
        raise endless(state, f" ({len(referee.actions):,} by its bots, and then random ones)")
    _known_to_end.add(type(state))


def _proper_uses(state: State, seat: int, attempt: int) -> Iterator[Callable[[], object]]:
    """Yield, without end, calls that any bot may make on its view and in a search from there."""
    for key in itertools.count(attempt << 32):
        view = state._bbz_view(seat, key)
        yield from (view.legal_actions, view.random_action, view.to_dict, view.__str__)
        yield view.to_array
        if not can_search(state.game):
            continue
        yield view.sample
        with contextlib.suppress(Exception):  # each call that raises here was yielded before
            yield from _search(view, view.sample())


def _search(view: State, line: State) -> Iterator[Callable[[], object]]:
    """Play one line to its end at random, trying other actions in each of its positions."""
    for depth in itertools.count():
        yield from (line.legal_actions, line.copy().random_action)
        if line.over:
            return
        for position in (view, line) if depth == 0 else (line,):
            for action in position.legal_actions()[:50]:
                yield functools.partial(position.after, action)
        yield lambda: line.view(line.to_move).legal_actions()
        yield functools.partial(line.apply, line.random_action())


@functools.cache
def _rule_files(state_class: type) -> set[str]:
    """Name the files that hold a user's state class. Compiled methods have none."""
    bases = state_class.__mro__[: state_class.__mro__.index(State)]
    return {
        method.__code__.co_filename
        for base in bases
        if not base.__module__.startswith("battleboardz.")
        for method in vars(base).values()
        if hasattr(method, "__code__")
    }


def _is_state(file: str) -> bool:
    path = file.replace("\\", "/")
    return path.endswith("battleboardz/core/state.py") or "battleboardz/libraries/" in path
