# compiled
"""What a learner is paid: the game's result, and if it asks, shaping by a potential."""

from collections.abc import Callable
from typing import Any, Final

from battleboardz.arena.workers.forfeit_playout import played_out
from battleboardz.core import checks
from battleboardz.core.build import Unchecked
from battleboardz.core.errors import InputError
from battleboardz.core.game import Game
from battleboardz.core.judges import has_judge
from battleboardz.core.outcome import Outcome
from battleboardz.core.teams import side_ranks, side_scores
from battleboardz.rl.episode import OPPONENT_FAULT, Episode

LOSS: Final = -1.0

Potential = Callable[[Any], float]
"""This says what a view is worth to its seat."""


class Rewards:
    """This holds the rule by which one game's episodes are rewarded.

    Shaping adds `gamma * potential(after) - potential(before)`, and the potential is 0 once an
    episode has terminated. Discounted by `gamma`, those terms add up to a constant of the first
    position, so they cannot change which policy is best. The last step of an episode that is only
    truncated is paid like any other, since the learner adds its own estimate of the rest.
    """

    def __init__(
        self, game: Game, shaping: Unchecked[float | Potential], gamma: Unchecked[float]
    ) -> None:
        self._gamma = checks.number("gamma", gamma, 0, 1)
        self._teams, self._sides = game._bbz_teams, game._bbz_sides()
        self._side_of = {seat: side for side, seats in enumerate(self._sides) for seat in seats}
        self._by_score = game._bbz_rank_by() == "score"
        self._potential: Potential | None = (
            shaping if callable(shaping) else self._by_judge(game, shaping)
        )
        self.is_shaped = self._potential is not None

    def after_step(self, episode: Episode, seat: int, before: float) -> tuple[float, float]:
        """Return the seat's reward and its potential, given its potential before the step."""
        if episode.terminated:
            return self.result(episode, seat) - before, 0.0
        after = self.potential(episode, seat)
        return self._gamma * after - before, after

    def potential(self, episode: Episode, seat: int) -> float:
        """Return the potential of what the seat sees."""
        if self._potential is None:
            return 0.0
        view = episode.state._bbz_view(seat, 0)
        view.outcome = None  # at a truncation, the position is valued as if play went on
        return checks.number("What the shaping function returns", self._potential(view))

    def has_result(self, outcome: Outcome) -> bool:
        """Whether the outcome has anything to pay: a score, or one side ahead of another."""
        return self._by_score or len(set(side_ranks(self._teams, outcome.ranks))) > 1

    def result(self, episode: Episode, seat: int) -> float:
        """Return what an episode that has ended is worth to the seat, without shaping."""
        side, outcome = self._side_of[seat], episode.state.outcome
        if episode.reason == OPPONENT_FAULT and episode.fault:
            return 0.0
        if outcome is None:  # an illegal index, which earns the other sides nothing
            return self._penalty(episode, side) if side == self._side_of[episode.seat] else 0.0
        if self._by_score:
            return float(side_scores(self._teams, outcome.scores)[side])
        ranks, lead = side_ranks(self._teams, outcome.ranks), 0
        for rank in ranks:
            lead += (ranks[side] < rank) - (ranks[side] > rank)
        return lead / (len(ranks) - 1)

    def _by_judge(self, game: Game, shaping: Unchecked[float]) -> Potential | None:
        """Return the judge's opinion as a potential: 0 if even, and the weight if won."""
        weight = checks.number("shaping", int(shaping) if isinstance(shaping, bool) else shaping, 0)
        sides = len(self._sides)
        if not weight:
            return None
        if sides == 1 or not has_judge(game):
            lack = "one side, and so no chance to win" if sides == 1 else "no _win_chances(self)"
            raise InputError(
                f"The judge cannot shape rewards: {game.title} has {lack}. Leave out shaping, or "
                "give it a function of the learner's view."
            )

        def opinion(view: Any) -> float:
            chances = view._bbz_win_chances()
            chance: float = sum(chances[seat] for seat in self._sides[self._side_of[view.seat]])
            return weight * (sides * chance - 1) / (sides - 1)

        return opinion

    def _penalty(self, episode: Episode, side: int) -> float:
        """Where scores count, quitting must pay less than playing on at random."""
        if not self._by_score:
            return LOSS
        now = tuple(episode.state._scores())
        endings = (now, played_out(episode.state) or now)
        return float(min(side_scores(self._teams, scores)[side] for scores in endings)) + LOSS
