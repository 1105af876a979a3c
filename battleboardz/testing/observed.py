"""The contract of a game whose views are observations. Its true state is never copied."""

import pickle

from battleboardz.core.state import State
from battleboardz.testing import invariants
from battleboardz.testing.inspection import BrokenContract, require
from battleboardz.testing.sharing import reaches

DISTURBED = f"{invariants.UNREPEATABLE}. `_observe` and `_actions` must change nothing"


def inspect_views(state: State, twin: State) -> None:
    """Check each seat's view. The twin is the same game, which has been looked at less."""
    for seat in range(state.players):
        view = state.view(seat)
        require(not reaches(view, state), f"seat {seat}'s view holds the true state")
        try:
            pickled = pickle.loads(pickle.dumps(view))
        except Exception as error:
            raise BrokenContract(f"seat {seat}'s view cannot be pickled: {error}") from None
        for copy in (pickled, view.copy()):
            require(copy.to_dict() == view.to_dict(), f"a copy of seat {seat}'s view is another")
            require(copy.legal_actions() == view.legal_actions(), "a copy has other legal actions")
        require(view.to_dict() == twin.view(seat).to_dict(), DISTURBED)
        invariants.require_data_forms(view)
    require(str(state), "str() of the state is empty")
    if not state.over:
        _inspect_actions(state, state.view(state.to_move))


def _inspect_actions(state: State, view: State) -> None:
    actions = state.legal_actions()
    invariants.require_distinct(actions)
    require(view.legal_actions() == actions, "the mover's view has other legal actions")
    require(state.is_legal(view.random_action()), "random_action() on the mover's view is illegal")
    for judge in (state, view):
        for action in actions[:: 1 + len(actions) // 40]:
            require(judge.is_legal(action), f"{action} is listed, but is_legal refuses it")
            require(judge.parse_action(str(action)) == action, f"parse_action misreads {action}")
        for junk in invariants.JUNK:
            require(not judge.is_legal(junk), f"is_legal accepts {junk!r}")
    invariants.require_value(actions[0], "action")
