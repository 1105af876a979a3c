"""How a coach's decision differs from a bot's, in the kinds of action that the report counts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from battleboardz.core.actions import END_TURN, EndTurn
from battleboardz.core.state import State
from battleboardz.model.analysis import kind_of


class Labelled(NamedTuple):
    """This is an action with its text and its kind."""

    action: Any
    text: str
    kind: str

    @classmethod
    def of(cls, state: State, action: Any) -> "Labelled":
        """Label an action that is about to be played."""
        return cls(action, str(action), kind_of(state, action))


class Difference(NamedTuple):
    """A difference is one way in which the coach would change a decision."""

    played: list[Labelled]
    played_kind: str
    better: list[Labelled]
    better_kind: str
    other_target: bool
    amended: list[Any]
    """The bot's whole decision with this change made."""


def differences(state: State, played: list[Labelled], better: list[Labelled]) -> list[Difference]:
    """List the changes that lead from the bot's decision in that state to the coach's.

    A turn of many orders has one for each pair of kinds. It changes only those pieces' orders that
    the bot gave as the first kind and the coach as the second.
    """
    if _texts(played) == _texts(better):
        return []
    if not state.is_legal(END_TURN):
        own, other = _chief(state, played, better), _chief(state, better, played)
        amended = [one.action for one in better]
        return [Difference(played, own.kind, better, other.kind, _aim_apart(own, other), amended)]
    idle = [Labelled.of(state, END_TURN)]
    by_bot, by_coach = _by_piece(played), _by_piece(better)
    groups: defaultdict[tuple[str, str], dict[object, bool]] = defaultdict(dict)
    for piece in by_bot | by_coach:
        given, wanted = by_bot.get(piece, idle), by_coach.get(piece, idle)
        if _texts(given) != _texts(wanted):
            own, other = _chief(state, given, wanted), _chief(state, wanted, given)
            groups[own.kind, other.kind][piece] = _aim_apart(own, other)
    found = []
    for (played_kind, better_kind), pieces in groups.items():
        dropped = [one for one in _orders(played) if _piece(one) in pieces]
        added = [one for one in _orders(better) if _piece(one) in pieces]
        kept = [one for one in _orders(played) if _piece(one) not in pieces]
        difference = Difference(
            played=dropped or idle,
            played_kind=played_kind,
            better=added or idle,
            better_kind=better_kind,
            other_target=all(pieces.values()),
            amended=[one.action for one in kept + added + idle],
        )
        found.append(difference)
    return found


def _chief(state: State, own: list[Labelled], other: list[Labelled]) -> Labelled:
    """Pick the action that says most about how one decision differs from the other.

    That is its last action that the other lacks, and that is more than a way to end the turn.
    """
    shared = _texts(other)
    unshared = [one for one in own if one.text not in shared] or own
    return ([one for one in unshared if not state.game._bbz_passes(one.action)] or unshared)[-1]


def _aim_apart(own: Labelled, other: Labelled) -> bool:
    first, second = (getattr(one.action, "target", None) for one in (own, other))
    return first is not None and second is not None and str(first) != str(second)


def _by_piece(decision: list[Labelled]) -> dict[object, list[Labelled]]:
    found: dict[object, list[Labelled]] = {}
    for one in _orders(decision):
        found.setdefault(_piece(one), []).append(one)
    return found


def _piece(order: Labelled) -> object:
    """Name the piece that takes an order. Orders that have none are told apart by their kind."""
    piece = getattr(order.action, "piece", None)
    return order.kind if piece is None else repr(getattr(piece, "id", piece))


def _orders(decision: list[Labelled]) -> list[Labelled]:
    return [one for one in decision if not isinstance(one.action, EndTurn)]


def _texts(decision: Sequence[Labelled]) -> list[str]:
    return [one.text for one in decision]
