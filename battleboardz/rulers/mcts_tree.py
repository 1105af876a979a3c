# compiled
"""The tree that `MCTS` grows for one decision.

The tree holds choices, not states. Each iteration plays them again on a new sample, so dice and
hidden cards are averaged over, and a choice that this sample does not allow is skipped.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from battleboardz.core.actions import END_TURN
from battleboardz.core.convert import wrong_type
from battleboardz.core.state import State
from battleboardz.core.teams import Teams, side_ranks, side_scores, team_of, to_seats

WIDENING: Final = 2.0  # a node that was visited n times has up to this many choices times √n
RANDOM_DRAWS: Final = 12
# Estimates are scaled to lie this far inside 0 and 1, so that none rivals a win or a loss.
MARGIN: Final = 0.1
DELAY_TURNS: Final = 10.0  # the turns of delay that cost a win half of that margin


class Choice:
    """A choice is an action or a list of them, with its results for the seat that chose it."""

    def __init__(self, entry: object) -> None:
        self.entry = entry
        self.visits = 0
        self.points = 0.0  # from the games that ended
        self.estimate_count = 0
        self.estimate_sum = 0.0  # on the scale of `evaluate`
        self.skipped_at = -1  # the last iteration whose sample did not allow it
        self.children: dict[int, Node] = {}  # by seat, since the dice may decide who is next

    def credit(self, value: float, is_estimate: bool) -> None:
        self.visits += 1
        if is_estimate:
            self.estimate_count += 1
            self.estimate_sum += value
        else:
            self.points += value


class Node:
    """A node is one seat's decision, with the choices that have been tried there."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.visits = 0
        self.choices: list[Choice] = []
        self.known_entries: set[object] = set()
        self.exhausted_until = 0

    def may_widen(self) -> bool:
        has_room = len(self.choices) <= WIDENING * math.sqrt(float(self.visits))
        return has_room and self.visits >= self.exhausted_until


def default_candidates(state: State) -> Iterator[Any]:
    """Yield some random actions, and then all the legal ones.

    Listing them all is costly, and the search gets that far only where there are few.
    """
    for _ in range(RANDOM_DRAWS):
        yield state.random_action()
    yield from state.legal_actions()


def score_leads(state: State) -> list[float]:
    """Return how far each seat's side is ahead of the mean of the other sides' scores."""
    teams: Teams = state.game._bbz_teams
    by_seat = state._scores()
    scores = [float(score) for score in (side_scores(teams, by_seat) if teams else by_seat)]
    total = 0.0
    for score in scores:
        total += score
    leads = [score - (total - score) / (len(scores) - 1) for score in scores]
    return list(to_seats(teams, leads)) if teams else leads


def first_action(entry: object) -> object:
    """Return the action, or the one with which the list begins."""
    if isinstance(entry, list):
        return entry[0] if entry else END_TURN
    return entry


def is_allowed(state: State, entry: object) -> bool:
    return state.is_legal(first_action(entry))


def play_entry(state: State, entry: object) -> None:
    """Play an action, or a list as the referee would."""
    if not isinstance(entry, list):
        state.apply(entry)
        return
    seat, turn = state.to_move, state.turn
    for action in [*entry, END_TURN]:
        if state.to_move == seat and state.turn == turn and state.is_legal(action):
            state.apply(action)


class SearchTree:
    """The tree of one decision's search. Its playouts go on until `horizon_turn`."""

    def __init__(
        self,
        state: State,
        candidates: Callable[[Any], Iterable[Any]],
        evaluate: Callable[[Any], Any],
        explore: float,
        horizon_turn: int,
    ) -> None:
        self.state = state
        self.candidates = candidates
        self.evaluate = evaluate
        self.explore = explore
        self.horizon_turn = horizon_turn
        self.root = Node(state.to_move)
        self.by_score: bool = state.game._bbz_rank_by() == "score"
        self.teams: Teams = state.game._bbz_teams
        self.own_side = team_of(self.teams, state.to_move)
        self.lowest = [math.inf] * state.players
        self.highest = [-math.inf] * state.players

    def search(self, iterations: int, time_is_up: Callable[[], bool] | None) -> object:
        """Search until the iterations or the time run out, and return the entry to play."""
        root = self.root
        for _ in range(iterations):
            self.iterate()
            forced = root.exhausted_until > 0 and len(root.choices) == 1
            if forced or (time_is_up is not None and time_is_up()):
                break
        return self.best_entry()

    def best_entry(self) -> object:
        """Return the most visited entry."""
        root = self.root
        best = root.choices[0]
        for choice in root.choices:
            better = self.mean_value(choice, root.seat) > self.mean_value(best, root.seat)
            if choice.visits > best.visits or (choice.visits == best.visits and better):
                best = choice
        return best.entry

    def iterate(self) -> None:
        """Descend to a new choice, play on from it, and credit the result to each on the way."""
        state, node = self.state.sample(), self.root
        path: list[tuple[int, Choice]] = []
        while True:
            choice = self.choose(node, state)
            node.visits += 1
            path.append((node.seat, choice))
            play_entry(state, choice.entry)
            if choice.visits == 0 or self.is_leaf(state):
                break
            if state.to_move not in choice.children:
                choice.children[state.to_move] = Node(state.to_move)
            node = choice.children[state.to_move]
        values, is_estimate = self.judge(state)
        for seat, choice in path:
            choice.credit(values[seat], is_estimate)

    def is_leaf(self, state: State) -> bool:
        """Whether the tree stops here. Scores grow with time, so they are compared in one turn."""
        at_horizon = self.by_score and self.state.turn < self.horizon_turn <= state.turn
        return at_horizon or state.outcome is not None

    def judge(self, state: State) -> tuple[list[float], bool]:
        """Play on to the horizon, and return each seat's value and whether it is an estimate."""
        if state.outcome is None and state.turn < self.horizon_turn:
            state = state.playout(self.horizon_turn - state.turn)
        outcome = state.outcome
        if outcome is None:
            return self.estimate(self.evaluate(state)), True
        if self.by_score:
            return self.estimate(outcome.scores), True
        return self.final_points(outcome.ranks, state.turn), False

    def choose(self, node: Node, state: State) -> Choice:
        """Pick a new choice if the node has room for one, or else the most promising old one."""
        choice = self.widen(node, state) if node.may_widen() else None
        return choice or self.select(node, state) or self.any_choice(node, state)

    def any_choice(self, node: Node, state: State) -> Choice:
        """Add a choice to a node whose own are all illegal in this sample, and return it."""
        choice = self.widen(node, state)
        if choice is None:  # `candidates` has nothing legal to offer here
            choice = Choice(state.random_action())
            node.choices.append(choice)
        return choice

    def widen(self, node: Node, state: State) -> Choice | None:
        """Add to the node the first candidate that is new and legal, and return it."""
        for entry in self.candidates(state.view(node.seat)):
            key = tuple(entry) if isinstance(entry, list) else entry
            if key not in node.known_entries and is_allowed(state, entry):
                node.known_entries.add(key)
                node.choices.append(Choice(entry))
                return node.choices[-1]
        node.exhausted_until = 2 * node.visits + 1  # other dice may yet allow other actions
        return None

    def select(self, node: Node, state: State) -> Choice | None:
        """Return the legal choice with the highest upper confidence bound."""
        # Half the fourth root is close to √log, whose last bits differ between platforms.
        exploration = self.explore * math.sqrt(math.sqrt(float(node.visits))) / 2
        while True:
            best: Choice | None = None
            highest = -1.0
            for choice in node.choices:
                if choice.skipped_at != node.visits:
                    bonus = exploration / math.sqrt(float(choice.visits))
                    bound = self.mean_value(choice, node.seat) + bonus
                    if bound > highest:
                        best, highest = choice, bound
            if best is None or is_allowed(state, best.entry):
                return best
            best.skipped_at = node.visits

    def mean_value(self, choice: Choice, seat: int) -> float:
        """Return the choice's mean result, from 0 to 1.

        Estimates are scaled by the lowest and the highest that the seat has had so far.
        """
        low, high, count = self.lowest[seat], self.highest[seat], float(choice.estimate_count)
        scaled = (choice.estimate_sum - count * low) / (high - low) if high > low else count / 2
        return (choice.points + count * MARGIN + scaled * (1 - 2 * MARGIN)) / float(choice.visits)

    def estimate(self, answer: Any) -> list[float]:
        """Check an answer of `evaluate`, and return for each seat the value of its side."""
        seats = range(len(self.lowest))
        try:
            if isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) != 0:
                values = [float(value) for value in answer]
            else:
                values = [float(answer) * (1 if seat in self.own_side else -1) for seat in seats]
        except (TypeError, ValueError):
            values = []
        if len(values) != len(seats) or not all(math.isfinite(value) for value in values):
            raise wrong_type("what evaluate returns", "a finite number, or one a seat", answer)
        if self.teams:
            values = list(to_seats(self.teams, side_scores(self.teams, values)))
        for seat in seats:
            self.lowest[seat] = min(self.lowest[seat], values[seat])
            self.highest[seat] = max(self.highest[seat], values[seat])
        return values

    def final_points(self, ranks: tuple[int, ...], turn: int) -> list[float]:
        """Return the share of the other sides that each seat outranks, shrunk a little if late."""
        ranks = side_ranks(self.teams, ranks) if self.teams else ranks
        delay = float(turn - self.state.turn)
        discount = 2 * MARGIN * delay / (delay + DELAY_TURNS)
        points = []
        for rank in ranks:
            net = 0
            for other in ranks:
                net += (rank < other) - (rank > other)
            points.append(0.5 + 0.5 * (1 - discount) * net / (len(ranks) - 1))
        return list(to_seats(self.teams, points)) if self.teams else points
