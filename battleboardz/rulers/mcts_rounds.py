# compiled
"""The trees that `MCTS` grows for one decision in a game of simultaneous rounds.

Each seat has a tree of its own, which branches only on what that seat hears once a round is over.
So no choice can depend on another in the same round, or on an earlier one that was secret.

Seats that choose together mix their choices by regret matching, since upper confidence bounds
settle on one choice, which a rival can exploit. See Lanctot, Lisý and Winands, "Monte Carlo Tree
Search in Simultaneous Move Games with Applications to Goofspiel" (2013).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Final

from battleboardz.core.dice import Dice
from battleboardz.core.state import State
from battleboardz.rulers.mcts_tree import Choice, Node, SearchTree, first_action, play_entry

WANDERING: Final = 0.5  # times `explore`: the share of picks that are made uniformly
MOST_WANDERING: Final = 0.9
MOST_PAIRS: Final = 64
NOISE: Final = 0.05  # a choice with under this share of the greatest weight is never played


class RoundNode(Node):
    """A round node is one seat's decision in a round. Its lists follow the order of `choices`."""

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        self.regrets: list[float] = []
        self.weights: list[float] = []  # the sum of its mixtures so far, later ones counting more
        self.results: dict[object, dict[int, Choice]] = {}  # by the others' entries, then by index
        self.later: dict[object, RoundNode] = {}  # by what the seat hears of this round


class Pick:
    """A pick is what one seat chose in one round of one iteration."""

    def __init__(self, node: RoundNode, choice: Choice, mixture: dict[int, float]) -> None:
        self.node = node
        self.choice = choice
        self.mixture = mixture  # the chance of each legal index; empty if it was not drawn from one
        self.likelihood = 1.0  # its chance in the mixture, over the chance that it really had
        self.secret = False
        self.key = key_of(node, choice)


class RoundSearch(SearchTree):
    """A round search is the search for one decision on the view of a `SimultaneousState`."""

    def __init__(
        self,
        state: State,
        candidates: Callable[[Any], Iterable[Any]],
        evaluate: Callable[[Any], Any],
        explore: float,
        horizon_turn: int,
    ) -> None:
        super().__init__(state, candidates, evaluate, explore, horizon_turn)
        self.roots = [RoundNode(seat) for seat in range(state.players)]
        self.root = self.roots[state.to_move]
        self.dice: Dice = state.copy()._bbz_picking_dice()
        self.wandering = min(WANDERING * explore, MOST_WANDERING)

    def best_entry(self) -> object:
        """Draw an entry from the mean mixture, or take the best if the seat chooses alone."""
        root = self.roots[self.root.seat]
        if not any(root.weights):
            return super().best_entry()
        least = NOISE * max(root.weights)
        weights = [weight if weight >= least else 0.0 for weight in root.weights]
        return root.choices[self.dice.weighted(range(len(weights)), weights)].entry

    def iterate(self) -> None:
        """Descend round by round to a new choice, play on, and update every seat that chose."""
        state, nodes = self.state.sample(), self.roots
        rounds: list[list[Pick]] = []
        while True:
            picks = self.play_round(nodes, state)
            rounds.append(picks)
            if self.is_leaf(state) or any(pick.choice.visits == 0 for pick in picks):
                break
            nodes = [self.next_node(node, picks) for node in nodes]
        values, is_estimate = self.judge(state)
        for picks in rounds:
            for pick in picks:
                pick.choice.credit(values[pick.node.seat], is_estimate)
                if len(picks) > 1:
                    self.learn(pick, picks, values[pick.node.seat], is_estimate)

    def play_round(self, nodes: list[RoundNode], state: Any) -> list[Pick]:
        picks: list[Pick] = []
        alone = not state._bbz_choices and state._bbz_is_last_to_choose()
        while True:
            node = nodes[state.to_move]
            pick = Pick(node, self.choose(node, state), {}) if alone else self.draw(node, state)
            node.visits += 1
            pick.secret = bool(state._secret(first_action(pick.choice.entry)))
            picks.append(pick)
            play_entry(state, pick.choice.entry)
            if not state._bbz_choices:
                return picks

    def next_node(self, node: RoundNode, picks: list[Pick]) -> RoundNode:
        heard = tuple([pick.key for pick in picks if pick.node is node or not pick.secret])
        if heard not in node.later:
            node.later[heard] = RoundNode(node.seat)
        return node.later[heard]

    def draw(self, node: RoundNode, state: State) -> Pick:
        """Pick a new choice if the node has room for one, or else draw from its mixture."""
        new = self.widen(node, state) if node.may_widen() else None
        mixture = self.mixture(node, state) if new is None else {}
        if not mixture:
            pick = Pick(node, new or self.any_choice(node, state), {})
            pick.likelihood = 0.0
            return pick
        uniform = self.wandering / len(mixture)
        chances = [share * (1 - self.wandering) + uniform for share in mixture.values()]
        indexes = list(mixture)
        place = self.dice.weighted(range(len(indexes)), chances)
        pick = Pick(node, node.choices[indexes[place]], mixture)
        pick.likelihood = mixture[indexes[place]] / chances[place]
        return pick

    def mixture(self, node: RoundNode, state: State) -> dict[int, float]:
        """Share out a chance of 1 among the legal choices, in proportion to their regrets."""
        while len(node.regrets) < len(node.choices):
            node.regrets.append(0.0)
            node.weights.append(0.0)
        listed = set(state.legal_actions())
        actions = [first_action(choice.entry) for choice in node.choices]
        legal = [index for index, one in enumerate(actions) if one in listed or state.is_legal(one)]
        total = 0.0
        for index in legal:
            total += node.regrets[index]
        return {index: node.regrets[index] / total if total else 1 / len(legal) for index in legal}

    def learn(self, pick: Pick, picks: list[Pick], value: float, is_estimate: bool) -> None:
        """Note the result, and what each other choice would have got against the rivals."""
        node, others = pick.node, [other for other in picks if other is not pick]
        results = node.results.setdefault(tuple([other.key for other in others]), {})
        own = node.choices.index(pick.choice)
        if own not in results:
            results[own] = Choice(pick.choice.entry)
        results[own].credit(value, is_estimate)
        gains = dict.fromkeys(pick.mixture, 0.0)
        for keys, weight in rival_cases(others, len(gains)):
            known = node.results.get(keys, {})
            for index in pick.mixture:
                choice = known.get(index, node.choices[index])
                gains[index] += weight * self.mean_value(choice, node.seat)
        expected = 0.0
        for index, share in pick.mixture.items():
            expected += share * gains[index]
        for index, share in pick.mixture.items():
            node.regrets[index] = max(0.0, node.regrets[index] + gains[index] - expected)
            node.weights[index] += share * node.visits * node.visits


def rival_cases(rivals: list[Pick], own_choices: int) -> list[tuple[object, float]]:
    """Return what the rivals may have chosen, each with its weight.

    That is a lone rival's whole mixture if it is small, which spares the noise of a draw. Otherwise
    it is what they drew, with their wandering weighted out, lest a seat learn to reply to that.
    """
    first = rivals[0]
    if len(rivals) == 1 and 0 < len(first.mixture) * own_choices <= MOST_PAIRS:
        node, mixture = first.node, first.mixture
        return [((key_of(node, node.choices[i]),), share) for i, share in mixture.items() if share]
    weight = 1.0
    for rival in rivals:
        weight *= rival.likelihood
    return [(tuple([rival.key for rival in rivals]), weight)]


def key_of(node: Node, choice: Choice) -> object:
    entry = choice.entry
    return node.seat, tuple(entry) if isinstance(entry, list) else entry
