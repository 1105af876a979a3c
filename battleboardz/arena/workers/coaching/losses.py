"""What a decision costs: win chances after it and after another, over the same dice and deals."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from battleboardz.arena.workers.coaching.asking import answer, running, seat_rulers
from battleboardz.core.actions import END_TURN
from battleboardz.core.dice import Dice, stream_key
from battleboardz.core.game import Game
from battleboardz.core.judges import has_judge
from battleboardz.core.luck import spread_dice
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.core.simultaneous import SimultaneousState
from battleboardz.core.state import State
from battleboardz.core.teams import team_of
from battleboardz.rulers.catalogue import builtin_rulers

LEAST_MISTAKE, LEAST_MISTAKE_OF_ORDERS = 0.02, 0.005  # a few orders are only a part of a turn
ROLLS = 6
"""The dice come in sets of this many. One set flags a loss, and several fresh ones measure it."""
FRESH_SETS, FRESH_SETS_FOR_ORDERS = 4, 2
PLAYOUT_FACTOR = 4  # a playout says so much less than a judge that it needs more rolls


class Loss(NamedTuple):
    """This is how much better another decision is, and whether that is large and sure."""

    size: float
    is_mistake: bool


class LossMeter:
    """A loss meter measures the decisions of one game, each from what its seat could see."""

    def __init__(self, game: Game, seed: int) -> None:
        self._game = game
        self._seed = seed
        self._has_judge = has_judge(game)
        self._greedy: Referee | None = None
        """This has the game's `Greedy` in every seat, to finish a turn and any reply in it."""
        if greedy := builtin_rulers(type(game)).get("Greedy"):
            self._greedy = Referee(game, GameContext(seed), [("", greedy)] * game.players)
            with running(self._greedy):
                seat_rulers(self._greedy, range(game.players))

    def win_chance(self, state: State, seat: int) -> float:
        """Give the judge's chance for that seat's team. With no judge, only an end says much."""
        if not self._has_judge and not state.over:
            return 0.5
        chances = state._bbz_final_chances() if state.over else state._bbz_win_chances()
        return sum(chances[member] for member in team_of(self._game._bbz_teams, seat))

    def losses(
        self, view: State, after: int, played: list[Any], others: Sequence[list[Any]]
    ) -> Iterator[Loss]:
        """Measure by how much each of the other decisions is better than the one that was played.

        The first dice only flag a loss. Its size comes from fresh ones, so having been flagged does
        not make it look larger.
        """
        if not others:
            return
        dice, has_orders = Dice(stream_key(self._seed, f"losses {after}")), view.is_legal(END_TURN)
        sets = 1 if self._has_judge else PLAYOUT_FACTOR
        fresh_sets = sets * (FRESH_SETS_FOR_ORDERS if has_orders else FRESH_SETS)
        keys = [one._key for _ in range(sets + fresh_sets) for one in spread_dice(dice, ROLLS)]

        def values(actions: list[Any]) -> list[float]:
            with running(self._greedy) if self._greedy else contextlib.nullcontext():
                return [self._value(view, actions, key) for key in keys]

        own, least = values(played), LEAST_MISTAKE_OF_ORDERS if has_orders else LEAST_MISTAKE
        for other in others:
            gains = [new - old for new, old in zip(values(other), own, strict=True)]
            first, fresh = gains[: sets * ROLLS], gains[sets * ROLLS :]
            size, is_flagged = fmean(fresh), fmean(first) >= least / 2
            error = math.sqrt(fmean([(gain - size) ** 2 for gain in fresh]) / (len(fresh) - 1))
            yield Loss(size, is_flagged and size >= max(least, 2 * error))

    def _value(self, view: State, actions: list[Any], key: int) -> float:
        """Play a decision on one deal of what is hidden and one roll of the dice, and judge it."""
        state, seat, turn = view.sample(key), view.to_move, view.turn
        state._bbz_dice = Dice(key)
        for action in actions:
            if (state.to_move, state.turn) == (seat, turn) and state.is_legal(action):
                state.apply(action)
        if not self._has_judge:
            state._bbz_play_on(1 << 60)
        elif isinstance(state, SimultaneousState):
            state._bbz_play_on(turn + 1)  # the others' choices are unseen, so they are random
        elif self._greedy is not None:
            whose_turn = self._game._bbz_whose_turn
            while not state.over and state.turn == turn:
                if seat not in (state.to_move, whose_turn(state)):
                    break
                answer(self._greedy, state)
        return self.win_chance(state, seat)
