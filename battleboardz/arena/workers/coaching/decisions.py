"""A game is cut into decisions, and those are chosen that are worth a coach's time."""

from collections.abc import Callable, Container, Iterator
from statistics import fmean
from typing import Any, NamedTuple

from battleboardz.core.actions import END_TURN, EndTurn
from battleboardz.core.dice import Dice, stream_key
from battleboardz.core.record import BaseRecord, _walk
from battleboardz.core.state import State

SETTLED = 0.01  # a game is as good as over while a win chance is this near to 0 or to 1


class Decision(NamedTuple):
    """A decision is what a seat played in a row before it could learn anything new."""

    after: int
    """How many actions of the game come before it."""
    actions: list[Any]
    chances: tuple[float, float]
    """The seat's win chance before it and after it."""

    @property
    def is_settled(self) -> bool:
        return max(self.chances) < SETTLED or min(self.chances) > 1 - SETTLED


def play_and_go_on(state: State, action: Any) -> bool:
    """Play the action, and say whether the next one belongs to the same decision.

    A roll or a revealed card ends a decision, since what follows was chosen knowing it. A turn of
    many orders stays whole, as a list does whose spoiled entries are skipped.
    """
    seat, turn, dice = state.to_move, state.turn, state._bbz_rules_dice()
    has_orders, drawn, reveals = state.is_legal(END_TURN), dice._count, False
    if not has_orders:
        view = state.view(seat)
        reveals = view._bbz_masked and view._needs_hidden(action)
    state.apply(action)
    if state.over or (state.to_move, state.turn) != (seat, turn) or isinstance(action, EndTurn):
        return False
    return has_orders or not (reveals or dice._count != drawn)


def decisions_of(
    record: BaseRecord, seats: Container[int], win_chance: Callable[[State, int], float]
) -> list[Decision]:
    """List the decisions of those seats, but for any that a forfeit cut short."""
    state, found = record.game.new(record.seed), []
    actions: list[Any] = []
    forfeits, before = {fault.played for fault in record._faults}, 0.0
    for played, (action, out) in enumerate(_walk(state, record.actions, record._faults)):
        seat = state.to_move
        if played < record.opening or seat not in seats or seat in out:
            state.apply(action)
            continue
        if not actions or played in forfeits:
            actions, before = [], win_chance(state.view(seat), seat)
        actions.append(action)
        if not play_and_go_on(state, action):
            chances = before, win_chance(state.view(seat), seat)
            found.append(Decision(played + 1 - len(actions), actions, chances))
            actions = []
    return found


def sample_of(decisions: list[Decision], most: int, seed: int) -> list[tuple[Decision, float]]:
    """Choose the decisions to look at, each with the number of decisions that it stands for.

    A long game is cut into stretches, which are short where the win chance moves much, and one
    decision is drawn from each. So the weighted sum of their losses is unbiased.
    """
    undecided = [one for one in decisions if not one.is_settled]
    if len(undecided) <= most:
        return [(one, 1.0) for one in undecided]
    dice = Dice(stream_key(seed, "coached decisions"))
    return [(dice.choice(stretch), float(len(stretch))) for stretch in _stretches(undecided, most)]


def _stretches(decisions: list[Decision], count: int) -> Iterator[list[Decision]]:
    """Cut the decisions into at most `count` stretches, in which about as much happens."""
    ends = [decisions[0].chances[0], *(one.chances[1] for one in decisions)]
    swings = [
        abs(one.chances[0] - last) + abs(one.chances[1] - one.chances[0])
        for one, last in zip(decisions, ends, strict=False)
    ]
    calm = fmean(swings) / 2 or 1.0  # a calm decision counts too, since it may have missed a chance
    sizes = [swing + calm for swing in swings]
    left = sum(sizes)
    stretch, filled = list[Decision](), 0.0
    for one, size in zip(decisions, sizes, strict=True):
        if stretch and count > 1 and filled + size / 2 > left / count:
            yield stretch
            left, count, stretch, filled = left - filled, count - 1, [], 0.0
        stretch.append(one)
        filled += size
    yield stretch
