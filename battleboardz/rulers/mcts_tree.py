# compiled
"""The inner loop of `MCTS`.

The tree holds choices, not states. Each iteration plays them again on a new sample, so dice and
hidden cards are averaged over, and a choice that this sample does not allow is passed by.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from battleboardz.core.actions import END_TURN
from battleboardz.core.convert import wrong_type
from battleboardz.core.state import State

WIDENING: Final = 2.0  # a node that was visited n times has up to this many choices times √n
DRAWS: Final = 12
# Estimates are scaled to lie this far inside 0 and 1, so that none rivals a win or a loss.
MARGIN: Final = 0.1
HASTE: Final = 10.0  # the turns of delay that cost a win half of that margin


class Choice:
    """An action or a plan, and what came of it for the seat that chose it."""

    def __init__(self, entry: object) -> None:
        self.entry = entry
        self.visits = 0
        self.points = 0.0  # from the games that ended
        self.estimates = 0
        self.estimated = 0.0  # their sum, on the scale of `evaluate`
        self.passed_by = -1  # the last iteration whose sample did not allow it
        self.next: dict[int, Node] = {}  # by seat, since the dice may decide who is next


class Node:
    """One seat's decision."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.visits = 0
        self.choices: list[Choice] = []
        self.known: set[object] = set()
        self.exhausted_until = 0


def any_actions(state: State) -> Iterator[Any]:
    """Random draws first: only a narrow choice gets past them, to the cost of the whole list."""
    for _ in range(DRAWS):
        yield state.random_action()
    yield from state.legal_actions()


def leads(state: State) -> list[float]:
    """How far each seat's score is above the mean of the others'."""
    scores = [float(score) for score in state._scores()]
    total = 0.0
    for score in scores:
        total += score
    return [score - (total - score) / (len(scores) - 1) for score in scores]


def allowed(state: State, entry: object) -> bool:
    if isinstance(entry, list):
        return state.is_legal(entry[0] if entry else END_TURN)
    return state.is_legal(entry)


def play(state: State, entry: object) -> None:
    """Play an action, or a list as the referee would."""
    if not isinstance(entry, list):
        state.apply(entry)
        return
    seat, turn = state.to_move, state.turn
    for action in [*entry, END_TURN]:
        if state.to_move == seat and state.turn == turn and state.is_legal(action):
            state.apply(action)


class Tree:
    """The search for one decision. Playouts go on until turn `until`."""

    def __init__(
        self,
        state: State,
        candidates: Callable[[Any], Iterable[Any]],
        evaluate: Callable[[Any], Any],
        explore: float,
        until: int,
    ) -> None:
        self.state = state
        self.candidates = candidates
        self.evaluate = evaluate
        self.explore = explore
        self.until = until
        self.root = Node(state.to_move)
        self.low = [math.inf] * state.players
        self.high = [-math.inf] * state.players

    def search(self, iterations: int, time_is_up: Callable[[], bool] | None) -> object:
        """The choice that was tried most."""
        root = self.root
        for _ in range(iterations):
            self.iterate()
            forced = root.exhausted_until > 0 and len(root.choices) == 1
            if forced or (time_is_up is not None and time_is_up()):
                break
        best = root.choices[0]
        for choice in root.choices:
            better = self.mean(choice, root.seat) > self.mean(best, root.seat)
            if choice.visits > best.visits or (choice.visits == best.visits and better):
                best = choice
        return best.entry

    def iterate(self) -> None:
        state, node = self.state.sample(), self.root
        path: list[tuple[int, Choice]] = []
        while True:
            choice = self.choose(node, state)
            node.visits += 1
            path.append((node.seat, choice))
            play(state, choice.entry)
            if choice.visits == 0 or state.outcome is not None:
                break
            if state.to_move not in choice.next:
                choice.next[state.to_move] = Node(state.to_move)
            node = choice.next[state.to_move]
        if state.outcome is None and state.turn < self.until:
            state = state.playout(self.until - state.turn)
        outcome = state.outcome
        values = self.estimate(state) if outcome is None else self.points(outcome.ranks, state.turn)
        for seat, choice in path:
            choice.visits += 1
            if outcome is None:
                choice.estimates += 1
                choice.estimated += values[seat]
            else:
                choice.points += values[seat]

    def choose(self, node: Node, state: State) -> Choice:
        room = len(node.choices) <= WIDENING * math.sqrt(float(node.visits))
        choice = self.widen(node, state) if room and node.visits >= node.exhausted_until else None
        choice = choice or self.select(node, state) or self.widen(node, state)
        if choice is None:  # `candidates` has nothing legal to offer here
            choice = Choice(state.random_action())
            node.choices.append(choice)
        return choice

    def widen(self, node: Node, state: State) -> Choice | None:
        """Add the first candidate that is new and legal."""
        for entry in self.candidates(state.view(node.seat)):
            key = tuple(entry) if isinstance(entry, list) else entry
            if key not in node.known and allowed(state, entry):
                node.known.add(key)
                node.choices.append(Choice(entry))
                return node.choices[-1]
        node.exhausted_until = 2 * node.visits + 1  # other dice may yet allow other actions
        return None

    def select(self, node: Node, state: State) -> Choice | None:
        """The legal choice with the highest upper confidence bound."""
        # Half the fourth root is close to √log, whose last bits differ between platforms.
        doubt = self.explore * math.sqrt(math.sqrt(float(node.visits))) / 2
        while True:
            best: Choice | None = None
            highest = -1.0
            for choice in node.choices:
                if choice.passed_by != node.visits:
                    bound = self.mean(choice, node.seat) + doubt / math.sqrt(float(choice.visits))
                    if bound > highest:
                        best, highest = choice, bound
            if best is None or allowed(state, best.entry):
                return best
            best.passed_by = node.visits

    def mean(self, choice: Choice, seat: int) -> float:
        """From 0 to 1, with estimates scaled by the lowest and the highest so far."""
        low, high, count = self.low[seat], self.high[seat], float(choice.estimates)
        scaled = (choice.estimated - count * low) / (high - low) if high > low else count / 2
        return (choice.points + count * MARGIN + scaled * (1 - 2 * MARGIN)) / float(choice.visits)

    def estimate(self, state: State) -> list[float]:
        answer = self.evaluate(state)
        seats = range(len(self.low))
        try:
            if isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) != 0:
                values = [float(value) for value in answer]
            else:
                values = [float(answer) * (1 if seat == self.root.seat else -1) for seat in seats]
        except (TypeError, ValueError):
            values = []
        if len(values) != len(seats) or not all(math.isfinite(value) for value in values):
            raise wrong_type("what evaluate returns", "a finite number, or one a seat", answer)
        for seat in seats:
            self.low[seat] = min(self.low[seat], values[seat])
            self.high[seat] = max(self.high[seat], values[seat])
        return values

    def points(self, ranks: tuple[int, ...], turn: int) -> list[float]:
        """Each seat's share of the others outranked. A late result counts for a little less."""
        delay = float(turn - self.state.turn)
        fade = 2 * MARGIN * delay / (delay + HASTE)
        points = []
        for rank in ranks:
            net = 0
            for other in ranks:
                net += (rank < other) - (rank > other)
            points.append(0.5 + 0.5 * (1 - fade) * net / (len(ranks) - 1))
        return points
